// Normal approximations to the effects of each level, which shape proposals and never decide a result.
//
// A level's total for an effect is t = b + u, with b the population's part. Its log likelihood is taken to be
// h t - I t^2 / 2. With P the precision of the effects' prior and k a weight for the data, u then has the
// precision A = P + k diag(I) = L L' and the mean A^-1 k (h - I b), and z = L' u - L^-1 k (h - I b) is
// standard. A scalar such as sigma, at r times its usual value, adds (r - 1) C to h and multiplies h and I by
// r^a.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "density.hpp"

namespace trust {

// For each group, the matrix that takes the fixed part of the latent vector to b.
inline std::vector<Matrix> population_parts(const Density& density) {
  const AnyModel& model = density.population().model();
  const std::vector<DesignColumn>& coefficients = model.design().coefficients();
  const Index fixed = density.population().layout().fixed, scalars = fixed - std::ssize(coefficients);
  std::vector<Matrix> parts;
  for (const Group& group : density.groups()) {
    Matrix& part = parts.emplace_back(Matrix::Zero(group.effects, fixed));
    for (Index e = 0; e < group.effects; ++e) {
      const DesignColumn& effect = model.design().groupings()[group.grouping].effects[e];
      for (Index c = 0; c < std::ssize(coefficients); ++c)
        part(e, c) =
            coefficients[c].predictor == effect.predictor && coefficients[c].name == effect.name ? 1 : 0;
      if (model.design().is_ordinal() && effect.baseline)
        part.row(e).tail(scalars).setConstant(-1 / static_cast<double>(scalars));
    }
  }
  return parts;
}

// The places in the latent vector of the logs of sigma and the like.
inline std::vector<Index> log_scalar_places(const Density& density) {
  const std::vector<Priors::Scalar>& scalars = density.population().model().priors().scalars;
  std::vector<Index> places;
  for (Index s = 0; s < std::ssize(scalars); ++s) {
    if (!scalars[s].is_cutpoint) places.push_back(density.population().layout().coefficients + s);
  }
  return places;
}

// Running means over some states, from which I, h, a and C follow.
class LevelData {
 public:
  using Array = Eigen::ArrayXXd;  // a row for each level, a column for each effect

  LevelData(const Density& density, Index g)
      : g_(g),
        total_(Array::Zero(density.groups()[g].levels, density.groups()[g].effects)),
        mean_{total_, total_},
        part_(Vector::Zero(total_.cols())) {
    for (const Index place : log_scalar_places(density)) scalars_.push_back({place, mean_});
  }

  [[nodiscard]] const Vector& usual_part() const { return part_; }

  // Sets I and h - I b for the scalars of a state, each times k.
  void evaluate(const State& state, const Vector& b, double k, Array& information, Array& pull) const {
    information = mean_.curvature.max(0);
    pull = mean_.slope + information * (total_.rowwise() - b.array().transpose());
    double log_scale = 0;
    for (const Scalar& scalar : scalars_) {
      const double change = state.point.latent[scalar.place] - scalar.log_value;
      log_scale += scalar.growth * change;
      pull += std::expm1(change) * scalar.drift;
    }
    const double scale = k * std::exp(std::clamp(log_scale, -8.0, 8.0));
    information *= scale;
    pull *= scale;
  }

  // The state is a copy, since it is moved about.
  void learn(Density& density, State state, const Vector& b, double weight) {
    // Downwards, so that a shift stays below the responses.
    constexpr double nudge = -0.02;
    Array step, pull;
    evaluate(state, b, 1, step, pull);
    step = (step.rowwise() + state.point.covariances[g_].precision().diagonal().array().transpose()).rsqrt();
    mean_.learn(density, state, g_, step, weight);
    total_ += weight * (density.effects(state, g_).rowwise() + b.array().transpose() - total_);
    part_ += weight * (b - part_);
    for (Scalar& scalar : scalars_) {
      double& log_value = state.point.latent[scalar.place];
      scalar.log_value += weight * (log_value - scalar.log_value);
      log_value += nudge;
      scalar.nudged.learn(density, state, g_, step, weight);
      log_value -= nudge;
      const double ratio = scalar.nudged.curvature.max(0).sum() / mean_.curvature.max(0).sum();
      scalar.growth = ratio > 0 ? std::clamp(std::log(ratio) / nudge, -2.0, 2.0) : 0;
      scalar.drift =
          (scalar.nudged.slope * std::exp(-scalar.growth * nudge) - mean_.slope) / std::expm1(nudge);
    }
  }

