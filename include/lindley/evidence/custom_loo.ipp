#pragma once

#include "lindley/evidence/custom_loo.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/evidence/refit_scores.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/evidence/density_evidence.hpp"

namespace lindley {
namespace detail {

// The observations of a fitted model, at its own draws or a refit's.
class MarkedObservations {
 public:
  explicit MarkedObservations(const CustomFit& fit) : fit_(fit) {
    for_each_record(fit.model(), fit.positions().topRows(1), std::nullopt, 1,
                    [&](Index /*draw*/, const DensityRecord& record) { count_ = record.observations(); });
    if (count_ > 0) return;
    throw Error(
        "the density marks no observations; write each term of the likelihood as "
        "`total += p.observation(term)`");
  }

  [[nodiscard]] Index count() const { return count_; }

  [[nodiscard]] Matrix log_likelihoods(const Matrix& positions, Index first, Index columns,
                                       int threads) const {
    Matrix values(positions.rows(), std::min(columns, count_ - first));
    for_each_record(
        fit_.model(), positions, std::nullopt, threads, [&](Index draw, const DensityRecord& record) {
          if (record.observations() != count_) {
            throw Error("the density marks " + counted(count_, "observation") + " in one draw and " +
                        std::to_string(record.observations()) + " in another");
          }
          values.row(draw) = Eigen::Map<const Vector>(record.log_likelihoods().data() + first, values.cols());
        });
    return values;
  }

  // A refit is right only if leaving the observation out takes just its term from the log density.
  [[nodiscard]] bool can_refit(Index observation) const {
    const std::optional<CustomModel> rest = fit_.model().without(observation);
    if (!rest) return false;
    CustomModel::Scratch scratch;
    const Vector position = fit_.positions().row(0);
    const double whole = fit_.model().evaluate(position, scratch);
    const double term = scratch.record.log_likelihoods()[observation];
    return std::abs(whole - term - rest->evaluate(position, scratch)) < 1e-9 * (1 + std::abs(whole));
  }

  // The refit's average likelihood of the observation. Where a few draws would carry that average, it is the
  // same number as  p(all observations) / p(the others).
  RefitScore refit_score(Index observation) {
    constexpr double ample_mcse = 0.05;
    const std::optional<CustomModel> rest = fit_.model().without(observation);
    if (!rest) return {};
    SamplerOptions settings = fit_.settings();
    settings.seed = seed_for_part(settings.seed, observation);
    settings.threads = 1;
    settings.chains = std::min(settings.chains, 2);
    settings.draws = std::max(settings.draws, 1000);
    const std::optional<DensityFit> refit = sample_if_possible(*rest, settings);
    if (!refit || refit->failed()) return {};
    const Vector log_likelihood = log_likelihoods(refit->positions(), observation, 1, 1);
    const WeightAverage average = average_weights({log_likelihood, settings.chains}, false);
    const RefitScore direct{average.log_mean, average.mcse, 0,
                            average.has_light_tail(0.7) && average.mcse <= largest_credible_mcse};
    if (direct.reliable && average.mcse <= ample_mcse) return direct;
    std::call_once(whole_is_known_, [&] { whole_ = marginal_likelihood(fit_, {.threads = 1}); });
    const Evidence others = marginal_likelihood(*refit, {.seed = settings.seed, .threads = 1});
    const bool is_better = !direct.reliable || std::hypot(whole_.mcse, others.mcse) < average.mcse;
    if (!whole_.reliable || !others.reliable || !is_better) return direct;
    return {whole_.log_ml - others.log_ml, others.mcse, whole_.mcse, true};
  }

 private:
  // Under a flat prior, the other observations may give no posterior.
  static std::optional<DensityFit> sample_if_possible(const CustomModel& model,
                                                      const SamplerOptions& settings) {
    try {
      return sample<CustomModel>(model, settings);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  const CustomFit& fit_;
  Index count_ = 0;
  std::once_flag whole_is_known_;
  Evidence whole_;
};

// Returns the advice for any that stay unreliable.
inline std::string refit_marked(MarkedObservations& marked, const LooOptions& options, Loo& result) {
  const std::vector<Index> worst = result.unreliable;
  if (!std::ranges::all_of(worst, [&](Index observation) { return marked.can_refit(observation); })) {
    return " A refit needs an automatic gradient, and a density that adds up just what `observation` "
           "returns.";
  }
  if (std::ssize(worst) > options.refits) return " Allow " + counted(std::ssize(worst), "refit") + ".";
  std::vector<RefitScore> scores(worst.size());
  parallel_for(std::ssize(worst), options.threads,
               [&](Index i, int /*member*/) { scores[i] = marked.refit_score(worst[i]); });
  take_refit_scores(worst, scores, result);
  return " Their refits gave no reliable score either.";
}

}  // namespace detail

LINDLEY_INLINE Matrix pointwise_log_likelihood(const CustomFit& fit, int threads) {
  const detail::MarkedObservations marked(fit);
  return marked.log_likelihoods(fit.positions(), 0, marked.count(), threads);
}

LINDLEY_INLINE Loo loo(const CustomFit& fit, const LooOptions& options) {
  detail::require_valid(options);
  if (!options.group.empty()) {
    throw Error("a CustomModel has no grouping " + detail::in_quotes(options.group) +
                "; give the terms that belong together one number, as in `p.observation(participant, term)`");
  }
  if (!options.resp.empty()) throw Error("a CustomModel has no response " + detail::in_quotes(options.resp));
  const Index draws = fit.draws().size();
  if (draws < 2) throw Error("cross-validation needs more than one draw");
  detail::MarkedObservations marked(fit);
  // All the log likelihoods of a large study would take gigabytes.
  constexpr Index values_at_once = 32'000'000;
  Loo result = detail::scores_of_columns(
      marked.count(), draws, detail::typical_efficiency(fit.parameters().summary(), draws), options.threads,
      [&](Index first) {
        return marked.log_likelihoods(fit.positions(), first, 1 + values_at_once / draws, options.threads);
      });
  result.warnings = fit.draws().warnings();
  const std::string advice = fit.failed() ? "" : detail::refit_marked(marked, options, result);
  return detail::with_tail_warning(std::move(result), advice);
}

}  // namespace lindley
