#pragma once

#include "lindley/evidence/power_scaling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/evidence/fitted_posterior.hpp"
#include "lindley/detail/evidence/row_evidence.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {
namespace detail {

// Between equal weights and these, on the distribution functions or their complements, whichever is larger.
inline double cumulative_jensen_shannon(const SortedDraws& sorted, const Vector& weights) {
  const Vector& x = sorted.values();
  const auto divergence = [](double p, double q) {
    return p * std::log2(2 * p / (p + q)) + (q > 0 ? q * std::log2(2 * q / (p + q)) : 0);
  };
  std::array<double, 2> divergences{}, bounds{};
  double q = 0;
  for (Index i = 0; i + 1 < x.size(); ++i) {
    const double p = static_cast<double>(i + 1) / static_cast<double>(x.size()), width = x[i + 1] - x[i];
    q = std::min(q + weights[sorted.origins()[i]], 1.0);
    divergences[0] += width * divergence(p, q);
    divergences[1] += width * divergence(1 - p, 1 - q);
    bounds[0] += width * (p + q);
    bounds[1] += width * (2 - p - q);
  }
  return std::sqrt(std::max({0.0, divergences[0] / bounds[0], divergences[1] / bounds[1]}));
}

// Importance weights for a power just above 1, and for its reciprocal.
class ScaledComponent {
 public:
  explicit ScaledComponent(const Vector& log_density) : centred_(log_density.array() - log_density.mean()) {
    // With thousands of group effects, a fixed step would already scatter the weights.
    const double spread = sd(centred_);
    log_power_ = spread > 20 ? 0.2 / spread : 0.01;
    for (const int side : {0, 1}) {
      weights_[side] = (std::expm1(side == 0 ? -log_power_ : log_power_) * centred_).array().exp();
      weights_[side] /= weights_[side].sum();
    }
  }

  [[nodiscard]] double sensitivity(const SortedDraws& sorted) const {
    return (cumulative_jensen_shannon(sorted, weights_[0]) + cumulative_jensen_shannon(sorted, weights_[1])) /
           (2 * log_power_ / std::numbers::ln2);
  }
  [[nodiscard]] double shift(const Vector& x) const {
    const double spread = sd(x);
    return spread > 0 ? ((x.array() - x.mean()) * centred_.array()).mean() / spread : 0;
  }

 private:
  Vector centred_;
  double log_power_;
  std::array<Vector, 2> weights_;
};

}  // namespace detail

LINDLEY_INLINE PowerScaling power_scaling(const Draws& draws, const Vector& log_prior,
                                          const Vector& log_likelihood, const PowerScalingOptions& options) {
  if (!(options.threshold > 0))
    throw Error("the threshold must be positive, not " + detail::rounded_text(options.threshold));
  for (const Vector* component : {&log_prior, &log_likelihood}) {
    if (component->size() == draws.size() && component->allFinite()) continue;
    throw Error("power-scaling needs a finite log prior and log likelihood for each of the " +
                detail::counted(draws.size(), "draw"));
  }
  const detail::ScaledComponent prior(log_prior), likelihood(log_likelihood);
  const std::vector<std::string>& names = options.variables.empty() ? draws.names() : options.variables;
  PowerScaling result{std::vector<PowerScaling::Row>(names.size()), draws.warnings()};
  detail::parallel_for(std::ssize(names), options.threads, [&](Index i, int /*member*/) {
    const Quantity x = derive(draws, names[i]);
    const detail::SortedDraws sorted(x);
    PowerScaling::Row& row =
        result.rows[i] = {x.name, prior.sensitivity(sorted), likelihood.sensitivity(sorted),
                          prior.shift(x.values), likelihood.shift(x.values)};
    if (row.prior < options.threshold) return;
    row.diagnosis =
        row.likelihood >= options.threshold ? "prior-data conflict" : "strong prior, weak likelihood";
  });
  return result;
}

LINDLEY_INLINE PowerScaling power_scaling(const Fit& fit, const PowerScalingOptions& options) {
  // This posterior integrates nothing out, so its evaluator gives the likelihood.
  const detail::Posterior posterior(detail::with_method(fit.model(), Method::transported));
  const Design& design = fit.model().design();
  // Its value also holds the distributions of latent values and of effects with a t distribution.
  const bool is_plain =
      design.latents().empty() && std::ranges::none_of(design.groupings(), &Grouping::is_student);
  const std::vector<Index> rows = detail::all_positions(design.rows().size);
  Vector log_prior(fit.draws().size()), log_likelihood(fit.draws().size());
  detail::for_each_with_scratch(fit.draws().size(), options.threads, [&] {
    return [&, reader = std::make_shared<detail::DrawReader>(posterior.population(), fit.draws()),
            data = std::shared_ptr(posterior.evaluator(1)),
            evidence = is_plain ? nullptr : std::make_shared<detail::RowEvidence>(fit, rows)](Index draw) {
      reader->read_all(draw);
      log_prior[draw] = posterior.population().stated_log_prior(reader->point);
      log_likelihood[draw] =
          is_plain ? data->value(reader->point) : (*evidence)(fit.draws().values().row(draw)).sum();
    };
  });
  PowerScalingOptions chosen = options;
  const Variables& variables = fit.model().variables();
  for (Index i = 0; options.variables.empty() && i < variables.population; ++i) {
    if (!detail::has_item(variables.hidden, i)) chosen.variables.push_back(variables.names[i]);
  }
  for (std::size_t i = 0; options.variables.empty() && i < variables.constants.size(); ++i)
    std::erase(chosen.variables, variables.constants[i]);
  return power_scaling(fit.draws(), log_prior, log_likelihood, chosen);
}

LINDLEY_INLINE Sheet tabulate(const PowerScaling& result) {
  Sheet sheet{.key = "power_scaling",
              .title = "Power-scaling sensitivity",
              .columns = {{"name", "Quantity"},
                          {"prior", "Prior", Style::three_decimals},
                          {"likelihood", "Likelihood", Style::three_decimals},
                          {"prior_shift", "Shift by prior", Style::three_decimals},
                          {"likelihood_shift", "Shift by likelihood", Style::three_decimals},
                          {"diagnosis", "Diagnosis"}},
              .notes = {"A shift is the derivative of the posterior mean in the power, in posterior SDs."},
              .warnings = result.warnings};
  for (const PowerScaling::Row& row : result.rows) {
    sheet.rows.push_back(
        {row.name, row.prior, row.likelihood, row.prior_shift, row.likelihood_shift, row.diagnosis});
  }
  return sheet;
}

}  // namespace lindley
