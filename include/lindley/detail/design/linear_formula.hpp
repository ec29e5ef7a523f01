// The right side of a linear formula, expanded into terms by R's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lindley/expression/expression.hpp"

namespace lindley::detail {

inline constexpr Index max_formula_terms = 2000;

using Interaction = std::vector<std::size_t>;  // increasing positions among the variables

struct Terms {
  enum class Intercept { none, implicit, named };  // the last is `0 + Intercept`

  Intercept intercept = Intercept::implicit;
  std::vector<Expression> variables{};  // in order of appearance
  std::vector<Interaction> terms{};     // main effects first
};

struct GroupTerm {
  Terms effects{};
  std::vector<Expression> factors{};  // whose combinations are the groups
  bool correlated = true;
  std::string tie{};               // the p of `(1 | p | subj)`
  std::optional<Expression> by{};  // a factor whose levels have SDs and correlations of their own
  bool is_student = false;
  bool by_category = false;  // its effects are in cs()
};

struct LinearFormula {
  Terms population{};
  std::vector<Expression> offsets{};
  std::vector<GroupTerm> groups{};
  std::vector<Terms> by_category{};  // in cs()
  std::vector<Expression> smooths{};
  std::optional<Expression> autoregression{};
};

LINDLEY_INLINE LinearFormula linear_formula(const Expression& right_side);

LINDLEY_INLINE bool is_group_term(const Expression& expression);

// mo(), mi() or me(), whose values depend on parameters.
LINDLEY_INLINE bool is_special_variable(const Expression& expression);

// A column's own name, without back-quotes, or else the text of the expression.
LINDLEY_INLINE std::string variable_name(const Expression& variable);
LINDLEY_INLINE std::string term_name(const Terms& terms, const Interaction& term);  // "condition:age"

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/linear_formula.ipp"
#endif
