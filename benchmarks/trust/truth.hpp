// A design's true posterior, as a few expectations with their errors, and a fit's distance from it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "lindley/draws/diagnostics.hpp"
#include "tempering.hpp"

namespace trust {

// A mean of correlated values.
struct Average {
  double mean = 0;
  double variance = 0;  // of one value
  double ess = 0;
};

// Long chains are first averaged in blocks, which keeps their autocorrelations cheap. Constant values have no
// ESS.
inline Average average(const Vector& values, int chains) {
  const Index length = values.size() / chains, block = (length + 999) / 1000, blocks = length / block;
  Vector means(blocks * chains);
  for (Index b = 0; b < means.size(); ++b)
    means[b] = values.segment(b / blocks * length + b % blocks * block, block).mean();
  const double spread = sd(values);
  return {values.mean(), spread * spread, std::pow(spread / mcse_mean({means, chains}), 2)};
}

// What is compared of each variable. Its mean is taken within its 1% and 99% quantiles, so that it exists
// under any prior. A missed mode with a few percent of the mass still moves it, or a tail's probability.
struct Marginal {
  static constexpr std::array<const char*, 3> statistics{"mean", "P(below 5% quantile)",
                                                         "P(above 95% quantile)"};

  std::array<double, 4> quantiles{};  // 1%, 5%, 95%, 99%
  std::array<Average, 3> averages{};

  [[nodiscard]] bool is_judged() const { return !std::isinf(averages[0].ess); }
  [[nodiscard]] Vector statistic(std::size_t which, const Eigen::ArrayXd& draws) const {
    if (which == 0) return draws.max(quantiles[0]).min(quantiles[3]);
    if (which == 1) return (draws < quantiles[1]).cast<double>();
    return (draws > quantiles[2]).cast<double>();
  }
};

struct Truth {
  int effort = 0;
  bool settled = false;  // two ladders from different starts agree, and give enough effective draws
  std::vector<Marginal> marginals{};

  [[nodiscard]] double least_ess() const {
    double least = infinity;
    for (const Marginal& marginal : marginals) {
      for (const Average& each : marginal.averages) least = std::min(least, each.ess > 0 ? each.ess : 0);
    }
    return least;
  }
};

// From the last four fifths of two ladders' draws.
inline Truth summarise_ladders(const std::vector<std::vector<double>>& draws, const Variables& named) {
  const Index variables = named.population;
  constexpr double enough_ess = 400, most_disagreement = 4;
  const Index rows = std::ssize(draws[0]) / variables, kept = rows * 4 / 5;
  Truth truth{.settled = true};
  Vector both(2 * kept);
  for (Index v = 0; v < variables; ++v) {
    if (detail::has_item(named.hidden, v)) {
      truth.marginals.emplace_back().averages.fill({.ess = infinity});
      continue;
    }
    for (Index i = 0; i < both.size(); ++i)
      both[i] = draws[i / kept][(rows - kept + i % kept) * variables + v];
    const detail::SortedDraws sorted(both);
    Marginal marginal{
        {sorted.quantile(0.01), sorted.quantile(0.05), sorted.quantile(0.95), sorted.quantile(0.99)}};
    for (std::size_t s = 0; s < marginal.averages.size(); ++s) {
      const Vector values = marginal.statistic(s, both);
      const Average& found = marginal.averages[s] = average(values, 2);
      const double gap = values.head(kept).mean() - values.tail(kept).mean();
      truth.settled &= found.ess >= enough_ess &&
                       std::abs(gap) < most_disagreement * 2 * std::sqrt(found.variance / found.ess);
    }
    truth.marginals.push_back(marginal);
  }
  return truth;
}

// Runs until it is precise or its budget is spent. Each step of effort has four times as much of both.
inline Truth find_truth(const AnyModel& model, const Vector& generating, const std::vector<Vector>& images,
                        int effort, Index number) {
  const double times = std::pow(4, effort), wanted_ess = 1000 * times, budget = 1.5 * times;
  Tempering tempering(model, generating, images, effort, Rng(2).stream(number).stream(effort));
  const double scouting = tempering.nominal_seconds();
  std::vector<std::vector<double>> draws;
  tempering.run(80, draws);
  draws.clear();
  for (Index cycles = 150 << effort;; cycles += cycles / 3) {
    tempering.run(cycles, draws);
    Truth truth = summarise_ladders(draws, model.variables());
    truth.effort = effort;
    if ((truth.settled && truth.least_ess() >= wanted_ess) || tempering.nominal_seconds() > scouting + budget)
      return truth;
  }
}

struct Discrepancy {
  Index variable = 0;
  std::size_t statistic = 0;
  double fitted = 0;
  double truth = 0;
  double z = 0;  // in the Monte Carlo errors of both
};

// A right fit has the truth's variance, so a fit that saw too little of a tail gains no precision by it.
inline std::vector<Discrepancy> discrepancies(const Draws& draws, const Truth& truth) {
  std::vector<Discrepancy> all;
  for (Index v = 0; v < std::ssize(truth.marginals); ++v) {
    const Marginal& marginal = truth.marginals[v];
    for (std::size_t s = 0; s < marginal.averages.size(); ++s) {
      const Average& known = marginal.averages[s];
      const Average fitted = average(marginal.statistic(s, draws.column(v).values()), draws.chains());
      const double ess = fitted.ess > 0 ? fitted.ess : ess_tail(draws.column(v));
      const double error =
          std::sqrt(known.variance / known.ess + std::max(known.variance, fitted.variance) / ess);
      all.push_back(
          {v, s, fitted.mean, known.mean, marginal.is_judged() ? (fitted.mean - known.mean) / error : 0});
    }
  }
  return all;
}

inline Discrepancy worst_discrepancy(const Draws& draws, const Truth& truth) {
  return std::ranges::max(discrepancies(draws, truth), {}, [](const Discrepancy& each) {
    return std::isnan(each.z) ? infinity : std::abs(each.z);
  });
}

}  // namespace trust
