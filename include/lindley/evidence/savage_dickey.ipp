#pragma once

#include "lindley/evidence/savage_dickey.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include <optional>
#include <utility>

#include "lindley/detail/engine/posterior_target.hpp"
#include "lindley/detail/evidence/conditional_density.hpp"
#include "lindley/detail/evidence/refits.hpp"
#include "lindley/detail/sampler/problems.hpp"
#include "lindley/draws/density.hpp"
#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/model/sample.hpp"

namespace lindley {
namespace detail {

inline std::vector<std::string> density_method_names() {
  return {"automatic", "conditional", "evidence_ratio", "kernel"};
}

inline void require_density_to_compare(double log_prior_density, const std::string& hypothesis) {
  if (std::isfinite(log_prior_density)) return;
  throw Error("the prior density at " + hypothesis + " is " + (log_prior_density > 0 ? "infinite" : "zero") +
              ", so there is no ratio to take; compare with a model that fixes the value, by bayes_factor");
}

// With the tied coefficients' priors still in it, the density integrates to the model's marginal likelihood
// times their posterior density at the ties.
inline Evidence integrate_under_null(const Fit& fit, const PointNull& null, const EvidenceOptions& options) {
  const auto posterior = std::make_shared<const Posterior>(with_method(fit.model(), fit.method()),
                                                           CoefficientRules{null.involved(), null.ties});
  const SamplerOptions& original = fit.settings();
  const SamplerOptions settings{.chains = original.chains,
                                .warmup = original.warmup,
                                .draws = original.draws,
                                .seed = seed_for_part(original.seed ^ options.seed, 0),
                                .threads = options.threads,
                                .adapt_delta = original.adapt_delta,
                                .max_treedepth = original.max_treedepth};
  Run run = run_chains([&](int threads) { return std::make_unique<PosteriorTarget>(posterior, threads); },
                       settings, fit.model().variables().population);
  const FittedPosterior fitted(posterior, Draws(fit.draws().names(), std::move(run.values), run.chains));
  std::vector<Problem> problems = sampler_problems(run, settings);
  for (Problem& problem : mode_problems(run, fitted.draws())) problems.push_back(std::move(problem));
  Evidence result = integrate_posterior(fitted, run, settings, options);
  const Warnings failures = failure_warnings(problems);
  if (failures.failed()) result.reliable = false;
  merge_warnings(result.warnings, failures);
  return judged(result, options.target_mcse);
}

// A mode with too little mass to be visited can still hold most of the density at the test value.
inline bool may_lie_in_unvisited_mode(const Run& run, double log_density_ratio) {
  constexpr double most_log_concentration = 10;
  const double log_mass_unvisited = run.modes.has_several()
                                        ? -std::log(static_cast<double>(run.statistics.size()))
                                        : run.modes.log_mass_left_out;
  return log_mass_unvisited + most_log_concentration > log_density_ratio;
}

// `under_null` integrates to the model's marginal likelihood times the posterior density, times `log_excess`.
inline void take_evidence_ratio(const Fit& fit,
                                const std::function<Evidence(const EvidenceOptions&)>& under_null,
                                double log_excess, const SavageDickeyOptions& options, SavageDickey& result) {
  EvidenceOptions each{.target_mcse = options.target_mcse / std::numbers::sqrt2,
                       .seed = options.seed,
                       .threads = options.threads};
  const Evidence whole = marginal_likelihood(fit, each);
  each.seed = seed_for_part(options.seed, 1);
  const Evidence tied = under_null(each);
  result.method = DensityMethod::evidence_ratio;
  result.log_posterior_density = tied.log_ml - whole.log_ml - log_excess;
  result.mcse = std::hypot(tied.mcse, whole.mcse);
  result.reliable = tied.reliable && whole.reliable;
  merge_warnings(result.warnings, whole.warnings);
  merge_named_warnings(result.warnings, "Under the hypothesis", tied.warnings);
}

// Densities that vary more than this allows are skewed enough for their error to be understated.
inline double tolerated_density_error(const SavageDickeyOptions& options) {
  return std::min(options.target_mcse, 0.025);
}

// Returns whether the ratio of evidences is still called for.
inline bool take_conditional_density(const Fit& fit, const WeightAverage& average, double log_prior_density,
                                     const SavageDickeyOptions& options, SavageDickey& result) {
  result.log_posterior_density = average.log_mean;
  result.mcse = average.mcse;
  result.pareto_k = average.pareto_k;
  result.reliable = average.has_light_tail(0.5) && average.mcse <= largest_credible_mcse &&
                    !may_lie_in_unvisited_mode(fit.run(), average.log_mean - log_prior_density);
  if (options.method != DensityMethod::conditional)
    return !result.reliable || result.mcse > tolerated_density_error(options);
  if (!result.reliable)
    result.warnings.emplace_back(
        "A few draws dominate the density at the test value; leave the method automatic.");
  return false;
}

// Smoothing biases the log density by about its change when the kernel's variance doubles; the error includes
// that.
inline LogEstimate kernel_log_density(const Quantity& x, const KernelTestOptions& options,
                                      const std::string& which, SavageDickey& result) {
  constexpr Index least_nearby = 30;
  require_finite_draws(x);
  const PointDensity at = kernel_density_at(x, options.value, {options.lower, options.upper});
  if (at.nearby >= least_nearby) {
    const double smoother =
        kernel_density_at(x, options.value, {options.lower, options.upper, std::numbers::sqrt2}).density;
    return {std::log(at.density), std::hypot(at.mcse / at.density, std::log(smoother / at.density))};
  }
  result.warnings.push_back("The test value is too far in the " + which + "'s tail, with " +
                            counted(at.nearby, "draw") + " near it. The figure assumes a normal " + which +
                            ", and its error is unknown.");
  return {normal(mean(x), sd(x)).log_density(options.value), not_a_number};
}

inline SavageDickey kernel_test(const Quantity& posterior, const KernelTestOptions& options) {
  if (!(std::isfinite(options.value) && options.value >= options.lower && options.value <= options.upper)) {
    throw Error("the test value " + rounded_text(options.value) + " must be a number within the bounds");
  }
  SavageDickey result{.hypothesis = posterior.name + " = " + exact_text(options.value),
                      .method = DensityMethod::kernel,
                      .warnings = posterior.warnings};
  const LogEstimate density = kernel_log_density(posterior, options, "posterior", result);
  result.log_posterior_density = density.value;
  result.mcse = density.mcse;
  return result;
}

inline SavageDickey against_prior_density(SavageDickey result, LogEstimate prior) {
  result.log_prior_density = prior.value;
  result.log_bf01 = result.log_posterior_density - prior.value;
  result.mcse = std::hypot(result.mcse, prior.mcse);
  if (result.method == DensityMethod::kernel) result.reliable = result.warnings.empty();
  return result;
}

LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, const PointNull& null,
                                          const SavageDickeyOptions& options) {
  const LogEstimate prior =
      log_prior_density(fit.model(), null, Rng(options.seed).stream(fit.settings().seed));
  require_density_to_compare(prior.value, null.text);
  SavageDickey result{.hypothesis = null.text,
                      .null_model = null.words,
                      .method = DensityMethod::conditional,
                      .warnings = fit.draws().warnings()};
  std::optional<WeightAverage> average;
  if (options.method != DensityMethod::evidence_ratio)
    average = average_conditional_density(fit, null, tolerated_density_error(options), options.threads);
  if (!average && options.method == DensityMethod::conditional) {
    throw Error(
        "several contrasts have a conditional density only in a collapsed model with normal priors; leave "
        "the method automatic");
  }
  if (!average || take_conditional_density(fit, *average, prior.value, options, result)) {
    const auto under_null = [&](const EvidenceOptions& each) {
      return integrate_under_null(fit, null, each);
    };
    take_evidence_ratio(fit, under_null, null.log_determinant, options, result);
  }
  result.reliable = result.reliable && !fit.failed();
  return against_prior_density(result, prior);
}

// The ratio of evidences needs no prior density at the value, so it also serves for an SD at zero.
LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, const ParameterNull& null,
                                          const SavageDickeyOptions& options) {
  const bool is_correlation = null.prior.correlation.has_value();
  if (options.method == (is_correlation ? DensityMethod::evidence_ratio : DensityMethod::conditional) &&
      (!is_correlation || !null.model))
    throw Error("the method " + in_quotes(density_method_name(options.method)) + " cannot test " + null.text +
                "; leave it automatic");
  SavageDickey result{.hypothesis = null.text,
                      .null_model = null.words,
                      .method = DensityMethod::conditional,
                      .warnings = fit.draws().warnings()};
  const bool needs_ratio =
      !is_correlation || options.method == DensityMethod::evidence_ratio ||
      take_conditional_density(fit, average_correlation_density(fit, null, options.threads),
                               null.log_prior_density, options, result);
  result.log_bf01 = result.log_posterior_density - null.log_prior_density;
  if (needs_ratio && null.model) {
    const auto under_null = [&](const EvidenceOptions& each) {
      return marginal_likelihood(sample(*null.model, refit_settings(fit, each, 0)), each);
    };
    take_evidence_ratio(fit, under_null, 0, options, result);
    result.log_bf01 = result.log_posterior_density;
    result.log_posterior_density += null.log_prior_density;
  } else if (needs_ratio && !result.reliable) {
    result.warnings.emplace_back(
        "The test value is so far in the posterior's tail that a few draws dominate its density; fit more "
        "draws.");
  }
  result.log_prior_density = null.log_prior_density;
  result.reliable = result.reliable && !fit.failed();
  return result;
}

