// With f and S an accumulator's density and survivor function, decision d at time t has the density
//   f_d(t) * product over i != d of S_i(t).
#pragma once

#include "lindley/family/race.hpp"

#include "lindley/core/error.hpp"
#include "lindley/detail/family/accumulators.hpp"
#include "lindley/detail/family/label_parameters.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline constexpr int most_accumulators = 64;

// The integral over all y of a function whose mass lies about `centre`. After y = centre + spread sinh(s) the
// trapezoidal rule converges exponentially. Boost's rules take one point at a time, not a register.
template <std::invocable<Lanes> Function>
double integrate_about(double centre, double spread, const Function& function) {
  constexpr double reach = 6;
  const auto rule = [&](int count, double offset) {
    const double step = 2 * reach / count;
    Lanes total = 0, s = 0;
    for (int first = 0; first < count; first += lane_count) {
      for (int lane = 0; lane < lane_count; ++lane) s.set(lane, (first + lane + offset) * step - reach);
      const Lanes rising = 0.5 * spread * exp(s), falling = 0.25 * square(spread) / rising;
      const Lanes term = function(centre + rising - falling) * (rising + falling);
      total += select(term < infinity, term, 0);  // far out, one factor overflows as another vanishes
    }
    return sum(total) * step;
  };
  double integral = rule(48, 0);
  for (int count = 48; count < 20000; count *= 2) {
    const double change = (rule(count, 0.5) - integral) / 2;
    integral += change;
    if (abs(change) <= 1e-6 * integral) break;
  }
  return integral;
}

// Its parameters are the rates, those that the accumulators share, and ndt.
template <Accumulator A>
class RaceLikelihood final : public DecisionLikelihood {
 public:
  using DecisionLikelihood::DecisionLikelihood;

  void differentiate(const CellBlock& block) const override {
    const int count = decision_count();
    const Lanes* cell = block.cells;
    std::array<Lanes, most_accumulators + A::shared_count + 1> partials;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      const Entrants entrants = prepare([&](int i) { return block.parameters[i][run]; });
      const Lanes ndt = exp(block.parameters[count + A::shared_count][run]);
      std::fill_n(partials.begin(), count, 0);
      typename A::Term total = 0;
      RunExtent extent;
      Lanes by_time = 0;
      for (int c = 0; c < block.run_lengths[run]; ++c, cell += numbers_per_cell) {
        const Lanes weight = cell[0], time = select(weight == 0, 1, cell[1] - ndt);
        const auto term = add_cell(entrants, weight, time, cell[2], partials.data());
        total += term;
        by_time += term.partials[1] / time;
        extent.add(weight, time);
      }
      if constexpr (is_truncated) {
        for (int i = 0; i < count; ++i) {
          const auto [value, slope] = A::log_normaliser(entrants.rates[i]);
          total.value -= extent.rows * value;
          partials[i] -= extent.rows * slope;
        }
      }
      std::copy_n(total.partials.begin() + 2, A::shared_count, partials.begin() + count);
      partials[count + A::shared_count] = -ndt * by_time;
      store_run(block, run, extent, total.value, partials.data());
    }
  }

 private:
  static constexpr bool is_truncated = requires(Lanes rate) { A::log_normaliser(rate); };
  static constexpr int any_decision = -1;

  struct Entrants {
    typename A::Shared shared;
    std::array<Lanes, most_accumulators> rates;
  };

  template <std::invocable<int> Parameter>
  [[nodiscard]] LINDLEY_HOT Entrants prepare(const Parameter& parameter) const {
    std::array<Lanes, A::shared_count> logs;
    for (int i = 0; i < A::shared_count; ++i) logs[i] = parameter(decision_count() + i);
    Entrants entrants;
    entrants.shared = A::prepare(logs);
    for (int i = 0; i < decision_count(); ++i) entrants.rates[i] = A::rate(parameter(i));
    return entrants;
  }

  // Lanes differ in their winner, so each picks its own rates: loser i is accumulator i or i + 1.
  LINDLEY_HOT typename A::Term add_cell(const Entrants& entrants, Lanes weight, Lanes time, Lanes decision,
                                        Lanes* by_rate) const {
    const int count = decision_count();
    const A at(entrants.shared, time);
    Lanes winner = entrants.rates[0];
    for (int i = 1; i < count; ++i) winner = select(decision == i, entrants.rates[i], winner);
    auto total = weighted(weight, at.log_density(winner));
    for (int i = 0; i < count; ++i) by_rate[i] += select(decision == i, total.partials[0], 0);
    for (int i = 0; i + 1 < count; ++i) {
      const Lanes::Mask before = decision > i;
      const auto loser =
          weighted(weight, at.log_survivor(select(before, entrants.rates[i], entrants.rates[i + 1])));
      by_rate[i] += select(before, loser.partials[0], 0);
      by_rate[i + 1] += select(before, 0, loser.partials[0]);
      total += loser;
    }
    return total;
  }

  [[nodiscard]] Lanes log_normaliser(const Entrants& entrants) const {
    Lanes total = 0;
    if constexpr (is_truncated) {
      for (int i = 0; i < decision_count(); ++i) total += A::log_normaliser(entrants.rates[i]).value;
    }
    return total;
  }

  [[nodiscard]] double time_cdf(Predictors predictors, double time) const override {
    const Entrants entrants = prepare([&](int i) { return predictors[i]; });
    const A at(entrants.shared, time);
    Lanes log_survivor = -log_normaliser(entrants);
    for (int i = 0; i < decision_count(); ++i) log_survivor += at.log_survivor(entrants.rates[i]).value;
    return -expm1(log_survivor[0]);
  }

  // The integral of t^power times the density of a decision, which is its hazard times all survivor
  // functions.
  [[nodiscard]] double moment(Predictors predictors, int decision, int power) const {
    const Entrants entrants = prepare([&](int i) { return predictors[i]; });
    const Lanes normaliser = log_normaliser(entrants);
    const auto per_log_time = [&](Lanes log_time, int winner, int exponent) {
      const A at(entrants.shared, exp(log_time));
      Lanes hazard = 0, log_survivor = -normaliser;
      for (int i = 0; i < decision_count(); ++i) {
        const auto own = at.log_survivor(entrants.rates[i]);
        log_survivor += own.value;
        if (winner == i || winner == any_decision) hazard -= own.partials[1];
      }
      return hazard * exp(log_survivor + exponent * log_time);
    };
    const double centre = log(median_time(predictors));
    const double spread = inv_sqrt_two_pi / per_log_time(centre, any_decision, 0)[0];  // were it normal
    if (std::isnan(spread)) return spread;
    return integrate_about(centre, spread, [&](Lanes y) { return per_log_time(y, decision, power); });
  }

  [[nodiscard]] double mean_time(Predictors predictors) const override {
    return moment(predictors, any_decision, 1);
  }
  [[nodiscard]] double probability_of(Predictors predictors, int decision) const override {
    return moment(predictors, decision, 0);
  }

  TimedDecision draw(Predictors predictors, Rng& rng) const override {
    TimedDecision first{infinity, 0};
    for (int i = 0; i < decision_count(); ++i) {
      const double time = A::draw(predictors[i], predictors.subspan(decision_count()), rng);
      if (time < first.time || std::isnan(time)) first = {time, i};
    }
    return first;
  }
};

