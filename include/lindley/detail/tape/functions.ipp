#pragma once

#include "lindley/detail/tape/functions.hpp"

#include <algorithm>
#include <numbers>
#include <optional>
#include <string_view>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/expression/definitions.hpp"
#include "lindley/detail/expression/functions.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

class TapeTranslator {
 public:
  using Op = TapeOperation;
  using Value = AffineValue;
  using Names = std::span<const std::string>;

  TapeTranslator(Names parameters, Names covariates, TapeAlgebra& algebra)
      : parameters_(parameters), covariates_(covariates), algebra_(algebra) {}

  void check_names(const Expression& expression) const {
    std::vector<std::string> known(parameters_.begin(), parameters_.end());
    for (const std::string& name : covariates_) known.push_back(name);
    for (const std::string& name : names_in(expression)) {
      if (name != "pi") position_of(name, known, "parameter or column");
    }
  }

  Value translate(const Expression& expression) {
    if (!mentions(expression, parameters_)) {
      if (mentions(expression, covariates_)) return algebra_.data(expression);
      return algebra_.constant(evaluate_constant(expression));
    }
    if (expression.kind == Expression::Kind::call) return call(expression);
    return algebra_.parameter(static_cast<int>(position_of(expression.text, parameters_, "parameter")));
  }

 private:
  static bool mentions(const Expression& expression, Names names) {
    if (expression.kind == Expression::Kind::name) {
      return has_name(names, expression.text);
    }
    return std::ranges::any_of(expression.arguments,
                               [&](const Expression& argument) { return mentions(argument, names); });
  }

  // The body of a definition repeats its arguments, so nested calls can multiply without end.
  Value defined_call(const DefinedFunction& function, const Expression& expression) {
    constexpr int most_calls = 2000;
    if (++defined_calls_ > most_calls) throw Error("the expression nests too many calls of " + function.name);
    const auto arguments =
        mapped(arguments_for(function, expression), [](const Expression* each) { return *each; });
    return translate(with_names_replaced(function.body, function.parameters, arguments));
  }

  Value call(const Expression& expression) {
    const std::string& name = expression.text;
    if (const DefinedFunction* defined = find_defined_function(name))
      return defined_call(*defined, expression);
    const std::size_t count = expression.arguments.size();
    std::vector<Value> x;
    for (const Expression& argument : expression.arguments) {
      if (!argument.keyword.empty()) {
        throw Error("in " + to_text(expression) + ", give " + in_quotes(argument.keyword) +
                    " by position, without its name");
      }
      x.push_back(translate(argument));
    }
    if (expression.is_comparison() && count == 2) {
      // `a < b < c` means `a < b & b < c`.
      const Expression& left = expression.arguments[0];
      if (left.is_comparison() && !left.bracketed)
        return algebra_.combine(Op::when, x[0],
                                binary(name, translate(left.arguments[1]), x[1]).value_or(x[0]));
    }
    const NumericFunction* function = find_numeric_function(name);
    const Op step = function != nullptr ? function->step : Op::constant;
    std::optional<Value> result;
    if (count == 1) result = is_unary(step) ? algebra_.apply(step, x[0]) : unary(name, x[0]);
    if (count == 2 && step == Op::power) return algebra_.power(x[0], x[1]);
    if (count == 2 || (count > 2 && function != nullptr && function->variadic)) {
      result = x[0];
      for (std::size_t i = 1; i < count && result; ++i)
        result = is_binary(step) ? algebra_.combine(step, *result, x[i]) : binary(name, *result, x[i]);
    }
    if (count == 3 && name == "ifelse") {
      const Value if_true = algebra_.combine(Op::when, x[0], x[1]);
      result = algebra_.add(if_true, algebra_.combine(Op::when, negation(x[0]), x[2]));
    }
    if (result) return *result;

    std::vector<std::string> known{"I", "ifelse"};
    for (const NumericFunction& each : numeric_functions()) known.emplace_back(each.name);
    append_all(known, mapped(defined_functions(), &DefinedFunction::name));
    position_of(name, known, "function");
    throw Error("in " + to_text(expression) + ", " + in_quotes(name) + " cannot take " +
                counted(std::ssize(expression.arguments), "argument") + " with a parameter in " +
                (count == 1 ? "it" : "them"));
  }

  Value negation(Value x) { return algebra_.combine(Op::equal, x, algebra_.constant(0)); }

  // What takes several steps of the tape, or none.
  std::optional<Value> unary(std::string_view name, Value x) {
    if (name == "+" || name == "I") return x;
    if (name == "-") return algebra_.times(-1, x);
    if (name == "!") return negation(x);
    if (name == "log2") return algebra_.times(std::numbers::log2e, algebra_.apply(Op::log, x));
    if (name == "log10") return algebra_.times(std::numbers::log10e, algebra_.apply(Op::log, x));
    if (name == "erfc")
      return algebra_.times(2, algebra_.apply(Op::normal_cdf, algebra_.times(-std::numbers::sqrt2, x)));
    if (name == "step") return binary(">=", x, algebra_.constant(0));
    return std::nullopt;
  }

  std::optional<Value> binary(std::string_view name, Value a, Value b) {
    if (name == "+") return algebra_.add(a, b);
    if (name == "-") return algebra_.subtract(a, b);
    if (name == "*") return algebra_.multiply(a, b);
    if (name == "/") return algebra_.divide(a, b);
    if (name == "max" || name == "fmax" || name == "pmax") {
      const Value first = algebra_.times(-1, a);
      return algebra_.times(-1, algebra_.combine(Op::minimum, first, algebra_.times(-1, b)));
    }
    if (name == "<") return algebra_.combine(Op::less, a, b);
    if (name == ">") return algebra_.combine(Op::less, b, a);
    if (name == ">=") return negation(algebra_.combine(Op::less, a, b));
    if (name == "<=") return negation(algebra_.combine(Op::less, b, a));
    if (name == "==") return algebra_.combine(Op::equal, a, b);
    if (name == "!=") return negation(algebra_.combine(Op::equal, a, b));
    if (name == "&" || name == "&&") return negation(negation(algebra_.combine(Op::when, a, b)));
    if (name == "|" || name == "||") {
      const Value not_a = negation(a);
      return negation(algebra_.combine(Op::when, not_a, negation(b)));
    }
    return std::nullopt;
  }

  Names parameters_;
  Names covariates_;
  TapeAlgebra& algebra_;
  int defined_calls_ = 0;
};

LINDLEY_INLINE AffineValue translate_for_tape(const Expression& expression,
                                              std::span<const std::string> parameters,
                                              std::span<const std::string> covariates, TapeAlgebra& algebra) {
  TapeTranslator translator(parameters, covariates, algebra);
  translator.check_names(expression);
  return translator.translate(expression);
}

}  // namespace lindley::detail
