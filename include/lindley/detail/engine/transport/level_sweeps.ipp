#pragma once

#include "lindley/detail/engine/transport/level_sweeps.hpp"

#include "lindley/detail/simd/lane_math.hpp"

namespace lindley::detail {

// Of each level's density over the proposal's, less a constant. `z` has a column for each effect.
inline void weigh_levels(DataEvaluator& data, Transport& transport, Point& point, const Matrix& z,
                         Vector& log_weights) {
  const LatentLayout::Group& group = transport.layout().primary();
  transport.move_primary(z.data(), point);
  for (Index level = 0; level < group.stride; level += lane_count) {
    Lanes log_prior = 0, squares = 4;
    for (Index e = 0; e < group.effects; ++e) {
      // So far the derivatives are those of the effects' normal prior.
      const Index at = group.at(level, e);
      log_prior += 0.5 * Lanes::load(&point.latent[at]) * Lanes::load(&point.latent_derivatives[at]);
      squares += square(Lanes::load(&z(level, e)));
    }
    (log_prior + 0.5 * static_cast<double>(4 + group.effects) * log(squares)).store(&log_weights[level]);
  }
  data.add_by_level(point, transport.layout().outer_count(), log_weights);
}

LINDLEY_INLINE int redraw_primary_levels(DataEvaluator& data, Transport& transport, Point& point,
                                         Eigen::Ref<Vector> z, int sweeps, Rng& rng) {
  const LatentLayout::Group& group = transport.layout().primary();
  Eigen::Map<Matrix> current(z.data(), group.levels, group.effects);
  Matrix proposal = Matrix::Zero(group.stride, group.effects);
  Vector log_weights(group.stride), proposed(group.stride), widths(group.levels);
  proposal.topRows(group.levels) = current;
  weigh_levels(data, transport, point, proposal, log_weights);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (double& width : widths) {
      width = rng.exponential();
      width += rng.exponential();
    }
    widths = (2 / widths.array()).sqrt();
    for (Index e = 0; e < group.effects; ++e) {
      for (Index level = 0; level < group.levels; ++level) proposal(level, e) = widths[level] * rng.normal();
    }
    weigh_levels(data, transport, point, proposal, proposed);
    for (Index level = 0; level < group.levels; ++level) {
      if (!(proposed[level] - log_weights[level] > -rng.exponential())) continue;
      log_weights[level] = proposed[level];
      current.row(level) = proposal.row(level);
    }
  }
  return sweeps + 1;
}

}  // namespace lindley::detail
