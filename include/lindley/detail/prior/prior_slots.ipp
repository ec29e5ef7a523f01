#pragma once

#include "lindley/detail/prior/prior_slots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline PriorTarget column_target(const Design& design, const DesignColumn& column,
                                 std::string_view class_name, std::string_view group = {}) {
  const Predictor& predictor = design.predictors()[static_cast<std::size_t>(column.predictor)];
  PriorTarget target{.class_name = std::string(class_name), .coef = column.name, .group = std::string(group)};
  target.resp = response_design(design, predictor.response).response_key();
  if (!predictor.is_main && predictor.threshold == 0)
    (predictor.nonlinear ? target.nlpar : target.dpar) = predictor.name;
  if (target.class_name == "b" && predictor.centred && column.baseline) {
    target.class_name = "Intercept";
    target.coef.clear();
  }
  return target;
}

// Its own, and those that select it together with its like.
inline std::vector<PriorTarget> column_targets(const Design& design, const DesignColumn& column,
                                               std::string_view class_name, std::string_view group = {}) {
  std::vector<PriorTarget> targets{column_target(design, column, class_name, group)};
  if (!column.alias.empty()) targets.emplace_back(PriorTarget(targets.front())).coef = column.alias;
  if (design.predictors()[column.predictor].shares_main) {
    for (const PriorTarget& target : std::vector(targets)) targets.push_back(target.of(""));
  }
  return targets;
}

inline void add_grouping_slots(const Design& design, std::size_t g, std::vector<PriorSlot>& slots) {
  const Grouping& grouping = design.groupings()[g];
  for (std::size_t e = 0; e < grouping.effects.size(); ++e) {
    const DesignColumn& effect = grouping.effects[e];
    if (effect.shares_sd || grouping.kind == Grouping::Kind::latent) continue;
    slots.push_back({PriorSlot::Kind::sd, g, e, design.sd_name(static_cast<Index>(g), static_cast<Index>(e)),
                     effect.is_penalised() ? column_targets(design, effect, "sds")
                                           : column_targets(design, effect, "sd", grouping.name)});
  }
  for (std::size_t b = 0; b < grouping.blocks.size(); ++b) {
    const auto [first, size] = grouping.blocks[b];
    if (size == 1) continue;
    PriorSlot slot{.kind = PriorSlot::Kind::correlations, .grouping = g, .index = b};
    slot.name = design.cor_name(static_cast<Index>(g), first, first + 1) + (size > 2 ? ", ..." : "");
    for (int e = first; e < first + size; ++e) {
      slot.targets.push_back(
          column_target(design, grouping.effects[static_cast<std::size_t>(e)], "cor", grouping.name));
    }
    slots.push_back(std::move(slot));
  }
}

LINDLEY_INLINE std::vector<PriorSlot> prior_slots(const Design& design, const Likelihood& likelihood) {
  std::vector<PriorSlot> slots;
  for (std::size_t i = 0; i < design.coefficients().size(); ++i) {
    if (design.coefficients()[i].kind == DesignColumn::Kind::derived) continue;
    slots.push_back({.index = i,
                     .name = design.coefficient_name(static_cast<Index>(i)),
                     .targets = column_targets(design, design.coefficients()[i], "b")});
  }
  for (std::size_t g = 0; g < design.groupings().size(); ++g) add_grouping_slots(design, g, slots);

  const std::vector<ModelParameter> parameters = model_parameters(design, likelihood);
  std::vector<PriorSlot> series;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const ModelParameter& parameter = parameters[i];
    const bool is_curve = parameter.use == ModelParameter::Use::family &&
                          (i == 0 || parameters[i - 1].response != parameter.response) &&
                          parameter.role == FamilyParameter::Role::predictor;
    if (parameter.predictor >= 0 || is_curve) continue;
    if (i > 0 && parameter.is_in_series_with(parameters[i - 1])) {
      series.back().name += ", " + parameter.variable;
    } else if (parameter.is_in_series()) {
      series.push_back({PriorSlot::Kind::series, 0, i, parameter.variable, parameter.targets});
    } else {
      slots.push_back({PriorSlot::Kind::scalar, 0, i, parameter.variable, parameter.targets});
    }
  }
  append_all(slots, series);
  return slots;
}

// brms spells names without punctuation: scalex for scale(x), IxE2 for I(x^2), typesubjMext for typesubj-ext.
inline std::string brms_spelling(std::string_view name) {
  const std::string_view dropped = " ()[],\"?'`", replaced = "+-*/^=";
  const std::array<std::string_view, 6> letters{"P", "M", "MU", "D", "E", "EQ"};
  std::string result;
  for (const char c : name) {
    if (dropped.find(c) != std::string_view::npos) continue;
    const std::size_t sign = replaced.find(c);
    result += sign == std::string_view::npos ? std::string_view(&c, 1) : letters[sign];
  }
  return result;
}

// The design's own name for a coefficient or an effect, if this is brms's spelling of just one.
inline std::string own_spelling(const std::string& coef, const Design& design) {
  if (std::ranges::any_of(design.coefficients(),
                          [&](const DesignColumn& column) { return column.name == coef; }))
    return coef;
  std::vector<std::string> matches;
  for (const DesignColumn& column : design.columns()) {
    if (column.kind == DesignColumn::Kind::derived) continue;
    if ((column.name == coef || brms_spelling(column.name) == coef) && !has_name(matches, column.name))
      matches.push_back(column.name);
  }
  return matches.size() == 1 ? matches.front() : coef;
}

