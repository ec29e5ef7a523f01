#pragma once

#include "lindley/family/typed.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/expression/definitions.hpp"
#include "lindley/detail/expression/group_functions.hpp"
#include "lindley/detail/family/typed_likelihood.hpp"

namespace lindley {
namespace detail {

class TypedFamily {
 public:
  explicit TypedFamily(const FamilySpec& spec) : traits_{.spec = spec, .is_custom = true} {
    traits_.spec.name = "custom";
    std::erase_if(traits_.spec.constants, [](const auto& constant) { return constant.first != "discrete"; });
    traits_.spec.curve.clear();
    if (spec.log_density.empty() == spec.probabilities.empty())
      throw Error(R"(a custom family needs either "log_density" or "probabilities")");
    read_parameters();
    const Expression density = spec.log_density.empty() ? read_probabilities() : read_density();
    const std::vector<std::string> used = names_in(density);
    for (const std::string& name : traits_.formula_names) {
      if (!has_name(used, name)) throw Error("the custom family never uses its parameter " + in_quotes(name));
    }
    density_ = std::make_shared<const TypedDensity>(
        with_names_replaced(density, traits_.formula_names, mapped(parameters_, on_natural_scale)),
        traits_.formula_names, traits_.row_columns);
    if (traits_.row_columns.empty()) check_probabilities(std::array{Observation{}});
  }

  [[nodiscard]] const AnyFamily& traits() const { return traits_; }

  [[nodiscard]] std::shared_ptr<const Likelihood> bind(std::span<const Observation> rows) const {
    check_probabilities(rows);
    const auto valid = filtered(rows, [this](const Observation& row) { return is_in_support(traits_, row); });
    const DataScale scale = mean_and_sd(responses_of(valid));
    std::vector<FamilyParameter> parameters = parameters_;
    if (traits_.response == AnyFamily::Response::number) guess_parameter_scales(scale, parameters);
    return std::make_shared<const TypedLikelihood>(
        traits_, density_, CentreSearch(*density_, valid, std::move(parameters)), scale);
  }

 private:
  static Expression call(const std::string& function, std::vector<Expression> arguments) {
    return {.kind = Expression::Kind::call, .text = function, .arguments = std::move(arguments)};
  }
  static Expression name_of(const std::string& name) {
    return {.kind = Expression::Kind::name, .text = name};
  }
  static bool is_reserved(const std::string& name) { return name == "y" || name == "trials"; }

  static Expression on_natural_scale(const FamilyParameter& parameter) {
    Expression predictor = name_of(parameter.name);
    switch (parameter.link) {
      case Link::log:
        return call("exp", {predictor});
      case Link::log_minus_one:
        return call("+", {{.number = 1}, call("exp", {predictor})});
      case Link::logit:
        return call("inv_logit", {predictor});
      case Link::probit:
        return call("Phi", {predictor});
      case Link::cloglog:
        return call("inv_cloglog", {predictor});
      case Link::tan_half:
        return call("*", {{.number = 2}, call("atan", {predictor})});
      case Link::identity:
        break;
    }
    return predictor;
  }

  void read_parameters() {
    const FamilySpec& spec = traits_.spec;
    if (spec.parameters.empty()) throw Error(R"(a custom family needs "parameters", each with its link)");
    if (!spec.link.empty()) throw Error(R"(a custom family takes no "link"; give one with each parameter)");
    for (const auto& [name, link] : spec.parameters) {
      if (is_reserved(name) || has_name(traits_.formula_names, name))
        throw Error("the name " + in_quotes(name) + " is taken; give the family's parameter another");
      parameters_.push_back({.name = name, .link = link.empty() ? Link::identity : link_from(link)});
      traits_.formula_names.push_back(name);
    }
  }

  static bool has_label(const Expression& node) {
    return node.kind == Expression::Kind::label || std::ranges::any_of(node.arguments, has_label);
  }

  // Lists the columns that it reads, and gives each the name that it has in that list.
  Expression with_columns(Expression node) {
    if (find_group_function(node) != nullptr)
      throw_in_expression(node, "a family sees one row at a time, so derive a column for this first");
    const auto is_column = [this](const std::string& name) {
      return !is_reserved(name) && !has_name(traits_.formula_names, name) && name != "pi";
    };
    const bool compares_labels = (node.is_comparison() || node.is_call("%in%")) && has_label(node);
    if ((node.kind == Expression::Kind::name || compares_labels) &&
        std::ranges::all_of(names_in(node), is_column)) {
      std::string keyword = std::exchange(node.keyword, {});
      node.bracketed = false;
      Expression column = name_of(to_text(node));
      column.keyword = std::move(keyword);
      append_new(traits_.row_columns, std::array{column.text});
      return column;
    }
    if (node.kind == Expression::Kind::label)
      throw_in_expression(node, "in a family, a label can only be compared with a column");
    for (Expression& argument : node.arguments) argument = with_columns(std::move(argument));
    return node;
  }

  // The responses that a continuous density singles out, as in `y == 0`.
  static void gather_point_masses(const Expression& node, std::vector<double>& points) {
    for (std::size_t side = 0; side < 2 && (node.is_call("==") || node.is_call("!=")); ++side) {
      const Expression &one = node.arguments[side], &other = node.arguments[1 - side];
      if (one.kind == Expression::Kind::name && one.text == "y" && names_in(other).empty())
        append_new(points, std::array{evaluate_constant(other)});
    }
    for (const Expression& argument : node.arguments) gather_point_masses(argument, points);
  }

