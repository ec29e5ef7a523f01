// The syntax tree of the one small language of formulas, filters, priors, hypotheses and utilities.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley {

struct Expression {
  enum class Kind {
    number,
    name,   // `text`, without any back-quotes
    label,  // a string in quotes
    call,   // `text` is a function or an operator ("+", "^", ":", "|", "~", "<=", "%in%"); "-" may be unary
  };

  Kind kind = Kind::number;
  double number = 0;
  std::string text{};
  std::vector<Expression> arguments{};
  std::string keyword{};  // the `by` of an argument written `by = subj`
  bool bracketed = false;
};

// Reads R's syntax with R's precedence. An error shows the text and points at the place.
LINDLEY_INLINE Expression parse_expression(std::string_view text);

// As R prints it: `I(k > 1)`, `I(u^2)`, `a + b/2`. It parses back to the same tree.
LINDLEY_INLINE std::string to_text(const Expression& expression);

// The names in it, each once, in order of appearance.
LINDLEY_INLINE std::vector<std::string> names_in(const Expression& expression);

}  // namespace lindley
