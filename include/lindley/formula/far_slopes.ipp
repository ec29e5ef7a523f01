#pragma once

#include "lindley/formula/far_slopes.hpp"

#include "lindley/core/text.hpp"
#include "lindley/core/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::optional<FarSlope> far_slope(const Design& design, std::size_t grouping,
                                                 Grouping::Block block) {
  constexpr double far_in_sds = 4;
  const std::vector<DesignColumn>& effects = design.groupings()[grouping].effects;
  const Matrix& z = design.rows().groups[grouping].z;
  const std::size_t first = block.first, end = first + block.size;
  for (std::size_t intercept = first; intercept < end; ++intercept) {
    for (std::size_t slope = first; slope < end; ++slope) {
      if (!is_slope_of(effects[slope], effects[intercept])) continue;
      const double squared_mean = effects[slope].mean * effects[slope].mean;
      const double mean_square =
          sum_of_squares(z.col(static_cast<Index>(slope))) / static_cast<double>(z.rows());
      if (squared_mean > far_in_sds * far_in_sds * (mean_square - squared_mean))
        return FarSlope{intercept, slope};
    }
  }
  return std::nullopt;
}

LINDLEY_INLINE Problem far_slope_warning(const Design& design, std::size_t grouping, FarSlope far) {
  const DesignColumn& slope = design.groupings()[grouping].effects[far.slope];
  const std::string sd = design.sd_name(static_cast<Index>(grouping), static_cast<Index>(far.intercept));
  return {
      .severity = Problem::Severity::warning,
      .kind = "far_slope",
      .finding = slope.name + " lies around " + rounded_text(slope.mean) + ", but the priors of " + sd +
                 " and its correlations apply where it is zero. That shrinks the SD of its slope, and can "
                 "give the posterior a second mode that chains miss.",
      .advice = "Centre it, or give the correlations the prior centred_lkj(1)."};
}

}  // namespace lindley::detail
