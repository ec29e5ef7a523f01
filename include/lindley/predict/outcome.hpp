// What is predicted.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "lindley/core/config.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

struct Outcome {
  enum class Kind {
    mean,
    median,
    observation,
    log_likelihood,
    probability,
    link,
    parameter,
    level,
    probabilities
  };

  Kind kind = Kind::mean;
  std::string name{};
  double value = 0;

  static Outcome mean() { return {Kind::mean}; }  // the expected response
  static Outcome median() { return {Kind::median}; }
  static Outcome observation() { return {Kind::observation}; }
  // The decision that goes with that observation under the same seed, counted from 0.
  static Outcome decision() { return {Kind::observation, "decision"}; }
  static Outcome log_likelihood() { return {Kind::log_likelihood}; }  // of each row's response

  // Of one value of a discrete response, such as a category counted from 1, or of one decision. Where a model
  // has both, "choice == 1" says which is meant.
  static Outcome probability(double response) { return {Kind::probability, {}, response}; }
  static Outcome probability(std::string label) { return {Kind::probability, std::move(label)}; }

  // Of each category of the response, or else of each decision. The result has a factor for the category.
  static Outcome probabilities() { return {Kind::probabilities}; }

  // The linear predictor of a parameter, by default of the one that the main formula predicts.
  static Outcome link(std::string parameter = {}) { return {Kind::link, std::move(parameter)}; }
  // A parameter of the family or the curve, as its formulas in the manual have it; a state; the "threshold",
  // "sigma", "jnd", "width", "slope", "lapse" or "guess" of a psychometric function; or an expression in
  // those and in other outcomes: "exp(-beta)", "level(0.75) - level(0.5)".
  static Outcome parameter(std::string text) { return {Kind::parameter, std::move(text)}; }
  // The stimulus at which a psychometric function reaches this proportion.
  static Outcome level(double proportion) { return {Kind::level, {}, proportion}; }

  bool operator==(const Outcome&) const = default;
};

// "mean", "median", "observation", "log_lik", "probability", "probability(3)", "link", "link(sigma)" or
// "level(0.75)". Any other text is a parameter, or an expression.
LINDLEY_INLINE Outcome outcome_from(std::string_view text);

namespace detail {

// One of those that `outcome_from` lists, if the whole expression is one.
LINDLEY_INLINE std::optional<Outcome> listed_outcome(const Expression& expression);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/outcome.ipp"
#endif
