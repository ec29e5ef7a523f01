// Let a be the separation, w the bias, t the decision time, and y the way from the start to the boundary that
// was reached: a (1 - w) or -a w. With drifts that are normal(v, s), and D = 1 + s^2 t, the log density is
//   log(g(t / a^2) / a^2)  +  (s^2 y^2 + 2 v y - v^2 t) / (2 D) - log(D) / 2.
// The first part is that without drift, from wiener_series.hpp. At s = 0 the second is linear in y and t.
#pragma once

#include "lindley/family/wiener.hpp"

#include "lindley/core/error.hpp"
#include "lindley/detail/family/wiener_exit.hpp"
#include "lindley/detail/family/wiener_series.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley {
namespace detail {

// A weighted sum of logarithms. Most cells hold one row or two, and then only join a product.
class WeightedLogSum {
 public:
  LINDLEY_HOT void add(Lanes weight, Lanes x) {
    const Lanes::Mask none = weight == 0, once = weight == 1, twice = weight == 2;
    const Lanes product = product_ * select(none, 1, select(twice, x * x, x));
    if (all((none | once | twice) & (product > 1e-100) & (product < 1e100))) [[likely]] {
      product_ = product;
    } else {
      logs_ = total() + weighted(weight, log(x));
      product_ = 1;
    }
  }

  [[nodiscard]] LINDLEY_HOT Lanes total() const { return logs_ + log(product_); }

 private:
  Lanes product_ = 1, logs_ = 0;
};

// The cells of one run, with their parameters on the natural scale.
struct WienerRun {
  using Result = Dual<Lanes, 5>;  // by mu, bs, ndt, bias and sv, on their link scales
  static constexpr int stride = DecisionLikelihood::numbers_per_cell;

  const Lanes *first, *end;
  Lanes v, log_a, a, ndt, w, complement;

  LINDLEY_HOT Result without_drift(RunExtent& extent) const {
    const WienerSeries series(w, complement);
    const Lanes per_time = 1 / square(a);
    WeightedLogSum factors;
    Lanes exponents = 0, by_u = 0, by_log_u = 0, by_w = 0;
    std::array<WienerSeries::Time, 32> times;
    for (const Lanes* batch = first; batch != end;) {
      const Index count = std::min((end - batch) / stride, std::ssize(times));
      for (Index i = 0; i < count; ++i) {
        const Lanes* const cell = batch + i * stride;
        const Lanes weight = cell[0], time = cell[1] - ndt;
        extent.add(weight, time);
        // A lane that doesn't count takes a time that suits both series.
        const Lanes u = select((weight != 0) & (time > 0), time * per_time, wiener_long_from);
        series.prepare(u, cell[2] == 1, times[i]);
      }
      for (Index i = 0; i < count; ++i, batch += stride) {
        const Lanes weight = batch[0];
        const WienerTerm term = series(times[i]);
        factors.add(weight, term.factor);
        exponents = multiply_add(weight, term.exponent, exponents);
        by_u = multiply_add(weight, term.by_u, by_u);
        by_log_u = multiply_add(weight * times[i].u, term.by_u, by_log_u);
        by_w = multiply_add(weight, term.by_w, by_w);
      }
    }
    Result result = factors.total() + exponents - 2 * extent.rows * log_a;
    result.partials = {0, -2 * (extent.rows + by_log_u), -ndt * per_time * by_u, w * complement * by_w, 0};
    return result;
  }

  [[nodiscard]] LINDLEY_HOT Result fixed_drift() const {
    Lanes rows = 0, uppers = 0, t = 0;
    for (const Lanes* cell = first; cell != end; cell += stride) {
      rows += cell[0];
      t = multiply_add(cell[0], cell[1] - ndt, t);
      uppers = multiply_add(cell[0], cell[2], uppers);
    }
    const Lanes y = a * (uppers * complement - (rows - uppers) * w);
    Result result = v * (y - 0.5 * v * t);
    result.partials = {y - v * t, v * y, 0.5 * rows * ndt * v * v, -rows * v * a * w * complement, 0};
    return result;
  }

  [[nodiscard]] Result variable_drift(Lanes variance) const {
    WeightedLogSum logs;
    Lanes by_v = 0, by_y = 0, by_log_y = 0, by_t = 0, by_variance = 0;  // the last two are doubled
    for (const Lanes* cell = first; cell != end; cell += stride) {
      const Lanes weight = cell[0], t = at_least(cell[1] - ndt, 0),
                  y = a * select(cell[2] == 1, complement, -w);
      const Lanes d = multiply_add(variance, t, 1), inverse = 1 / d;
      const Lanes drift = (v + variance * y) * inverse;  // this trial's expected drift
      const Lanes excess = (y - v * t) * inverse;
      logs.add(weight, d);
      by_v += weight * excess;
      by_y += weight * drift;
      by_log_y += weight * drift * y;
      by_t -= weight * (drift * drift + variance * inverse);
      by_variance += weight * (excess * excess - t * inverse);
    }
    Result result = 0.5 * (by_log_y + v * by_v - logs.total());
    result.partials = {by_v, by_log_y, -0.5 * ndt * by_t, -a * w * complement * by_y, variance * by_variance};
    return result;
  }
};

class WienerLikelihood final : public DecisionLikelihood {
 public:
  WienerLikelihood(const AnyFamily& family, std::vector<FamilyParameter> parameters)
      : DecisionLikelihood(family, std::move(parameters), 2) {}

