// Models with draws set by hand, so that predictions have closed forms.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lindley/family/catalogue.hpp"
#include "lindley/predict/model_draws.hpp"
#include "support/catch.hpp"

namespace ly = lindley;

// The named variables have these values, plus normal noise; the others are zero.
inline ly::ModelDraws known_draws(const ly::AnyModel& model, const std::map<std::string, double>& values,
                                  ly::Index draws = 4, double noise = 0) {
  const std::vector<std::string>& names = model.variables().names;
  ly::Matrix matrix = ly::Matrix::Zero(draws, std::ssize(names));
  ly::Rng rng(3);
  for (const auto& [name, value] : values) {
    double* const column = matrix.col(ly::detail::position_of_variable(model.variables(), name)).data();
    for (ly::Index s = 0; s < draws; ++s) column[s] = value + noise * rng.normal();
  }
  return {model, ly::Draws(names, matrix, 1)};
}

// Each of 3 participants has the conditions a, a and b. Participants 2 and 10 are in group p.
inline ly::Table small_study() {
  return {{"s", {2, 2, 2, 10, 10, 10, 100000, 100000, 100000}},
          {"f", {"a", "a", "b", "a", "a", "b", "a", "a", "b"}},
          {"g", {"p", "p", "p", "p", "p", "p", "q", "q", "q"}},
          {"x", {1, 2, 3, 4, 5, 6, 7, 8, 9}},
          {"y", {3.1, 2.2, 4.5, 1.5, 2.5, 6.0, 2.0, 3.5, 5.0}},
          {"hit", {0, 1, 1, 0, 0, 1, 1, 0, 1}}};
}

// Draws of y ~ f + x + (1 + f | s) around known values.
inline ly::ModelDraws small_study_draws(ly::Index draws = 4, double noise = 0) {
  return known_draws(ly::Model<ly::Normal>("y ~ f + x + (1 + f | s)", small_study()),
                     {{"Intercept", 1},
                      {"fb", 2},
                      {"x", 0.5},
                      {"sigma", 0.7},
                      {"sd_s__Intercept", 0.6},
                      {"sd_s__fb", 0.8},
                      {"cor_s__Intercept__fb", 0.5},
                      {"r_s[2,Intercept]", 0.3},
                      {"r_s[10,Intercept]", 0.6},
                      {"r_s[10,fb]", -0.9}},
                     draws, noise);
}

// The mean of a function of a standard normal, by a fine midpoint rule.
template <class Function>
double normal_expectation(const Function& function, int steps = 400) {
  double total = 0;
  for (int i = 0; i < steps; ++i) {
    const double z = -8 + 16 * (i + 0.5) / steps;
    total += function(z) * std::exp(-z * z / 2) * ly::inv_sqrt_two_pi * 16 / steps;
  }
  return total;
}
