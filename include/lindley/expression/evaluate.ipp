#pragma once

#include "lindley/expression/evaluate.hpp"

#include <algorithm>
#include <cmath>
#include <forward_list>
#include <limits>
#include <memory>
#include <numbers>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/expression/definitions.hpp"
#include "lindley/detail/expression/group_functions.hpp"
#include "lindley/detail/expression/groups.hpp"
#include "lindley/detail/expression/label_functions.hpp"
#include "lindley/detail/expression/row_arithmetic.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// The parts of `id`, `c(id, block)` or `id:block`.
inline void gather_group_keys(const Expression& by, std::vector<const Expression*>& keys) {
  if (!by.is_call("c") && !by.is_call(":")) return keys.push_back(&by);
  for (const Expression& part : by.arguments) gather_group_keys(part, keys);
}

// What a call gave, and the parts of it whose values pick from that.
struct FrozenCall {
  const Expression* node = nullptr;
  std::vector<const Expression*> keys{};
  std::shared_ptr<const GroupValues> values{};
};

inline Expression with_frozen_calls(const Expression& node, const std::vector<FrozenCall>& calls) {
  Expression result{node.kind, node.number, node.text, {}, node.keyword, node.bracketed, node.frozen};
  const std::size_t found = first_in(calls, [&](const FrozenCall& call) { return call.node == &node; });
  if (found == calls.size()) {
    for (const Expression& argument : node.arguments)
      result.arguments.push_back(with_frozen_calls(argument, calls));
    return result;
  }
  const FrozenCall& call = calls[found];
  const Values& values = call.values->values;
  if (call.keys.empty() && values.type == Values::Type::number && values.numbers.size() == 1)
    return {.number = values.numbers[0], .keyword = node.keyword};
  result = {.kind = node.kind, .text = to_text(node), .keyword = node.keyword, .frozen = call.values};
  for (const Expression* key : call.keys) result.arguments.push_back(with_frozen_calls(*key, calls));
  return result;
}

class Evaluator {
 public:
  explicit Evaluator(const Scope& scope) : scope_(scope) {}

  std::vector<FrozenCall>* frozen_calls = nullptr;  // receives the calls whose values depend on other rows
  const RowGroups* default_groups = nullptr;        // of the calls that have no `by`
  const Evaluator* summariser = nullptr;  // takes over summaries, which then give a value for each group

