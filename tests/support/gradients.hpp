// Checks a model's posterior as the sampler meets it.
#pragma once

#include "lindley/detail/engine/posterior_target.hpp"
#include "support/targets.hpp"

inline void check_gradient_and_inverse(const lindley::AnyModel& model) {
  using namespace lindley;
  INFO(model.design().formulas().front()
       << ", " << model.family().spec.name << ", " << method_name(model.method()));
  detail::PosteriorTarget target = target_of(model);
  Rng rng(2);
  Vector position = target.start(target.seek_optimum(0, {}, rng), false, rng), gradient(position.size());
  REQUIRE(std::isfinite(target.log_density(position, gradient)));
  const Vector recovered = target.position_of(draw_at(target, position));
  for (Index i = 0; i < position.size(); ++i) {
    INFO("coordinate " << i);
    check_slope(target, position, gradient[i], i);
    CHECK_THAT(recovered[i], WithinAbs(position[i], 1e-7));
  }
}
