#pragma once

#include "lindley/detail/evidence/conditional_density.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "lindley/detail/engine/gaussian/collapsed.hpp"
#include "lindley/detail/evidence/fitted_posterior.hpp"

namespace lindley::detail {

// Given the rest of a collapsed posterior, the integrated coefficients are normal.
class NormalConditional {
 public:
  NormalConditional(const FittedPosterior& fitted, const PointNull& null)
      : null_(null),
        reader_(fitted.population(), fitted.draws()),
        collapsed_(fitted.population(), fitted.posterior().products(),
                   fitted.posterior().integrated_coefficients(), true) {}

  double log_density(Index row) {
    reader_.read_population(row);
    spread_ = null_.weights;
    collapsed_.condition_contrasts(reader_.point, spread_, deviation_);
    deviation_ -= null_.values;
    return normal_contrast_log_density(spread_, deviation_, work_);
  }

 private:
  const PointNull& null_;
  DrawReader reader_;
  CollapsedEvaluator collapsed_;
  Matrix spread_, work_;
  Vector deviation_;
};

// The direction in which the coefficients move with a contrast. Any gives an exact estimate; following their
// regression on it keeps the conditional density as wide as the marginal one, and so alike in all draws.
struct ContrastLine {
  Vector weights{};
  double value = 0;
  Vector direction{};  // per unit of the contrast
  double step = 0;
  std::array<double, 3> knots{};  // within the contrast's bounds
  bool quadratic = false;         // the log density, between those bounds
};

inline Matrix centred_coefficient_draws(const FittedPosterior& fitted) {
  const Matrix& values = fitted.draws().values();
  Matrix centred = values.leftCols(fitted.population().layout().coefficients);
  for (const Priors::Centring& centring : fitted.model().priors().centrings) {
    for (Index c = 0; c < centred.cols(); ++c)
      centred.col(centring.intercept) += centring.means[c] * values.col(c);
  }
  return centred;
}

inline ContrastLine contrast_line(const FittedPosterior& fitted, const PointNull& null) {
  const std::vector<ScalarPrior>& priors = fitted.model().priors().coefficients;
  const Matrix coefficients = centred_coefficient_draws(fitted);
  ContrastLine line{null.weights.row(0), null.values[0], Vector::Zero(coefficients.cols())};
  Vector contrast = Vector::Zero(coefficients.rows());
  for (const Index c : null.involved()) contrast += line.weights[c] * coefficients.col(c);
  const Interval middle = equal_tailed_interval(contrast, 0.8);
  line.knots = {middle.lower, middle.midpoint(), middle.upper};
  line.step = middle.width() / 2.5;
  contrast.array() -= contrast.mean();

  // With one bounded coefficient moving at most, no draw's stretch of the line is shorter than a step.
  const Index pivot = null.ties.front().coefficient;
  for (Index c = 0; c < coefficients.cols(); ++c) {
    const bool bounded = priors[c].lower() > -infinity || priors[c].upper() < infinity;
    const bool is_free = !priors[c].constant() && !is_kept_in_order(fitted.model().priors(), c) &&
                         fitted.model().design().coefficients()[c].kind != DesignColumn::Kind::derived;
    if (!is_free || fitted.posterior().integrated_coefficients()[c] || (bounded && c != pivot)) continue;
    line.direction[c] = coefficients.col(c).dot(contrast) / contrast.squaredNorm();
  }
  if (!(line.direction.dot(line.weights) > 0.5)) line.direction = Vector::Unit(coefficients.cols(), pivot);
  line.direction /= line.direction.dot(line.weights);
  line.step = std::min(line.step,
                       (priors[pivot].upper() - priors[pivot].lower()) / std::abs(line.direction[pivot]) / 8);

  line.quadratic = fitted.model().is_gaussian();
  for (Index c = 0; c < coefficients.cols(); ++c) {
    if (line.direction[c] != 0 && priors[c].distribution().kind() != Distribution::Kind::normal)
      line.quadratic = false;
  }
  return line;
}

// The log probability that a standard normal lies between two numbers.
inline double log_normal_mass(double lower, double upper) {
  if (lower + upper > 0) return log_normal_mass(-upper, -lower);
  const double below_upper = normal_log_cdf(upper);
  return below_upper + log1m_exp(normal_log_cdf(lower) - below_upper);
}

// The density along a line through a draw. Transported effects move with the coefficients.
class LineConditional {
 public:
  LineConditional(const FittedPosterior& fitted, const ContrastLine& line)
      : priors_(fitted.model().priors().coefficients),
        monotonic_effects_(fitted.model().design().monotonic_effects()),
        line_(line),
        probe_(fitted) {}

