#pragma once

#include "lindley/predict/membership.hpp"

#include <algorithm>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {

LINDLEY_INLINE Membership membership(const ModelDraws& source, const MembershipOptions& options) {
  const AnyModel& model = source.model();
  detail::require_one_response(model);
  detail::require_interval_level(options.level);
  const std::vector<std::string> names = model.likelihood().components();
  if (names.empty())
    throw Error("the " + model.family().spec.name + " family is no mixture, so its rows have no membership");
  const Table& table = source.design().data();
  const Matrix blank(table.rows(), std::ssize(names));
  Membership result{names, table, options.level, blank, blank, blank};
  const RowOptions row_options{.outcome = Outcome::log_likelihood(), .threads = options.threads};
  for (int k = 0; k < blank.cols(); ++k) {
    if (std::ranges::count(names, names[k]) > 1) result.components[k] += std::to_string(k + 1);
    detail::OutcomeFunction function = detail::outcome_function(model, row_options.outcome);
    function.evaluate = [&model, k](const detail::OutcomeCases& cases, Rng&, double* results) {
      model.likelihood().membership(cases.block(), k, results);
    };
    const RowEngine engine(source, row_options, std::nullopt, function);
    Predictions own = detail::blank_predictions({.rows = table, .level = options.level});
    engine.for_each_row([&](std::span<const Index> rows, const Vector& draws, int) {
      detail::record_predictions(own, 0, rows, draws);
    });
    result.probability.col(k) = own.mean;
    result.lower.col(k) = own.lower;
    result.upper.col(k) = own.upper;
    result.notes = engine.notes();
    result.warnings = engine.warnings();
  }
  return result;
}

LINDLEY_INLINE Sheet tabulate(const Membership& result) {
  Sheet sheet{.key = "membership",
              .title = "Probability that each response came from each component",
              .columns = {{"component", "Component"},
                          {"estimate", "Probability", Style::three_decimals},
                          detail::lower_column(result.level, "CI"),
                          detail::upper_column(result.level, "CI")},
              .notes = result.notes,
              .warnings = result.warnings};
  sheet.columns[2].style = sheet.columns[3].style = Style::three_decimals;
  std::vector<Index> rows;
  for (Index row = 0; row < result.probability.rows(); ++row) {
    for (Index k = 0; k < result.probability.cols(); ++k) {
      sheet.rows.push_back(
          {result.components[k], result.probability(row, k), result.lower(row, k), result.upper(row, k)});
      rows.push_back(row);
    }
  }
  detail::prepend_data(sheet, result.rows, rows);
  return sheet;
}

}  // namespace lindley
