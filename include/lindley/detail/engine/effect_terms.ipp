#pragma once

#include "lindley/detail/engine/effect_terms.hpp"

#include "lindley/core/special.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

// A sum over the levels of one of the layout's groups.
class LevelCorrection : public DataEvaluator {
 public:
  LevelCorrection(const LatentLayout& layout, Index grouping)
      : layout_(layout),
        place_(static_cast<Index>(
            first_in(layout.groups, [&](const auto& one) { return one.grouping == grouping; }))),
        group_(layout.groups[place_]),
        values_(Vector::Zero(group_.stride)) {}

  double evaluate(Point& point) override {
    set_values(point, &point.latent_derivatives);
    return total(values_);
  }
  void add_by_level(const Point& point, Index group, Vector& totals) override {
    if (group != place_) return;
    set_values(point, nullptr);
    totals.head(group_.levels) += values_.head(group_.levels);
  }

  // The transport goes without it.
  [[nodiscard]] Index curvature_size() const override { return 0; }
  void add_curvature(const Point& /*point*/, Vector& /*scores*/, Numbers<double> /*sums*/) override {}
  [[nodiscard]] Information information(Numbers<const double> /*sums*/) const override {
    return mapped(layout_.groups, GroupInformation::zero);
  }

 protected:
  // Adds to the latent vector's derivatives, if they are wanted.
  virtual void set_values(const Point& point, Vector* derivatives) = 0;

  const LatentLayout& layout_;
  Index place_;
  const LatentLayout::Group& group_;
  Vector values_;
};

class StudentEffects final : public LevelCorrection {
 public:
  StudentEffects(const Population& population, Index grouping)
      : LevelCorrection(population.layout(), grouping),
        degrees_(layout_.coefficients +
                 population.model().priors().scalar_for(ModelParameter::Use::degrees, grouping)),
        effects_(group_.effects),
        pull_(group_.effects) {}

  double evaluate(Point& point) override {
    const double value = LevelCorrection::evaluate(point);
    point.covariances[place_].more_moments = moments_;
    return value;
  }

 private:
  void set_values(const Point& point, Vector* derivatives) override {
    const double v = point.singles[degrees_], k = group_.effects;
    const double constant = log_gamma((v + k) / 2) - log_gamma(v / 2) - k * std::log(v / 2) / 2;
    double by_degrees =
        static_cast<double>(group_.levels) * (digamma((v + k) / 2) - digamma(v / 2) - k / v) / 2;
    moments_.setZero(group_.effects, group_.effects);
    for (Index level = 0; level < group_.levels; ++level) {
      for (Index e = 0; e < group_.effects; ++e) effects_[e] = point.latent[group_.at(level, e)];
      pull_ = point.covariances[place_].precision().lazyProduct(effects_);
      const double q = effects_.dot(pull_), w = (v + k) / (v + q), log_excess = std::log1p(q / v);
      values_[level] = constant + (q - (v + k) * log_excess) / 2;
      if (derivatives == nullptr) continue;
      by_degrees += (w * q / v - log_excess) / 2;
      moments_ += (w - 1) * effects_.lazyProduct(effects_.transpose());
      for (Index e = 0; e < group_.effects; ++e) (*derivatives)[group_.at(level, e)] += (1 - w) * pull_[e];
    }
    if (derivatives != nullptr) (*derivatives)[degrees_] += by_degrees * (v - 1);  // its link is log(v - 1)
  }

  Index degrees_;
  Vector effects_, pull_;
  Matrix moments_;
};

class LatentValues final : public LevelCorrection {
 public:
  LatentValues(const Population& population, Index latent)
      : LevelCorrection(population.layout(), population.model().design().latents()[latent].grouping),
        known_(population.model().design().latent_values(latent)),
        mean_(layout_.coefficients +
              population.model().priors().scalar_for(ModelParameter::Use::latent_mean, latent)) {}

  // Its curvature is constant given the SD, whose precision and count are the sums.
  [[nodiscard]] Index curvature_size() const override { return 2; }
  void add_curvature(const Point& point, Vector& scores, Numbers<double> sums) override {
    set_values(point, &scores);
    sums[0] += has_own_prior() ? std::exp(-2 * point.latent[mean_ + 1]) : 0;
    sums[1] += 1;
  }
  [[nodiscard]] Information information(Numbers<const double> sums) const override {
    Information result = LevelCorrection::information(sums);
    for (const LatentValue& value : known_) {
      result[place_].blocks[value.level / lane_count].set(
          value.level % lane_count, value.is_missing ? -1 : square(value.scale) * sums[0] / sums[1]);
    }
    return result;
  }

 private:
  [[nodiscard]] bool has_own_prior() const { return mean_ < layout_.fixed; }

  void set_values(const Point& point, Vector* derivatives) override {
    const double precision = has_own_prior() ? std::exp(-point.latent[mean_ + 1]) : 0;
    for (const LatentValue& value : known_) {
      const Index at = group_.at(value.level, 0);
      const double u = point.latent[at];
      if (value.is_missing) {
        values_[value.level] = std::log(value.scale) + u * u / 2 + log_sqrt_two_pi;
        if (derivatives != nullptr) (*derivatives)[at] += u;
      } else if (has_own_prior()) {
        const double z = (value.origin + value.scale * u - point.latent[mean_]) * precision;
        values_[value.level] = -point.latent[mean_ + 1] - z * z / 2 - log_sqrt_two_pi;
        if (derivatives == nullptr) continue;
        (*derivatives)[at] -= z * precision * value.scale;
        (*derivatives)[mean_] += z * precision;
        (*derivatives)[mean_ + 1] += z * z - 1;
      }
    }
  }

  std::vector<LatentValue> known_;
  Index mean_;  // in the latent vector, followed by the log SD
};

LINDLEY_INLINE std::vector<DataTerm> effect_terms(const AnyModel& model, const LatentLayout& layout) {
  std::vector<DataTerm> terms;
  for (const LatentLayout::Group& group : layout.groups) {
    if (group.effects == 0 || !model.design().groupings()[group.grouping].is_student) continue;
    terms.push_back({[g = group.grouping](const Population& population, int) {
                       return std::make_unique<StudentEffects>(population, g);
                     },
                     group.size()});
  }
  for (Index v = 0; v < std::ssize(model.design().latents()); ++v)
    terms.push_back(
        {[v](const Population& population, int) { return std::make_unique<LatentValues>(population, v); }});
  return terms;
}

}  // namespace lindley::detail
