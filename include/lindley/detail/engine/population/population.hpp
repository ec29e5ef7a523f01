// The population parameters: their unconstrained coordinates, their prior, and their places in a draw.
//
// A "single" is a coefficient, a scalar or an SD. From its coordinate x, its value is
// v = constrain(origin + step x), and it adds  log p(v) + log|dv/dx|  to the log prior. SDs and correlations
// may take the coordinates of covariance_scales.hpp instead. Shares and residual correlations then pass
// through joint_priors.hpp, and the steps of a monotonic effect follow from its shares. `pull_back` runs
// through the same steps in reverse.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/transforms.hpp"
#include "lindley/detail/engine/latent.hpp"
#include "lindley/detail/engine/population/anchor_prior.hpp"
#include "lindley/detail/engine/population/covariance.hpp"
#include "lindley/detail/engine/population/covariance_scales.hpp"
#include "lindley/detail/engine/population/effect_centring.hpp"
#include "lindley/detail/engine/population/guesses.hpp"
#include "lindley/detail/engine/population/joint_priors.hpp"

namespace lindley::detail {

// One point of the parameter space, with room for the derivatives of whatever is evaluated there.
struct Point {
  Vector latent{};
  Vector latent_derivatives{};
  std::vector<Covariance> covariances{};  // as LatentLayout::groups

  // The coefficients, the scalars and the SDs, each on the scale of its prior.
  Vector singles{};
  Vector single_derivatives{};
  std::vector<Bounded> transforms{};

  Vector free_correlations{};  // in the places of their coordinates
  std::vector<CorrelationScale::Free> correlation_transforms{};

  Precision precision = Precision::full;  // the least that will do for its likelihood
};

// What a test of some coefficients changes in a posterior. They are meant as their priors see them, centred.
struct CoefficientRules {
  // The coefficient equals a constant plus a weighted sum of untied ones. Its prior still counts, at that
  // value.
  struct Tie {
    Index coefficient = 0;
    double constant = 0;
    Vector weights{};
  };

  std::vector<Index> sampled{};  // never integrated out; all that are in a tie must be here
  std::vector<Tie> ties{};
};

// Coordinates are shifted and scaled so that zero is a sensible start and one a sensible step, in any units.
class Population {
 public:
  LINDLEY_INLINE explicit Population(AnyModel model, std::vector<CoefficientRules::Tie> ties = {});

  // The marked coefficients, which must be free and unbounded, lose their coordinates and stay at their
  // guesses.
  LINDLEY_INLINE void integrate_out(const std::vector<bool>& coefficients);

  [[nodiscard]] const AnyModel& model() const { return model_; }
  [[nodiscard]] const LatentLayout& layout() const { return layout_; }
  [[nodiscard]] const Guesses& guesses() const { return guesses_; }
  [[nodiscard]] Index dimension() const { return dimension_; }

  // The coordinates from here on are those of SDs and correlations.
  [[nodiscard]] Index first_covariance_coordinate() const { return first_covariance_coordinate_; }

  // For each coefficient, scalar and SD that has a coordinate, in their order.
  struct Sampled {
    Index coordinate;
    Index single;              // its place in a point's `singles`
    Index variable;            // and in a draw
    const ScalarPrior* prior;  // none unless it alone decides the value
  };
  [[nodiscard]] LINDLEY_INLINE std::vector<Sampled> sampled() const;
  // Not finite for a value outside its bounds.
  [[nodiscard]] double coordinate_of(Index single, double value) const {
    return singles_[single].coordinate_of(value);
  }

  [[nodiscard]] LINDLEY_INLINE Point point() const;  // at the origin

  // Sets the point's covariances and the fixed part of its latent vector, and clears its derivatives. Returns
  // the normalised log prior of the coordinates.
  LINDLEY_INLINE double evaluate(const double* position, Point& point) const;
  // The gradient of that, plus whatever has since been added to the point's derivatives and moments.
  LINDLEY_INLINE void pull_back(Point& point, double* gradient) const;

  // Of the parameters as they are stated, so without the Jacobians of the coordinates, and up to a constant.
  [[nodiscard]] LINDLEY_INLINE double stated_log_prior(const Point& point) const;

  // The SD of one of the layout's effects, where its prior applies.
  [[nodiscard]] LINDLEY_INLINE double sd_of_prior(const Point& point, std::size_t group, Index effect) const;

