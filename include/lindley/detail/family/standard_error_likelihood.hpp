// se(): a row's scale is its standard error, or sqrt(sigma^2 + se^2) where sigma is kept. Then
//   d log(scale) / d log(sigma) = sigma^2 / scale^2.
#pragma once

#include "lindley/core/dual.hpp"
#include "lindley/detail/family/weighted_likelihood.hpp"

namespace lindley::detail {

// A cell is the family's, and then the standard error.
class StandardErrorLikelihood final : public WrappedLikelihood {
 public:
  static constexpr int sigma = 1;  // its position among the family's parameters

  StandardErrorLikelihood(const AnyFamily& family, const SharedLikelihood& inner, bool keeps_sigma)
      : WrappedLikelihood(family, inner, describe(*inner, keeps_sigma), inner->cell_size() + 1,
                          inner->cell_weights()),
        keeps_sigma_(keeps_sigma) {
    refuse_too_many_parameters(*inner);
  }

  [[nodiscard]] Gaussian weighted_gaussian() const override {
    return keeps_sigma_ ? Gaussian::no : inner().gaussian();
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (auto own = objection_to_amount("standard error", row.standard_error)) return own;
    if (row.standard_error == 0 && !keeps_sigma_) {
      return "the standard error is 0, which needs sigma beside it: add sigma = TRUE to se()";
    }
    return inner().objection(row);
  }

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    double constant = 0;
    std::vector<double> own;
    for (const auto& [error, alike] : rows_by(rows, &Observation::standard_error)) {
      own.clear();
      constant += inner().append_cells(alike, own);
      for (auto cell = own.begin(); cell != own.end(); cell += inner().cell_size()) {
        cells.insert(cells.end(), cell, cell + inner().cell_size());
        cells.push_back(error);
      }
    }
    return constant;
  }

  void differentiate(const CellBlock& block) const override { add_up_cells(*this, block); }

  void differentiate_cells(const SingleRun& run) const override {
    for (int c = 0; c < run.count; ++c) {
      const Lanes* const cell = run.cells + c * run.stride;
      ParameterLanes values, result;
      const Lanes slope = with_scale(run.parameters, cell[cell_size() - 1], values);
      inner().differentiate_cells(
          {{values.data(), inner().parameters().size()}, cell, 1, run.stride, result.data()});
      pull_back(result, slope, run.results + c * run.width());
    }
  }

  [[nodiscard]] bool has_tails() const override { return inner().has_tails(); }

  void differentiate_tails(std::span<const Lanes> given, const TailCut& cut, Lanes* lower,
                           Lanes* upper) const override {
    ParameterLanes values, below, above;
    const Lanes slope = with_scale(given, cut.standard_error, values);
    inner().differentiate_tails({values.data(), inner().parameters().size()}, cut, below.data(),
                                above.data());
    pull_back(below, slope, lower);
    pull_back(above, slope, upper);
  }

  void log_density(const RowBlock& block, double* results) const override {
    with_scales(block, [&](const RowBlock& rows, std::size_t i) { inner().log_density(rows, results + i); });
  }
  void cdf(const RowBlock& block, double* results) const override {
    with_scales(block, [&](const RowBlock& rows, std::size_t i) { inner().cdf(rows, results + i); });
  }
  void mean(const RowBlock& block, double* results) const override {
    with_scales(block, [&](const RowBlock& rows, std::size_t i) { inner().mean(rows, results + i); });
  }
  void median(const RowBlock& block, double* results) const override {
    with_scales(block, [&](const RowBlock& rows, std::size_t i) { inner().median(rows, results + i); });
  }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    with_scales(block,
                [&](const RowBlock& rows, std::size_t i) { inner().simulate(rows, rng, results + i); });
  }

 private:
  static std::vector<FamilyParameter> describe(const Likelihood& inner, bool keeps_sigma) {
    std::vector<FamilyParameter> result = inner.parameters();
    if (!keeps_sigma) result.erase(result.begin() + sigma);
    return result;
  }

  // Of one of this likelihood's parameters among the family's.
  [[nodiscard]] std::size_t inner_position(std::size_t p) const {
    return keeps_sigma_ || p < sigma ? p : p + 1;
  }

  // Fills the family's parameters, and returns the slope of the log scale.
  Lanes with_scale(std::span<const Lanes> given, Lanes error, ParameterLanes& values) const {
    for (std::size_t p = 0; p < given.size(); ++p) values[inner_position(p)] = given[p];
    values[sigma] = log(error);
    if (!keeps_sigma_) return 0;
    const Lanes slope = inv_logit(2 * (given[sigma] - values[sigma]));
    values[sigma] = 0.5 * log_sum_exp(2 * given[sigma], 2 * values[sigma]);
    return slope;
  }

  void pull_back(const ParameterLanes& inner_result, Lanes slope, Lanes* result) const {
    result[0] = inner_result[0];
    for (std::size_t p = 0; p < parameters().size(); ++p) result[1 + p] = inner_result[1 + inner_position(p)];
    if (keeps_sigma_) result[1 + sigma] *= slope;
  }

  // A batch at a time, since censoring calls this while sampling, when nothing may be allocated.
  template <std::invocable<const RowBlock&, std::size_t> Function>
  void with_scales(const RowBlock& block, const Function& function) const {
    std::array<double, 64> log_scales;
    std::array<const double*, SingleRun::most_parameters> columns;
    for (std::size_t first = 0; first < block.rows.size(); first += log_scales.size()) {
      const auto rows = block.rows.subspan(first, std::min(log_scales.size(), block.rows.size() - first));
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const double log_sigma = keeps_sigma_ ? block.parameters[sigma][first + i] : -infinity;
        log_scales[i] = 0.5 * log_sum_exp(2 * log_sigma, 2 * std::log(rows[i].standard_error));
      }
      for (std::size_t p = 0; p < parameters().size(); ++p)
        columns[inner_position(p)] = block.parameters[p] + first;
      columns[sigma] = log_scales.data();
      function({rows, {columns.data(), inner().parameters().size()}}, first);
    }
  }

  bool keeps_sigma_;
};

}  // namespace lindley::detail
