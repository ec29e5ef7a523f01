// Simulated trials with awkward labels, and a small model of them.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/family/normal.hpp"
#include "lindley/model/model.hpp"

inline lindley::Table odd_trials() {
  const std::vector<std::string> conditions{"-1", "a b", "a,b", "größer"};
  const std::vector<std::string> people{"007", "7", "100000", "p \"q\"", "x,y", "=1+1", "line\nbreak", "5%"};
  lindley::Rng rng(11);
  std::vector<std::string> condition, person;
  std::vector<double> y, x, unused;
  for (const std::string& id : people) {
    const double offset = rng.normal();
    for (std::size_t trial = 0; trial < 12; ++trial) {
      person.push_back(id);
      condition.push_back(conditions[trial % 4]);
      x.push_back(rng.normal());
      // Stored checkpoints hold these very bits, which Clang would change by fusing a product into the sum.
      const double effect = 0.2 * static_cast<double>(trial % 4), noise = 0.4 * rng.normal();
      y.push_back(3 + offset + 0.5 * x.back() + effect + noise);
      unused.push_back(rng.normal());
    }
  }
  x[5] = lindley::not_a_number;
  return {{"y", y}, {"x", x}, {"condition", condition}, {"person", person}, {"unused", unused}};
}

inline lindley::AnyModel odd_model(const lindley::Table& table = odd_trials(), double prior_sd = 2) {
  return lindley::Model<lindley::Normal>("y ~ x + condition + (1 | person)", table,
                                         {prior(lindley::coefficients(), lindley::normal(0, prior_sd))});
}
