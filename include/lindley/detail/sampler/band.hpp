// A stretch of one coordinate with soft edges, and the part of a density that lies in it.
//
//     share(t) = weight * (inv_logit((t - lower) / softness) - inv_logit((t - upper) / softness))
//
// The shares of bands that adjoin add up to their weight, and the outermost two have all of the far tails.
#pragma once

#include "lindley/core/special.hpp"
#include "lindley/sampler/target.hpp"

namespace lindley::detail {

// By default it is the whole space.
struct Band {
  Index coordinate = 0;
  double lower = -infinity, upper = infinity;
  double softness = 1, log_weight = 0;

  [[nodiscard]] bool is_whole() const { return lower == -infinity && upper == infinity; }
  [[nodiscard]] double log_share(const Vector& position) const {
    if (is_whole()) return 0;
    const double t = position[coordinate];
    return log_weight + log1m_exp((lower - upper) / softness) - log1p_exp((lower - t) / softness) -
           log1p_exp((t - upper) / softness);
  }
  [[nodiscard]] double slope(const Vector& position) const {
    const double t = position[coordinate];
    return (inv_logit((lower - t) / softness) - inv_logit((t - upper) / softness)) / softness;
  }
};

// A target's density times a band's share. It refers to both.
class BandDensity final : public Target {
 public:
  BandDensity(Target& target, const Band& band) : target_(target), band_(band) {}

  [[nodiscard]] Index dimension() const override { return target_.dimension(); }
  [[nodiscard]] double affordable_gradients() const override { return target_.affordable_gradients(); }
  double log_density(const Vector& position, Vector& gradient) override {
    const double whole = target_.log_density(position, gradient);
    if (band_.is_whole()) return whole;
    gradient[band_.coordinate] += band_.slope(position);
    return whole + band_.log_share(position);
  }

 private:
  Target& target_;
  const Band& band_;
};

}  // namespace lindley::detail