 private:
  // Of each level's log likelihood, by differences over about one conditional SD.
  struct Derivatives {
    Array curvature, slope;

    void learn(Density& density, State& state, Index g, const Array& step, double weight) {
      density.score(state, g);
      const Vector middle = state.by_level;
      Effects u = density.effects(state, g);
      for (Index e = 0; e < u.cols(); ++e) {
        const Eigen::ArrayXd start = u.col(e);
        const auto rise = [&](double steps) {
          u.col(e) = start + steps * step.col(e);
          density.score(state, g);
          return Vector(state.by_level - middle);
        };
        const Vector rises_above = rise(1), rises_below = rise(-1);
        u.col(e) = start;
        for (Index j = 0; j < u.rows(); ++j) {
          // A step far too long can meet a wall; that must not shrink the next one to nothing.
          const double above = std::max(rises_above[j], -50.0), below = std::max(rises_below[j], -50.0);
          if (!std::isfinite(above + below)) continue;
          curvature(j, e) += weight * (-(above + below) / (step(j, e) * step(j, e)) - curvature(j, e));
          slope(j, e) += weight * ((above - below) / (2 * step(j, e)) - slope(j, e));
        }
      }
    }
  };

  struct Scalar {
    Index place;
    Derivatives nudged;
    Array drift = nudged.slope;  // C
    double growth = 0;           // a
    double log_value = 0;        // where it usually is
  };

  Index g_;
  Array total_;  // t
  Derivatives mean_;
  Vector part_;  // b
  std::vector<Scalar> scalars_;
};

class LevelNormals {
 public:
  void set(const State& state, Index g, const LevelData& data, const Vector& b, double k) {
    data.evaluate(state, b, k, information_, centre_);
    factorise(state.point.covariances[g].precision());
  }

  // A Newton step from the mean, which follows a curve's parameters as h and C can't. The model must have one
  // group, so that the result depends on the position alone. The probe is scratch space.
  void refine(Density& density, const State& state, double k, State& probe) {
    probe.point = state.point;
    restore(Eigen::ArrayXXd::Zero(centre_.rows(), centre_.cols()), density.effects(probe, 0));
    centre_ = information_ * density.effects(probe, 0);
    density.differentiate(probe);
    centre_ += k * density.effects(probe, 0);
    factorise(state.point.covariances[0].precision());
  }

  void standardise(const Effects& u, Eigen::ArrayXXd& z) {
    z = -centre_;
    for (Index e = 0; e < u.cols(); ++e) {
      for (Index f = e; f < u.cols(); ++f) z.col(e) += root(f, e) * u.col(f);
    }
  }

  void restore(const Eigen::ArrayXXd& z, Effects u) {
    for (Index e = u.cols() - 1; e >= 0; --e) {
      u.col(e) = z.col(e) + centre_.col(e);
      for (Index f = e + 1; f < u.cols(); ++f) u.col(e) -= root(f, e) * u.col(f);
      u.col(e) /= root(e, e);
    }
  }

  // Of the map that standardises here and restores there.
  double log_jacobian_to(LevelNormals& there) {
    double total = 0;
    for (Index e = 0; e < centre_.cols(); ++e) total += (root(e, e) / there.root(e, e)).log().sum();
    return total;
  }

 private:
  // Finds the centre holding k (h - I b).
  void factorise(const Matrix& precision) {
    const Index effects = precision.cols();
    root_.resize(centre_.rows(), detail::triangle_size(effects));
    for (Index e = 0; e < effects; ++e) {
      root(e, e) = precision(e, e) + information_.col(e);
      for (Index f = 0; f < e; ++f) {
        root(e, f).setConstant(precision(e, f));
        for (Index i = 0; i < f; ++i) root(e, f) -= root(e, i) * root(f, i);
        root(e, f) /= root(f, f);
        root(e, e) -= root(e, f).square();
        centre_.col(e) -= root(e, f) * centre_.col(f);
      }
      root(e, e) = root(e, e).sqrt();
      centre_.col(e) /= root(e, e);
    }
  }

  Eigen::ArrayXXd::ColXpr root(Index row, Index column) {
    return root_.col(detail::triangle_at(row, column));
  }

  Eigen::ArrayXXd information_;  // k I
  Eigen::ArrayXXd root_;         // L, with a column for each entry of its triangle
  Eigen::ArrayXXd centre_;       // L^-1 k (h - I b)
};

}  // namespace trust
