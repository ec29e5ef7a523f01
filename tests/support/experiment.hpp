// A simulated experiment with crossed participants and items, and checks in Monte Carlo standard errors.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/core/special.hpp"
#include "lindley/data/table.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/draws/statistics.hpp"
#include "support/catch.hpp"

// Columns: subj, item, lab (which holds the participants), cond, x, y, rt, hit, count, rating and slider.
// About one trial in ten is missing, so nothing is balanced.
inline lindley::Table experiment(int subjects, int items, std::uint64_t seed = 1) {
  lindley::Rng rng(seed);
  std::vector<double> item_effects(items), subj, item, lab, x, y, rt, hit, count, rating, slider;
  std::vector<std::string> cond;
  for (double& effect : item_effects) effect = 0.4 * rng.normal();
  for (int s = 0; s < subjects; ++s) {
    const double intercept = 0.7 * rng.normal();
    const double slope = 0.5 + 0.3 * rng.normal();
    for (int i = 0; i < items; ++i) {
      if (rng.uniform() < 0.1) continue;
      const int second = (s + i) % 2;
      subj.push_back(s + 1);
      item.push_back(i + 1);
      lab.push_back(s % 3);
      cond.emplace_back(second == 1 ? "b" : "a");
      x.push_back(std::round(2 * rng.normal() + 1) / 2);
      const double mean = intercept + item_effects[i] + slope * second + 0.3 * x.back();
      y.push_back(mean + 0.6 * rng.normal());
      rt.push_back(0.2 + std::exp(0.4 * y.back() - 1));
      hit.push_back(rng.binomial(1, lindley::inv_logit(mean)));
      count.push_back(rng.poisson(std::exp(mean)));
      rating.push_back(std::clamp(std::round(y.back() + 2), 1.0, 4.0));
      slider.push_back(std::clamp(45 + 25 * y.back(), 0.0, 100.0));
    }
  }
  return lindley::Table({{"subj", subj},
                         {"item", item},
                         {"lab", lab},
                         {"cond", cond},
                         {"x", x},
                         {"y", y},
                         {"rt", rt},
                         {"hit", hit},
                         {"count", count},
                         {"rating", rating},
                         {"slider", slider}});
}

inline void check_moments(const lindley::Quantity& draws, double mean, double sd) {
  INFO(draws.name);
  CHECK_THAT(lindley::mean(draws), WithinAbs(mean, 4 * lindley::mcse_mean(draws)));
  CHECK_THAT(lindley::sd(draws), WithinAbs(sd, 4 * lindley::mcse_sd(draws)));
}

inline void check_agreement(const lindley::Quantity& a, const lindley::Quantity& b) {
  INFO(a.name);
  using namespace lindley;
  CHECK_THAT(mean(a), WithinAbs(mean(b), 4.5 * std::hypot(mcse_mean(a), mcse_mean(b))));
  CHECK_THAT(sd(a), WithinAbs(sd(b), 4.5 * std::hypot(mcse_sd(a), mcse_sd(b))));
}
