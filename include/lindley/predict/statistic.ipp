#pragma once

#include "lindley/predict/statistic.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley {
namespace detail {

inline std::map<std::string, std::pair<decltype(Statistic::of), Statistic::Units>> named_statistics() {
  using Numbers = Statistic::Values;
  constexpr auto response = Statistic::Units::response;
  const auto proportion = [](Numbers y, Numbers trials) {
    return QuantityView(y).values().sum() / QuantityView(trials).values().sum();
  };
  return {
      {"mean", {[](Numbers y, Numbers) { return mean(y); }, response}},
      {"sd", {[](Numbers y, Numbers) { return sd(y); }, response}},
      {"median", {[](Numbers y, Numbers) { return quantile(y, 0.5); }, response}},
      {"min", {[](Numbers y, Numbers) { return std::ranges::min(y); }, response}},
      {"max", {[](Numbers y, Numbers) { return std::ranges::max(y); }, response}},
      {"circular_mean", {[](Numbers y, Numbers) { return resultant_of(y).direction; }, response}},
      {"circular_sd",
       {[](Numbers y, Numbers) { return std::sqrt(-2 * std::log(std::min(resultant_of(y).length, 1.0))); },
        response}},
      {"proportion", {proportion, Statistic::Units::share}}};
}

inline std::vector<double> statistic_values(const Expression& expression, Statistic::Values y,
                                            Statistic::Values trials) {
  const auto find = [&](const std::string& name) -> std::optional<Values> {
    if (name != "y" && name != "trials") return std::nullopt;
    const Statistic::Values numbers = name == "y" ? y : trials;
    return Values{.numbers = {numbers.begin(), numbers.end()}};
  };
  return evaluate(expression, {.find = find, .names = {"y", "trials"}}).numbers;
}

inline Statistic share_statistic(std::string name, std::function<bool(double y, double trials)> holds) {
  Statistic result(std::move(name), nullptr);
  result.units = Statistic::Units::share;
  result.of = [holds = std::move(holds)](Statistic::Values y, Statistic::Values trials) {
    double count = 0;
    for (std::size_t i = 0; i < y.size(); ++i) count += holds(y[i], trials[i]) ? 1 : 0;
    return count / static_cast<double>(y.size());
  };
  return result;
}

}  // namespace detail

LINDLEY_INLINE Statistic::Statistic(const std::string& text) : name(text), units(Units::response) {
  const Expression expression = parse_expression(text);
  const std::vector<double> example{1, 2};
  if (expression.kind == Expression::Kind::name) {
    const auto known = detail::named_statistics();
    const std::vector<std::string> names =
        detail::mapped(known, [](const auto& entry) { return entry.first; });
    std::tie(of, units) = known.at(names[detail::position_of(expression.text, names, "statistic")]);
  } else if (expression.is_call("quantile") && expression.arguments.size() == 1) {
    const double probability = evaluate_constant(expression.arguments[0]);
    quantile(example, probability);  // refuses a bad probability now
    of = [probability](Values y, Values) { return quantile(y, probability); };
  } else {
    if (detail::statistic_values(expression, example, example).size() != 1) {
      throw Error("the statistic " + detail::in_quotes(text) +
                  " must give one number, as \"mean(y > 0)\" does");
    }
    of = [expression](Values y, Values trials) { return detail::statistic_values(expression, y, trials)[0]; };
    const bool is_share = expression.is_call("mean") && !expression.arguments.empty() &&
                          expression.arguments[0].is_comparison();
    units = is_share ? Units::share : Units::other;
  }
}

LINDLEY_INLINE Statistic::Statistic(std::string label, std::function<double(Values y)> function)
    : name(std::move(label)),
      of([function = std::move(function)](Values y, Values) { return function(y); }) {}

LINDLEY_INLINE Statistic share_outside(Interval range) {
  const std::string bounds =
      "[" + detail::exact_text(range.lower) + ", " + detail::exact_text(range.upper) + "]";
  if (!(range.lower <= range.upper))
    throw Error("the range " + bounds + " is reversed; give the lower end first");
  return detail::share_statistic("outside " + bounds,
                                 [range](double y, double) { return !range.contains(y); });
}

LINDLEY_INLINE std::vector<Statistic> category_shares(const AnyModel& model) {
  const std::vector<double> numbers = detail::category_numbers(model);
  const std::vector<detail::ResponseValue> categories = detail::response_categories(model);
  if (categories.empty()) throw Error("the " + model.family().spec.name + " family has no categories");
  return detail::mapped(categories, [&](const detail::ResponseValue& category) {
    double value = category.code;
    detail::express_in_numbers(numbers, {&value, 1});
    return detail::share_statistic("share(" + category.text + ")",
                                   [value](double y, double) { return y == value; });
  });
}

LINDLEY_INLINE std::vector<Statistic> scale_ends(const AnyModel& model) {
  if (detail::is_nominal(model) || detail::is_circular(model))
    throw Error("the scale of the " + model.family().spec.name + " family has no ends");
  Support ends = model.likelihood().support();
  if (const std::vector<double> numbers = detail::category_numbers(model); !numbers.empty()) {
    ends = {std::ranges::min(numbers), std::ranges::max(numbers)};
  } else if (ends.upper == infinity && !model.family().counts_successes()) {
    throw Error("the scale of the " + model.family().spec.name +
                " family has no two ends; use a statistic such as \"mean(y == 0)\"");
  }
  const auto at_top = [ends](double y, double trials) {
    return y >= (ends.upper < infinity ? ends.upper : trials);
  };
  return {detail::share_statistic("lower_end", [ends](double y, double) { return y <= ends.lower; }),
          detail::share_statistic("upper_end", at_top)};
}

}  // namespace lindley
