// Whether a predictor's effects are differences, percentages or odds ratios, and of what.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/predict/outcome.hpp"

namespace lindley::detail {

// How a predictor's comparisons read best.
struct Reading {
  enum class Measure { difference, percent, odds_ratio };

  Measure measure = Measure::difference;
  Outcome outcome{};       // whose marginal means are compared
  std::string subject{};   // "the typical rt", "the odds of a lapse"
  std::string measured{};  // "rt"
  std::string noun{};      // of a parameter, on its natural scale: "the drift rate"
  std::string caveat{};    // where the comparisons are not of all responses: "before truncation"
  bool is_response = false;
  bool is_log_odds = false;  // the parameter itself, as of a category
  bool is_constant = true;   // along a covariate that enters as a straight line
};

LINDLEY_INLINE Reading reading_of(const AnyModel& model, int predictor);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/reading.ipp"
#endif
