#pragma once

#include "lindley/family/response_terms.hpp"

#include <cmath>

#include "lindley/core/error.hpp"
#include "lindley/detail/family/range_likelihood.hpp"
#include "lindley/detail/family/standard_error_likelihood.hpp"
#include "lindley/detail/family/weighted_likelihood.hpp"

namespace lindley {
namespace detail {

inline AnyFamily with_standard_errors(AnyFamily family, const FamilyUse& use) {
  if (!family.takes_standard_errors) {
    throw Error("the " + family.spec.name + " family takes no se(); use the normal or the student family");
  }
  if (!use.keeps_sigma) {
    const auto sigma = family.formula_names.begin() + StandardErrorLikelihood::sigma;
    if (has_item(use.modelled, *sigma)) {
      throw Error(*sigma + " has a formula, but se() takes its place; add sigma = TRUE to se()");
    }
    family.formula_names.erase(sigma);
  }
  family.bind = [plain = family, keeps_sigma = use.keeps_sigma](std::span<const Observation> rows) {
    return std::make_shared<const StandardErrorLikelihood>(plain, plain.bind(rows), keeps_sigma);
  };
  return family;
}

LINDLEY_INLINE AnyFamily with_weights(AnyFamily family) {
  family.bind = [plain = family](std::span<const Observation> rows) {
    // A row without weight must not limit a shift or scale a prior, but its category exists.
    const auto counts = [&](const Observation& row) { return row.weight != 0 || plain.has_categories(); };
    return std::make_shared<const WeightedLikelihood>(plain, plain.bind(filtered(rows, counts)));
  };
  return family;
}

// A shift must stay below the smallest response that it is given. So an interval gives its end, and a value
// that is only known to be larger gives nothing smaller than the others do.
inline std::vector<Observation> rows_as_if_exact(std::span<const Observation> given) {
  std::vector<Observation> rows(given.begin(), given.end());
  double smallest = infinity;
  for (Observation& row : rows) {
    if (row.censoring == 2 && row.end == infinity) row.censoring = 1;
    if (row.censoring == 2) row.response = row.end;
    if (row.censoring != 1) smallest = std::fmin(smallest, row.response);
  }
  for (Observation& row : rows) {
    if (row.censoring == 1 && smallest < infinity) row.response = std::max(row.response, smallest);
    row.censoring = 0;
  }
  return rows;
}

// A user's family may not say all that ranges need. This finds out before sampling does.
inline void require_cdf_and_measure(const Likelihood& likelihood, const FamilyUse& use,
                                    std::span<const Observation> rows) {
  const auto row =
      std::ranges::find_if(rows, [&](const Observation& one) { return !likelihood.objection(one); });
  if (row == rows.end()) return;
  const std::vector<double> centres = mapped(likelihood.parameters(), &FamilyParameter::centre);
  static_cast<void>(RowDistribution(likelihood, *row, centres).cdf(row->response));
  const auto is_whole = [](const Observation& one) { return one.response == std::floor(one.response); };
  if (use.truncated && !likelihood.traits().measure && std::ranges::all_of(rows, is_whole)) {
    throw Error("trunc() must know whether the " + likelihood.spec().name +
                " family is discrete, since all responses are whole numbers; declare `discrete`");
  }
}

inline AnyFamily with_ranges(AnyFamily family, const FamilyUse& use) {
  family.bind = [plain = family, use](std::span<const Observation> given) {
    const std::vector<Observation> rows = rows_as_if_exact(given);
    const SharedLikelihood inner = plain.bind(rows);
    auto result = std::make_shared<const RangeLikelihood>(plain, inner, use, given);
    require_cdf_and_measure(*inner, use, rows);
    return result;
  };
  return family;
}

inline void refuse_terms_without_numbers(const AnyFamily& family, const FamilyUse& use) {
  if (!family.has_categories() && !family.has_decisions()) return;
  if (!use.censored && !use.truncated && !use.has_standard_errors) return;
  const std::string term = use.censored ? "cens()" : use.truncated ? "trunc()" : "se()";
  throw Error("the " + family.spec.name + " family takes no " + term + ", since its response has " +
              (family.has_categories() ? "categories" : "decisions") + "; it takes weights() only");
}

}  // namespace detail

LINDLEY_INLINE AnyFamily family_for(const AnyFamily& family, const FamilyUse& use) {
  AnyFamily result = family.adapt ? family.adapt(use) : family;
  if (family.applies_response_terms || !use.changes_density()) return result;
  detail::refuse_terms_without_numbers(result, use);
  if (use.has_standard_errors) result = detail::with_standard_errors(std::move(result), use);
  if (use.weighted) result = detail::with_weights(std::move(result));
  if (use.censored || use.truncated) result = detail::with_ranges(std::move(result), use);
  // Another use starts again from the family as it was stated, so that no term is applied twice.
  result.adapt = [family](const FamilyUse& other) { return family_for(family, other); };
  result.applies_response_terms = true;
  return result;
}

}  // namespace lindley
