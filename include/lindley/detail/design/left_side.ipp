#pragma once

#include "lindley/detail/design/left_side.hpp"

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

inline bool has_bar(const Expression& left) { return left.is_call("|") && !left.bracketed; }

inline void add_addition(const Addition& addition, const std::optional<Expression>& value, LeftSide& side) {
  if (!value) return;
  const auto is_it = [&](const auto& earlier) { return earlier.first.member == addition.member; };
  if (std::ranges::any_of(side.additions, is_it)) throw Error(addition.name + "() comes twice");
  side.additions.emplace_back(addition, *value);
}

// Those that any family may have; `family_for` judges whether it can.
inline bool read_response_term(const Expression& given, LeftSide& side) {
  if (given.is_call("weights")) {
    side.use.weighted = true;
    add_addition({"weights", &Observation::weight}, Arguments(given, {"x"}, 1)["x"], side);
  } else if (given.is_call("se")) {
    const Arguments se(given, {"x", "sigma"}, 1);
    side.use.has_standard_errors = true;
    side.use.keeps_sigma = se.number("sigma", 0) != 0;
    add_addition({"se", &Observation::standard_error}, se["x"], side);
  } else if (given.is_call("cens")) {
    const Arguments cens(given, {"x", "y2"}, 1);
    side.use.censored = true;
    add_addition({"cens", &Observation::censoring}, cens["x"], side);
    add_addition({"cens", &Observation::end}, cens["y2"], side);
  } else if (given.is_call("trunc")) {
    const Arguments bounds(given, {"lb", "ub"});
    if (given.arguments.empty()) throw Error("trunc() needs lb, ub or both");
    side.use.truncated = true;
    add_addition({"trunc", &Observation::lower}, bounds["lb"], side);
    add_addition({"trunc", &Observation::upper}, bounds["ub"], side);
  } else if (given.is_call("mi")) {
    side.is_imputed = true;
    side.error = Arguments(given, {"sdy"})["sdy"];
  } else {
    return false;
  }
  return true;
}

inline void read_additions(const Expression& given, const AnyFamily& family, LeftSide& side) {
  if (given.is_call("+")) {
    for (const Expression& part : given.arguments) read_additions(part, family, side);
    return;
  }
  if (read_response_term(given, side)) return;
  if (family.takes_columns && (given.is_call("vreal") || given.is_call("vint"))) {
    side.use.columns += static_cast<int>(given.arguments.size());
    return append_all(side.columns, given.arguments);
  }
  const auto found =
      std::ranges::find_if(family.additions, [&](const Addition& one) { return given.is_call(one.name); });
  if (found != family.additions.end() && found->member == &Observation::threshold_group) {
    const Arguments thres(given, {"x", "gr"});
    if (thres["x"]) side.thresholds = thres.whole_number("x", 0, 1, 199);
    return add_addition(*found, thres["gr"], side);
  }
  if (found != family.additions.end()) return add_addition(*found, Arguments(given, {"x"}, 1)["x"], side);
  if (given.is_call("trials"))
    throw Error("the " + family.spec.name + " family takes no trials(); the binomial family does");
  if (given.is_call("subset") || given.is_call("index") || given.is_call("rate"))
    throw Error("brms's term " + given.text + "() is not supported");
  throw Error("the " + family.spec.name + " family takes no " + to_text(given) +
              " after the response and a bar");
}

inline void read_successes_and_failures(const AnyFamily& family, LeftSide& side) {
  const std::vector<Expression> counts = side.response.arguments;
  if (family.response != AnyFamily::Response::count || counts.size() != 2) {
    throw Error(
        "cbind() gives successes and failures to a family such as binomial, or counts of categories to "
        "multinomial; for several responses, write mvbind()");
  }
  const Expression& failures = counts[1];
  const bool is_rest = failures.is_call("-") && failures.arguments.size() == 2 &&
                       to_text(failures.arguments[1]) == to_text(counts[0]);
  side.response = counts[0];
  add_addition(Addition::trials(), is_rest ? failures.arguments[0] : binary_call("+", counts[0], failures),
               side);
}

inline bool counts_categories(const Expression& response, const AnyFamily& family) {
  return response.is_call("cbind") && family.has_categories();
}

LINDLEY_INLINE LeftSide left_side(const Expression& left, const AnyFamily& family) {
  LeftSide side{
      .response = has_bar(left) ? left.arguments[0] : left,
      .columns = mapped(family.row_columns, [](const std::string& text) { return parse_expression(text); })};
  if (names_in(side.response).empty()) throw Error("the left side of the main formula names no column");
  const bool is_counted = counts_categories(side.response, family);
  if (side.response.is_call("cbind") && !is_counted) read_successes_and_failures(family, side);
  if (has_bar(left) && !(is_counted && left.arguments[1].is_call("trials")))
    read_additions(left.arguments[1], family, side);
  const auto is_decision = [](const auto& given) { return given.first.member == &Observation::decision; };
  if (family.has_decisions() && std::ranges::none_of(side.additions, is_decision)) {
    throw Error("the " + family.spec.name + " family needs each row's decision: " + to_text(side.response) +
                " | dec(choice) ~ ...");
  }
  return side;
}

LINDLEY_INLINE std::vector<Expression> unbound_responses(const Expression& left) {
  const Expression& response = has_bar(left) ? left.arguments[0] : left;
  if (!response.is_call("mvbind")) return {left};
  if (response.arguments.empty()) throw Error("mvbind() names no response");
  return mapped(response.arguments, [&](const Expression& one) {
    return has_bar(left) ? binary_call("|", one, left.arguments[1]) : one;
  });
}

LINDLEY_INLINE Table with_counts_as_rows(const Expression& left, const AnyFamily& family,
                                         const Table& table) {
  constexpr double most_trials = 2e7;
  const Expression& response = has_bar(left) ? left.arguments[0] : left;
  if (!counts_categories(response, family) || table.has(variable_name(response))) return table;
  Factor categories;
  std::vector<Column> counts;
  for (const Expression& one : response.arguments) {
    categories.levels.push_back(one.keyword.empty() ? variable_name(one) : one.keyword);
    counts.push_back(evaluate(table, one));
  }
  std::optional<Column> trials;
  if (has_bar(left) && left.arguments[1].is_call("trials"))
    trials = evaluate(table, *Arguments(left.arguments[1], {"x"}, 1)["x"]);
  const auto numbers = mapped(counts, [&](const Column& column) { return finite_numbers(column, table); });
  std::vector<Index> rows;
  for (Index row = 0; row < table.rows(); ++row) {
    double total = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) {
      const double count = numbers[k][row];
      if (!is_count(count))
        throw Error(table.place(row) + ": " + categories.levels[k] + " is " + exact_text(count) +
                    ", not a count");
      if (static_cast<double>(rows.size()) + count > most_trials)
        throw Error("the counts add up to more than " + exact_text(most_trials) + " trials, the limit");
      rows.insert(rows.end(), static_cast<std::size_t>(count), row);
      categories.codes.resize(rows.size(), static_cast<int>(k));
      total += count;
    }
    if (trials && trials->numbers()[row] != total) {
      throw Error(table.place(row) + ": the counts add up to " + exact_text(total) + ", but there are " +
                  exact_text(trials->numbers()[row]) + " trials");
    }
  }
  return table.take(rows).with({variable_name(response), std::move(categories)});
}

}  // namespace lindley::detail
