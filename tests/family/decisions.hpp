// The checks that every family of a decision and its time must pass.
#pragma once

#include <boost/math/quadrature/gauss.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <complex>

#include "family/evaluate.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::test {

using Precise =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<100>, boost::multiprecision::et_off>;

// Rows that share their parameters, for functions that take many at once.
struct SharedBlock {
  std::vector<Observation> rows;
  std::vector<std::vector<double>> columns;
  std::vector<const double*> starts;

  SharedBlock(std::vector<Observation> all, const std::vector<double>& predictors)
      : rows(std::move(all)),
        columns(detail::mapped(predictors, [&](double x) { return std::vector(rows.size(), x); })),
        starts(detail::mapped(columns, [](const auto& column) { return column.data(); })) {}

  [[nodiscard]] RowBlock block() const { return {rows, starts}; }
};

inline double decision_probability(const FamilyAt& at, int decision) {
  double result = 0;
  at.likelihood->decision_probability(SharedBlock({{.decision = 1.0 * decision}}, at.predictors).block(),
                                      &result);
  return result;
}

inline std::size_t position_of_ndt(const FamilyAt& at) {
  return detail::position_of("ndt", at.family.formula_names, "parameter");
}

// To 1e-9, or to the rounding of the parameters where the logarithm is huge. Then the derivatives.
inline void check_precisely(const FamilyAt& at, const Observation& row, double truth) {
  CAPTURE(at.family.spec.name, at.predictors, row.response, row.decision);
  REQUIRE(std::isfinite(truth));
  CHECK_THAT(at.log_density(row), WithinAbs(truth, std::max(1e-9, 1e-14 * std::abs(truth))));

  const detail::SharedGradient gradient = at.gradient(row);
  for (std::size_t i = 0; i < at.predictors.size(); ++i) {
    const auto moved = [&](double step) {
      FamilyAt other = at;
      other.predictors[i] += step;
      return other.log_density(row);
    };
    const double slope = (8 * (moved(1e-4) - moved(-1e-4)) - (moved(2e-4) - moved(-2e-4))) / 12e-4;
    CAPTURE(i);
    CHECK_THAT(gradient.derivatives[i],
               WithinAbs(slope, 1e-6 * (1 + std::abs(slope)) + 1e-10 * std::abs(truth)));
  }
}

// The total mass, and the CDF, mean, median, probabilities and simulation, against quadrature of the density.
inline void check_against_density(const FamilyAt& at, int decision_count) {
  CAPTURE(at.family.spec.name, at.predictors);
  const double ndt = std::exp(at.predictors[position_of_ndt(at)]);
  Rng rng(20);
  const SharedBlock planned(std::vector<Observation>(20000), at.predictors);
  std::vector<Observation> draws(planned.rows.size());
  at.likelihood->simulate_rows(planned.block(), rng, draws.data());
  const auto count = static_cast<double>(draws.size());

  // Panels in the log of the decision time, narrow where the mass is.
  const double centre = std::log(at.median() - ndt);
  std::vector<double> edges;
  for (int i = -50; i <= 50; ++i) edges.push_back(centre + 0.4 * std::sinh(0.1 * i));

  double mass = 0, mean = 0;
  std::vector<double> masses(edges.size());
  for (int decision = 0; decision < decision_count; ++decision) {
    std::vector<double> times;
    for (const Observation& draw : draws) {
      if (draw.decision == decision) times.push_back(draw.response);
    }
    std::ranges::sort(times);
    double own = 0, distance = 0;
    for (std::size_t i = 1; i < edges.size(); ++i) {
      const auto both = [&](double y) {
        const double time = ndt + std::exp(y);
        const double density = std::exp(y + at.log_density({.response = time, .decision = 1.0 * decision}));
        return std::complex(density, density * time);
      };
      const auto panel = boost::math::quadrature::gauss<double, 10>::integrate(both, edges[i - 1], edges[i]);
      own += panel.real();
      mean += panel.imag();
      masses[i] += own;
      const auto below = std::ranges::upper_bound(times, ndt + std::exp(edges[i])) - times.begin();
      distance = std::max(distance, std::abs(static_cast<double>(below) / count - own));
    }
    CHECK(distance < 2.3 / std::sqrt(count));  // Kolmogorov's statistic passes this once in 20,000 times
    CHECK_THAT(static_cast<double>(times.size()) / count,
               WithinAbs(own, 4 * std::sqrt(own * (1 - own) / count) + 1e-9));
    CHECK_THAT(decision_probability(at, decision), WithinRel(own, 1e-7));
    mass += own;
  }
  CHECK_THAT(mass, WithinAbs(1, 1e-9));
  CHECK_THAT(at.mean(), WithinRel(mean, 1e-7));
  CHECK_THAT(masses[edges.size() / 2], WithinAbs(0.5, 1e-9));
  for (std::size_t i = 0; i < edges.size(); ++i)
    CHECK_THAT(at.cdf({ndt + std::exp(edges[i])}), WithinAbs(masses[i], 1e-9));
  CHECK(at.cdf({ndt}) == 0);
  CHECK(at.cdf({infinity}) == 1);
  Rng again(20);
  CHECK(at.simulate({}, again) == draws[0].response);

  // Cells of one, two and five rows.
  std::vector<Observation> rows(draws.begin(), draws.begin() + 300);
  for (const int repeated : {0, 1, 1, 1, 1}) rows.push_back(draws[repeated]);
  const detail::SharedGradient merged = detail::differentiate_rows(*at.likelihood, rows, at.predictors);
  CHECK_THAT(merged.value, WithinRel(detail::sum_log_densities(*at.likelihood, rows, at.predictors), 1e-11));
  std::vector<double> slopes(at.predictors.size());
  for (const Observation& row : rows) {
    std::ranges::transform(slopes, at.gradient(row).derivatives, slopes.begin(), std::plus());
  }
  for (std::size_t i = 0; i < slopes.size(); ++i)
    CHECK_THAT(merged.derivatives[i], WithinAbs(slopes[i], 1e-9 * (1 + std::abs(slopes[i]))));
  check_muted_runs(at, rows);
}