LINDLEY_INLINE std::vector<Index> tested_variables(const AnyModel& model, std::string_view claim,
                                                   double value) {
  if (const auto null = read_parameter_null(model, claim, value)) return null->variables;
  return read_point_null(model, claim, value).involved();
}

}  // namespace detail

LINDLEY_INLINE std::string density_method_name(DensityMethod method) {
  return detail::density_method_names()[static_cast<std::size_t>(method)];
}

LINDLEY_INLINE DensityMethod density_method_named(const std::string& name) {
  return static_cast<DensityMethod>(detail::position_of(name, detail::density_method_names(), "method"));
}

LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, std::string_view claim,
                                          const SavageDickeyOptions& options) {
  if (!(options.target_mcse > 0))
    throw Error("target_mcse must be positive, not " + detail::rounded_text(options.target_mcse));
  detail::require_valid({.target_mcse = options.target_mcse, .threads = options.threads});
  if (options.method == DensityMethod::kernel)
    throw Error("a kernel estimate is for bare draws: pass fit[name] and its prior");
  if (const auto null = detail::read_parameter_null(fit.model(), claim, options.value))
    return detail::savage_dickey(fit, *null, options);
  return detail::savage_dickey(fit, detail::read_point_null(fit.model(), claim, options.value), options);
}

