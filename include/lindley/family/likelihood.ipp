#pragma once

#include "lindley/family/likelihood.hpp"

#include <array>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

LINDLEY_INLINE Likelihood::Likelihood(AnyFamily family, std::vector<FamilyParameter> parameters,
                                      int cell_size, int weight_count)
    : family_(std::move(family)),
      parameters_(std::move(parameters)),
      cell_size_(cell_size),
      weight_count_(weight_count) {
  if (family_.response != AnyFamily::Response::category) return;
  const auto cutpoints =
      std::ranges::count(parameters_, FamilyParameter::Role::cutpoint, &FamilyParameter::role);
  if (cutpoints > 0) family_.support = {1, static_cast<double>(cutpoints + 1)};
}

LINDLEY_INLINE std::optional<std::string> Likelihood::objection(const Observation& row) const {
  using detail::exact_text, detail::is_count;
  const double y = row.response, lower = support().lower, upper = support().upper;
  const auto unless = [y](bool allowed, const auto& complaint) -> std::optional<std::string> {
    if (allowed) return std::nullopt;
    return "the response " + exact_text(y) + " " + complaint;
  };
  if (family_.counts_successes()) {
    if (!is_count(row.trials)) return "the number of trials, " + exact_text(row.trials) + ", is not a count";
    if (is_count(y) && y > row.trials) {
      return exact_text(y) + (y == 1 ? " success in " : " successes in ") + exact_text(row.trials) +
             (row.trials == 1 ? " trial" : " trials");
    }
  }
  if (upper < infinity && !(y >= lower && y <= upper && (is_count(y) || !family_.is_discrete()))) {
    return unless(false, family_.is_discrete()
                             ? "is not a category, a whole number from 1 to " + exact_text(upper)
                             : "is outside the bounds " + exact_text(lower) + " and " + exact_text(upper));
  }
  if (lower == 0 && family_.is_discrete()) return unless(is_count(y), "is not a count");
  if (lower == 0 && upper == infinity && y <= 0) return unless(false, "is not positive");
  return unless(std::isfinite(y), "is not finite");
}

LINDLEY_INLINE void Likelihood::simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const {
  std::vector<double> responses(block.rows.size());
  simulate(block, rng, responses.data());
  for (std::size_t i = 0; i < responses.size(); ++i) {
    results[i] = block.rows[i];
    results[i].response = responses[i];
  }
}

LINDLEY_INLINE void Likelihood::decision_probability(const RowBlock& /*block*/, double* /*results*/) const {
  throw Error("the " + spec().name + " family has no decisions");
}

LINDLEY_INLINE void Likelihood::membership(const RowBlock& /*block*/, int /*component*/,
                                           double* /*results*/) const {
  throw Error("the " + spec().name + " family is no mixture");
}

LINDLEY_INLINE double Likelihood::append_cells(std::span<const Observation> rows,
                                               std::vector<double>& cells) const {
  if (rows.empty()) return 0;
  std::vector<double> row_cells;
  row_cells.reserve(rows.size() * cell_size_);
  double constant = 0;
  std::array<Lanes, largest_cell> cell;
  for (std::size_t first = 0; first < rows.size(); first += lane_count) {
    const Lanes constants = write_cell({rows.subspan(first)}, cell.data());
    for (int lane = 0; lane < lane_count && first + lane < rows.size(); ++lane) {
      constant += constants[lane];
      for (int i = 0; i < cell_size_; ++i) row_cells.push_back(cell[i][lane]);
    }
  }
  merge(row_cells, cells);
  return constant;
}

LINDLEY_INLINE void Likelihood::differentiate_cells(const SingleRun& run) const {
  const std::size_t count = run.parameters.size();
  std::array<const Lanes*, SingleRun::most_parameters> inputs;
  std::array<Lanes*, SingleRun::most_parameters> outputs;
  for (std::size_t p = 0; p < count; ++p) inputs[p] = &run.parameters[p];
  const std::array one_cell{1};
  for (int c = 0; c < run.count; ++c) {
    Lanes* const result = run.results + c * run.width();
    for (std::size_t p = 0; p < count; ++p) outputs[p] = result + 1 + p;
    differentiate(
        {one_cell, run.cells + c * run.stride, {inputs.data(), count}, {outputs.data(), count}, result});
  }
}

LINDLEY_INLINE Lanes Likelihood::write_cell(const RowLanes& rows, Lanes* cell) const {
  cell[0] = 1;
  cell[1] = rows.response();
  return 0;
}

LINDLEY_INLINE void Likelihood::merge(std::span<const double> row_cells, std::vector<double>& cells) const {
  detail::merge_equal_cells(row_cells, cell_size_, weight_count_, cells);
}

LINDLEY_INLINE void detail::merge_equal_cells(std::span<const double> given, int cell_size, int weight_count,
                                              std::vector<double>& cells) {
  const auto precedes = [=](const double* a, const double* b, bool if_equal) {
    for (int i = weight_count; i < cell_size; ++i) {
      if (a[i] < b[i] || b[i] < a[i]) return a[i] < b[i];
      if (std::isnan(a[i]) != std::isnan(b[i])) return std::isnan(b[i]);  // a missing value matches no number
    }
    return if_equal;
  };
  // Equal cells keep their order, so that their weights are always added alike.
  const std::vector<std::size_t> order =
      order_by(given.size() / cell_size, [&](std::size_t a, std::size_t b) {
        return precedes(&given[a * cell_size], &given[b * cell_size], a < b);
      });

  const double* previous = nullptr;
  for (const std::size_t row : order) {
    const double* const cell = &given[row * cell_size];
    if (previous == nullptr || precedes(previous, cell, false)) {
      cells.insert(cells.end(), cell, cell + cell_size);
    } else {
      for (int i = 0; i < weight_count; ++i) cells[cells.size() - cell_size + i] += cell[i];
    }
    previous = cell;
  }
}

}  // namespace lindley
