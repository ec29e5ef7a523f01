// The likelihood of a family typed as text. All but its density is worked out numerically.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/family/integrated_distribution.hpp"
#include "lindley/detail/family/typed_density.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/erase.hpp"

namespace lindley::detail {

// On the link scales, and off the centres, where terms tend to vanish or coincide. Each variant differs.
inline std::vector<double> ordinary_predictors(std::span<const FamilyParameter> parameters, int variant = 0) {
  double angle = 1 + 2.3 * variant;
  return mapped(parameters, [&angle](const FamilyParameter& parameter) {
    return parameter.centre + 0.2 * parameter.spread * std::sin(angle += 1.7);
  });
}

inline std::string natural_values_text(std::span<const FamilyParameter> parameters, Predictors predictors) {
  std::vector<std::string> parts = mapped(parameters, &FamilyParameter::name);
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] += " = " + rounded_text(to_natural_scale(parameters[i].link, predictors[i]));
  return joined(parts, ", ");
}

inline Support support_of_row(const AnyFamily& family, const Observation& row) {
  const auto [lower, upper] = family.support;
  return {lower, family.response == AnyFamily::Response::count ? std::min(upper, row.trials) : upper};
}

inline bool is_in_support(const AnyFamily& family, const Observation& row) {
  const auto [lower, upper] = support_of_row(family, row);
  const double y = row.response;
  return y >= lower && y <= upper && std::isfinite(y) && (!family.is_discrete() || y == std::floor(y));
}

// Moves one centre at a time for as long as that makes more rows possible, as a shift must come below the
// data.
class CentreSearch {
 public:
  CentreSearch(const TypedDensity& density, std::span<const Observation> rows,
               std::vector<FamilyParameter> parameters)
      : parameters_(std::move(parameters)) {
    std::vector<double> centres = mapped(parameters_, &FamilyParameter::centre);
    impossible_rows_ = std::ranges::count(density.log_densities(rows, centres), -infinity);
    for (const double step : {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 0.5, 0.25}) {
      for (std::size_t move = 0; move < 2 * centres.size() && impossible_rows_ > 0; ++move) {
        FamilyParameter& parameter = parameters_[move / 2];
        centres[move / 2] += (move % 2 == 0 ? -step : step) * parameter.spread;
        const Index impossible = std::ranges::count(density.log_densities(rows, centres), -infinity);
        if (impossible < impossible_rows_) {
          impossible_rows_ = impossible;
          parameter.centre = centres[move / 2];
        }
        centres[move / 2] = parameter.centre;
      }
    }
    complete_custom_parameters(parameters_);
  }

  [[nodiscard]] const std::vector<FamilyParameter>& parameters() const { return parameters_; }
  [[nodiscard]] bool failed() const { return impossible_rows_ > 0; }

 private:
  std::vector<FamilyParameter> parameters_;
  Index impossible_rows_ = 0;
};