  [[nodiscard]] Values values(const Expression& node) const {
    using Kind = Expression::Kind;
    if (node.kind == Kind::name) return named(node.text);
    if (node.kind == Kind::label) return {.numbers = {0}, .type = Values::Type::label, .levels = {node.text}};
    if (node.kind == Kind::number) {
      const bool logical = node.text == "TRUE" || node.text == "FALSE" || node.text == "NA";
      return {.numbers = {node.number}, .type = logical ? Values::Type::logical : Values::Type::number};
    }
    if (node.frozen) return looked_up(node);
    if (const GroupFunction* function = find_group_function(node)) {
      if (summariser == nullptr) return within_groups(*function, node, true);
      if (!function->is_summary) throw_in_expression(node, "this has a value for each row; summarise it");
      return summariser->within_groups(*function, node, false);
    }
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

  [[nodiscard]] Call call_of(const Expression& node, std::string_view parameters) const {
    return {node, parameters, [this](const Expression& argument) { return values(argument); },
            scope_.check_labels};
  }

  [[nodiscard]] KeyedGroups keyed_groups(const Call& call,
                                         const std::vector<const Expression*>& parts) const {
    std::vector<std::string> names;
    for (const Expression* part : parts) {
      if (part->kind == Expression::Kind::name) names.push_back(part->text);
    }
    if (auto found = scope_.group && names.size() == parts.size() ? scope_.group(names) : std::nullopt)
      return std::move(*found);
    std::vector<Values> keys;
    for (const Expression* part : parts) {
      keys.push_back(as_key(values(*part)));
      if (names_in(*part).empty() || keys.back().numbers.size() != keys.front().numbers.size())
        call.refuse("by takes columns without quotes, as in by = id or by = c(id, block)");
    }
    RowGroups groups = groups_of(keys, keys.front().numbers.size());
    for (Values& key : keys) key = values_at(key, groups.first_rows);
    return {std::move(groups), std::move(keys)};
  }

  // A trimming rule names the same groups several times.
  const KeyedGroups& grouping(const Call& call, const std::vector<const Expression*>& parts) const {
    std::string by;
    for (const Expression* part : parts) by += to_text(*part) + ',';
    for (const auto& [earlier, groups] : groupings_) {
      if (earlier == by) return groups;
    }
    return groupings_.emplace_front(std::move(by), keyed_groups(call, parts)).second;
  }

  [[nodiscard]] Values within_groups(const GroupFunction& function, const Expression& node,
                                     bool for_each_row) const {
    const Call call = call_of(node, function.parameters);
    const bool counts_rows =
        function.name == "row_number" || (function.name == "n" && call.find("x") == nullptr);
    Values x = counts_rows ? Values() : call.values("x");
    std::vector<const Expression*> keys;
    if (const Expression* by = call.find("by")) gather_group_keys(*by, keys);
    if (!keys.empty() && !for_each_row)
      call.refuse("the groups are those of the aggregation, so leave out by");
    const KeyedGroups* named = keys.empty() ? nullptr : &grouping(call, keys);
    const RowGroups* groups = named != nullptr ? &named->groups : default_groups;
    if (counts_rows && groups == nullptr && scope_.rows < 0) call.refuse("there are no rows to count here");
    const RowGroups whole =
        groups_of({}, groups != nullptr ? 0 : (counts_rows ? scope_.rows : x.numbers.size()));
    if (groups == nullptr) groups = &whole;
    const std::size_t rows = groups->of_row.size();
    if (!counts_rows && x.numbers.size() != rows) {
      if (x.numbers.size() != 1) call.refuse("it needs a value for each row");
      x.numbers = std::vector<double>(rows, x.numbers[0]);
    }
    Values result = function.apply(call, x, *groups);
    if (!function.is_summary || !for_each_row) return result;
    freeze(node, keys, named != nullptr ? named->keys : std::vector<Values>(), result);
    if (groups == &whole || rows == 0) return groups == &whole ? result : values_like(result, {});
    std::vector<double> of_row = std::move(x.numbers);  // whatever memory is left of it
    of_row.resize(rows);
    for (std::size_t row = 0; row < rows; ++row) of_row[row] = result.numbers[groups->of_row[row]];
    return values_like(result, std::move(of_row));
  }

  void freeze(const Expression& node, const std::vector<const Expression*>& parts,
              const std::vector<Values>& keys, const Values& result) const {
    if (frozen_calls == nullptr) return;
    frozen_calls->push_back({&node, parts, std::make_shared<const GroupValues>(GroupValues{keys, result})});
  }

  [[nodiscard]] Values looked_up(const Expression& node) const {
    const GroupValues& known = *node.frozen;
    if (known.keys.empty()) return known.values;
    std::vector<Values> keys;
    for (const Expression& argument : node.arguments) {
      keys.push_back(as_key(values(argument)));
      if (keys.back().numbers.size() != keys.front().numbers.size())
        throw_in_expression(node, "its groups don't match");
    }
    const RowMatches matches = match_rows(keys, known.keys);
    for (std::size_t row = 0; row < matches.rows.size() && !known.may_lack; ++row) {
      if (matches.rows[row] >= 0 ||
          std::ranges::any_of(keys, [row](const Values& key) { return std::isnan(key.numbers[row]); }))
        continue;
      std::vector<std::string> labels;
      for (const Values& key : keys) {
        const Values label = as_label_values(values_like(key, {key.numbers[row]}));
        labels.push_back(in_quotes(label.levels[static_cast<std::size_t>(label.numbers[0])]));
      }
      throw_in_expression(node, "the fitted data have no value of this for " + joined(labels, ", "));
    }
    return values_at(known.values, matches.rows);
  }

  // As in R, the levels of a factor count from 1, whatever they spell.
  [[nodiscard]] Values level_numbers(const Expression& node, Values factor) const {
    Values levels = values_like(factor, {}), counts;
    for (std::size_t level = 0; level < factor.levels.size(); ++level) {
      levels.numbers.push_back(static_cast<double>(level));
      counts.numbers.push_back(static_cast<double>(level + 1));
    }
    freeze(node, {node.arguments.data()}, {levels}, counts);
    return {.numbers = mapped_labels(std::move(factor.numbers), counts.numbers)};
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
      result = arithmetic(node, std::move(result), numbers(node.arguments[i]), function);
    }
    return result;
  }

