// Scores rows or levels by fitting a model again without each of them.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/detail/evidence/refits.hpp"
#include "lindley/detail/evidence/row_evidence.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/evidence/marginal_likelihood.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/model/sample.hpp"

namespace lindley::detail {

struct RefitScore {
  double elpd = not_a_number;
  double mcse = not_a_number;
  double shared_mcse = 0;  // a further error, which is the same in all the scores that have one
  bool reliable = false;
};

// With the same variables and the same priors, defaults included. Nothing if the other rows allow no such
// model.
inline std::optional<AnyModel> model_without_rows(const AnyModel& model, std::span<const Index> left_out) {
  const auto is_kept = [&](Index row) { return !std::ranges::binary_search(left_out, row); };
  const auto keeps_a_row = [&](const Design& response) {
    return std::ranges::any_of(response.rows_in_whole(), is_kept);
  };
  const std::vector<Index> kept = positions_where(model.design().rows().size, is_kept);
  if (kept.empty() || !std::ranges::all_of(model.design().responses(), keeps_a_row)) return std::nullopt;
  AnyModel rest(model.family(), model.design().with_rows(kept), explicit_priors(model.priors()),
                model.method());
  if (rest.variables().names != model.variables().names) return std::nullopt;
  return rest;
}

// Flat priors are allowed, since only ratios under the same priors are taken.
inline Evidence evidence_up_to_priors(const Fit& fit, Index part) {
  const EvidenceOptions options{.seed = seed_for_part(1, part), .threads = 1};
  return judged(integrate_posterior({fit, fit.method()}, fit.run(), fit.settings(), options), 0);
}

// Each entry of `left_out` lists the rows that are scored together: by `resp` alone, if that is given.
// The score is the refit's average likelihood of the rows. Where a few draws would carry that average, as for
// an outlier or a whole participant, it is the same number as  p(all rows) / p(the others).
inline std::vector<RefitScore> refit_scores(const Fit& fit,
                                            const std::vector<std::span<const Index>>& left_out,
                                            const std::string& resp, int threads) {
  constexpr double ample_mcse = 0.05;
  const AnyModel& model = fit.model();
  std::vector<RefitScore> scores(left_out.size());
  Evidence whole;
  std::once_flag whole_is_known;
  parallel_for(std::ssize(left_out), threads, [&](Index i, int /*member*/) {
    const std::optional<AnyModel> rest = model_without_rows(model, left_out[i]);
    if (!rest) return;
    SamplerOptions settings = refit_settings(fit, {.threads = 1}, i);
    settings.chains = std::min(settings.chains, 2);
    settings.draws = std::max(settings.draws, 1000);
    const Fit refit = sample(*rest, settings);
    RowEvidence evidence(fit, left_out[i], resp);
    Rng rng(seed_for_part(settings.seed, -1));
    Vector log_likelihood(refit.draws().size());
    for (Index s = 0; s < log_likelihood.size(); ++s)
      log_likelihood[s] = evidence(refit.draws().values().row(s), &rng).sum();
    const WeightAverage average = average_weights({log_likelihood, refit.draws().chains()}, false);
    scores[i] = {average.log_mean, average.mcse, 0,
                 !refit.failed() && average.has_light_tail(0.7) && average.mcse <= largest_credible_mcse};
    if (refit.failed() || !resp.empty() || (scores[i].reliable && average.mcse <= ample_mcse)) return;
    std::call_once(whole_is_known, [&] { whole = evidence_up_to_priors(fit, -1); });
    const Evidence others = evidence_up_to_priors(refit, i);
    const bool is_better = !scores[i].reliable || std::hypot(whole.mcse, others.mcse) < average.mcse;
    if (whole.reliable && others.reliable && is_better)
      scores[i] = {whole.log_ml - others.log_ml, others.mcse, whole.mcse, true};
  });
  return scores;
}

}  // namespace lindley::detail
