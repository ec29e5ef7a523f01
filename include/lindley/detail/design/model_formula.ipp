#pragma once

#include "lindley/detail/design/model_formula.hpp"

#include <algorithm>

#include "lindley/core/error.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline LinearFormula linear_side_of(const Expression& formula) {
  try {
    return linear_formula(formula.arguments[1]);
  } catch (const Error& error) {
    throw Error("formula " + in_quotes(to_text(formula)) + ": " + error.what());
  }
}

inline std::vector<ParameterFormula> later_formulas(std::span<const std::string> texts) {
  std::vector<ParameterFormula> result;
  std::vector<std::string> seen;
  for (const std::string& text : texts) {
    const Expression formula = two_sided_formula(text);
    const LinearFormula linear = linear_side_of(formula);
    for (const std::string& name : modelled_parameters(formula.arguments[0])) {
      if (has_name(seen, name)) throw Error("the parameter " + in_quotes(name) + " has two formulas");
      seen.push_back(name);
      result.push_back({{.name = name}, linear});
    }
  }
  return result;
}

// Whether a later formula is for a parameter of the main formula's curve, as opposed to one of the family.
inline bool models_curve_parameter(const std::string& name, std::span<const std::string> in_main,
                                   const Table& table, const AnyFamily& family, bool nonlinear) {
  const bool appears = has_name(in_main, name);
  if (has_name(family.formula_names, name)) {
    if (appears && !has_name(table.names(), name)) {
      throw Error(in_quotes(name) + " is a parameter of the " + family.spec.name +
                  " family; give the one in the main formula another name");
    }
    return false;
  }
  if (!appears || family.has_stimulus) return false;
  if (nonlinear || !has_name(table.names(), name)) return true;
  throw Error(in_quotes(name) + " has a formula but is also a column; if it is a parameter of a curve, " +
              "set the option nonlinear");
}

inline void read_curve(const Expression& curve, const Table& table, const State& state, ModelFormula& model) {
  for (const Expression* sum = &curve;; sum = &sum->arguments.front()) {
    if (is_group_term(sum->is_call("+") ? sum->arguments.back() : *sum)) {
      throw Error(
          "the main formula gives a curve or a stimulus, so group terms belong in its parameters' "
          "formulas, as in alpha ~ 1 + (1 | subject)");
    }
    if (!sum->is_call("+")) break;
  }
  model.curve.emplace(curve);
  for (const std::string& name : columns_in(table, curve)) {
    const auto is_it = [&](const ParameterFormula& parameter) { return parameter.name == name; };
    if (std::ranges::any_of(model.parameters, is_it) ||
        std::ranges::count(state.start, name, &State::Definitions::value_type::first) > 0)
      continue;
    if (!table.has(name)) {
      throw Error(in_quotes(name) + " in the main formula is no column, and has no formula such as " + name +
                  " ~ 1" + suggestion(name, table.names()));
    }
    model.covariates.push_back(name);
  }
}

// `y ~ level + age` would otherwise add the two up, where a covariate was meant.
inline void check_single_stimulus(const Expression& stimulus) {
  const bool crossed = stimulus.is_call("*") && !names_in(stimulus.arguments[0]).empty() &&
                       !names_in(stimulus.arguments[1]).empty();
  if (!crossed && !stimulus.is_call("+")) return;
  throw Error(
      "the right side is the stimulus alone: put covariates in a parameter's formula, as in "
      "alpha ~ age, or for arithmetic write I(" +
      to_text(stimulus) + ")");
}

// The names that the main formula or the states use.
inline std::vector<std::string> names_in_curve(const Expression& right_side, const State& state) {
  std::vector<std::string> names = names_in(right_side);
  for (const State::Definitions& definitions : {state.start, state.update}) {
    for (const auto& definition : definitions)
      append_new(names, names_in(parse_expression(definition.second)));
  }
  return names;
}

inline void read_right_sides(const Table& table, bool nonlinear, const State& state, ModelFormula& model) {
  const AnyFamily& family = model.family;
  if (nonlinear && family.has_stimulus) {
    throw Error("the " + family.spec.name +
                " family has a curve of its own, so it takes no option nonlinear");
  }
  const Expression main = two_sided_formula(model.texts.front());
  const std::vector<std::string> in_main = names_in_curve(main.arguments[1], state);
  std::vector<ParameterFormula> of_family;
  for (ParameterFormula& parameter : later_formulas(std::span(model.texts).subspan(1))) {
    parameter.nonlinear = models_curve_parameter(parameter.name, in_main, table, family, nonlinear);
    (parameter.nonlinear ? model.parameters : of_family).push_back(std::move(parameter));
  }
  if (family.has_stimulus || nonlinear || !model.parameters.empty()) {
    read_curve(main.arguments[1], table, state, model);
    if (family.has_stimulus) check_single_stimulus(main.arguments[1]);
    if (nonlinear && model.parameters.empty()) {
      throw Error("a nonlinear model needs a formula for each parameter of its curve, such as alpha ~ 1");
    }
  } else {
    model.parameters.push_back({{.is_main = true}, linear_side_of(main)});
  }
  model.use.modelled = mapped(of_family, &ParameterFormula::name);
  append_all(model.parameters, of_family);
}

inline bool starts_response(const Expression& formula, const ModelFormula& current, const Table& table,
                            const DesignOptions& options, bool lacks_responses) {
  const Expression& left = formula.arguments[0];
  if (left.kind != Expression::Kind::name) return left.kind == Expression::Kind::call && !left.is_call("+");
  if (has_name(current.family.formula_names, left.text)) return false;
  if (!has_name(table.names(), left.text) && !lacks_responses) return false;
  const Expression main = two_sided_formula(current.texts.front());
  if (!has_name(names_in_curve(main.arguments[1], options.state), left.text)) return true;
  // A mediator has predictors. Without any it is more likely a curve's parameter that has a column's name.
  return !options.nonlinear && options.state.empty() && !linear_side_of(formula).population.terms.empty();
}

