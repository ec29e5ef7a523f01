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

LINDLEY_INLINE void Likelihood::merge(std::span<const double> row_cells, std::vector<double>& cells) const {
  const auto precedes = [this](const double* a, const double* b, bool if_equal) {
    for (int i = weight_count_; i < cell_size_; ++i) {
      if (a[i] < b[i] || b[i] < a[i]) return a[i] < b[i];
    }
    return if_equal;
  };
  // Equal cells keep their order, so that their weights are always added alike.
  const std::vector<std::size_t> order =
      detail::order_by(row_cells.size() / cell_size_, [&](std::size_t a, std::size_t b) {
        return precedes(&row_cells[a * cell_size_], &row_cells[b * cell_size_], a < b);
      });

  const double* previous = nullptr;
  for (const std::size_t row : order) {
    const double* const cell = &row_cells[row * cell_size_];
    if (previous == nullptr || precedes(previous, cell, false)) {
      cells.insert(cells.end(), cell, cell + cell_size_);
    } else {
      for (int i = 0; i < weight_count_; ++i) cells[cells.size() - cell_size_ + i] += cell[i];
    }
    previous = cell;
  }
}

}  // namespace lindley
