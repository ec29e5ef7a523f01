#pragma once

#include "lindley/expression/evaluate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <utility>

#include "lindley/core/distinct_texts.hpp"
#include "lindley/core/error.hpp"
#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"
#include "lindley/expression/functions.hpp"

namespace lindley::detail {

[[noreturn]] inline void throw_in_expression(const Expression& node, const std::string& problem) {
  throw Error("in " + to_text(node) + ": " + problem);
}

inline double value_at_row(const std::vector<double>& values, std::size_t row) {
  return values[values.size() == 1 ? 0 : row];
}

inline std::size_t shared_length(const Expression& node, std::size_t a, std::size_t b) {
  if (a == b || a == 1 || b == 1) return a == 1 ? b : a;
  throw_in_expression(node, std::to_string(a) + " values meet " + std::to_string(b) +
                                "; to test against a list, write x %in% c(...)");
}

template <std::invocable<double, double> Function>
std::vector<double> combine_rows(const Expression& node, const std::vector<double>& a,
                                 const std::vector<double>& b, Function function) {
  std::vector<double> result(shared_length(node, a.size(), b.size()));
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = function(value_at_row(a, i), value_at_row(b, i));
  return result;
}

inline Values logical_values(std::vector<double> flags) {
  return {.numbers = std::move(flags), .type = Values::Type::logical};
}

// A missing value decides nothing: FALSE & NA is FALSE, and TRUE | NA is TRUE.
inline double logical_and(double a, double b) {
  if (a == 0 || b == 0) return 0;
  return std::isnan(a) || std::isnan(b) ? not_a_number : 1;
}
inline double logical_not(double a) { return std::isnan(a) ? a : static_cast<double>(a == 0); }
inline double logical_or(double a, double b) {
  return logical_not(logical_and(logical_not(a), logical_not(b)));
}

// Gives each distinct label one position, so that labels from several sources compare as numbers do.
class LabelPool {
 public:
  std::vector<double> positions(Values values) {
    if (values.type != Values::Type::label && values.converted)
      values = values.converted(Values::Type::label);
    std::vector<double> of_level;
    of_level.reserve(values.levels.size());
    for (const std::string& level : values.levels) of_level.push_back(position(level));
    for (double& value : values.numbers) {
      if (std::isnan(value)) continue;
      if (values.type == Values::Type::label) {
        value = of_level[static_cast<std::size_t>(value)];
      } else if (values.type == Values::Type::logical) {
        value = position(value != 0 ? "TRUE" : "FALSE");
      } else {
        value = position(exact_text(value + 0.0));
      }
    }
    return std::move(values.numbers);
  }

  [[nodiscard]] const std::vector<std::string>& levels() const { return levels_.list(); }

  [[nodiscard]] Values labels(std::vector<double> numbers) const {
    return {.numbers = std::move(numbers), .type = Values::Type::label, .levels = levels()};
  }

 private:
  double position(std::string_view label) { return levels_.add(label).position; }

  DistinctTexts levels_;
};

// Labels that spell no number become `otherwise`.
inline std::vector<double> labels_as_numbers(Values values, double otherwise) {
  std::vector<double> of_level;
  of_level.reserve(values.levels.size());
  for (const std::string& level : values.levels) of_level.push_back(parse_number(level).value_or(otherwise));
  for (double& value : values.numbers) {
    if (!std::isnan(value)) value = of_level[static_cast<std::size_t>(value)];
  }
  return std::move(values.numbers);
}

inline bool is_aggregate_call(const Expression& node) {
  if (node.kind != Expression::Kind::call) return false;
  const NumericFunction* function = find_numeric_function(node.text);
  const auto& arguments = node.arguments;
  const bool skips_missing =
      arguments.size() == 2 && arguments[1].keyword == "na.rm" && arguments[1].number == 1;
  return function != nullptr && function->aggregate != nullptr && (arguments.size() == 1 || skips_missing) &&
         arguments[0].keyword.empty();
}

class Evaluator {
 public:
  explicit Evaluator(const Scope& scope) : scope_(scope) {}

