// A family at one value of its parameters, and the checks that every family must pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "lindley/family/catalogue.hpp"
#include "lindley/family/check.hpp"
#include "support/catch.hpp"

namespace lindley::test {

inline std::vector<Observation> rows_of(const std::vector<double>& responses) {
  std::vector<Observation> rows;
  rows.reserve(responses.size());
  for (const double response : responses) rows.push_back({.response = response});
  return rows;
}

// `predictors` are on the link scale.
struct FamilyAt {
  AnyFamily family;
  std::vector<double> predictors;
  std::shared_ptr<const Likelihood> likelihood = family.bind({});

  [[nodiscard]] double log_density(const Observation& row) const {
    return detail::sum_log_densities(*likelihood, {&row, 1}, predictors);
  }
  [[nodiscard]] detail::SharedGradient gradient(const Observation& row) const {
    return detail::differentiate_rows(*likelihood, {&row, 1}, predictors);
  }
  [[nodiscard]] double cdf(const Observation& row) const {
    return predict(row, [&](const RowBlock& block, double* out) { likelihood->cdf(block, out); });
  }
  [[nodiscard]] double mean(const Observation& row = {}) const {
    return predict(row, [&](const RowBlock& block, double* out) { likelihood->mean(block, out); });
  }
  [[nodiscard]] double median(const Observation& row = {}) const {
    return predict(row, [&](const RowBlock& block, double* out) { likelihood->median(block, out); });
  }
  [[nodiscard]] double simulate(const Observation& row, Rng& rng) const {
    return predict(row, [&](const RowBlock& block, double* out) { likelihood->simulate(block, rng, out); });
  }

 private:
  double predict(const Observation& row, const std::function<void(const RowBlock&, double*)>& what) const {
    std::vector<const double*> columns;
    columns.reserve(predictors.size());
    for (const double& predictor : predictors) columns.push_back(&predictor);
    double result = 0;
    what({{&row, 1}, columns}, &result);
    return result;
  }
};

// Each point stands for `width` of the response's range: 1 for a point mass.
struct SupportPoint {
  double response, width;
};

inline std::vector<SupportPoint> whole_numbers(int first, int last) {
  std::vector<SupportPoint> points;
  for (int k = first; k <= last; ++k) points.push_back({static_cast<double>(k), 1});
  return points;
}

inline std::vector<SupportPoint> midpoints(double from, double to, int count = 20000) {
  const double width = (to - from) / count;
  std::vector<SupportPoint> points;
  points.reserve(count);
  for (int i = 0; i < count; ++i) points.push_back({from + (i + 0.5) * width, width});
  return points;
}

// Two runs with different parameters, each with a muted cell, against the same rows on their own.
inline void check_muted_runs(const FamilyAt& at, std::vector<Observation> rows) {
  const Likelihood& likelihood = *at.likelihood;
  const std::optional<int> cutpoint = likelihood.first_cutpoint_of(rows.front());
  std::erase_if(rows, [&](const Observation& row) { return likelihood.first_cutpoint_of(row) != cutpoint; });
  const std::vector<std::size_t> read = detail::parameters_read(likelihood, rows.front());
  const int size = likelihood.cell_size();
  std::vector<double> numbers;
  const double constant = likelihood.append_cells(rows, numbers);
  const int count = static_cast<int>(numbers.size()) / size;
  std::vector<double> muted(numbers.begin(), numbers.begin() + size);
  likelihood.mute(muted);
  std::vector<Lanes> cells;
  for (const auto* part : {&muted, &muted, &numbers, &muted})
    cells.insert(cells.end(), part->begin(), part->end());

  // The first run is all padding, and its parameters need not suit the rows.
  std::vector<std::array<Lanes, 2>> values;
  values.reserve(at.predictors.size());
  for (const double predictor : at.predictors) values.push_back({predictor + 5, predictor});
  auto derivatives = values;
  std::vector<const Lanes*> inputs;
  std::vector<Lanes*> outputs;
  for (const std::size_t i : read) {
    inputs.push_back(values[i].data());
    outputs.push_back(derivatives[i].data());
  }
  std::array<Lanes, 2> totals{};
  likelihood.differentiate({std::array{1, count + 2}, cells.data(), inputs, outputs, totals.data()});

  const auto alone = detail::differentiate_rows(likelihood, rows, at.predictors);
  CHECK(all(totals[0] == 0));
  CHECK_THAT(constant + totals[1][lane_count - 1], WithinRel(alone.value, 1e-12));
  for (const std::size_t i : read) {
    CHECK(all(derivatives[i][0] == 0));
    CHECK_THAT(derivatives[i][1][0], WithinAbs(alone.derivatives[i], 1e-9));
  }
}

// The density against `truth`; its mass, CDF, mean and median; simulation against it; cells and derivatives.
inline void check_family(const FamilyAt& at, const std::vector<SupportPoint>& support,
                         const std::function<double(double)>& truth, Observation row = {}) {
  CAPTURE(at.family.spec.name, at.family.spec.link, at.family.spec.curve);
  Rng rng(20);
  std::vector<double> draws(20000);
  for (double& draw : draws) draw = at.simulate(row, rng);
  std::vector<Observation> rows(75, row);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].response = draws[i];
    CHECK(!at.likelihood->objection(rows[i]));
    CHECK_THAT(at.log_density(rows[i]), WithinAbs(std::log(truth(draws[i])), 1e-10));
  }
  std::sort(draws.begin(), draws.end());
  const auto count = static_cast<double>(draws.size());

  double mass = 0, mean = 0, squares = 0, median = not_a_number, distance = 0, cdf_error = 0;
  for (const auto& point : support) {
    row.response = point.response;
    const double probability = point.width * std::exp(at.log_density(row));
    mass += probability;
    mean += probability * row.response;
    squares += probability * row.response * row.response;
    if (mass >= 0.5 && std::isnan(median)) median = row.response;
    // A midpoint has half of its own mass below it.
    cdf_error = std::max(cdf_error, std::abs(at.cdf(row) - mass + (point.width == 1 ? 0 : probability / 2)));
    const auto below = std::upper_bound(draws.begin(), draws.end(), row.response) - draws.begin();
    distance = std::max(distance, std::abs(static_cast<double>(below) / count - mass));
  }
  const double sd = std::sqrt(squares - mean * mean);
  CHECK_THAT(mass, WithinAbs(1, 1e-5));
  CHECK(cdf_error < 1e-5);
  row.response = support.front().response - 1e6;
  CHECK(at.cdf(row) < 1e-12);
  row.response = infinity;
  CHECK(at.cdf(row) == 1);
  CHECK_THAT(at.mean(row), WithinAbs(mean, 1e-4 * sd));
  CHECK_THAT(at.median(row), WithinAbs(median, 3e-3 * sd));
  CHECK(distance < 2.3 / std::sqrt(count));  // Kolmogorov's statistic passes this once in 20,000 times
  CHECK_THAT(std::accumulate(draws.begin(), draws.end(), 0.0) / count,
             WithinAbs(mean, 4 * sd / std::sqrt(count)));

  std::vector<double> natural = at.predictors;
  for (std::size_t i = 0; i < natural.size(); ++i)
    natural[i] = to_natural_scale(at.likelihood->parameters()[i].link, natural[i]);
  const FamilyCheck check = check_gradient(at.family, rows, natural);
  INFO(check);
  CHECK(check.passed);
  check_muted_runs(at, rows);
}

}  // namespace lindley::test
