#pragma once

#include "lindley/detail/family/decision_likelihood.hpp"

#include <boost/math/tools/toms748_solve.hpp>
#include <cstdint>
#include <map>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/response_time.hpp"

namespace lindley::detail {

template <std::invocable<std::size_t, Predictors> Visit>
void visit_row_predictors(const RowBlock& block, const Visit& visit) {
  std::vector<double> predictors(block.parameters.size());
  for (std::size_t row = 0; row < block.rows.size(); ++row) {
    for (std::size_t i = 0; i < predictors.size(); ++i) predictors[i] = block.parameters[i][row];
    visit(row, predictors);
  }
}

// For results that take microseconds, since the rows of a condition mostly share their parameters.
template <std::invocable<Predictors, double> Function>
void once_for_equal_rows(const RowBlock& block, bool reads_decision, double* results,
                         const Function& function) {
  std::map<std::vector<double>, double> known;
  std::vector<double> key;
  visit_row_predictors(block, [&](std::size_t row, Predictors predictors) {
    key.assign(predictors.begin(), predictors.end());
    key.push_back(reads_decision ? block.rows[row].decision : 0);
    results[row] = not_a_number;
    if (std::ranges::any_of(key, [](double x) { return std::isnan(x); })) return;
    const auto [entry, is_new] = known.try_emplace(key);
    if (is_new) entry->second = function(predictors, key.back());
    results[row] = entry->second;
  });
}

LINDLEY_INLINE TimeScale time_scale_of(std::span<const Observation> rows) {
  const std::vector<FamilyParameter> shifted = ShiftedLogNormal::parameters(rows);
  return {shifted.back(), shifted.front().centre};
}

LINDLEY_INLINE FamilyParameter accumulation_parameter(std::string name, double centre) {
  return {.name = std::move(name),
          .link = Link::log,
          .centre = centre,
          .spread = 0.3,
          .default_prior = "lognormal(" + exact_text(centre) + ", 0.75)"};
}

LINDLEY_INLINE DecisionLikelihood::DecisionLikelihood(AnyFamily family,
                                                      std::vector<FamilyParameter> parameters,
                                                      int decision_count)
    : Likelihood(std::move(family), std::move(parameters), numbers_per_cell, 1),
      decision_count_(decision_count),
      ndt_position_(
          std::ranges::find(this->parameters(), FamilyParameter::Meaning::shift, &FamilyParameter::meaning) -
          this->parameters().begin()) {}

LINDLEY_INLINE std::optional<std::string> DecisionLikelihood::objection(const Observation& row) const {
  if (is_decision(row.decision)) return Likelihood::objection(row);
  return "the decision " + exact_text(row.decision) + " is not a whole number from 0 to " +
         std::to_string(decision_count_ - 1);
}

LINDLEY_INLINE Lanes DecisionLikelihood::write_cell(const RowLanes& rows, Lanes* cell) const {
  cell[2] = rows[&Observation::decision];
  return CountedResponses::write_cell(rows, cell);
}

// Each register of rows is a run of one cell.
LINDLEY_INLINE void DecisionLikelihood::log_density(const RowBlock& block, double* results) const {
  const std::size_t count = block.rows.size();
  std::vector<Lanes> values(block.parameters.size());
  const auto inputs = mapped(values, [](const Lanes& value) { return &value; });
  for (std::size_t first = 0; first < count; first += lane_count) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = load_padded(block.parameters[i], first, count);
    std::array<Lanes, numbers_per_cell> cell;
    write_cell({block.rows.subspan(first)}, cell.data());
    Lanes density;
    differentiate({std::array{1}, cell.data(), inputs, {}, &density});
    store_unpadded(density, results, first, count);
  }
}

LINDLEY_INLINE void DecisionLikelihood::cdf(const RowBlock& block, double* results) const {
  visit_row_predictors(block, [&](std::size_t row, Predictors predictors) {
    const double time = block.rows[row].response - ndt_of(predictors);
    results[row] = time <= 0 ? 0 : (time == infinity ? 1 : std::clamp(time_cdf(predictors, time), 0.0, 1.0));
  });
}

LINDLEY_INLINE void DecisionLikelihood::mean(const RowBlock& block, double* results) const {
  once_for_equal_rows(block, false, results, [this](Predictors predictors, double) {
    return ndt_of(predictors) + mean_time(predictors);
  });
}

LINDLEY_INLINE void DecisionLikelihood::median(const RowBlock& block, double* results) const {
  once_for_equal_rows(block, false, results, [this](Predictors predictors, double) {
    return ndt_of(predictors) + median_time(predictors);
  });
}

LINDLEY_INLINE void DecisionLikelihood::decision_probability(const RowBlock& block, double* results) const {
  once_for_equal_rows(block, true, results, [this](Predictors predictors, double decision) {
    if (!is_decision(decision)) return 0.0;
    return std::clamp(probability_of(predictors, static_cast<int>(decision)), 0.0, 1.0);
  });
}

// On the log scale, in growing steps from about the data's fastest response until they pass the median.
LINDLEY_INLINE double DecisionLikelihood::median_time(Predictors predictors) const {
  const auto excess = [&](double log_time) { return time_cdf(predictors, exp(log_time)) - 0.5; };
  double low = parameters()[ndt_position_].centre + 1, at_low = excess(low), high = low, at_high = at_low;
  for (int step = 1; step < 512 && (at_low > 0 || at_high <= 0); step *= 2) {
    if (at_low > 0) {
      high = std::exchange(low, low - step);
      at_high = std::exchange(at_low, excess(low));
    } else {
      low = std::exchange(high, high + step);
      at_low = std::exchange(at_high, excess(high));
    }
  }
  if (!(at_low <= 0 && at_high > 0)) return not_a_number;
  std::uintmax_t most_steps = 100;
  const auto close = [](double a, double b) { return !(abs(b - a) > 1e-11); };
  const auto [from, to] =
      boost::math::tools::toms748_solve(excess, low, high, at_low, at_high, close, most_steps);
  return exp((from + to) / 2);
}

// A very fast decision could round away, and a response at the non-decision time has no density.
LINDLEY_INLINE TimedDecision DecisionLikelihood::draw_response(Predictors predictors, Rng& rng) const {
  const auto [time, decision] = draw(predictors, rng);
  const double ndt = ndt_of(predictors);
  return {ndt + time == ndt ? std::nextafter(ndt, infinity) : ndt + time, decision};
}

LINDLEY_INLINE void DecisionLikelihood::simulate(const RowBlock& block, Rng& rng, double* results) const {
  visit_row_predictors(block, [&](std::size_t row, Predictors predictors) {
    results[row] = draw_response(predictors, rng).time;
  });
}

LINDLEY_INLINE void DecisionLikelihood::simulate_rows(const RowBlock& block, Rng& rng,
                                                      Observation* results) const {
  visit_row_predictors(block, [&](std::size_t row, Predictors predictors) {
    const auto [time, decision] = draw_response(predictors, rng);
    results[row] = block.rows[row];
    results[row].response = time;
    results[row].decision = decision;
  });
}

}  // namespace lindley::detail
