#pragma once

#include "lindley/family/check.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace lindley {
namespace detail {

LINDLEY_INLINE std::vector<std::size_t> parameters_read(const Likelihood& likelihood,
                                                        const Observation& row) {
  const std::vector<FamilyParameter>& all = likelihood.parameters();
  std::vector<std::size_t> positions(all.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (const std::optional<int> first = likelihood.first_cutpoint_of(row)) {
    const std::size_t others =
        all.size() - std::ranges::count(all, FamilyParameter::Role::cutpoint, &FamilyParameter::role);
    positions.resize(others);
    positions.insert(positions.end(), {others + *first, others + *first + 1});
  }
  return positions;
}

LINDLEY_INLINE SharedGradient differentiate_rows(const Likelihood& likelihood,
                                                 std::span<const Observation> rows, Predictors predictors) {
  std::map<std::optional<int>, std::vector<Observation>> runs;
  for (const Observation& row : rows) runs[likelihood.first_cutpoint_of(row)].push_back(row);
  const std::vector<Lanes> values(predictors.begin(), predictors.end());
  SharedGradient result{.derivatives = std::vector<double>(values.size())};
  for (const auto& [first_cutpoint, run] : runs) {
    std::vector<double> numbers;
    const double constant = likelihood.append_cells(run, numbers);
    const std::vector<Lanes> cells(numbers.begin(), numbers.end());
    std::vector<Lanes> derivatives(values.size(), Lanes(0));
    std::vector<const Lanes*> inputs;
    std::vector<Lanes*> outputs;
    for (const std::size_t i : parameters_read(likelihood, run.front())) {
      inputs.push_back(&values[i]);
      outputs.push_back(&derivatives[i]);
    }
    const std::array run_lengths{static_cast<int>(numbers.size()) / likelihood.cell_size()};
    Lanes value = 0;
    if (!cells.empty()) likelihood.differentiate({run_lengths, cells.data(), inputs, outputs, &value});
    result.value += constant + value[0];
    for (std::size_t i = 0; i < values.size(); ++i) result.derivatives[i] += derivatives[i][0];
  }
  return result;
}

LINDLEY_INLINE double sum_log_densities(const Likelihood& likelihood, std::span<const Observation> rows,
                                        Predictors predictors) {
  std::vector<std::vector<double>> columns;
  std::vector<const double*> inputs;
  for (const double predictor : predictors)
    inputs.push_back(columns.emplace_back(rows.size(), predictor).data());
  std::vector<double> densities(rows.size());
  likelihood.log_density({rows, inputs}, densities.data());
  return std::accumulate(densities.begin(), densities.end(), 0.0);
}

}  // namespace detail

LINDLEY_INLINE FamilyCheck check_gradient(const AnyFamily& family, const std::vector<Observation>& rows,
                                          const std::vector<double>& parameters) {
  if (rows.empty()) throw Error("checking a family's gradient needs at least one row");
  const auto likelihood = family.bind(rows);
  const std::vector<FamilyParameter>& described = likelihood->parameters();
  if (parameters.size() != described.size()) {
    throw Error("the " + family.spec.name + " family has " +
                detail::counted(std::ssize(described), "parameter") + ", not " +
                std::to_string(parameters.size()));
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (const auto objection = likelihood->objection(rows[row]))
      throw Error("row " + std::to_string(row + 1) + ": " + *objection);
  }
  std::vector<double> point(parameters.size());
  for (std::size_t i = 0; i < point.size(); ++i) point[i] = to_link_scale(described[i].link, parameters[i]);

  const auto gradient = detail::differentiate_rows(*likelihood, rows, point);
  FamilyCheck check{.log_likelihood = gradient.value,
                    .pointwise_sum = detail::sum_log_densities(*likelihood, rows, point)};
  const double size = 1 + std::abs(check.pointwise_sum);
  check.passed = std::isfinite(size) && std::abs(check.log_likelihood - check.pointwise_sum) <= 1e-9 * size;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto difference = [&](double step) {
      std::vector<double> above = point;
      std::vector<double> below = point;
      above[i] += step;
      below[i] -= step;
      return (detail::sum_log_densities(*likelihood, rows, above) -
              detail::sum_log_densities(*likelihood, rows, below)) /
             (above[i] - below[i]);
    };
    // Richardson's extrapolation removes the error of second order.
    const double step = 1e-5 * described[i].spread;
    const double estimate = (4 * difference(step) - difference(2 * step)) / 3;
    const double tolerance = 1e-6 * std::abs(estimate) + 1e-13 * size / step;
    const bool agrees = std::isfinite(estimate) && std::abs(gradient.derivatives[i] - estimate) <= tolerance;
    check.derivatives.push_back({described[i].name, gradient.derivatives[i], estimate, agrees});
    check.passed = check.passed && agrees;
  }
  return check;
}

LINDLEY_INLINE Sheet tabulate(const FamilyCheck& check) {
  Sheet sheet{.key = "family_check",
              .title = "Derivatives of the log likelihood, on the link scale",
              .columns = {{"parameter", "Parameter"},
                          {"computed", "Computed"},
                          {"finite_difference", "Finite difference"},
                          {"agrees", "Agrees"}}};
  for (const auto& [parameter, computed, finite_difference, agrees] : check.derivatives) {
    sheet.rows.push_back({parameter, computed, finite_difference, agrees});
  }
  sheet.notes.push_back("The log likelihood is " + detail::rounded_text(check.log_likelihood, 10) +
                        " from merged rows and " + detail::rounded_text(check.pointwise_sum, 10) +
                        " row by row.");
  if (!check.passed)
    sheet.warnings.emplace_back("The check failed: something is not finite, or does not agree.");
  return sheet;
}

}  // namespace lindley
