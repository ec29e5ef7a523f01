// A family as a value, with its traits: what a model is given before it has seen its data. Code outside a
// family decides by these and by those of its parameters, never by a name.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/family/link.hpp"

namespace lindley {

class Likelihood;

// What a family reads of one row. A member that the formula or the table doesn't give keeps its value here.
struct Observation {
  double response = 0;
  double trials = 1;
  double stimulus = 0;        // the right side of the main formula, where a family has a curve of its own
  double weight = 1;          // multiplies the row's log density
  double standard_error = 0;  // of the response, which is known
  double censoring = 0;       // the true value is at most the response (-1), above it (1), or up to `end` (2)
  double end = 0;
  double lower = -infinity;  // responses outside these two could not have been recorded
  double upper = infinity;
  double decision = 0;                // which response a time belongs to, from 0
  double threshold_group = 0;         // from 0
  std::span<const double> columns{};  // the family's `row_columns`, then those of vreal(); kept by the rows

  bool operator==(const Observation& other) const {
    const auto numbers = [](const Observation& row) {
      return std::tie(row.response, row.trials, row.stimulus, row.weight, row.standard_error, row.censoring,
                      row.end, row.lower, row.upper, row.decision, row.threshold_group);
    };
    return numbers(*this) == numbers(other) &&
           std::ranges::equal(columns, other.columns,
                              [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
  }
};

// A column that follows the response and a bar, as in `y | trials(n)`. Designs, predictions and comparisons
// carry it to its member of Observation.
struct Addition {
  std::string name;
  double Observation::*member;

  static Addition trials() { return {"trials", &Observation::trials}; }
  static Addition decision() { return {"dec", &Observation::decision}; }
  static Addition threshold_group() { return {"thres", &Observation::threshold_group}; }
};

// A family as files spell it.
struct FamilySpec {
  using NamedTexts = std::vector<std::pair<std::string, std::string>>;

  std::string name{};                         // "normal", "binomial", "mixture(von_mises, uniform)"
  std::string link{};                         // empty for the family's default
  std::string curve{};                        // of a psychometric family
  std::vector<double> bounds{};               // of the response
  std::map<std::string, double> constants{};  // "alternatives", "lapse", "guess"

  // Of a family that is typed as text.
  NamedTexts parameters{};  // each with its link
  std::string log_density{};
  NamedTexts probabilities{};  // in its place: an expression for each category

  std::vector<FamilySpec> parts{};  // in place of all else: one for each of several responses

  bool operator==(const FamilySpec&) const = default;
};

// What a model's formulas and table ask of its family. This can change the family's parameters.
struct FamilyUse {
  std::vector<std::string> categories{};        // of the response, in their order; numbers as text
  std::vector<std::string> decisions{};         // the labels of dec()
  std::vector<std::string> threshold_groups{};  // the labels of thres(gr = )
  std::vector<std::string> modelled{};          // the parameters that have formulas of their own
  int columns = 0;                              // in vreal()
  bool category_specific = false;               // the main formula has cs()
  bool weighted = false;
  bool censored = false;
  bool truncated = false;
  bool has_standard_errors = false;
  bool keeps_sigma = false;  // beside them

  [[nodiscard]] bool changes_density() const {
    return weighted || censored || truncated || has_standard_errors;
  }
};

// What a family's density is taken with respect to. Likelihoods can be compared only under one measure.
struct BaseMeasure {
  bool discrete = false;               // it gives probabilities of whole numbers
  std::vector<double> point_masses{};  // otherwise, the responses that have a probability and not a density
  double unit = 1;                     // the length of response that a density refers to

  bool operator==(const BaseMeasure&) const = default;
};

// The range of the response. An end belongs to it if the measure gives it a probability. Successes also end
// at their row's trials.
struct Support {
  double lower = -infinity;
  double upper = infinity;
};

struct AnyFamily {
  // What the response column may hold besides numbers.
  enum class Response {
    number,
    binary,    // or two labels, of which the second is 1
    count,     // of successes, with `trials()`
    category,  // or labels, numbered from 1 in the order of their levels
    nominal,   // the same, but the order means nothing, and numbers are labels too
  };

  FamilySpec spec{};
  Response response = Response::number;
  Support support{};
  std::vector<Addition> additions{};
  bool has_stimulus = false;
  std::optional<BaseMeasure> measure = BaseMeasure{};  // empty for a user's family that doesn't say
  bool is_custom = false;                    // a user's, whose density is checked before it gives evidence
  std::vector<std::string> formula_names{};  // the parameters that a formula may model, in their order
  // Those that take the main formula unless they have their own. If none, it is the first of the above alone.
  std::vector<std::string> main_names{};
  std::vector<std::string> category_specific_names{};    // those that take the terms in cs(), in order
  std::vector<std::vector<std::string>> exchangeable{};  // sets that could swap, whose intercepts get ordered
  std::vector<std::string> categories{};                 // if the family itself names them
  std::vector<std::string> row_columns{};                // of the table, which it reads by name
  bool takes_columns = false;                            // in vreal()
  bool allows_missing_columns = false;                   // which are then NaN
  bool takes_standard_errors =
      false;  // they add, in squares, to the second parameter: a scale with a log link
  bool applies_response_terms = false;  // in its own `adapt`, as a mixture does for each component

  // The family as one model uses it; empty if that is always the same. See `family_for`.
  std::function<AnyFamily(const FamilyUse&)> adapt{};

  // The likelihood for these rows, which set the scale of default priors and the number of categories. It
  // tolerates impossible rows, so that the caller can ask for its `objection` to each.
  std::function<std::shared_ptr<const Likelihood>(std::span<const Observation>)> bind{};

  // If responses have families of their own. All else is then that of the first.
  std::vector<AnyFamily> parts{};

  [[nodiscard]] const AnyFamily& of_response(std::size_t response) const {
    return parts.empty() ? *this : parts[std::min(response, parts.size() - 1)];
  }
  [[nodiscard]] bool counts_successes() const {
    return response == Response::binary || response == Response::count;
  }
  [[nodiscard]] bool has_categories() const {
    return response == Response::category || response == Response::nominal;
  }
  [[nodiscard]] bool has_decisions() const {
    return std::ranges::count(additions, &Observation::decision, &Addition::member) > 0;
  }
  [[nodiscard]] bool is_discrete() const { return measure && measure->discrete; }
  [[nodiscard]] bool has_point_mass(double value) const {
    return measure && std::ranges::count(measure->point_masses, value) > 0;
  }
};

// For a model of several responses, in their order.
inline AnyFamily family_for_each_response(std::vector<AnyFamily> families) {
  if (families.empty()) throw Error("the list of families is empty");
  AnyFamily whole = families.front();
  if (families.size() == 1) return whole;
  whole.spec = {};
  for (const AnyFamily& family : families) {
    whole.spec.name += (whole.spec.parts.empty() ? "" : ", ") + family.spec.name;
    whole.spec.parts.push_back(family.spec);
    whole.is_custom = whole.is_custom || family.is_custom;
  }
  whole.parts = std::move(families);
  return whole;
}

}  // namespace lindley