  [[nodiscard]] Values defined_call(const DefinedFunction& function, const Expression& node) const {
    const auto arguments =
        mapped(arguments_for(function, node), [this](const Expression* each) { return numbers(*each); });
    const Scope scope{.find = [&](const std::string& name) {
      return Values{.numbers = arguments[find_name(function.parameters, name)]};
    }};
    return {.numbers = Evaluator(scope).numbers(function.body)};
  }

  [[nodiscard]] Values special_form(const Expression& node) const {
    const std::string& name = node.text;
    if (name == "&" || name == "&&" || name == "|" || name == "||") {
      check_arguments(node, 2);
      auto left = numbers(node.arguments[0]);
      return logical_values(combine_rows(node, std::move(left), numbers(node.arguments[1]),
                                         name[0] == '&' ? logical_and : logical_or));
    }
    if (name == "%in%") return membership(node);
    if (name == ":") return sequence(node);
    if (name == "c") return concatenation(node);
    if (name == "ifelse") return choice(node);
    if (name == "~") throw_in_expression(node, "a formula has no value");
    if (const DefinedFunction* function = find_defined_function(name)) return defined_call(*function, node);
    std::vector<std::string> known{"I", "is.na", "as.numeric", "ifelse", "c"};
    if (name == "!" || has_name(known, name)) return conversion(node);
    for (const LabelFunction& function : label_functions()) {
      if (function.name == name) return function.apply(call_of(node, function.parameters));
      known.emplace_back(function.name);
    }
    for (const GroupFunction& function : group_functions()) known.emplace_back(function.name);
    for (const NumericFunction& function : numeric_functions()) {
      if (function.name[0] >= 'A' && function.name != "^") known.emplace_back(function.name);
    }
    append_all(known, mapped(defined_functions(), &DefinedFunction::name));
    throw Error("no function " + in_quotes(name) + suggestion(name, known));
  }