  Expression read_density() {
    const FamilySpec& spec = traits_.spec;
    Expression density = with_columns(parse_expression(spec.log_density));
    const std::vector<std::string> names = names_in(density);
    if (!has_name(names, "y"))
      throw Error("the family's log_density must use the response, which it calls y");
    const bool has_trials = has_name(names, "trials");
    const double flag = spec.constants.contains("discrete") ? spec.constants.at("discrete") : has_trials;
    if (flag != 1 && (flag != 0 || has_trials))
      throw Error("\"discrete\" must be 0 or 1, and 1 for a family with trials");
    BaseMeasure measure{.discrete = flag == 1};

    auto& [lower, upper] = traits_.support;
    lower = spec.bounds.empty() ? (measure.discrete ? 0 : -infinity) : spec.bounds[0];
    if (spec.bounds.size() > 1) upper = spec.bounds[1];
    if (spec.bounds.size() > 2 || !(lower < upper))
      throw Error("a custom family's bounds are the lower alone, or the lower and then the upper");
    if (measure.discrete && lower == 0 && upper == 1) traits_.response = AnyFamily::Response::binary;
    if (has_trials) {
      traits_.response = AnyFamily::Response::count;
      traits_.additions = {Addition::trials()};
    }
    if (!measure.discrete) gather_point_masses(density, measure.point_masses);
    std::erase_if(measure.point_masses, [this](double y) { return !is_in_support(traits_, {y}); });
    std::ranges::sort(measure.point_masses);
    traits_.measure = measure;
    return density;
  }

  // log(sum (y == k) p_k), unless some p_k is negative by more than rounding.
  Expression read_probabilities() {
    const FamilySpec& spec = traits_.spec;
    if (!spec.bounds.empty() || !spec.constants.empty())
      throw Error(R"(a family of "probabilities" takes no "bounds" or "discrete")");
    if (spec.probabilities.size() < 2) throw Error("\"probabilities\" needs at least two categories");
    Expression chosen;
    for (const auto& [category, text] : spec.probabilities) {
      if (has_name(traits_.categories, category))
        throw Error("the category " + in_quotes(category) + " has two probabilities");
      traits_.categories.push_back(category);
      const Expression& probability = probabilities_.emplace_back(with_columns(parse_expression(text)));
      if (std::ranges::any_of(names_in(probability), is_reserved))
        throw Error("the probability of " + in_quotes(category) + " cannot use y or trials");
      const Expression is_chosen =
          call("==", {name_of("y"), {.number = static_cast<double>(probabilities_.size())}});
      chosen = call("+", {std::move(chosen), call("*", {is_chosen, probability})});
    }
    traits_.response = AnyFamily::Response::nominal;
    traits_.support = {1, static_cast<double>(probabilities_.size())};
    traits_.measure = BaseMeasure{.discrete = true};
    const Expression is_valid = call(">", {call("pmin", probabilities_), {.number = -1e-12}});
    return call("+", {call("log", {chosen}), call("log", {is_valid})});
  }

  void check_probabilities(std::span<const Observation> rows) const {
    if (probabilities_.empty() || rows.empty()) return;
    Expression sum;
    for (const Expression& probability : probabilities_) sum = call("+", {std::move(sum), probability});
    for (int variant = 0; variant < 3; ++variant) {
      const std::vector<double> predictors = ordinary_predictors(parameters_, variant);
      const Scope scope{.find = [&](const std::string& name) -> std::optional<Values> {
        if (const std::size_t p = find_name(traits_.formula_names, name); p < predictors.size())
          return Values{.numbers = {to_natural_scale(parameters_[p].link, predictors[p])}};
        if (name == "pi") return std::nullopt;
        return typed_column(name, traits_.row_columns, rows);
      }};
      const std::vector<double> totals = evaluate(sum, scope).numbers;
      const std::size_t row = first_in(totals, [](double total) { return std::abs(total - 1) > 1e-9; });
      if (row == totals.size()) continue;
      std::vector<std::string> place{natural_values_text(parameters_, predictors)};
      for (std::size_t c = 0; c < std::min(traits_.row_columns.size(), rows[row].columns.size()); ++c)
        place.push_back(traits_.row_columns[c] + " is " + rounded_text(rows[row].columns[c]));
      throw Error("the categories' probabilities sum to " + rounded_text(totals[row], 10) +
                  ", not 1, where " + joined(place, " and "));
    }
  }

  AnyFamily traits_;
  std::vector<FamilyParameter> parameters_;
  std::vector<Expression> probabilities_;  // of the parameters on their natural scales
  std::shared_ptr<const TypedDensity> density_;
};

}  // namespace detail

LINDLEY_INLINE AnyFamily typed_family(const FamilySpec& spec) {
  const auto typed = std::make_shared<const detail::TypedFamily>(spec);
  AnyFamily family = typed->traits();
  family.bind = [typed](std::span<const Observation> rows) { return typed->bind(rows); };
  return family;
}

}  // namespace lindley
