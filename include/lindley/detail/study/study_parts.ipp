#pragma once

#include "lindley/detail/study/study_parts.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

LINDLEY_INLINE void read_member(const JsonValue& object, const char* key, double& target) {
  if (const JsonValue* value = object.find(key)) target = value->as_number();
}

LINDLEY_INLINE void read_member(const JsonValue& object, const char* key, int& target) {
  if (const JsonValue* value = object.find(key)) target = value->as_int();
}

LINDLEY_INLINE void read_member(const JsonValue& object, const char* key, std::string& target) {
  if (const JsonValue* value = object.find(key)) target = value->as_text();
}

LINDLEY_INLINE void read_member(const JsonValue& object, const char* key, std::vector<int>& target) {
  const JsonValue* value = object.find(key);
  if (value == nullptr) return;
  for (const JsonValue& item : value->as_one_or_list()) target.push_back(item.as_int());
  if (target.empty()) value->refuse("the list is empty");
}

LINDLEY_INLINE Index choice_from_json(const JsonValue& value, const std::vector<std::string>& choices) {
  return value.blame([&, name = value.as_text()] { return position_of(name, choices, "choice"); });
}

inline std::vector<double> grid_from_json(const JsonValue& value) {
  if (value.kind != JsonValue::Kind::object) return value.as_numbers();
  value.allow_keys({"from", "to", "count"});
  const double from = value.at("from").as_number(), to = value.at("to").as_number();
  return value.blame([&, count = value.at("count").as_int()] { return evenly_spaced(from, to, count); });
}

inline std::vector<Column> design_factors_from_json(const JsonValue* value) {
  std::vector<Column> factors;
  if (value == nullptr) return factors;
  for (const JsonValue& factor : value->as_object()) {
    const auto is_text = [](const JsonValue& level) { return level.kind == JsonValue::Kind::text; };
    if (std::ranges::none_of(factor.items, is_text)) {
      factors.emplace_back(factor.key, grid_from_json(factor));
      continue;
    }
    const std::vector<std::string> labels = mapped(factor.as_list(), &JsonValue::as_label);
    factors.emplace_back(factor.key, labels);
  }
  return factors;
}

inline Covariate covariate_from_json(const JsonValue& value) {
  Covariate covariate{value.key};
  if (value.kind != JsonValue::Kind::text) value.allow_keys({"distribution", "per"});
  const JsonValue& distribution = value.kind == JsonValue::Kind::text ? value : value.at("distribution");
  covariate.distribution =
      distribution.blame([text = distribution.as_text()] { return parse_distribution(text); });
  if (const JsonValue* unit = value.kind == JsonValue::Kind::text ? nullptr : value.find("per"))
    covariate.per = static_cast<Covariate::Unit>(choice_from_json(*unit, {"participant", "item", "trial"}));
  return covariate;
}

inline ResponseLimits limits_from_json(const JsonValue& value) {
  value.allow_keys({"lower", "upper"});
  ResponseLimits limits{value.key};
  read_member(value, "lower", limits.lower);
  read_member(value, "upper", limits.upper);
  return limits;
}

inline Staircase staircase_from_json(const JsonValue& value, const FamilySpec& family) {
  value.allow_keys({"column", "stimuli", "alpha", "beta", "curve", "alternatives", "lapse", "guess"});
  PsiOptions options{.stimuli = grid_from_json(value.at("stimuli"))};
  read_member(value, "column", options.column);
  if (const JsonValue* alpha = value.find("alpha")) options.alpha = grid_from_json(*alpha);
  if (const JsonValue* beta = value.find("beta")) options.beta = grid_from_json(*beta);
  if (!family.curve.empty()) options.function.curve = family.curve;
  read_member(value, "curve", options.function.curve);
  if (family.constants.contains("falling"))
    options.function.constants["falling"] = family.constants.at("falling");
  for (const char* name : {"alternatives", "lapse", "guess"}) {
    if (family.constants.contains(name)) options.function.constants[name] = family.constants.at(name);
    if (const JsonValue* own = value.find(name)) options.function.constants[name] = own->as_number();
  }
  return value.blame([&] { return psi_staircase(options); });
}

LINDLEY_INLINE Experiment experiment_from_json(const JsonValue& value, const FamilySpec& family,
                                               StudySizes& sizes) {
  value.allow_keys({"participants", "items", "trials", "within", "between", "between_items",
                    "counterbalanced", "covariates", "staircase", "participant_column", "item_column",
                    "trial_column", "labels", "limits"});
  static_cast<void>(value.at("participants"));
  Experiment experiment{.within = design_factors_from_json(value.find("within")),
                        .between = design_factors_from_json(value.find("between")),
                        .between_items = design_factors_from_json(value.find("between_items")),
                        .counterbalanced = design_factors_from_json(value.find("counterbalanced")),
                        .labels = design_factors_from_json(value.find("labels"))};
  const auto read_sizes = [&](const char* key, std::vector<int>& all, int& largest) {
    read_member(value, key, all);
    if (!all.empty()) largest = *std::ranges::max_element(all);
  };
  read_sizes("participants", sizes.participants, experiment.participants);
  read_sizes("items", sizes.items, experiment.items);
  read_sizes("trials", sizes.trials, experiment.trials);
  read_member(value, "participant_column", experiment.participant_column);
  read_member(value, "item_column", experiment.item_column);
  read_member(value, "trial_column", experiment.trial_column);
  if (const JsonValue* covariates = value.find("covariates")) {
    for (const JsonValue& each : covariates->as_object())
      experiment.covariates.push_back(covariate_from_json(each));
  }
  if (const JsonValue* limits = value.find("limits"))
    experiment.limits = mapped(limits->as_object(), limits_from_json);
  if (const JsonValue* staircase = value.find("staircase"))
    experiment.staircase = staircase_from_json(*staircase, family);
  return experiment;
}

}  // namespace lindley::detail
