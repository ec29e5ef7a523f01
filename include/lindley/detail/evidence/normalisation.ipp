#pragma once

#include "lindley/detail/evidence/normalisation.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "lindley/detail/family/total_probability.hpp"
#include "lindley/family/check.hpp"

namespace lindley::detail {

class NormalisationCheck {
 public:
  explicit NormalisationCheck(const AnyModel& model)
      : model_(model), likelihood_(model.likelihood()), rows_(observations(model.design().rows())) {
    // The family itself is checked, whatever the response terms make of it.
    for (Observation& row : rows_) {
      row.censoring = 0;
      row.weight = 1;
      row.lower = -infinity;
      row.upper = infinity;
    }
    std::ranges::sort(rows_, {}, &Observation::response);
    // Values that the family doesn't allow, or the data rule out, make fewer responses possible than others
    // do.
    std::size_t most_possible = 0;
    for (const auto& [first, others] : {std::pair{0, 0}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
      std::vector<double> predictors = plausible_predictors(first, others);
      const std::size_t possible = possible_responses(predictors).size();
      if (possible > most_possible) settings_.clear();
      most_possible = std::max(most_possible, possible);
      if (possible == most_possible) settings_.push_back(std::move(predictors));
    }
  }

  [[nodiscard]] bool has_whole_responses() const {
    return std::ranges::all_of(
        rows_, [](const Observation& row) { return row.response == std::floor(row.response); });
  }

  // Why the family is no distribution under this measure.
  [[nodiscard]] std::optional<std::string> objection(const BaseMeasure& measure) const {
    if (measure.discrete && !has_whole_responses())
      return "it is discrete, but not all responses are whole numbers";
    const Observation row = std::ranges::max(rows_, {}, &Observation::trials);
    bool confirmed = false;
    for (const std::vector<double>& predictors : settings_) {
      const std::vector<double> marks = landmarks(row, predictors);
      if (marks.empty()) continue;
      const TotalProbability total = add_up(measure, row, predictors, marks);
      if (!is_one(total)) {
        return std::string(measure.discrete ? "its probabilities sum to " : "its density integrates to ") +
               rounded_text(total.value, 6) + ", not 1, at " + predictors_text(predictors);
      }
      confirmed = confirmed || total.error < largest_useful_error;
    }
    if (confirmed) return std::nullopt;
    return "it could not be added up at plausible values of its parameters, which `scale` or priors can set";
  }

 private:
  static constexpr std::size_t landmark_count = 40;
  static constexpr double largest_useful_error = 0.01;

  static bool is_one(const TotalProbability& total) {
    return std::abs(total.value - 1) <= 1e-5 + 3 * total.error;
  }

  // A formula for positive responses may be nonsense for others. So where no response was negative, those
  // count only if they are needed and have a total.
  [[nodiscard]] TotalProbability add_up(const BaseMeasure& measure, const Observation& row,
                                        Predictors predictors, std::span<const double> marks) const {
    const auto from = [&](double lowest) {
      return total_probability(likelihood_, measure, row, predictors, marks, lowest);
    };
    if (marks.front() < 0) return from(-infinity);
    const TotalProbability positive = from(0);
    if (is_one(positive) || positive.value > 1) return positive;
    const TotalProbability whole = from(-infinity);
    return std::isfinite(whole.value) && whole.error < largest_useful_error ? whole : positive;
  }

  // On the link scale, a step down, none or a step up: to a prior's quartiles, or else by the family's
  // spread.
  [[nodiscard]] std::vector<double> plausible_predictors(int first_step, int other_steps) const {
    const std::vector<FamilyParameter>& parameters = likelihood_.parameters();
    std::vector<double> predictors;
    predictors.reserve(parameters.size());
    for (const FamilyParameter& parameter : parameters)
      predictors.push_back(parameter.centre +
                           (predictors.empty() ? first_step : other_steps) * parameter.spread);
    for (Index s = 0; s < model_.wiring().scalars(std::ssize(model_.design().predictors())); ++s) {
      const Priors::Scalar& scalar = model_.priors().scalars[s];
      const Priors::Series* series = model_.priors().series_of(s);
      if (parameters[scalar.parameter].role == FamilyParameter::Role::share)
        predictors[scalar.parameter] = -std::log(static_cast<double>(series->count));
      if (series != nullptr || !scalar.prior.proper()) continue;
      predictors[scalar.parameter] =
          to_link_scale(parameters[scalar.parameter].link, scalar.prior.quantile(0.5 + 0.25 * other_steps));
    }
    return predictors;
  }

  [[nodiscard]] bool is_possible(const Observation& row, Predictors predictors) const {
    return !likelihood_.objection(row) &&
           std::isfinite(sum_log_densities(likelihood_, {&row, 1}, predictors));
  }

  // Among some evenly spaced rows, from the smallest response to the largest.
  [[nodiscard]] std::vector<double> possible_responses(Predictors predictors) const {
    std::vector<double> responses;
    for (std::size_t i = 0; i < landmark_count; ++i) {
      const Observation& row = rows_[i * (rows_.size() - 1) / (landmark_count - 1)];
      if (is_possible(row, predictors)) responses.push_back(row.response);
    }
    return responses;
  }

  // Simulation finds the mass, and the data stand in where it fails. Empty if the responses overflow.
  [[nodiscard]] std::vector<double> landmarks(Observation row, Predictors predictors) const {
    std::vector<double> marks = possible_responses(predictors);
    std::vector<const double*> columns;
    for (const double& predictor : predictors) columns.push_back(&predictor);
    Rng rng(1);
    for (std::size_t i = 0; i < landmark_count; ++i) {
      double response = 0;
      likelihood_.simulate({{&row, 1}, columns}, rng, &response);
      if (std::isinf(response)) return {};
      row.response = response;
      if (is_possible(row, predictors)) marks.push_back(response);
    }
    std::ranges::sort(marks);
    marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
    return marks;
  }

  [[nodiscard]] std::string predictors_text(Predictors predictors) const {
    std::vector<std::string> parts;
    for (const FamilyParameter& parameter : likelihood_.parameters()) {
      parts.push_back(parameter.name + " = " +
                      rounded_text(to_natural_scale(parameter.link, predictors[parts.size()])));
    }
    return joined(parts, ", ");
  }

  const AnyModel& model_;
  const Likelihood& likelihood_;
  std::vector<Observation> rows_;              // by response
  std::vector<std::vector<double>> settings_;  // of the parameters, on their link scales
};

LINDLEY_INLINE std::vector<BaseMeasure> normalising_measures(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  std::vector<BaseMeasure> candidates{family.measure.value_or(BaseMeasure{})};
  const bool is_planned = model.design().rows().response.size() == 0;
  if (!family.is_custom || is_planned) return candidates;

  const NormalisationCheck check(model);
  if (!family.measure && check.has_whole_responses()) candidates.push_back({.discrete = true});
  std::vector<BaseMeasure> measures;
  std::vector<std::string> objections;
  for (const BaseMeasure& measure : candidates) {
    if (const auto objection = check.objection(measure)) {
      objections.push_back(*objection);
    } else {
      measures.push_back(measure);
    }
  }
  if (!measures.empty()) return measures;
  throw Error(
      "the " + family.spec.name +
      " family can't be used for evidence or comparisons: " + joined(objections, ", and ") +
      ". Keep every constant in log_density, and declare `discrete`, `point_masses` and `supports` where "
      "they apply");
}

}  // namespace lindley::detail