template <Accumulator A>
std::vector<FamilyParameter> race_parameters(const std::vector<std::string>& rate_names,
                                             std::span<const Observation> rows) {
  const TimeScale scale = time_scale_of(rows);
  std::vector<FamilyParameter> parameters = mapped(rate_names, [&](const std::string& name) {
    return predicted_parameter(name, A::rate_link, A::rate_scale(scale.log_time));
  });
  append_all(parameters, A::shared_parameters(scale.log_time));
  parameters.push_back(scale.ndt);
  return parameters;
}

// Until a model gives the labels, there are two responses.
template <Accumulator A>
AnyFamily race_family(const std::vector<std::string>& labels = {}) {
  const std::string name(A::name);
  if (labels.size() == 1 || std::ssize(labels) > most_accumulators) {
    throw Error("the " + name + " family needs from 2 to " + std::to_string(most_accumulators) +
                " responses, but the column in dec() has " + std::to_string(labels.size()));
  }
  AnyFamily family{
      .spec = {.name = name},
      .support = {0, infinity},
      .additions = {Addition::decision()},
      .main_names = mu_for_each_label(labels.empty() ? std::vector<std::string>{"0", "1"} : labels)};
  family.formula_names = mapped(race_parameters<A>(family.main_names, {}), &FamilyParameter::name);
  family.adapt = [](const FamilyUse& use) { return race_family<A>(use.decisions); };
  family.bind = [traits = family](std::span<const Observation> rows) {
    return std::make_shared<const RaceLikelihood<A>>(traits, race_parameters<A>(traits.main_names, rows),
                                                     static_cast<int>(traits.main_names.size()));
  };
  return family;
}

template <Accumulator A>
void check_race_link(const FamilySpec& spec) {
  if (!spec.link.empty()) allowed_link(std::string(A::name), link_from(spec.link), {A::rate_link});
}

}  // namespace detail

LINDLEY_INLINE LogNormalRace LogNormalRace::from(const FamilySpec& spec) {
  detail::check_race_link<detail::LogNormalAccumulator>(spec);
  return {};
}

LINDLEY_INLINE RacingDiffusion RacingDiffusion::from(const FamilySpec& spec) {
  detail::check_race_link<detail::WaldAccumulator>(spec);
  return {};
}

LINDLEY_INLINE LinearBallistic LinearBallistic::from(const FamilySpec& spec) {
  detail::check_race_link<detail::BallisticAccumulator>(spec);
  return {};
}

LINDLEY_INLINE AnyFamily LogNormalRace::erase() const {
  return detail::race_family<detail::LogNormalAccumulator>();
}
LINDLEY_INLINE AnyFamily RacingDiffusion::erase() const {
  return detail::race_family<detail::WaldAccumulator>();
}
LINDLEY_INLINE AnyFamily LinearBallistic::erase() const {
  return detail::race_family<detail::BallisticAccumulator>();
}

}  // namespace lindley
