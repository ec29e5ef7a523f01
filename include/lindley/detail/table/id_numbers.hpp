// Finds the numbers in an expression that may be ids, as in `subj < 987654` or `cut(subj, c(0, 12, 34))`.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

using NameTest = std::function<bool(const std::string& column)>;

// The `a < b` of `a < b < c`.
inline bool is_chain_link(const Expression& parent, const Expression& part) {
  return parent.is_comparison() && &part == parent.arguments.data() && part.is_comparison() &&
         !part.bracketed;
}

// The column whose ids the arguments give, as subj and as.numeric(subj) - 1 do, but no test or count of them.
inline const std::string* id_among_arguments(const Expression& node, const NameTest& is_id) {
  static const std::vector<std::string> hiding{
      "%in%",       "&",     "&&",   "|",      "||",  "!",     "%%",       "is.na",      "n",
      "n_distinct", "nchar", "rank", "recode", "cut", "grepl", "contains", "startsWith", "endsWith"};
  for (const Expression& part : node.arguments) {
    if (part.frozen || part.keyword == "by") continue;
    if (part.kind == Expression::Kind::name && is_id(part.text)) return &part.text;
    if (part.is_comparison() ? !is_chain_link(node, part) : has_name(hiding, part.text)) continue;
    if (const std::string* id = id_among_arguments(part, is_id)) return id;
  }
  return nullptr;
}

inline bool tests_equality(const Expression& node) {
  return node.is_call("==") || node.is_call("!=") || node.is_call("%in%");
}

// Whether its numbers are of one kind with its columns, unlike those of substr(id, 1, 3).
inline bool sets_numbers_beside_columns(const Expression& node) {
  return node.is_comparison() || node.is_call("%in%") || node.is_call("cut") || node.is_call("factor") ||
         node.is_call("ifelse") || node.is_call("coalesce");
}

// Not TRUE, NA or Inf.
inline bool is_written_number(const Expression& node) {
  return node.kind == Expression::Kind::number && node.text.empty();
}

// The numbers and ranges that the call sets beside its columns, or adds to them.
inline void gather_numbers_beside_columns(Expression& node, std::vector<Expression*>& numbers) {
  for (Expression& part : node.arguments) {
    if (part.frozen) continue;
    if (is_written_number(part) || (part.is_call(":") && names_in(part).empty())) {
      numbers.push_back(&part);
    } else if (part.arguments.size() == 1 || part.is_call("+") || part.is_call("-") ||
               is_chain_link(node, part) || names_in(part).empty()) {
      gather_numbers_beside_columns(part, numbers);
    }
  }
}

// Whatever its column is called. A limit that somebody chose, such as 15000 ms, is round.
inline bool is_long_as_an_id(const Expression& node) {
  return is_written_number(node) && node.number >= 10'000 && node.number == std::floor(node.number) &&
         std::fmod(node.number, 500) != 0;
}

}  // namespace lindley::detail
