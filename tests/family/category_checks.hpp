// Checks that the families of categories share, with other rows and parameters in each lane.
#pragma once

#include <vector>

#include "family/evaluate.hpp"

namespace lindley::test {

inline long double exact_sigmoid(Link link, long double x) {
  if (link == Link::logit) return 1 / (1 + std::exp(-x));
  return link == Link::probit ? std::erfc(-x / std::sqrt(2.0L)) / 2 : -std::expm1(-std::exp(x));
}

// One run in each lane, padded with muted cells, as the sampler has them.
inline std::vector<detail::SharedGradient> differentiate_lanes(
    const Likelihood& likelihood, const std::vector<std::vector<Observation>>& rows,
    const std::vector<std::vector<double>>& values) {
  const std::size_t size = likelihood.cell_size(), count = values[0].size();
  std::vector<detail::SharedGradient> results(lane_count);
  std::vector<std::vector<double>> numbers(lane_count);
  std::size_t longest = 0;
  for (int lane = 0; lane < lane_count; ++lane) {
    results[lane].value = likelihood.append_cells(rows[lane], numbers[lane]);
    longest = std::max(longest, numbers[lane].size());
  }
  std::vector<Lanes> cells(longest), parameters(count), derivatives(count, not_a_number);
  for (int lane = 0; lane < lane_count; ++lane) {
    std::vector<double> muted(numbers[lane].data(), numbers[lane].data() + size);
    likelihood.mute(muted);
    for (std::size_t i = 0; i < longest; ++i)
      cells[i].set(lane, i < numbers[lane].size() ? numbers[lane][i] : muted[i % size]);
    for (std::size_t i = 0; i < count; ++i) parameters[i].set(lane, values[lane][i]);
  }
  std::vector<const Lanes*> inputs(count);
  std::vector<Lanes*> outputs(count);
  for (std::size_t i = 0; i < count; ++i) inputs[i] = &parameters[i], outputs[i] = &derivatives[i];
  Lanes total = 0;
  likelihood.differentiate(
      {std::array{static_cast<int>(longest / size)}, cells.data(), inputs, outputs, &total});
  for (int lane = 0; lane < lane_count; ++lane) {
    results[lane].value += total[lane];
    for (const Lanes derivative : derivatives) results[lane].derivatives.push_back(derivative[lane]);
  }
  return results;
}

// Runs of these lengths, drawn from `pool`, against the rows' own densities and their finite differences.
inline void check_lanes(const FamilyAt& at, const std::vector<Observation>& pool,
                        const std::vector<int>& lengths = {1, 2, 12}) {
  Rng rng(5);
  for (const int length : lengths) {
    std::vector<std::vector<Observation>> rows(lane_count);
    std::vector<std::vector<double>> values(lane_count, at.predictors);
    for (int lane = 0; lane < lane_count; ++lane) {
      for (int i = 0; i < length; ++i) rows[lane].push_back(pool[rng.below(std::ssize(pool))]);
      for (double& value : values[lane]) value += 0.02 * rng.uniform();
    }
    const auto results = differentiate_lanes(*at.likelihood, rows, values);
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto moved = [&](std::size_t i, double step) {
        std::vector<double> point = values[lane];
        point[i] += step;
        return detail::sum_log_densities(*at.likelihood, rows[lane], point);
      };
      CHECK_THAT(results[lane].value, WithinRel(moved(0, 0), 1e-11));
      for (std::size_t i = 0; i < at.predictors.size(); ++i) {
        const double slope = (moved(i, 1e-6) - moved(i, -1e-6)) / 2e-6;
        CHECK_THAT(results[lane].derivatives[i], WithinAbs(slope, 1e-6 * (1 + std::abs(slope))));
      }
    }
  }
}

// Each parameter in turn takes absurd values. Cutpoints stay as they are.
inline void check_never_nan(const FamilyAt& at, const std::vector<Observation>& rows) {
  for (std::size_t i = 0; i < at.predictors.size(); ++i) {
    if (at.likelihood->parameters()[i].role == FamilyParameter::Role::cutpoint) continue;
    for (const double value : {-1e300, -800.0, -45.0, 45.0, 800.0, 1e300}) {
      FamilyAt far = at;
      far.predictors[i] = value;
      for (const Observation& row : rows) {
        CAPTURE(i, value, row.response);
        const auto gradient = far.gradient(row);
        CHECK((gradient.value < infinity && far.log_density(row) < infinity &&
               std::ranges::none_of(gradient.derivatives, [](double x) { return std::isnan(x); })));
      }
    }
  }
}

// `count` copies of a row, all with the same parameters.
struct RepeatedRow {
  std::vector<Observation> rows;
  std::vector<std::vector<double>> columns{};
  std::vector<const double*> pointers{};

  RepeatedRow(const FamilyAt& at, const Observation& row, std::size_t count) : rows(count, row) {
    for (const double value : at.predictors) pointers.push_back(columns.emplace_back(count, value).data());
  }
  [[nodiscard]] RowBlock block() const { return {rows, pointers}; }
};

inline void check_share(double found, std::size_t draws, double probability) {
  const auto count = static_cast<double>(draws);
  CHECK_THAT(found / count, WithinAbs(probability, 4.5 * std::sqrt(probability * (1 - probability) / count)));
}

// The CDF, mean, median and simulation of a row whose categories have these probabilities.
inline void check_categories(const FamilyAt& at, Observation row, const std::vector<double>& probabilities) {
  const RepeatedRow repeated(at, row, 1001);
  std::vector<double> draws(repeated.rows.size());
  Rng rng(8);
  at.likelihood->simulate(repeated.block(), rng, draws.data());
  double below = 0, mean = 0, median = 0;
  row.response = 0.5;
  CHECK(at.cdf(row) == 0);
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    row.response = static_cast<double>(k + 1);
    if (below < 0.5) median = row.response;
    below += probabilities[k];
    mean += row.response * probabilities[k];
    CHECK_THAT(at.cdf(row), WithinAbs(below, 1e-12));
    const auto found = std::ranges::count_if(draws, [&](double draw) { return draw <= row.response; });
    // With few expected on one side, the count is far from normal.
    if (below > 0.02 && below < 0.98) check_share(static_cast<double>(found), draws.size(), below);
  }
  CHECK_THAT(below, WithinAbs(1, 1e-12));
  CHECK(std::ranges::max(draws) <= row.response);
  CHECK_THAT(at.mean(row), WithinAbs(mean, 1e-11));
  CHECK(at.median(row) == median);
}

}  // namespace lindley::test