  [[nodiscard]] Values values(const Expression& node) const {
    using Kind = Expression::Kind;
    if (node.kind == Kind::name) return named(node.text);
    if (node.kind == Kind::label) return {.numbers = {0}, .type = Values::Type::label, .levels = {node.text}};
    if (node.kind == Kind::number) {
      const bool logical = node.text == "TRUE" || node.text == "FALSE" || node.text == "NA";
      return {.numbers = {node.number}, .type = logical ? Values::Type::logical : Values::Type::number};
    }
    if (is_aggregate_call(node))
      return {.numbers = {aggregate_present(node.text, numbers(node.arguments[0]))}};
    if (const NumericFunction* function = find_numeric_function(node.text))
      return {.numbers = apply(*function, node)};
    if (node.is_comparison()) return logical_values(comparison(node).holds);
    return special_form(node);
  }

  [[nodiscard]] std::vector<double> numbers(const Expression& node) const {
    return as_numbers(values(node), node);
  }

 private:
  static constexpr std::size_t longest_list = 100'000;

  [[nodiscard]] Values named(const std::string& name) const {
    if (scope_.find) {
      if (auto found = scope_.find(name)) return std::move(*found);
    }
    if (name == "pi") return {.numbers = {std::numbers::pi}};
    if (!scope_.find) throw Error("expected a number, but found the name " + in_quotes(name));
    throw Error("no " + scope_.kind + " " + in_quotes(name) + suggestion(name, scope_.names));
  }

  static std::vector<double> as_numbers(Values values, const Expression& node) {
    if (values.type != Values::Type::label) return std::move(values.numbers);
    if (values.converted) return values.converted(Values::Type::number).numbers;
    throw Error(to_text(node) + " is text, where a number is needed");
  }

  static void check_keywords(const Expression& node, std::string_view second = {}) {
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const std::string& keyword = node.arguments[i].keyword;
      if (keyword.empty() || (i == 1 && keyword == second)) continue;
      throw_in_expression(node,
                          "the argument " + in_quotes(keyword) + " is not supported; to compare, write ==");
    }
  }

  static void check_arguments(const Expression& node, Index count) {
    check_keywords(node);
    if (std::ssize(node.arguments) != count)
      throw_in_expression(node, node.text + " takes " + counted(count, "argument"));
  }

  [[nodiscard]] std::vector<double> apply(const NumericFunction& function, const Expression& node) const {
    check_keywords(node, function.keyword);
    const std::size_t count = node.arguments.size();
    const bool unary = count == 1 && function.unary != nullptr;
    if (!unary && !(function.binary != nullptr && (count == 2 || (count > 2 && function.variadic)))) {
      if (function.unary == nullptr || function.binary == nullptr)
        check_arguments(node, function.binary != nullptr ? 2 : 1);
      throw_in_expression(node, node.text + " takes 1 or 2 arguments");
    }
    std::vector<double> result = numbers(node.arguments[0]);
    if (unary) std::transform(result.begin(), result.end(), result.begin(), function.unary);
    for (std::size_t i = 1; i < count; ++i) {
      result = combine_rows(node, result, numbers(node.arguments[i]), function.binary);
    }
    return result;
  }

  [[nodiscard]] Values special_form(const Expression& node) const {
    const std::string& name = node.text;
    if (name == "&" || name == "&&" || name == "|" || name == "||") {
      check_arguments(node, 2);
      const auto left = numbers(node.arguments[0]);
      return logical_values(
          combine_rows(node, left, numbers(node.arguments[1]), name[0] == '&' ? logical_and : logical_or));
    }
    if (name == "%in%") return membership(node);
    if (name == ":") return sequence(node);
    if (name == "c") return concatenation(node);
    if (name == "ifelse") return choice(node);
    if (name == "~") throw_in_expression(node, "a formula has no value");
    std::vector<std::string> known{"I", "is.na", "as.numeric", "factor", "ifelse", "c"};
    if (name == "!" || has_name(known, name)) return conversion(node);
    for (const NumericFunction& function : numeric_functions()) {
      if (function.name[0] >= 'A' && function.name != "^") known.emplace_back(function.name);
    }
    throw Error("no function " + in_quotes(name) + suggestion(name, known));
  }