class TypedLikelihood final : public Likelihood {
 public:
  TypedLikelihood(const AnyFamily& family, std::shared_ptr<const TypedDensity> density,
                  const CentreSearch& search, DataScale scale)
      : Likelihood(family, search.parameters(), density->cell_size(), 1),
        density_(std::move(density)),
        scale_(scale),
        point_masses_(family.measure.value_or(BaseMeasure{}).point_masses),
        has_impossible_rows_(search.failed()) {}

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    const double y = row.response;
    const auto [lower, upper] = support_of_row(family_, row);
    const auto complaint = [y](const std::string& text) {
      return "the response " + exact_text(y) + " " + text;
    };
    if (row.columns.size() < family_.row_columns.size())
      return "the row lacks the column " + in_quotes(family_.row_columns[row.columns.size()]);
    if (family_.counts_successes()) {
      if (auto general = Likelihood::objection(row)) return general;
    }
    if (!std::isfinite(y)) return complaint("is not finite");
    if (y < lower || y > upper)
      return complaint("is outside the bounds " + exact_text(lower) + " and " + exact_text(upper));
    if (!is_in_support(family_, row)) return complaint("is not a whole number");
    if (!family_.is_discrete() && (y == lower || y == upper) && !has_item(point_masses_, y) &&
        !reaches_end(row)) {
      return complaint(
          "is a bound, which the density does not reach; to give it a probability, write ifelse(y == " +
          exact_text(y) + ", ...)");
    }
    if (!has_impossible_rows_ || density_->log_densities({&row, 1}, centres())[0] > -infinity)
      return std::nullopt;
    if (!family_.has_categories())
      return complaint("has no finite log density at any parameters that were tried");
    return "the category " + in_quotes(family_.categories[static_cast<std::size_t>(y) - 1]) +
           " has no probability in this row";
  }

  void differentiate(const CellBlock& block) const override { density_->differentiate(block); }

  void log_density(const RowBlock& block, double* results) const override {
    density_->log_density(block, results);
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      if (!is_in_support(family_, block.rows[i])) results[i] = -infinity;
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    std::ranges::transform(block.rows, results, &Observation::response);
    answer(Question::cdf, block, results);
  }
  void mean(const RowBlock& block, double* results) const override { answer(Question::mean, block, results); }
  void median(const RowBlock& block, double* results) const override {
    std::fill_n(results, block.rows.size(), 0.5);
    answer(Question::quantile, block, results);
  }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    std::generate_n(results, block.rows.size(), [&rng] { return rng.uniform(); });
    answer(Question::quantile, block, results);
  }

 private:
  enum class Question { cdf, mean, quantile };

  static bool is_one(double total) { return std::abs(total - 1) < 1e-4; }
  [[nodiscard]] std::vector<double> centres() const { return mapped(parameters(), &FamilyParameter::centre); }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    density_->write_cell(rows, cell);
    Lanes constant = 0;
    for (int lane = 0; lane < std::min<Index>(lane_count, std::ssize(rows.rows)); ++lane) {
      if (!is_in_support(family_, rows.rows[lane])) constant.set(lane, -infinity);
    }
    return constant;
  }

  // Whether the density at an end of the support continues that just inside.
  [[nodiscard]] bool reaches_end(const Observation& row) const {
    const double y = row.response, step = 1e-9 * scale_.spread * (y == support().lower ? 1 : -1);
    const auto values =
        density_->log_densities({&row, 1}, ordinary_predictors(parameters()), std::array{y, y + step});
    return std::abs(values[0] - values[1]) < 1e-3;
  }

  // Replaces the values at `places` by their answers, if the total probability is one. Returns that total.
  double answer_for_row(Question question, const Observation& row, Predictors predictors,
                        std::span<const std::size_t> places, double* values) const {
    const LogDensities log_densities = [&](std::span<const double> responses) {
      return density_->log_densities({&row, 1}, predictors, responses);
    };
    const auto ask = [&](auto distribution) {
      const double total = distribution.total();
      const double mean = question == Question::mean && is_one(total) ? distribution.mean() : not_a_number;
      for (const std::size_t i : places) {
        if (question == Question::mean || !is_one(total)) {
          values[i] = mean;
        } else {
          values[i] =
              question == Question::cdf ? distribution.cdf(values[i]) : distribution.quantile(values[i]);
        }
      }
      return total;
    };
    const Support range = support_of_row(family_, row);
    if (family_.is_discrete()) return ask(SummedDistribution(log_densities, range, scale_.centre));
    return ask(IntegratedDistribution(log_densities, range, scale_, point_masses_));
  }

  // Extreme parameters may defeat the quadrature, and give NaN. If ordinary ones do, the density is at fault:
  // rescaling it would hide a missing term.
  void require_total_of_one(const Observation& row) const {
    const std::vector<double> predictors = ordinary_predictors(parameters());
    const double total = answer_for_row(Question::cdf, row, predictors, {}, nullptr);
    if (is_one(total) || total == 0) return;
    throw Error(
        std::string("the family's ") +
        (family_.is_discrete() ? "probabilities sum to " : "density integrates to ") +
        (total < 2 ? rounded_text(total, 6) : "more than 2") + ", not 1, at " +
        natural_values_text(parameters(), predictors) +
        ". Keep every constant in log_density, and give \"bounds\" and \"discrete\" where they apply");
  }

  // Rows that agree in their parameters, trials and columns share one table.
  void answer(Question question, const RowBlock& block, double* values) const {
    const std::size_t count = block.parameters.size(), width = count + 1 + family_.row_columns.size();
    std::vector<double> keys;
    keys.reserve(width * block.rows.size());
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      for (const double* const parameter : block.parameters) keys.push_back(parameter[i]);
      keys.push_back(block.rows[i].trials);
      append_all(keys, block.rows[i].columns);
      keys.resize(width * (i + 1));
    }
    const auto precedes = [&](std::size_t a, std::size_t b) {  // by bits, since NaN has no order
      return std::memcmp(&keys[a * width], &keys[b * width], width * sizeof(double)) < 0;
    };
    const std::vector<std::size_t> order = order_by(block.rows.size(), precedes);
    for (auto first = order.begin(); first != order.end();) {
      const auto end = std::upper_bound(first, order.end(), *first, precedes);
      const Observation& row = block.rows[*first];
      if (!is_one(answer_for_row(question, row, {&keys[*first * width], count}, {first, end}, values)))
        require_total_of_one(row);
      first = end;
    }
  }

  std::shared_ptr<const TypedDensity> density_;
  DataScale scale_;  // of the responses
  std::vector<double> point_masses_;
  bool has_impossible_rows_;
};

}  // namespace lindley::detail
