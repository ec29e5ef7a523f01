// A design's columns gathered into terms, and words for a model that lacks some.
#pragma once

#include <string>
#include <vector>

#include "lindley/formula/design.hpp"

namespace lindley::detail {

// Whether a column's term has all the variables of the margin's and more, in the same formula.
LINDLEY_INLINE bool is_margin_of(const DesignColumn& margin, const DesignColumn& column);

// As the mean does, each category's or component's, and each threshold under cs().
inline bool takes_main_formula(const Predictor& predictor) {
  return predictor.is_main || predictor.shares_main || predictor.threshold > 0;
}

// "condition:age", "1", "cs(condition)"
inline std::string term_as_written(const DesignColumn& column) {
  return column.kind == DesignColumn::Kind::by_category ? "cs(" + column.term + ")" : column.term;
}

// A term of the main formula has its columns for all categories, components or thresholds.
struct DesignTerm {
  std::string name{};  // "condition:age", "alpha_condition"
  DesignColumn first{};
  std::vector<Index> columns{};  // without those that follow from others
  std::string prefix{};          // of the name

  // Its columns are then only the straight part.
  [[nodiscard]] bool is_smooth() const { return first.kind == DesignColumn::Kind::smooth; }
  [[nodiscard]] bool contains(const DesignTerm& other) const { return is_margin_of(other.first, first); }
};

// Of the coefficients, or of a grouping's effects.
LINDLEY_INLINE std::vector<DesignTerm> design_terms(const Design& design,
                                                    const std::vector<DesignColumn>& columns);

// Whether zeros for its coefficients mean that the term has no effect on average, and an Error unless they
// do.
LINDLEY_INLINE bool is_average_effect(const Design& design, const DesignTerm& term);
LINDLEY_INLINE void require_testable(const Design& design, const DesignTerm& term);

// "the model without the average effect of condition, which still varies by subject"
LINDLEY_INLINE std::string words_for_null(const Design& design, const std::vector<DesignTerm>& zero);
// The same for a design from which terms were dropped.
LINDLEY_INLINE std::string words_for_null(const Design& design, const Design& nested);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/design_terms.ipp"
#endif
