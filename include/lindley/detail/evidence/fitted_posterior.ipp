#pragma once

#include "lindley/detail/evidence/fitted_posterior.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/detail/engine/posterior_target.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE Index layout_place(const LatentLayout& layout, Index grouping) {
  const auto is_it = [grouping](const LatentLayout::Group& group) { return group.grouping == grouping; };
  return std::ranges::find_if(layout.groups, is_it) - layout.groups.begin();
}

LINDLEY_INLINE std::vector<Index> spaced_rows(const Draws& draws, Index count) {
  const Index length = draws.size() / draws.chains();
  const Index taken = std::clamp<Index>(count / draws.chains(), 1, length);
  std::vector<Index> rows;
  for (Index chain = 0; chain < draws.chains(); ++chain) {
    for (Index i = 0; i < taken; ++i) rows.push_back(chain * length + i * length / taken);
  }
  return rows;
}

LINDLEY_INLINE FittedPosterior::FittedPosterior(std::shared_ptr<const Posterior> posterior, Draws draws)
    : posterior_(std::move(posterior)),
      draws_(std::move(draws)),
      transport_(population().layout(), posterior_->transported_groups()) {
  if (transport_.dimension() == 0) return;
  constexpr Index teachers = 200;
  const Index length = draws_.size() / draws_.chains();
  PosteriorTarget target(posterior_, 1);
  Vector position;
  for (const Index row : spaced_rows(draws_, teachers)) {
    if (2 * (row % length) >= length) continue;
    const Vector draw = draws_.values().row(row);
    position = target.position_of({draw.data(), draw.data() + draw.size()});
    target.observe(position);
  }
  target.refit(position);
  transport_.set_approximation(target.transport().approximation());
}

// Leaving the method to the model spares a second look at its rows, and nearly always gives the same one.
inline std::shared_ptr<const Posterior> posterior_by(const AnyModel& model, Method method,
                                                     const CoefficientRules& rules) {
  if (method != Method::transported || !model.can_collapse()) {
    auto chosen = std::make_shared<const Posterior>(model, rules);
    if (chosen->method() == method) return chosen;
  }
  return std::make_shared<const Posterior>(with_method(model, method), rules);
}

LINDLEY_INLINE FittedPosterior::FittedPosterior(const Fit& fit, Method method, const CoefficientRules& rules)
    : FittedPosterior(posterior_by(fit.model(), method, rules), fit.draws()) {}

LINDLEY_INLINE DrawReader::DrawReader(const Population& population, const Draws& draws)
    : coordinates(population.dimension()),
      point(population.point()),
      population_(population),
      values_(draws.values()),
      draw_(draws.names().size()) {}

LINDLEY_INLINE double DrawReader::read_population(Index row) {
  for (Index i = 0; i < population_.model().variables().population; ++i) draw_[i] = values_(row, i);
  population_.read(draw_, coordinates.data());
  return population_.evaluate(coordinates.data(), point);
}

LINDLEY_INLINE double DrawReader::read_all(Index row) {
  const double log_prior = read_population(row);
  for (Index i = population_.model().variables().population; i < values_.cols(); ++i)
    draw_[i] = values_(row, i);
  population_.read_effects(draw_, point);
  redraw_vanishing_effects(row);
  return log_prior;
}

// An SD that is fixed at zero is tiny in the density, and its effects are recorded as zeros. The data say
// nothing of them, so Gibbs steps on the prior bring them back. With v degrees of freedom, k effects and the
// quadratic form q at the conditional mean, a t's conditional variance is (v + q) / chi^2(v + k - 1) times a
// normal's.
LINDLEY_INLINE void DrawReader::redraw_vanishing_effects(Index row) {
  constexpr int sweeps = 30;
  for (std::size_t g = 0; g < point.covariances.size(); ++g) {
    const LatentLayout::Group& group = population_.layout().groups[g];
    if (group.effects == 0) continue;
    const auto& sds = population_.model().priors().groups[group.grouping].sds;
    const auto vanishing = positions_where(group.effects, [&](Index e) { return sds[e].constant() == 0.0; });
    if (vanishing.empty()) continue;
    const Matrix& precision = point.covariances[g].precision();
    Rng rng = Rng(static_cast<std::uint64_t>(row)).stream(g);
    const AnyModel& model = population_.model();
    const double degrees =
        model.design().groupings()[group.grouping].is_student
            ? draw_[model.variables().scalars +
                    model.priors().scalar_for(ModelParameter::Use::degrees, group.grouping)]
            : infinity;
    for (Index step = 0; step < group.levels * (vanishing.size() > 1 ? sweeps : 1); ++step) {
      Eigen::Map<Vector, 0, Eigen::InnerStride<>> effects(&point.latent[group.at(step % group.levels, 0)],
                                                          group.effects, Eigen::InnerStride<>(group.stride));
      for (const Index e : vanishing) {
        effects[e] -= precision.col(e).dot(effects) / precision(e, e);
        const double widening = degrees < infinity ? (degrees + effects.dot(precision.lazyProduct(effects))) /
                                                         (2 * rng.gamma((degrees + group.effects - 1) / 2))
                                                   : 1;
        effects[e] += rng.normal() * std::sqrt(widening / precision(e, e));
      }
    }
  }
}

LINDLEY_INLINE PosteriorProbe::PosteriorProbe(const FittedPosterior& fitted)
    : population_(fitted.population()),
      reader_(population_, fitted.draws()),
      transport_(fitted.transport()),
      data_(fitted.posterior().evaluator(1)) {}

LINDLEY_INLINE Vector PosteriorProbe::position_of(Index row) {
  Vector position(population_.dimension() + transport_.dimension());
  if (transport_.dimension() == 0) {
    reader_.read_population(row);
  } else {
    reader_.read_all(row);
    transport_.invert(point(), position.data() + population_.dimension());
  }
  position.head(population_.dimension()) = reader_.coordinates;
  return position;
}

LINDLEY_INLINE double PosteriorProbe::log_density(const Vector& position) {
  const double log_prior = population_.evaluate(position.data(), point());
  return log_prior + given_population(position);
}

LINDLEY_INLINE double PosteriorProbe::given_population(const Vector& position) {
  if (transport_.dimension() == 0) return data_->value(point());
  point().latent_derivatives.setZero();
  const double log_prior = transport_.forward(position.data() + population_.dimension(), point());
  return log_prior + data_->value(point());
}

LINDLEY_INLINE void for_each_with_scratch(Index count, int threads,
                                          const std::function<std::function<void(Index)>()>& make) {
  std::vector<std::function<void(Index)>> workers(thread_count(threads));
  const Index pieces = std::min<Index>(count, 8 * std::ssize(workers));
  parallel_for(pieces, threads, [&](Index piece, int member) {
    if (!workers[member]) workers[member] = make();
    for (Index i = piece * count / pieces; i < (piece + 1) * count / pieces; ++i) workers[member](i);
  });
}

}  // namespace lindley::detail