inline void name_responses(std::vector<ModelFormula>& responses) {
  std::vector<std::string> keys;
  for (ModelFormula& response : responses) {
    response.key = response_key(variable_name(response.response));
    if (has_name(keys, response.key)) {
      throw Error("two responses would both be called " + in_quotes(response.key) +
                  " in the names of parameters; rename one");
    }
    keys.push_back(response.key);
  }
}

LINDLEY_INLINE std::vector<ModelFormula> model_formulas(std::span<const std::string> formulas,
                                                        const Table& table, const AnyFamily& family,
                                                        const DesignOptions& options, bool has_responses) {
  if (formulas.empty()) throw Error("a model needs a formula, such as y ~ x + (1 | subject)");
  std::vector<ModelFormula> responses;
  std::size_t first_of_latest = 0;
  for (const std::string& text : formulas) {
    const Expression formula = two_sided_formula(text);
    const bool awaits_response = !has_responses && responses.size() < family.parts.size();
    if (!responses.empty() && !starts_response(formula, responses.back(), table, options, awaits_response)) {
      for (ModelFormula& response : std::span(responses).subspan(first_of_latest))
        response.texts.push_back(text);
      continue;
    }
    first_of_latest = responses.size();
    const std::vector<Expression> lefts = unbound_responses(formula.arguments[0]);
    for (const Expression& left : lefts) {
      const AnyFamily& own = family.of_response(responses.size());
      responses.push_back({left_side(left, own),
                           {lefts.size() == 1 ? text : to_text(binary_call("~", left, formula.arguments[1]))},
                           own});
    }
  }
  if (!family.parts.empty() && family.parts.size() != responses.size()) {
    throw Error("there are " + std::to_string(family.parts.size()) + " families for " +
                counted(std::ssize(responses), "response"));
  }
  const bool several = responses.size() > 1;
  if (several && !options.state.empty()) throw Error("a state is not supported with several responses");
  if (!several && options.rescor.value_or(false)) throw Error("rescor needs several responses");
  if (several) name_responses(responses);
  for (ModelFormula& response : responses) {
    const bool nonlinear = options.nonlinear && (!several || response.texts.size() > 1);
    read_right_sides(table, nonlinear || !options.state.empty(), options.state, response);
  }
  return responses;
}

inline void add_latent_formula(const Expression& variable, std::span<const ModelFormula> responses,
                               std::vector<LatentFormula>& latents) {
  const bool is_measured = variable.is_call("me");
  const Arguments given = is_measured ? Arguments(variable, {"x", "sdx"}, 2) : Arguments(variable, {"x"}, 1);
  if (given["x"]->kind != Expression::Kind::name) throw Error(to_text(variable) + " needs a plain column");
  LatentFormula latent{.name = given["x"]->text, .has_own_prior = is_measured};
  const std::size_t own = first_in(responses, [&](const ModelFormula& one) {
    return one.is_imputed && variable_name(one.response) == latent.name;
  });
  if (!is_measured && own == responses.size()) {
    throw Error(to_text(variable) + " needs a formula for the missing values, such as " + latent.name +
                " | mi() ~ 1");
  }
  latent.error = is_measured ? given["sdx"] : responses[own].error;
  if (!is_measured) latent.response = static_cast<int>(own);
  const auto known = std::ranges::find(latents, latent.name, &LatentFormula::name);
  if (known == latents.end()) return latents.push_back(std::move(latent));
  if (known->has_own_prior != is_measured || known->error != latent.error)
    throw Error(in_quotes(latent.name) + " is latent in two ways; write it alike everywhere");
}

LINDLEY_INLINE std::vector<LatentFormula> latent_formulas(std::span<const ModelFormula> responses) {
  std::vector<LatentFormula> latents;
  for (const ModelFormula& response : responses) {
    if (response.error) {
      const Expression as_term{
          .kind = Expression::Kind::call, .text = "mi", .arguments = {response.response}};
      add_latent_formula(as_term, responses, latents);
    }
    for (const ParameterFormula& parameter : response.parameters) {
      for (const Expression& variable : parameter.linear.population.variables) {
        if (variable.is_call("mi") || variable.is_call("me"))
          add_latent_formula(variable, responses, latents);
      }
    }
  }
  return latents;
}

LINDLEY_INLINE std::string response_key(std::string_view name) {
  std::string key(name);
  std::erase_if(key, [](unsigned char c) {
    return c < 0x80 && !(c >= '0' && c <= '9') && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  });
  return key;
}

LINDLEY_INLINE Expression two_sided_formula(const std::string& text) {
  Expression formula = parse_expression(text);
  if (!formula.is_call("~") || formula.arguments.size() != 2 || formula.arguments[0].is_call("~")) {
    throw Error("the formula " + in_quotes(text) + " needs two sides with one ~ between them, as in y ~ x");
  }
  return formula;
}

LINDLEY_INLINE std::vector<std::string> modelled_parameters(const Expression& left_side) {
  if (left_side.kind == Expression::Kind::name) return {left_side.text};
  if (!left_side.is_call("+") || left_side.arguments.size() != 2) {
    throw Error("a formula after the first has parameters' names on its left, not " + to_text(left_side));
  }
  std::vector<std::string> names = modelled_parameters(left_side.arguments[0]);
  for (std::string& name : modelled_parameters(left_side.arguments[1])) names.push_back(std::move(name));
  return names;
}

}  // namespace lindley::detail
