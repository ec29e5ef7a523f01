#pragma once

#include "lindley/detail/stored/fit_record.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "lindley/detail/expression/groups.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/table/sharing.hpp"

namespace lindley::detail {

inline std::vector<double> family_probe(const AnyModel& model) {
  if (!model.responses().empty()) {
    std::vector<double> densities;
    for (const AnyModel& response : model.responses()) append_all(densities, family_probe(response));
    return densities;
  }
  constexpr Index most_rows = 16;
  const DesignRows& all = model.design().rows();
  const Index count = std::min(most_rows, all.response.size());
  std::vector<Observation> rows(count);
  for (Index i = 0; i < count; ++i) rows[i] = all.observation(i * all.size / count);
  // Values between 0 and 1 suit every link, and rising ones suit cutpoints.
  std::vector<std::vector<double>> values(model.likelihood().parameters().size());
  std::vector<const double*> parameters(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i].assign(count, static_cast<double>(i + 1) / static_cast<double>(values.size() + 2));
    parameters[i] = values[i].data();
  }
  std::vector<double> densities(count);
  model.likelihood().log_density({rows, parameters}, densities.data());
  return densities;
}

LINDLEY_INLINE bool probes_agree(const std::vector<double>& first, const std::vector<double>& second) {
  // Builds for other processors round differently.
  return std::ranges::equal(first, second, [](double a, double b) {
    return std::isfinite(a) ? std::abs(a - b) <= 1e-6 * (1 + std::abs(a)) : !std::isfinite(b);
  });
}

inline void gather_quoted_labels(const Expression& expression, std::vector<std::string>& labels) {
  if (expression.kind == Expression::Kind::label) labels.push_back(expression.text);
  for (const Expression& argument : expression.arguments) gather_quoted_labels(argument, labels);
}

inline std::vector<std::string> labels_in_formulas(const Design& design) {
  std::vector<std::string> labels;
  for (const std::string& formula : design.formulas())
    gather_quoted_labels(parse_expression(formula), labels);
  const State& state = design.options().state;
  for (const State::Definitions& definitions : {state.update, state.feedback}) {
    for (const auto& definition : definitions)
      gather_quoted_labels(parse_expression(definition.second), labels);
  }
  return labels;
}

LINDLEY_INLINE Table shareable_data(const Design& design) {
  std::vector<std::string> groupings = design.grouping_names();
  for (const DataVariable& variable : design.variables()) {
    if (variable.role == DataVariable::Role::grouping) groupings.push_back(variable.name);
  }
  return shareable(design.data(), groupings, labels_in_formulas(design));
}

// What was frozen may still list the ids of people who were left out. Their places stay, since as.numeric()
// counts along them. `is_shared` tells of each label of the data whether the file holds it anyway.
inline void withhold_labels(Expression& node, const std::map<std::string, bool>& is_shared) {
  for (Expression& argument : node.arguments) withhold_labels(argument, is_shared);
  if (!node.frozen) return;
  const auto withhold = [&](Values& values) {
    std::vector<bool> used(values.levels.size());
    for (const double code : values.numbers) {
      if (values.type == Values::Type::label && !std::isnan(code))
        used[static_cast<std::size_t>(code)] = true;
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      const auto found = is_shared.find(values.levels[i]);
      if (!(found == is_shared.end() ? used[i] : found->second))
        values.levels[i] = "(withheld " + std::to_string(i) + ")";
    }
  };
  const auto known = std::make_shared<GroupValues>(*node.frozen);
  std::ranges::for_each(known->keys, withhold);
  withhold(known->values);
  node.frozen = known;
}

inline Learnt shareable_learnt(const Design& design, const Table& shared) {
  Learnt learnt = design.learnt();
  if (learnt.expressions.empty()) return learnt;
  std::map<std::string, bool> is_shared;
  const auto mark = [&](const std::vector<std::string>& labels, bool held) {
    for (const std::string& label : labels) is_shared[label] = held;
  };
  for (const Column& column : design.data().columns()) mark(column.cells().labels.levels, false);
  for (const Column& column : shared.columns()) mark(column.cells().labels.levels, true);
  for (const auto& entry : learnt.labels) mark(entry.second, true);
  mark(labels_in_formulas(design), true);
  for (auto& entry : learnt.expressions) withhold_labels(entry.second, is_shared);
  return learnt;
}

LINDLEY_INLINE FitRecipe recipe_of(const AnyModel& model, const SamplerOptions& settings) {
  const Design& design = model.design();
  const Table shared = shareable_data(design);
  return {.family = model.family().spec,
          .family_probe = family_probe(model),
          .formulas = design.formulas(),
          .design = design.options(),
          .learnt = shareable_learnt(design, shared),
          .data = shared,
          .dropped = design.dropped(),
          .stated_priors = model.stated_priors(),
          .explicit_priors = explicit_priors(model.priors()),
          .method = model.method(),
          .settings = settings,
          .variables = model.variables().names};
}

// Defaults may have changed since, even so as to refuse the model, but the draws came from those that were
// saved.
LINDLEY_INLINE AnyModel model_with_saved_priors(const AnyFamily& family, const Design& design,
                                                const std::vector<Prior>& stated,
                                                const std::vector<Prior>& saved, Method method) {
  try {
    AnyModel model(family, design, stated, method);
    if (explicit_priors(model.priors()) == saved) return model;
  } catch (const Error&) {  // what is wrong under any priors is thrown again below
  }
  return {family, design, saved, method};
}

LINDLEY_INLINE AnyModel saved_model(const FitRecipe& recipe, const AnyFamily& family) {
  const Design design =
      Design(recipe.formulas, recipe.data, family, recipe.design, recipe.learnt).with_dropped(recipe.dropped);
  AnyModel model =
      model_with_saved_priors(family, design, recipe.stated_priors, recipe.explicit_priors, recipe.method);
  if (model.variables().names != recipe.variables) {
    throw Error("its formulas no longer give the variables that were saved; fit the model again");
  }
  if (!probes_agree(recipe.family_probe, family_probe(model))) {
    throw Error(
        "the family " + in_quotes(family.spec.name) +
        " has another density than the one that was fitted; pass that family, or fit the model again");
  }
  return model;
}

LINDLEY_INLINE AnyModel saved_model(FitRecipe recipe, const AnyModel& known) {
  const Design& design = known.design();
  if (recipe.learnt == design.learnt() && recipe.explicit_priors == explicit_priors(known.priors()))
    return known;
  recipe.data = design.data();
  recipe.dropped = design.dropped();
  return saved_model(recipe, known.family());
}

}  // namespace lindley::detail
