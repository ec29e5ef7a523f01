// The cumulative family and its three relatives, for ordered categories.
#pragma once

#include "lindley/detail/family/category_likelihood.hpp"
#include "lindley/detail/family/ordinal_rule.hpp"
#include "lindley/family/family.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE AnyFamily ordinal_family(OrdinalRule rule, Link link, int categories, const FamilyUse& use);

}  // namespace detail

// mu and the cutpoints b_Intercept[1], b_Intercept[2], ... Categories count from 1. A model's formulas can
// add disc, a series of cutpoints for each group of rows, effects cs1, cs2, ... that differ by threshold, and
// under the cumulative rule factors gap1, gap2, ... on the distances between thresholds.
template <detail::OrdinalRule Rule>
struct Ordinal {
  Link link = Link::logit;  // or probit, cloglog
  int categories = 0;       // 0 for as many as the largest response

  static constexpr int most_categories = detail::most_categories;

  static Ordinal from(const FamilySpec& spec) { return {.categories = detail::stated_categories(spec)}; }
  [[nodiscard]] AnyFamily erase() const { return detail::ordinal_family(Rule, link, categories, {}); }
};

using Cumulative = Ordinal<detail::OrdinalRule::cumulative>;
using AdjacentCategory = Ordinal<detail::OrdinalRule::adjacent_category>;
using StoppingRatio = Ordinal<detail::OrdinalRule::stopping_ratio>;
using ContinuationRatio = Ordinal<detail::OrdinalRule::continuation_ratio>;

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/cumulative.ipp"
#endif
