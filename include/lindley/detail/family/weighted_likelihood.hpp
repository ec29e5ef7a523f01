// weights(): each row's log density is multiplied by its weight. The family's cells carry the weights, so
// sampling costs what it did.
#pragma once

#include "lindley/detail/family/wrapped_likelihood.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline std::optional<std::string> objection_to_amount(const std::string& name, double amount) {
  if (amount >= 0 && amount < infinity) return std::nullopt;
  return "the " + name + " " + exact_text(amount) + (amount < 0 ? " is negative" : " is not finite");
}

class WeightedLikelihood final : public WrappedLikelihood {
 public:
  WeightedLikelihood(const AnyFamily& family, const SharedLikelihood& inner)
      : WrappedLikelihood(family, inner, inner->parameters(), inner->cell_size(), inner->cell_weights()) {}

  [[nodiscard]] Gaussian weighted_gaussian() const override { return inner().gaussian(); }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (auto own = objection_to_amount("weight", row.weight)) return own;
    return inner().objection(row);
  }

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    std::vector<double> scaled;
    double constant = 0;
    for (const auto& [weight, alike] : rows_by(rows, &Observation::weight)) {
      if (weight == 0) continue;
      std::size_t cell = scaled.size();
      constant += weight * inner().append_cells(alike, scaled);
      for (; cell < scaled.size(); cell += cell_size()) {
        for (int i = 0; i < cell_weights(); ++i) scaled[cell + i] *= weight;
      }
    }
    merge(scaled, cells);
    return constant;
  }

  void log_density(const RowBlock& block, double* results) const override {
    inner().log_density(block, results);
    for (const Observation& row : block.rows) {
      *results = row.weight == 0 ? 0 : row.weight * *results;
      ++results;
    }
  }

  void differentiate(const CellBlock& block) const override { inner().differentiate(block); }
  void differentiate_cells(const SingleRun& run) const override { inner().differentiate_cells(run); }
  [[nodiscard]] bool has_tails() const override { return inner().has_tails(); }
  void differentiate_tails(std::span<const Lanes> values, const TailCut& cut, Lanes* lower,
                           Lanes* upper) const override {
    inner().differentiate_tails(values, cut, lower, upper);
  }
  void cdf(const RowBlock& block, double* results) const override { inner().cdf(block, results); }
  void mean(const RowBlock& block, double* results) const override { inner().mean(block, results); }
  void median(const RowBlock& block, double* results) const override { inner().median(block, results); }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    inner().simulate(block, rng, results);
  }
  void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const override {
    inner().simulate_rows(block, rng, results);
  }
  void decision_probability(const RowBlock& block, double* results) const override {
    inner().decision_probability(block, results);
  }
  void membership(const RowBlock& block, int component, double* results) const override {
    inner().membership(block, component, results);
  }
};

}  // namespace lindley::detail
