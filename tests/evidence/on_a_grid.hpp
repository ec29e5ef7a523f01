// Exact evidence and cross-validation of a model with a few free parameters, by the midpoint rule.
#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "evidence/known.hpp"
#include "lindley/evidence/loo.hpp"
#include "lindley/evidence/marginal_likelihood.hpp"

// The prior is cut to these ends.
struct Axis {
  lindley::Distribution prior;
  double lower = -6;
  double upper = 6;
  int points = 60;
};

// Of a row, or of any other unit that is independent of the rest given the parameters.
using UnitLogLikelihood = std::function<double(int unit, std::span<const double> parameters)>;

class OnAGrid {
 public:
  OnAGrid(const std::vector<Axis>& axes, int units, UnitLogLikelihood log_likelihood)
      : units_(units), log_likelihood_(std::move(log_likelihood)), points_(1), log_weights_(1) {
    for (const Axis& axis : axes) {
      const std::vector<std::vector<double>> shorter = std::exchange(points_, {});
      const std::vector<double> before = std::exchange(log_weights_, {});
      for (std::size_t p = 0; p < shorter.size(); ++p) {
        for (int i = 0; i < axis.points; ++i) {
          const double value = axis.lower + (axis.upper - axis.lower) * (i + 0.5) / axis.points;
          points_.emplace_back(shorter[p]).push_back(value);
          log_weights_.push_back(before[p] + axis.prior.log_density(value));
        }
      }
    }
    const double log_mass = lindley::log_sum_exp(log_weights_);
    for (std::size_t p = 0; p < points_.size(); ++p) log_weights_[p] += at(points_[p]) - log_mass;
  }

  [[nodiscard]] double at(const std::vector<double>& parameters) const {
    double total = 0;
    for (int unit = 0; unit < units_; ++unit) total += log_likelihood_(unit, parameters);
    return total;
  }
  [[nodiscard]] double log_ml() const { return lindley::log_sum_exp(log_weights_); }

  // `scored` may be a part of the unit that is left out.
  void check_loo(const lindley::Loo& result, const UnitLogLikelihood& scored = {}) const {
    REQUIRE(result.pointwise.size() == units_);
    CHECK(result.unreliable.empty());
    for (int unit = 0; unit < units_; ++unit) {
      std::vector<double> without = log_weights_, with = log_weights_;
      for (std::size_t p = 0; p < points_.size(); ++p) {
        without[p] -= log_likelihood_(unit, points_[p]);
        if (scored) with[p] = without[p] + scored(unit, points_[p]);
      }
      INFO("unit " << unit << ", k " << result.pareto_k[unit]);
      CHECK_THAT(result.pointwise[unit],
                 WithinAbs(lindley::log_sum_exp(with) - lindley::log_sum_exp(without),
                           4.5 * std::hypot(result.pointwise_mcse[unit], grid_error)));
    }
  }

  void check(const lindley::Fit& fit, const lindley::LooOptions& options = {}) const {
    check_evidence(lindley::marginal_likelihood(fit), log_ml(), grid_error);
    check_loo(lindley::loo(fit, options));
  }

  static constexpr double grid_error = 5e-4;

 private:
  int units_;
  UnitLogLikelihood log_likelihood_;
  std::vector<std::vector<double>> points_;
  std::vector<double> log_weights_;  // prior times likelihood
};