// The wall at the non-decision time, absurd parameters, impossible rows, and defaults in any unit of time.
inline void check_limits_and_defaults(const AnyFamily& family) {
  CAPTURE(family.spec.name);
  std::vector<Observation> rows = rows_of({0.5, 0.31, 0.9, 0.62, 2.4});
  rows[1].decision = rows[2].decision = 1;
  const auto at_centre = [&](const std::vector<Observation>& data) {
    const auto likelihood = family.bind(data);
    return FamilyAt{family, detail::mapped(likelihood->parameters(), &FamilyParameter::centre), likelihood};
  };
  const FamilyAt seconds = at_centre(rows);
  const std::size_t ndt = position_of_ndt(seconds);
  const FamilyParameter& shift = seconds.likelihood->parameters()[ndt];
  CHECK(shift.limit == 0.31);
  CHECK(shift.meaning == FamilyParameter::Meaning::shift);
  CHECK(seconds.median() > 0.45);
  CHECK(seconds.median() < 1);

  std::vector<Observation> scaled = rows;
  for (Observation& row : scaled) row.response *= 1000;
  FamilyAt milliseconds = at_centre(scaled), moved = seconds;
  for (std::size_t i = 0; i < moved.predictors.size(); ++i) {
    moved.predictors[i] += 0.5 * moved.likelihood->parameters()[i].spread;
    milliseconds.predictors[i] += 0.5 * milliseconds.likelihood->parameters()[i].spread;
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    CHECK_THAT(milliseconds.log_density(scaled[i]),
               WithinAbs(moved.log_density(rows[i]) - std::log(1000), 1e-9));

  FamilyAt walled = seconds;
  walled.predictors[ndt] = 0;
  for (const double time : {1.0, 0.5, -1.0, infinity, not_a_number})
    CHECK(walled.log_density({time}) == -infinity);
  CHECK(std::isfinite(walled.log_density({1 + 1e-15})));
  CHECK(detail::differentiate_rows(*walled.likelihood, rows, walled.predictors).value == -infinity);

  Rng rng(3);
  const std::array sizes{0.0, 1.0, 8.0, 40.0, 400.0, 800.0, 1e200};
  for (int trial = 0; trial < 500; ++trial) {
    FamilyAt absurd = seconds;
    for (double& x : absurd.predictors) x = sizes[rng.below(std::ssize(sizes))] * rng.normal();
    CAPTURE(absurd.predictors);
    const auto gradient = detail::differentiate_rows(*absurd.likelihood, rows, absurd.predictors);
    CHECK(gradient.value < infinity);
    CHECK(std::ranges::all_of(gradient.derivatives, [](double x) { return std::isfinite(x); }));
    CHECK(!(absurd.simulate({}, rng) <= 0));
    if (trial < 40) CHECK(!(absurd.median() < 0));
  }

  CHECK(!seconds.likelihood->objection(rows[1]));
  CHECK_THAT(seconds.likelihood->objection({0}).value_or(""), mentions("not positive"));
  CHECK_THAT(seconds.likelihood->objection({.response = 1, .decision = 2}).value_or(""), mentions("0 to 1"));
  CHECK(std::isfinite(at_centre(rows_of({not_a_number})).mean()));
}

}  // namespace lindley::test
