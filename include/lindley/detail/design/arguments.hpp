// The arguments of a call in a formula, matched to their names by R's rule.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

class Arguments {
 public:
  // Named arguments are placed first, and the others fill the gaps in order. The first `needed` must be
  // there.
  Arguments(const Expression& call, std::vector<std::string> names, std::size_t needed = 0)
      : names_(std::move(names)), values_(names_.size()) {
    for (const bool named : {true, false}) {
      for (Expression argument : call.arguments) {
        const std::string keyword = std::exchange(argument.keyword, "");
        if (keyword.empty() == named) continue;
        const std::size_t place =
            named ? find_name(names_, keyword) : first_in(values_, [](const auto& value) { return !value; });
        if (place == names_.size() || values_[place]) {
          throw Error(to_text(call) + ": " + (named ? in_quotes(keyword) : "an argument") +
                      " is not supported here; " + call.text + "() takes " + joined(names_, ", "));
        }
        values_[place] = std::move(argument);
      }
    }
    for (std::size_t i = 0; i < needed; ++i) {
      if (!values_[i]) throw Error(to_text(call) + " needs its argument " + in_quotes(names_[i]));
    }
  }

  const std::optional<Expression>& operator[](std::string_view name) const {
    return values_[find_name(names_, name)];
  }
  [[nodiscard]] double number(std::string_view name, double otherwise) const {
    return (*this)[name] ? evaluate_constant(*(*this)[name]) : otherwise;
  }
  [[nodiscard]] int whole_number(const std::string& name, int otherwise, int least, int most) const {
    const double value = number(name, otherwise);
    if (value >= least && value <= most && value == std::floor(value)) return static_cast<int>(value);
    throw Error(name + " = " + exact_text(value) + " must be a whole number from " + std::to_string(least) +
                " to " + std::to_string(most));
  }
  [[nodiscard]] std::string word(std::string_view name, const std::string& otherwise) const {
    return (*this)[name] ? (*this)[name]->text : otherwise;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::optional<Expression>> values_;
};

inline Expression name_expression(std::string name) {
  return {.kind = Expression::Kind::name, .text = std::move(name)};
}

}  // namespace lindley::detail
