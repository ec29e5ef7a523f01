#pragma once

#include "lindley/detail/engine/posterior.hpp"

#include <algorithm>

#include "lindley/core/error.hpp"
#include "lindley/detail/engine/data_sum.hpp"
#include "lindley/detail/engine/gaussian/collapsed.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE AnyModel with_method(const AnyModel& model, Method method) {
  return model.method() == method ? model
                                  : AnyModel(model.family(), model.design(), model.stated_priors(), method);
}

// Compares rough nanoseconds for each effective draw. Collapsing everything gives the fewest gradients, but
// each costs the cube of the dense block. The constants were fitted to benchmarks/methods.cpp.
inline Method cheaper_collapse(const Population& population, const CrossProducts& products,
                               Index integrable) {
  const LatentLayout& layout = population.layout();
  double fewest_levels = infinity, outer = 0, entries = 0, level_work = 0;
  for (const GroupInformation& information : products.groups) {
    const LatentLayout::Group& group = information.group;
    if (&information != &products.groups.back()) outer += static_cast<double>(group.levels * group.effects);
    fewest_levels = std::min(fewest_levels, static_cast<double>(group.levels));
    entries += static_cast<double>(information.cross.size());
    level_work += static_cast<double>(group.packs() * (20 + group.effects * triangle_size(group.effects)));
  }
  const double dense = outer + static_cast<double>(integrable);
  const auto rows = static_cast<double>(layout.primary().size());
  const double shared = 50 * static_cast<double>(population.dimension()) + level_work;
  const double collapsed =
      shared + 40 * dense + (rows + dense / 3) * dense * (dense + 30) / (3.0 * lane_count);
  const double partly = shared + 15 * outer + 1.2 * entries + outer * outer / (2.0 * lane_count);
  // The mean of a grouping with few levels has a funnel, which only collapsing removes.
  const double more_gradients = 1.1 + 16 / fewest_levels;
  return collapsed < more_gradients * partly ? Method::collapsed : Method::partly_collapsed;
}

LINDLEY_INLINE Posterior::Posterior(const AnyModel& model, const CoefficientRules& rules)
    : population_(model, rules.ties), integrated_(model.priors().coefficients.size()) {
  if (model.design().rows().response.size() == 0) {
    throw Error("this design is only planned, and has no " + in_quotes(model.design().response_name()) +
                " to fit; simulate responses and pass them to with_response");
  }
  if (!model.design().response_key().empty())
    throw Error("this is one of a model's several responses; give the whole model");
  if (!model.can_collapse() || model.method() == Method::transported) {
    terms_ = data_terms(model, population_.layout());
    return;
  }
  products_ = std::make_shared<const CrossProducts>(cross_products(population_));
  std::vector<bool> normal;
  for (const ScalarPrior& prior : model.priors().coefficients)
    normal.push_back(prior.unbounded_normal().has_value());
  for (const Index coefficient : rules.sampled) normal[coefficient] = false;
  for (const MonotonicEffect& effect : model.design().monotonic_effects()) normal[effect.coefficient] = false;
  method_ = model.method() != Method::automatic
                ? model.method()
                : cheaper_collapse(population_, *products_, std::count(normal.begin(), normal.end(), true));
  if (method_ == Method::collapsed) integrated_ = normal;
  population_.integrate_out(integrated_);
}

LINDLEY_INLINE double Posterior::affordable_gradients() const {
  const Index nanoseconds = 500 + 2 * data_size() + 10 * population_.layout().size;
  return 3e10 / static_cast<double>(nanoseconds);
}

LINDLEY_INLINE Index Posterior::transported_groups() const {
  if (method_ == Method::collapsed) return 0;
  return population_.layout().outer_count() + (method_ == Method::transported ? 1 : 0);
}

LINDLEY_INLINE Index Posterior::data_size() const {
  Index size = 0;
  for (const DataTerm& term : terms_) size += term.size;
  return size;
}

LINDLEY_INLINE std::unique_ptr<DataEvaluator> Posterior::evaluator(int threads) const {
  if (!products_) return std::make_unique<DataSum>(terms_, population_, threads);
  return std::make_unique<CollapsedEvaluator>(population_, products_, integrated_,
                                              method_ == Method::collapsed);
}

}  // namespace lindley::detail