  [[nodiscard]] Values conversion(const Expression& node) const {
    check_arguments(node, 1);
    Values operand = values(node.arguments[0]);
    if (node.text == "I") return operand;
    if (node.text == "factor") {
      LabelPool pool;
      return pool.labels(pool.positions(std::move(operand)));
    }
    if (node.text == "as.numeric") {
      const auto spells_number = [](const std::string& level) { return parse_number(level).has_value(); };
      const bool readable = operand.type == Values::Type::label && all_in(operand.levels, spells_number);
      return {.numbers = readable ? labels_as_numbers(std::move(operand), not_a_number)
                                  : as_numbers(std::move(operand), node.arguments[0])};
    }
    const bool negates = node.text == "!";
    auto flags = negates ? as_numbers(std::move(operand), node.arguments[0]) : std::move(operand.numbers);
    for (double& flag : flags) flag = negates ? logical_not(flag) : static_cast<double>(std::isnan(flag));
    return logical_values(std::move(flags));
  }

  using Sides = std::pair<std::vector<double>, std::vector<double>>;

  // Numbers that are equal just where the two sides are.
  [[nodiscard]] Sides comparable(const Expression& node, Values left, Values right) const {
    using Type = Values::Type;
    if (left.type != Type::label && right.type != Type::label)
      return {std::move(left.numbers), std::move(right.numbers)};
    if (names_in(node.arguments[0]).empty() && node.text != "%in%") std::swap(left, right);
    // A typed number finds a label by value (`id == 7` finds 007), and typed text finds a number by spelling.
    if (right.type == Type::number &&
        any_in(left.levels, [](const std::string& level) { return parse_number(level).has_value(); })) {
      return {labels_as_numbers(std::move(left), std::numeric_limits<double>::max()),
              std::move(right.numbers)};
    }
    LabelPool pool;
    Sides sides{pool.positions(std::move(left)), {}};
    const std::size_t known = pool.levels().size();
    sides.second = pool.positions(std::move(right));
    const bool typed = names_in(node.arguments[0]).empty() != names_in(node.arguments[1]).empty();
    if (scope_.check_labels && typed && known > 0 && pool.levels().size() > known) {
      const std::string& label = pool.levels()[known];
      throw_in_expression(node, "no row has the label " + in_quotes(label) +
                                    suggestion(label, std::span(pool.levels()).first(known)));
    }
    return sides;
  }

  struct Comparison {
    std::vector<double> holds{};
    Values right{};  // for the next link of a chain
  };

  [[nodiscard]] Comparison comparison(const Expression& node) const {
    check_arguments(node, 2);
    const Expression& first = node.arguments[0];
    Comparison chain = first.is_comparison() && !first.bracketed
                           ? comparison(first)
                           : Comparison{.holds = {1}, .right = values(first)};
    Values left = std::exchange(chain.right, values(node.arguments[1]));
    const std::string& symbol = node.text;
    const Sides sides = symbol == "==" || symbol == "!=" ? comparable(node, std::move(left), chain.right)
                                                         : Sides{as_numbers(std::move(left), first),
                                                                 as_numbers(chain.right, node.arguments[1])};
    const bool if_less = symbol[0] == '<' || symbol == "!=";
    const bool if_greater = symbol[0] == '>' || symbol == "!=";
    const bool if_equal = symbol.ends_with('=') && symbol != "!=";
    const auto holds = combine_rows(node, sides.first, sides.second, [=](double a, double b) {
      if (std::isnan(a) || std::isnan(b)) return not_a_number;
      return static_cast<double>(a == b ? if_equal : (a < b ? if_less : if_greater));
    });
    chain.holds = combine_rows(node, chain.holds, holds, logical_and);
    return chain;
  }