  void differentiate(const CellBlock& block) const override {
    const Lanes* cell = block.cells;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      const auto parameter = [&](Position i) { return block.parameters[i][run]; };
      const Tails start = logistic_tails(parameter(bias));
      const WienerRun cells{.first = cell,
                            .end = cell + block.run_lengths[run] * numbers_per_cell,
                            .v = parameter(mu),
                            .log_a = parameter(bs),
                            .a = exp(parameter(bs)),
                            .ndt = exp(parameter(ndt)),
                            .w = start.lower,
                            .complement = start.upper};
      RunExtent extent;
      WienerRun::Result total = cells.without_drift(extent);
      total += has_sv() ? cells.variable_drift(exp(2 * parameter(sv))) : cells.fixed_drift();
      store_run(block, run, extent, total.value, total.partials.data());
      cell = cells.end;
    }
  }

 private:
  enum Position { mu, bs, ndt, bias, sv };

  [[nodiscard]] bool has_sv() const { return parameters().size() > sv; }
  static WienerStart start_of(Predictors p) { return {inv_logit(p[bias]), inv_logit(-p[bias])}; }

  // The mean across trials of a function of the drift, in units in which the separation is 1. These functions
  // have no pole within pi of the real line, so the trapezoidal rule with this step is good to 1e-10.
  template <std::invocable<Lanes> Function>
  [[nodiscard]] double over_drifts(Predictors p, const Function& function) const {
    const double centre = p[mu] * exp(p[bs]);
    if (!has_sv()) return function(centre)[0];
    const double sd = exp(p[sv] + p[bs]), step = 0.7 / std::min(1000.0, std::hypot(1.0, sd));
    const auto reach = static_cast<int>(8 / step);
    Lanes total = 0, z = 0;
    for (int first = -reach; first <= reach; first += lane_count) {
      for (int lane = 0; lane < lane_count; ++lane) z.set(lane, (first + lane) * step);
      total += exp(-0.5 * z * z) * function(centre + sd * z);
    }
    return sum(total) * step * inv_sqrt_two_pi;
  }

  [[nodiscard]] double time_cdf(Predictors p, double time) const override {
    const double u = time * exp(-2 * p[bs]);
    return over_drifts(p, [u, start = start_of(p)](Lanes v) { return wiener_time_cdf(v, start, u); });
  }

  [[nodiscard]] double mean_time(Predictors p) const override {
    return exp(2 * p[bs]) *
           over_drifts(p, [start = start_of(p)](Lanes v) { return wiener_mean_time(v, start); });
  }

  [[nodiscard]] double probability_of(Predictors p, int decision) const override {
    const WienerStart start = decision == 1 ? start_of(p) : start_of(p).mirrored();
    return over_drifts(p, [&](Lanes v) { return wiener_upper_probability(decision == 1 ? v : -v, start); });
  }

  TimedDecision draw(Predictors p, Rng& rng) const override {
    const double a = exp(p[bs]), drift = p[mu] + (has_sv() ? exp(p[sv]) * rng.normal() : 0);
    const auto [u, decision] = draw_wiener_exit(drift * a, start_of(p), rng);
    return {u * a * a, decision};
  }
};

// The noise has a variance of 1 in each unit of time, so distances go as that unit's square root. Without
// drift or bias, the mean time is a quarter of the squared separation.
inline std::vector<FamilyParameter> wiener_parameters(std::span<const Observation> rows, bool has_sv) {
  const TimeScale scale = time_scale_of(rows);
  const double drift = exp(-scale.log_time / 2);
  std::vector<FamilyParameter> parameters{
      predicted_parameter("mu", Link::identity, {0, 0.8 * drift}),
      accumulation_parameter("bs", 0.8 + scale.log_time / 2),
      scale.ndt,
      {.name = "bias", .link = Link::logit, .spread = 0.3, .default_prior = "beta(2, 2)"}};
  if (has_sv) {
    parameters.push_back(width_parameter("sv", 0.3 * drift));
    parameters.back().spread = 0.4;
  }
  return parameters;
}

inline AnyFamily wiener_family(const FamilySpec& spec, bool has_sv) {
  AnyFamily family{.spec = spec,
                   .support = {0, infinity},
                   .additions = {Addition::decision()},
                   .formula_names = mapped(wiener_parameters({}, has_sv), &FamilyParameter::name)};
  family.adapt = [spec, has_sv](const FamilyUse& use) {
    if (use.decisions.size() > 2) {
      throw Error("the wiener family has two boundaries, but the column in dec() has " +
                  std::to_string(use.decisions.size()) +
                  " responses; for more than two, use lognormal_race, racing_diffusion or lba");
    }
    return wiener_family(spec, has_sv || has_item(use.modelled, "sv"));
  };
  family.bind = [traits = family, has_sv](std::span<const Observation> rows) {
    return std::make_shared<const WienerLikelihood>(traits, wiener_parameters(rows, has_sv));
  };
  return family;
}

}  // namespace detail

LINDLEY_INLINE Wiener Wiener::from(const FamilySpec& spec) {
  if (!spec.link.empty()) detail::allowed_link("wiener", link_from(spec.link), {Link::identity});
  const auto found = spec.constants.find("drift_variability");
  if (found == spec.constants.end()) return {};
  if (found->second != 1) {
    throw Error("\"drift_variability\" must be 1, which adds the parameter sv, not " +
                detail::exact_text(found->second) + "; for a fixed drift, remove it");
  }
  return {.drift_variability = true};
}

LINDLEY_INLINE AnyFamily Wiener::erase() const {
  FamilySpec spec{.name = "wiener"};
  if (drift_variability) spec.constants["drift_variability"] = 1;
  return detail::wiener_family(spec, drift_variability);
}

}  // namespace lindley