  // A whole draw, in the order of the model's variables.
  LINDLEY_INLINE void write(const Point& point, std::span<double> draw,
                            Centred centred = Centred::for_engine) const;
  // The reverse. A value outside its bounds is an error.
  LINDLEY_INLINE void read(std::span<const double> draw, double* position) const;
  LINDLEY_INLINE void read_effects(std::span<const double> draw, Point& point) const;

  // The numbers that shape the coordinates of SDs and correlations; all zero at first. They are estimated, in
  // those first coordinates, from the log posterior's curvature at its mode.
  [[nodiscard]] Index scale_count() const {
    return std::ssize(singles_) - layout_.fixed + 2 * std::ssize(pairs_);
  }
  [[nodiscard]] LINDLEY_INLINE Vector estimate_scales(const Vector& mode, const Matrix& curvature) const;
  LINDLEY_INLINE void rescale(const Vector& scales);

  // Sets a point to an exact draw from the prior, which must be proper, group effects included. It is centred
  // for the priors.
  LINDLEY_INLINE void draw_from_prior(Rng& rng, Point& point) const;

 private:
  struct Single {
    const ScalarPrior* prior;  // none under a joint prior, or if it follows from others
    Index variable;
    Index coordinate = -1;
    double origin = 0;  // unconstrained; or the value, where there is no coordinate
    double step = 1;
    double log_step = 0;
    double lower = -infinity;
    double upper = infinity;
    Index after = -1;  // the single that it is measured from, or equals if it has no coordinate
    bool is_in_order = false;
    SdScale scale{};
    bool is_anchor = false;  // an SD whose prior applies at zero, and not to this centred value

    [[nodiscard]] Bounded at(double x) const {
      if (scale.noise > 0) return scale.constrain(x);
      Bounded bounded = constrain(origin + step * x, lower, upper);
      return {bounded.value, step * bounded.derivative, bounded.log_jacobian + log_step,
              step * bounded.log_jacobian_derivative};
    }
    [[nodiscard]] double coordinate_of(double value) const {
      return scale.noise > 0 ? scale.unconstrain(value) : (unconstrain(value, lower, upper) - origin) / step;
    }
  };
  struct Pair {
    Index coordinate;
    Index first_sd, second_sd;  // among the singles
    CorrelationScale scale;
  };

  struct Anchor {
    std::size_t group;
    AnchorPrior prior;
  };

  // Singles that increase.
  struct Order {
    std::vector<Index> singles;
    std::vector<double> dirichlet{};  // on the probabilities of the categories that they divide
    Link link = Link::logit;
  };
  struct Joint {
    Index first;  // among the singles
    JointPrior prior;
  };
  // Centring moves cutpoints as it would an intercept.
  struct Cutpoints {
    Index first, count;  // among the singles
    Vector means;
  };

  LINDLEY_INLINE void add_coefficients();
  LINDLEY_INLINE void add_in_order(Single single, Guess guess, double gap, Order& order);
  LINDLEY_INLINE void add_series(const Priors::Series& series);
  LINDLEY_INLINE void derive_steps(Point& point) const;
  LINDLEY_INLINE void pull_back_steps(Point& point) const;
  LINDLEY_INLINE void add_single(Single single, Guess guess, bool sampled);
  LINDLEY_INLINE void add_scalars();
  LINDLEY_INLINE void add_grouping(const LatentLayout::Group& group);
  [[nodiscard]] LINDLEY_INLINE Link scalar_link(Index single) const;
  [[nodiscard]] LINDLEY_INLINE double signal_product(const Pair& pair, const Vector& singles) const;
  LINDLEY_INLINE double derive(Point& point) const;
  LINDLEY_INLINE void shift_intercepts(std::span<double> draw, double direction) const;

  AnyModel model_;
  LatentLayout layout_;
  Guesses guesses_;
  std::vector<CoefficientRules::Tie> ties_;
  std::vector<Single> singles_;
  std::vector<Pair> pairs_;
  std::vector<Anchor> anchors_;
  std::vector<Index> first_sds_;           // of each grouping, among the singles
  std::vector<Index> first_correlations_;  // among the coordinates
  std::vector<Covariance> covariances_;
  std::vector<Order> orders_;
  std::vector<Joint> joints_;
  std::vector<Cutpoints> cutpoints_;
  std::vector<Index> first_shares_;                // of each monotonic effect, among the singles
  std::vector<std::vector<LatentValue>> latents_;  // of each latent variable
  Index first_covariance_coordinate_ = 0;
  Index dimension_ = 0;
  double log_constant_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/population/population.ipp"
#include "lindley/detail/engine/population/population_draws.ipp"
#include "lindley/detail/engine/population/population_setup.ipp"
#endif
