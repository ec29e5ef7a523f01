#pragma once

#include "lindley/detail/engine/gaussian/cross_products.hpp"

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE void CrossProducts::subtract_outer_product(const Vector& d, Vector& result,
                                                          std::span<Lanes> work) const {
  for (Index c = 0; c < fixed.cols(); ++c) result[c] -= dot(fixed.col(c), d.head(fixed.rows()));
  for (std::size_t g = 0; g + 1 < groups.size(); ++g) {
    const Index offset = groups[g].group.offset;
    groups[g].add_blocks_product(-1, &d[offset], &result[offset]);
    groups[g].subtract_cross_product(d.data(), &result[offset]);
    groups[g].subtract_cross_transposed(&d[offset], result.data(), work);
  }
}

inline Matrix coefficient_cross_products(const RunDesign& design, Index count, const Vector& weights) {
  Matrix products(count, count);
  for (Index i = 0; i < count; ++i) {
    const Vector& left = design.columns()[i].values;
    Vector weighted = weights;
    if (left.size() > 0) weighted.array() *= left.array();
    for (Index j = 0; j <= i; ++j) {
      const Vector& right = design.columns()[j].values;
      products(i, j) = products(j, i) = right.size() > 0 ? dot(weighted, right) : total(weighted);
    }
  }
  return products;
}

LINDLEY_INLINE CrossProducts cross_products(const Population& population) {
  const AnyModel& model = population.model();
  const LatentLayout& layout = population.layout();
  const DesignRows& rows = model.design().rows();
  const std::array<InputSource, 1> mean{{{.predictor = 0}}};
  const RowGroups runs = runs_of(model, mean);
  std::vector<int> examples(runs.size());
  for (int row = 0; row < rows.size; ++row) examples[runs.of_row[row]] = row;
  const RunDesign design(model, layout, std::move(examples), mean);

  CrossProducts result{.origin = population.point().latent,
                       .scores = Vector::Zero(layout.size),
                       .has_sigma = !model.design().family_use().has_standard_errors};
  const Index packs = design.packs();
  std::vector<Lanes> means(design.inputs() * packs), residuals(means.size(), 0.0);
  design.predict(result.origin, 0, packs, means.data(), packs);

  const bool logged = model.likelihood().weighted_gaussian() == Likelihood::Gaussian::log_response;
  Vector counts = Vector::Zero(packs * lane_count);
  for (Index row = 0; row < rows.size; ++row) {
    const Index run = runs.of_row[row], pack = run / lane_count, lane = run % lane_count;
    const double response = logged ? std::log(rows.response[row]) : rows.response[row];
    const double residual = response - means[pack][lane];
    const Observation observed = rows.additions.empty() ? Observation{} : rows.observation(row);
    const double precision = observed.weight / (result.has_sigma ? 1 : square(observed.standard_error));
    if (logged) result.log_jacobian -= observed.weight * response;
    if (!result.has_sigma) result.log_jacobian -= observed.weight * std::log(observed.standard_error);
    result.rows += observed.weight;
    result.squares += precision * residual * residual;
    residuals[pack].set(lane, residuals[pack][lane] + precision * residual);
    counts[run] += precision;
  }
  design.pull_back(result.origin, residuals.data(), packs, 0, packs, result.scores);
  result.fixed = coefficient_cross_products(design, layout.coefficients, counts);
  result.groups = gather_information(design, layout, counts);
  return result;
}

}  // namespace lindley::detail