  [[nodiscard]] Values conversion(const Expression& node) const {
    check_arguments(node, 1);
    Values operand = values(node.arguments[0]);
    if (node.text == "I") return operand;
    if (node.text == "as.numeric") {
      if (operand.is_factor) return level_numbers(node, std::move(operand));
      const auto spells_number = [](const std::string& level) { return parse_number(level).has_value(); };
      const bool readable =
          operand.type == Values::Type::label && std::ranges::all_of(operand.levels, spells_number);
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
    if (right.type == Type::number && std::ranges::any_of(left.levels, [](const std::string& level) {
          return parse_number(level).has_value();
        })) {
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

  [[nodiscard]] Comparison comparison(const Expression& node, bool is_last = true) const {
    check_arguments(node, 2);
    const Expression& first = node.arguments[0];
    const bool is_chain = first.is_comparison() && !first.bracketed;
    Comparison chain = is_chain ? comparison(first, false) : Comparison{.right = values(first)};
    Values right = values(node.arguments[1]);
    Values left = std::exchange(chain.right, is_last ? Values() : right);
    const std::string& symbol = node.text;
    Sides sides = symbol == "==" || symbol == "!=" ? comparable(node, std::move(left), std::move(right))
                                                   : Sides{as_numbers(std::move(left), first),
                                                           as_numbers(std::move(right), node.arguments[1])};
    const double if_less = symbol[0] == '<' || symbol == "!=" ? 1 : 0;
    const double if_greater = symbol[0] == '>' || symbol == "!=" ? 1 : 0;
    const double if_equal = symbol.ends_with('=') && symbol != "!=" ? 1 : 0;
    auto holds = combine_rows(node, std::move(sides.first), std::move(sides.second), [=](double a, double b) {
      if (std::isnan(a) || std::isnan(b)) return not_a_number;
      return a == b ? if_equal : (a < b ? if_less : if_greater);
    });
    chain.holds = is_chain ? combine_rows(node, std::move(holds), std::move(chain.holds), logical_and)
                           : std::move(holds);
    return chain;
  }

  [[nodiscard]] Values membership(const Expression& node) const {
    check_arguments(node, 2);
    auto [flags, members] = comparable(node, values(node.arguments[0]), values(node.arguments[1]));
    const bool has_missing = std::erase_if(members, [](double member) { return std::isnan(member); }) > 0;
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
    Values result = unify_values(parts);
    for (const Values& part : parts) append_all(result.numbers, part.numbers);
    return result;
  }

  [[nodiscard]] Values choice(const Expression& node) const {
    check_arguments(node, 3);
    const auto condition = numbers(node.arguments[0]);
    std::vector<Values> parts;
    for (const std::size_t i : {1U, 2U}) parts.push_back(values(node.arguments[i]));
    return picked_with_spellings(std::move(parts), [&](std::span<Values> branches) {
      Values result = unify_values(branches);
      result.numbers.resize(
          shared_length(node, condition.size(),
                        shared_length(node, branches[0].numbers.size(), branches[1].numbers.size())));
      for (std::size_t i = 0; i < result.numbers.size(); ++i) {
        const double flag = value_at_row(condition, i);
        result.numbers[i] = std::isnan(flag) ? flag : value_at_row(branches[flag != 0 ? 0 : 1].numbers, i);
      }
      return result;
    });
  }

  const Scope& scope_;
  mutable std::forward_list<std::pair<std::string, KeyedGroups>> groupings_;
};

LINDLEY_INLINE Values evaluate_and_freeze(Expression& expression, const Scope& scope) {
  std::vector<FrozenCall> calls;
  Evaluator evaluator(scope);
  evaluator.frozen_calls = &calls;
  Values values = evaluator.values(expression);
  expression = with_frozen_calls(expression, calls);
  return values;
}

LINDLEY_INLINE Values evaluate_by_group(const Expression& expression, const Scope& rows,
                                        const RowGroups& groups, const Scope& keys) {
  Evaluator of_rows(rows), of_groups(keys);
  of_rows.default_groups = &groups;
  of_groups.summariser = &of_rows;
  return of_groups.values(expression);
}

// Its argument may be one that only a formula can work out, such as scale(x).
inline bool may_count_levels(const Expression& node) {
  if (!node.is_call("as.numeric") || node.arguments.size() != 1) return false;
  const Expression& x = node.arguments[0];
  return x.kind == Expression::Kind::name || x.is_call("factor") || x.is_call("as.factor") ||
         x.is_call("cut");
}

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
  const detail::GroupFunction* function = detail::find_group_function(expression);
  if (function != nullptr && !function->is_summary)
    detail::throw_in_expression(expression,
                                "this depends on the order of the rows, so derive a column for it first");
  if (function != nullptr || detail::may_count_levels(expression)) {
    detail::evaluate_and_freeze(expression, scope);
    return expression;
  }
  for (Expression& argument : expression.arguments) argument = freeze_aggregates(std::move(argument), scope);
  return expression;
}

}  // namespace lindley
