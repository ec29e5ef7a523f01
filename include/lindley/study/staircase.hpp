// Adaptive procedures, which choose each stimulus from the responses so far.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lindley/draws/statistics.hpp"
#include "lindley/family/family.hpp"

namespace lindley {

struct StaircaseTrial {
  double stimulus = 0;
  double response = 0;  // the decision, if the family has one
};

struct Staircase {
  std::string column = "stimulus";
  Interval range{};  // of the stimuli; one outside it is an error
  // Each track calls a copy of its own, once before each trial, so a mutable lambda can keep its state.
  std::function<double(std::span<const StaircaseTrial> so_far)> next{};
  std::string description{};  // tells a file of results which procedure this is
};

struct PsiOptions {
  std::string column = "stimulus";
  std::vector<double> stimuli{};  // those that it may present
  // The curve that the procedure assumes, which need not be the true one. Its rates must be fixed.
  FamilySpec function{.name = "psychometric", .curve = "normal", .constants = {{"lapse", 0.02}}};
  // The grid of its uniform prior. By default thresholds span the stimuli, and sigmas run from a hundredth to
  // a half of that span.
  std::vector<double> alpha{};
  std::vector<double> beta{};
};

// The Psi method of Kontsevich and Tyler (1999): each stimulus minimises the expected entropy of a posterior
// over threshold and slope. Responses are 0 and 1.
LINDLEY_INLINE Staircase psi_staircase(PsiOptions options);

LINDLEY_INLINE std::vector<double> evenly_spaced(double from, double to, int count);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/staircase.ipp"
#endif