LINDLEY_INLINE PriorTarget in_standard_form(PriorTarget target, const Design& design) {
  if (!target.nlpar.empty()) {
    if (!target.dpar.empty())
      throw Error("the prior for " + to_text(target) + " needs dpar or nlpar, not both");
    std::swap(target.dpar, target.nlpar);
  }
  if (!target.coef.empty()) target.coef = own_spelling(target.coef, design);
  const auto predictor = design.predictor_of(target.dpar);
  if (predictor && design.predictors()[*predictor].is_main) target.dpar.clear();
  target.resp = response_key(target.resp);
  if (design.responses().empty() && design.response_key().empty() &&
      target.resp == response_key(design.response_name()))
    target.resp.clear();
  return target;
}

// Whether a slot's own target agrees with a stated one in each field.
inline bool same_prior_parameter(const PriorTarget& stated, const PriorTarget& own) {
  const bool any = stated.class_name == "cor" && stated.dpar.empty() && stated.coef.empty();
  return any || stated.dpar == own.dpar + own.nlpar;
}
inline bool same_prior_group(const PriorTarget& stated, const PriorTarget& own) {
  return stated.group.empty() || stated.group == own.group;
}

LINDLEY_INLINE bool selects(const PriorTarget& target, const PriorSlot& slot) {
  return std::ranges::any_of(slot.targets, [&](const PriorTarget& own) {
    return target.class_name == own.class_name && same_prior_parameter(target, own) &&
           (target.resp.empty() || target.resp == own.resp) && same_prior_group(target, own) &&
           (target.coef.empty() || target.coef == own.coef);
  });
}

LINDLEY_INLINE void inherit_prior_bounds(Prior& specific, const Prior& general) {
  if (specific.distribution.kind() == Distribution::Kind::constant) return;
  const auto converted = [&](double bound) {
    if (specific.on_variance == general.on_variance || bound < 0) return bound;
    return specific.on_variance ? bound * bound : std::sqrt(bound);
  };
  if (!specific.lb && general.lb) specific.lb = converted(*general.lb);
  if (!specific.ub && general.ub) specific.ub = converted(*general.ub);
}

// The slips that come from an intercept having a class of its own, or a parameter a formula.
inline std::string advice_on_prior_class(const PriorTarget& target, const Design& design) {
  if (design.predictor_of(target.class_name)) {
    const bool nonlinear = design.predictors()[*design.predictor_of(target.class_name)].nonlinear;
    return in_quotes(target.class_name) + " has a formula, so give priors to its coefficients, with " +
           (nonlinear ? "class b, nlpar " : "class Intercept or b, dpar ") + in_quotes(target.class_name);
  }
  for (const DesignColumn& column : design.coefficients()) {
    const PriorTarget own = column_target(design, column, "b");
    if (column.name != "Intercept" || !same_prior_parameter(target, own)) continue;
    if (target.class_name == "Intercept" && own.class_name == "b") {
      return "this intercept is not centred, so its prior is for " + to_text(own);
    }
    if (target.class_name == "b" && target.coef == "Intercept" && own.class_name == "Intercept") {
      return "this intercept's prior is for " + to_text(own) +
             "; to make it an ordinary coefficient, write 0 + Intercept in the formula";
    }
  }
  return "";
}

LINDLEY_INLINE std::string why_nothing_is_selected(const PriorTarget& target,
                                                   std::span<const PriorSlot> slots, const Design& design) {
  if (std::string advice = advice_on_prior_class(target, design); !advice.empty()) return advice;

  if (const auto keys = mapped(design.responses(), &Design::response_key);
      !target.resp.empty() && !has_name(keys, target.resp))
    return "no response " + in_quotes(target.resp) + " for this prior" + suggestion(target.resp, keys);

  // The choices in each field, among the slots that agree with the target in the fields before it.
  std::vector<std::string> classes, parameters, groups, coefs;
  bool parameter_found = false;
  bool group_found = false;
  const auto offer = [](std::vector<std::string>& choices, const std::string& choice) {
    if (!choice.empty() && !has_name(choices, choice)) choices.push_back(choice);
  };
  for (const PriorSlot& slot : slots) {
    for (const PriorTarget& own : slot.targets) {
      if (!target.resp.empty() && own.resp != target.resp) continue;
      offer(classes, own.class_name);
      if (own.class_name != target.class_name) continue;
      offer(parameters, own.dpar + own.nlpar);
      if (!same_prior_parameter(target, own)) continue;
      parameter_found = true;
      offer(groups, own.group);
      if (!same_prior_group(target, own)) continue;
      group_found = true;
      offer(coefs, own.coef);
    }
  }
  if (!has_name(classes, target.class_name)) {
    return "the model has no parameter of class " + in_quotes(target.class_name) +
           suggestion(target.class_name, classes);
  }
  if (!parameter_found && target.dpar.empty()) {
    return "say whose formula it is for, with nlpar or dpar: " + joined(parameters, ", ");
  }
  const auto missing = [&](const std::string& field, const std::string& kind, const std::string& name,
                           const std::vector<std::string>& choices) {
    if (choices.empty()) return "class " + target.class_name + " takes no " + field + " in this model";
    return "no " + kind + " " + in_quotes(name) + " for this prior" + suggestion(name, choices);
  };
  if (!parameter_found) return missing("dpar or nlpar", "parameter", target.dpar, parameters);
  if (!group_found) return missing("group", "group", target.group, groups);
  return missing("coef", "coefficient", target.coef, coefs);
}

}  // namespace lindley::detail