LINDLEY_INLINE SavageDickey savage_dickey(const Quantity& posterior, const Distribution& prior,
                                          const KernelTestOptions& options) {
  const ScalarPrior cut(Prior{.distribution = prior}, options.lower, options.upper);
  if (!cut.proper() || cut.constant()) {
    throw Error("a Bayes factor needs a proper density as the prior of " + posterior.name + ", not " +
                cut.text());
  }
  const double log_prior = cut.at(options.value).log_density;
  detail::require_density_to_compare(log_prior, detail::rounded_text(options.value));
  return detail::against_prior_density(
      detail::kernel_test(posterior, {options.value, cut.lower(), cut.upper()}), {log_prior, 0});
}

LINDLEY_INLINE SavageDickey savage_dickey(const Quantity& posterior, const Quantity& prior,
                                          const KernelTestOptions& options) {
  SavageDickey result = detail::kernel_test(posterior, options);
  detail::merge_warnings(result.warnings, prior.warnings);
  const detail::LogEstimate density = detail::kernel_log_density(prior, options, "prior", result);
  return detail::against_prior_density(result, density);
}

LINDLEY_INLINE Sheet tabulate(const SavageDickey& result) {
  Sheet sheet{
      .key = "savage_dickey",
      .title = "Savage-Dickey Bayes factor",
      .columns = {{"hypothesis", "Hypothesis"},
                  {"bf01", "BF01, for it"},
                  {"bf10", "BF10, against it"},
                  {"log_bf01", "Log BF01", Style::three_decimals},
                  {"mcse", "MCSE of the log"},
                  {"log_prior_density", "Log prior density", Style::three_decimals},
                  {"log_posterior_density", "Log posterior density", Style::three_decimals},
                  {"method", "Method"},
                  {"reliable", "Reliable"}},
      .rows = {{result.hypothesis, detail::ratio_cell(result.log_bf01), detail::ratio_cell(-result.log_bf01),
                result.log_bf01, detail::cell_if_defined(result.mcse), result.log_prior_density,
                result.log_posterior_density, density_method_name(result.method), result.reliable}},
      .record = true,
      .warnings = result.warnings};
  if (!result.null_model.empty()) detail::add_null_model(sheet, result.null_model);
  return sheet;
}

}  // namespace lindley
