// Writes an expression as  a x + b,  where neither a nor b has x in it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

// Gives a and b, or none unless it is plainly linear: made of sums, and of products, quotients and choices by
// what has no x.
inline std::optional<std::array<Expression, 2>> linear_form(const Expression& e, const std::string& x) {
  const Expression zero{.number = 0};
  const auto has_x = [&](const Expression& part) { return has_name(names_in(part), x); };
  if (!has_x(e)) return {{zero, e}};
  if (e.kind == Expression::Kind::name) return {{Expression{.number = 1}, zero}};

  // The call is linear in the arguments from `first` up to `end`, taken together.
  std::size_t first = 0, end = e.arguments.size();
  if (e.is_call("ifelse") || (e.is_call("*") && !has_x(e.arguments[0]))) {
    first = 1;
  } else if (e.is_call("*") || e.is_call("/")) {
    end = 1;
  } else if (!e.is_call("+") && !e.is_call("-")) {
    return std::nullopt;
  }
  std::array form{e, e};
  for (std::size_t i = first; i < end; ++i) {
    auto inner = linear_form(e.arguments[i], x);
    if (!inner || !e.arguments[i].keyword.empty()) return std::nullopt;
    for (std::size_t k = 0; k < form.size(); ++k) form[k].arguments[i] = std::move((*inner)[k]);
  }
  if (has_x(form[0])) return std::nullopt;
  return form;
}

}  // namespace lindley::detail
