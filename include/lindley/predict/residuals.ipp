#pragma once

#include "lindley/predict/residuals.hpp"

#include <cmath>

#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/row_terms.hpp"

namespace lindley {

LINDLEY_INLINE Predictions residuals(const ModelDraws& source, const ResidualOptions& options) {
  const Design& design = source.design();
  Vector observed = detail::observed_responses(source.model());
  if (observed.size() == 0) throw Error("a planned design has no responses, so it has no residuals");
  if (detail::is_nominal(source.model()))
    throw Error("the categories of " + design.response_name() +
                " have no order, so they have no residuals; use a predictive check");
  for (const Index row : detail::missing_response_rows(design)) observed[row] = not_a_number;
  Predictions result =
      predict(source, {.target = options.target, .level = options.level, .threads = options.threads});
  for (Index row = 0; row < observed.size(); ++row) {
    if (design.rows().observation(row).censoring != 0) observed[row] = not_a_number;
    if (result.is_circular) observed[row] = detail::angle_nearest(observed[row], result.mean[row]);
    if (std::isnan(observed[row])) result.sd[row] = not_a_number;
  }
  for (Vector* summary : {&result.mean, &result.median, &result.lower, &result.upper})
    *summary = observed - *summary;
  result.lower.swap(result.upper);
  result.outcome = "the residual of " + detail::response_title(source.model());
  if (observed.hasNaN()) result.notes.emplace_back("A censored or imputed response has no residual.");
  return result;
}

}  // namespace lindley
