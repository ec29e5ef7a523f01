// What is predicted.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "lindley/core/config.hpp"

namespace lindley {

struct Outcome {
  enum class Kind { mean, median, observation, log_likelihood, probability, link, parameter, level };

  Kind kind = Kind::mean;
  std::string name{};
  double value = 0;

  static Outcome mean() { return {Kind::mean}; }  // the expected response
  static Outcome median() { return {Kind::median}; }
  static Outcome observation() { return {Kind::observation}; }
  static Outcome log_likelihood() { return {Kind::log_likelihood}; }  // of each row's response
  // Of one value of a discrete response, such as a category counted from 1.
  static Outcome probability(double response) { return {Kind::probability, {}, response}; }
  // The linear predictor of a parameter, by default of the one that the main formula predicts.
  static Outcome link(std::string parameter = {}) { return {Kind::link, std::move(parameter)}; }
  // On its natural scale: a parameter of the family or the curve; the "threshold", "sigma", "lapse" or
  // "guess" of a psychometric function; or an expression in those, such as "exp(-beta)".
  static Outcome parameter(std::string text) { return {Kind::parameter, std::move(text)}; }
  // The stimulus at which a psychometric function reaches this proportion.
  static Outcome level(double proportion) { return {Kind::level, {}, proportion}; }

  bool operator==(const Outcome&) const = default;
};

// "mean", "median", "observation", "log_lik", "probability(3)", "link", "link(sigma)" or "level(0.75)".
// Any other text is a parameter.
LINDLEY_INLINE Outcome outcome_from(std::string_view text);

// How to read a difference between two values of an outcome.
enum class OutcomeScale { natural, log, log_odds, other_link };

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/outcome.ipp"
#endif