  [[nodiscard]] Values membership(const Expression& node) const {
    check_arguments(node, 2);
    auto [flags, members] = comparable(node, values(node.arguments[0]), values(node.arguments[1]));
    const bool has_missing = remove_from(members, [](double member) { return std::isnan(member); });
    std::sort(members.begin(), members.end());
    for (double& flag : flags) {
      flag = static_cast<double>(std::isnan(flag) ? has_missing
                                                  : std::binary_search(members.begin(), members.end(), flag));
    }
    return logical_values(std::move(flags));
  }

  [[nodiscard]] Values sequence(const Expression& node) const {
    check_arguments(node, 2);
    const auto from = numbers(node.arguments[0]);
    const auto to = numbers(node.arguments[1]);
    if (from.size() != 1 || to.size() != 1 || !(std::abs(to[0] - from[0]) < longest_list)) {
      throw_in_expression(node, "here a:b counts from one number to another, at most " +
                                    std::to_string(longest_list) + " apart");
    }
    std::vector<double> steps(static_cast<std::size_t>(std::abs(to[0] - from[0])) + 1);
    for (std::size_t i = 0; i < steps.size(); ++i)
      steps[i] = from[0] + std::copysign(static_cast<double>(i), to[0] - from[0]);
    return {.numbers = std::move(steps)};
  }

  // Brings the parts to the widest of their types, and gives that type without any numbers.
  static Values unify(std::span<Values> parts) {
    const auto any_is = [&parts](Values::Type type) {
      return any_in(parts, [type](const Values& part) { return part.type == type; });
    };
    if (!any_is(Values::Type::label)) return any_is(Values::Type::number) ? Values{} : logical_values({});
    LabelPool pool;
    for (Values& part : parts) part.numbers = pool.positions(part);
    return pool.labels({});
  }

  [[nodiscard]] Values concatenation(const Expression& node) const {
    check_keywords(node);
    std::vector<Values> parts(node.arguments.size());
    std::size_t length = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = values(node.arguments[i]);
      length += parts[i].numbers.size();
      if (length > longest_list)
        throw_in_expression(node, "a list holds at most " + std::to_string(longest_list) + " values");
    }
    Values result = unify(parts);
    for (const Values& part : parts) {
      for (const double number : part.numbers) result.numbers.push_back(number);
    }
    return result;
  }

  [[nodiscard]] Values choice(const Expression& node) const {
    check_arguments(node, 3);
    const auto condition = numbers(node.arguments[0]);
    std::array branches{values(node.arguments[1]), values(node.arguments[2])};
    Values result = unify(branches);
    result.numbers.resize(shared_length(
        node, condition.size(), shared_length(node, branches[0].numbers.size(), branches[1].numbers.size())));
    for (std::size_t i = 0; i < result.numbers.size(); ++i) {
      const double flag = value_at_row(condition, i);
      result.numbers[i] = std::isnan(flag) ? flag : value_at_row(branches[flag != 0 ? 0 : 1].numbers, i);
    }
    return result;
  }

  const Scope& scope_;
};

}  // namespace lindley::detail

namespace lindley {

LINDLEY_INLINE Values evaluate(const Expression& expression, const Scope& scope) {
  return detail::Evaluator(scope).values(expression);
}

LINDLEY_INLINE double evaluate_constant(const Expression& expression) {
  const auto numbers = detail::Evaluator(Scope{}).numbers(expression);
  if (numbers.size() != 1) throw Error("expected one number, but found " + to_text(expression));
  return numbers[0];
}

LINDLEY_INLINE Expression freeze_aggregates(Expression expression, const Scope& scope) {
  if (detail::is_aggregate_call(expression)) {
    return {.number = evaluate(expression, scope).numbers[0], .keyword = expression.keyword};
  }
  for (Expression& argument : expression.arguments) argument = freeze_aggregates(std::move(argument), scope);
  return expression;
}

}  // namespace lindley