  double log_density(Index row) {
    position_ = probe_.position_of(row);
    coefficients_ = probe_.point().latent.head(line_.weights.size());
    contrast_ = line_.weights.dot(coefficients_);
    bounds_ = {-infinity, infinity};
    for (Index c = 0; c < coefficients_.size(); ++c) {
      if (line_.direction[c] == 0) continue;
      const auto reach = [&](double bound) {
        return contrast_ + (bound - coefficients_[c]) / line_.direction[c];
      };
      const double one = reach(priors_[c].lower()), other = reach(priors_[c].upper());
      bounds_ = {std::max(bounds_.lower, std::min(one, other)),
                 std::min(bounds_.upper, std::max(one, other))};
    }
    // A test value on a bound must not fall outside it by rounding.
    const double slack = 1e-9 * line_.step;
    if (line_.value < bounds_.lower - slack || line_.value > bounds_.upper + slack) return -infinity;
    const bool closed =
        line_.quadratic && bounds_.contains(line_.knots.front()) && bounds_.contains(line_.knots.back());
    return closed ? truncated_normal_density() : height(line_.value) - log_area();
  }

 private:
  double height(double contrast) {
    double log_prior = 0;
    for (Index c = 0; c < coefficients_.size(); ++c) {
      if (line_.direction[c] == 0) continue;
      const double moved = coefficients_[c] + (contrast - contrast_) * line_.direction[c];
      log_prior +=
          priors_[c]
              .at(probe_.point().latent[c] = std::clamp(moved, priors_[c].lower(), priors_[c].upper()))
              .log_density;
    }
    // The steps of a monotonic effect are proportional to it.
    Vector& latent = probe_.point().latent;
    for (const auto [effect, first, steps] : monotonic_effects_) {
      if (line_.direction[effect] != 0)
        latent.segment(first, steps) =
            latent[effect] / coefficients_[effect] * coefficients_.segment(first, steps);
    }
    const double total = log_prior + probe_.given_population(position_);
    return std::isnan(total) ? -infinity : total;
  }

  double truncated_normal_density() {
    const auto [left, centre, right] = line_.knots;
    const double low = height(left), middle = height(centre), high = height(right), gap = right - centre;
    const double variance = gap * gap / (2 * middle - low - high), sd = std::sqrt(variance);
    const double mean = centre + variance * (high - low) / (2 * gap), z = (line_.value - mean) / sd;
    return -0.5 * z * z - std::log(sd) - log_sqrt_two_pi -
           log_normal_mass((bounds_.lower - mean) / sd, (bounds_.upper - mean) / sd);
  }

  // The trapezoidal rule on a grid through the draw itself. Its reciprocal is then unbiased at any step.
  double log_area() {
    constexpr double negligible = 8;
    constexpr int most_steps = 500;
    double total = height(contrast_);
    for (const double step : {-line_.step, line_.step}) {
      for (int i = 1; i <= most_steps && bounds_.contains(contrast_ + i * step); ++i) {
        const double term = height(contrast_ + i * step);
        total = log_sum_exp(total, term);
        if (term < total - negligible) break;
      }
    }
    return total + std::log(line_.step);
  }

  const std::vector<ScalarPrior>& priors_;
  const std::vector<MonotonicEffect>& monotonic_effects_;
  const ContrastLine& line_;
  PosteriorProbe probe_;
  Vector position_, coefficients_;
  double contrast_ = 0;
  Interval bounds_;
};

template <class Conditional, class Test>
requires std::constructible_from<Conditional, FittedPosterior, Test> WeightAverage
average_over_draws(const FittedPosterior& fitted, const Test& test, Index draws, int threads) {
  const std::vector<Index> rows = spaced_rows(fitted.draws(), draws);
  Vector densities(std::ssize(rows));
  for_each_with_scratch(densities.size(), threads, [&] {
    return [&, conditional = std::make_shared<Conditional>(fitted, test)](Index i) {
      densities[i] = conditional->log_density(rows[i]);
    };
  });
  return average_weights({densities, fitted.draws().chains()}, false);
}

LINDLEY_INLINE std::optional<WeightAverage> average_conditional_density(const Fit& fit, const PointNull& null,
                                                                        double target_mcse, int threads) {
  const std::vector<Index> involved = null.involved();
  const auto can_be_integrated = [&](Index c) {
    return fit.model().priors().coefficients[c].unbounded_normal() &&
           std::ranges::count(fit.model().design().monotonic_effects(), c, &MonotonicEffect::coefficient) ==
               0;
  };
  const Index all = fit.draws().size();
  // Several contrasts have no line to follow, so their model is collapsed after all, unless that is dear.
  constexpr Index small_dense_block = 64;
  const bool collapses = fit.method() == Method::collapsed ||
                         (fit.method() == Method::partly_collapsed && null.values.size() > 1 &&
                          lay_out(fit.model()).primary().offset <= small_dense_block);
  if (collapses && std::ranges::all_of(involved, can_be_integrated)) {
    return average_over_draws<NormalConditional>({fit, Method::collapsed}, null, all, threads);
  }
  if (null.values.size() > 1) return std::nullopt;

  constexpr Index first_draws = 1000;
  const FittedPosterior fitted(fit, fit.method(), {.sampled = involved});
  const ContrastLine line = contrast_line(fitted, null);
  const WeightAverage first = average_over_draws<LineConditional>(fitted, line, first_draws, threads);
  const double gain = std::sqrt(static_cast<double>(all) / first_draws);
  const bool settled = first.mcse <= target_mcse && first.has_light_tail(0.5);
  if (settled || gain <= 1 || first.mcse > gain * target_mcse) return first;
  return average_over_draws<LineConditional>(fitted, line, all, threads);
}

}  // namespace lindley::detail
