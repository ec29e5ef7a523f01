#pragma once

#include "lindley/evidence/loo.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "lindley/detail/evidence/gaussian_levels.hpp"
#include "lindley/detail/evidence/level_integrals.hpp"
#include "lindley/detail/evidence/refit_scores.hpp"
#include "lindley/detail/evidence/row_evidence.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/draws/psis.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

inline void add_up_scores(Loo& result, double shared_mcse = 0) {
  result.elpd_loo = result.pointwise.sum();
  result.se = error_of_sum(result.pointwise);
  if (result.unreliable.empty()) result.mcse = std::hypot(result.pointwise_mcse.norm(), shared_mcse);
}

// Collects the results of rows or levels. Threads may score different ones at once.
class HeldOutScores {
 public:
  HeldOutScores(Index units, Index draws, double efficiency)
      : scores_(units), draws_(draws), efficiency_(efficiency) {}

  // `held_out` is the log likelihood that gives the weights, and `within` the one that measures the fit.
  void score(Index unit, const Vector& held_out, const Vector& within) {
    score_part(unit, held_out, held_out, within);
  }
  // Only a part of what is held out is `scored`.
  void score_part(Index unit, const Vector& held_out, const Vector& scored, const Vector& within) {
    const bool has_no_say = held_out.minCoeff() == held_out.maxCoeff();  // as under a weight of zero
    const SmoothedWeights smoothed = psis(Vector(-held_out), efficiency_);
    const Eigen::ArrayXd log_terms = smoothed.log_weights + scored;
    const double largest = log_terms.maxCoeff(), best = within.maxCoeff();
    const Eigen::ArrayXd terms = (log_terms - largest).exp();
    scores_[unit] = {largest + std::log(terms.sum()), best + std::log((within.array() - best).exp().mean()),
                     (terms / terms.sum() - smoothed.log_weights.array().exp()).square().sum() / efficiency_,
                     has_no_say ? 0 : smoothed.pareto_k};
  }
  void repeat(Index unit, Index like) { scores_[unit] = scores_[like]; }

  [[nodiscard]] Loo total() const {
    Loo result{.p_loo = 0,
               .pointwise = Vector(std::ssize(scores_)),
               .pointwise_mcse = Vector(std::ssize(scores_)),
               .pareto_k = Vector(std::ssize(scores_)),
               .k_limit = pareto_k_limit(draws_)};
    for (Index i = 0; i < std::ssize(scores_); ++i) {
      result.pointwise[i] = scores_[i].elpd;
      result.pointwise_mcse[i] = std::sqrt(scores_[i].variance);
      result.pareto_k[i] = scores_[i].pareto_k;
      result.p_loo += scores_[i].within - scores_[i].elpd;
      if (scores_[i].pareto_k > result.k_limit) result.unreliable.push_back(i);
    }
    std::sort(result.unreliable.begin(), result.unreliable.end(), [&](Index a, Index b) {
      return std::pair(-result.pareto_k[a], a) < std::pair(-result.pareto_k[b], b);
    });
    add_up_scores(result);
    return result;
  }

 private:
  struct Score {
    double elpd, within, variance, pareto_k;
  };

  std::vector<Score> scores_;
  Index draws_;
  double efficiency_;
};

LINDLEY_INLINE double typical_efficiency(const DrawsSummary& parameters, Index draws_used) {
  std::vector<double> sizes;
  for (const VariableSummary& row : parameters.rows) {
    if (row.ess_bulk > 0) sizes.push_back(row.ess_bulk);
  }
  return sizes.empty() ? 1 : std::min(1.0, median(sizes) / static_cast<double>(draws_used));
}

inline HeldOutScores scores_for(const Fit& fit, Index units, Index draws) {
  return {units, draws, typical_efficiency(fit.population(), draws)};
}

LINDLEY_INLINE Loo scores_of_columns(Index observations, Index draws, double efficiency, int threads,
                                     const std::function<Matrix(Index)>& columns_from) {
  HeldOutScores scores(observations, draws, efficiency);
  for (Index first = 0; first < observations;) {
    const Matrix columns = columns_from(first);
    for (Index i = 0; i < columns.cols(); ++i) {
      if (columns.col(i).allFinite()) continue;
      throw Error("the log likelihood of observation " + std::to_string(first + i + 1) +
                  " is not finite in every draw");
    }
    parallel_for(columns.cols(), threads, [&](Index i, int /*member*/) {
      const Vector column = columns.col(i);
      scores.score(first + i, column, column);
    });
    first += columns.cols();
  }
  return scores.total();
}

inline Loo leave_rows_out(const Fit& fit, int threads) {
  const RowEngine engine(fit, {.outcome = Outcome::log_likelihood(), .threads = threads});
  HeldOutScores scores = scores_for(fit, engine.rows(), engine.draws());
  engine.for_each_row([&](std::span<const Index> rows, const Vector& draws, int /*member*/) {
    scores.score(rows.front(), draws, draws);
    for (const Index row : rows.subspan(1)) scores.repeat(row, rows.front());
  });
  return scores.total();
}

inline Loo leave_gaussian_rows_out(const Fit& fit, Index grouping, int threads) {
  const GaussianGrouping shared(fit, grouping);
  HeldOutScores scores = scores_for(fit, fit.model().design().rows().size, fit.draws().size());
  for_each_with_scratch(shared.rows_of_levels().size(), threads, [&] {
    return [&, worker = std::make_shared<GaussianLevel>(shared)](Index level) {
      worker->move_to(level);
      Vector given_others, given_effects;
      for (const int row : shared.rows_of_levels()[level]) {
        worker->score_row(row, given_others, given_effects);
        scores.score(row, given_others, given_effects);
      }
    };
  });
  return scores.total();
}

inline Loo leave_gaussian_levels_out(const Fit& fit, Index grouping, int threads) {
  const GaussianGrouping shared(fit, grouping);
  HeldOutScores scores = scores_for(fit, shared.rows_of_levels().size(), fit.draws().size());
  for_each_with_scratch(shared.rows_of_levels().size(), threads, [&] {
    return [&, worker = std::make_shared<GaussianLevel>(shared)](Index level) {
      const Vector log_likelihood = worker->move_to(level);
      scores.score(level, log_likelihood, log_likelihood);
    };
  });
  return scores.total();
}

inline Loo leave_levels_out(const Fit& fit, Index grouping, int threads) {
  constexpr Index most_draws = 4000;
  const FittedPosterior fitted(fit, Method::transported);
  const Index place = layout_place(fitted.population().layout(), grouping);
  const LatentLayout::Group& group = fitted.population().layout().groups[place];
  const LevelProposals proposals(fitted, place);
  const Lattice lattice(group.effects > 3 ? 32 : 16, group.effects);
  const std::vector<Index> rows = spaced_rows(fit.draws(), most_draws);
  Matrix log_likelihoods(std::ssize(rows), group.levels);
  for_each_with_scratch(log_likelihoods.rows(), threads, [&] {
    return [&, reader = std::make_shared<DrawReader>(fitted.population(), fit.draws()),
            integrals = std::make_shared<LevelIntegrals>(proposals)](Index i) {
      reader->read_all(rows[i]);
      log_likelihoods.row(i) = integrals->estimate_through_draw(reader->point, lattice);
    };
  });
  HeldOutScores scores = scores_for(fit, group.levels, log_likelihoods.rows());
  for (Index level = 0; level < group.levels; ++level)
    scores.score(level, log_likelihoods.col(level), log_likelihoods.col(level));
  return scores.total();
}

// For any model, with nothing integrated out but latent values. `resp` is empty unless it is one of several.
inline Loo leave_any_rows_out(const Fit& fit, const Partition<Index>& units, const std::string& resp,
                              int threads) {
  constexpr Index values_at_once = 16'000'000, most_costly_draws = 2000;
  const Design& design = fit.model().design();
  const std::vector<Index> draws = spaced_rows(
      fit.draws(), design.has_state() || !design.latents().empty() ? most_costly_draws : fit.draws().size());
  HeldOutScores scores = scores_for(fit, units.size(), std::ssize(draws));
  const Index at_once = 1 + values_at_once / std::ssize(draws);
  for (Index first = 0; first < units.size(); first += at_once) {
    const Index count = std::min(at_once, units.size() - first), start = units.starts[first];
    const auto rows = std::span(units.members).subspan(start, units.starts[first + count] - start);
    const auto log_likelihoods = [&](const std::string& only) {
      Matrix sums(std::ssize(draws), count);
      for_each_with_scratch(sums.rows(), threads, [&] {
        return [&, evidence = std::make_shared<RowEvidence>(fit, rows, only)](Index i) {
          const Vector terms = (*evidence)(fit.draws().values().row(draws[i]));
          for (Index u = 0; u < count; ++u)
            sums(i, u) = terms.segment(units.starts[first + u] - start, std::ssize(units[first + u])).sum();
        };
      });
      return sums;
    };
    const Matrix whole = log_likelihoods(""), part = resp.empty() ? Matrix() : log_likelihoods(resp);
    parallel_for(count, threads, [&](Index u, int /*member*/) {
      const Vector scored = (resp.empty() ? whole : part).col(u);
      scores.score_part(first + u, whole.col(u), scored, scored);
    });
  }
  return scores.total();
}

// The sampler's sums by level give a level no latent values, and no rows of a response without its effects.
inline bool can_integrate_levels(const Design& design, Index factor) {
  return design.latents().empty() && std::ranges::all_of(design.responses(), [&](const Design& response) {
           return has_name(response.grouping_names(), design.grouping_names()[factor]);
         });
}

// Where each row has a level of its own, leaving out the row leaves out the level, whose effect can then be
// integrated out. Without that, most rows would need a refit.
inline std::optional<Loo> leave_own_levels_out(const Fit& fit, int threads) {
  const Design& design = fit.model().design();
  for (Index g = 0; g < std::ssize(design.factors()); ++g) {
    if (std::ssize(design.groupings()[g].levels) != design.rows().size || !can_integrate_levels(design, g))
      continue;
    const Loo by_level = leave_levels_out(fit, g, threads);
    const std::vector<int>& levels = design.rows().groups[g].level;
    Loo result = by_level;
    result.pointwise = by_level.pointwise(levels);
    result.pointwise_mcse = by_level.pointwise_mcse(levels);
    result.pareto_k = by_level.pareto_k(levels);
    for (Index& unit : result.unreliable)
      unit = std::find(levels.begin(), levels.end(), unit) - levels.begin();
    result.integrated = design.grouping_names()[g];
    return result;
  }
  return std::nullopt;
}

inline Loo scores_without_refits(const Fit& fit, const HeldOutUnits& units, const Partition<Index>& rows,
                                 const std::string& resp, int threads) {
  const AnyModel& model = fit.model();
  const Design& design = model.design();
  if (const auto factor = factor_of_units(design, units); factor && can_integrate_levels(design, *factor)) {
    Loo result = (model.is_gaussian() ? leave_gaussian_levels_out : leave_levels_out)(fit, *factor, threads);
    result.integrated = units.name;
    return result;
  }
  if (!units.are_rows() || !resp.empty()) return leave_any_rows_out(fit, rows, resp, threads);
  if (model.is_gaussian() && design.is_grouped()) {
    const Index largest = lay_out(model).primary().grouping;
    Loo result = leave_gaussian_rows_out(fit, largest, threads);
    result.integrated = design.grouping_names()[largest];
    return result;
  }
  if (std::optional<Loo> by_level = leave_own_levels_out(fit, threads)) return std::move(*by_level);
  return model.responses().empty() && design.latents().empty() ? leave_rows_out(fit, threads)
                                                               : leave_any_rows_out(fit, rows, resp, threads);
}

inline Partition<Index> rows_of_units(const AnyModel& model, const HeldOutUnits& units,
                                      const std::string& resp) {
  if (!units.are_rows()) return partition_by<Index>(units.of_row, std::ssize(units.labels));
  const std::vector<Index> rows = resp.empty() ? all_positions(model.design().rows().size)
                                               : model.response(resp).design().rows_in_whole();
  return {rows, all_positions<Index>(std::ssize(rows) + 1)};
}

LINDLEY_INLINE Loo leave_units_out(const Fit& fit, const HeldOutUnits& units, const LooOptions& options) {
  require_valid(options);
  const AnyModel& model = fit.model();
  const std::string resp = model.responses().empty() ? "" : options.resp;
  const Partition<Index> rows = rows_of_units(model, units, resp);
  Loo result = scores_without_refits(fit, units, rows, resp, options.threads);
  result.group = units.name;
  result.levels = units.labels;
  result.level_of_row = units.of_row;
  result.model = resp.empty() ? model : model.response(resp);
  result.warnings = fit.draws().warnings();
  if (fit.failed()) return with_tail_warning(std::move(result));

  std::vector<Index> worst = result.unreliable;
  const bool has_too_many = std::ssize(worst) > options.refits;
  if (has_too_many) worst.resize(options.refits);
  const auto left_out = mapped(worst, [&](Index unit) { return rows[unit]; });
  take_refit_scores(worst, refit_scores(fit, left_out, resp, options.threads), result);
  return with_tail_warning(std::move(result),
                           has_too_many ? " Allow more than " + counted(options.refits, "refit") + "."
                                        : " Their refits gave no reliable score either.");
}

LINDLEY_INLINE void take_refit_scores(const std::vector<Index>& units, const std::vector<RefitScore>& scores,
                                      Loo& result) {
  double shared_mcse = 0;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (!scores[i].reliable) continue;
    result.p_loo += result.pointwise[units[i]] - scores[i].elpd;
    result.pointwise[units[i]] = scores[i].elpd;
    result.pointwise_mcse[units[i]] = scores[i].mcse;
    shared_mcse += scores[i].shared_mcse;
    result.refitted.push_back(units[i]);
    std::erase(result.unreliable, units[i]);
  }
  add_up_scores(result, shared_mcse);
  for (std::size_t i = 0; i < units.size(); ++i)
    result.pointwise_mcse[units[i]] = std::hypot(result.pointwise_mcse[units[i]], scores[i].shared_mcse);
}

LINDLEY_INLINE void require_valid(const LooOptions& options) {
  if (options.refits < 0) throw Error("refits must be 0 or more, not " + std::to_string(options.refits));
}

inline std::string held_out_name(const Loo& result, Index unit) {
  if (!result.model) return "observation " + std::to_string(unit + 1);
  return result.group.empty() ? result.model->design().data().place(unit)
                              : result.group + " " + result.levels[unit];
}

LINDLEY_INLINE Loo with_tail_warning(Loo result, const std::string& advice) {
  if (result.unreliable.empty()) return result;
  result.warnings.push_back("Pareto k is above " + rounded_text(result.k_limit, 2) + " for " +
                            std::to_string(result.unreliable.size()) + " of " +
                            counted(result.pointwise.size(), result.group.empty() ? "row" : "level") +
                            ", the worst being " + held_out_name(result, result.unreliable.front()) +
                            ". They sway the posterior too much to be left out without a refit, so their "
                            "scores are probably too good." +
                            advice);
  return result;
}

inline Sheet held_out_sheet(const Loo& result, std::string key, std::string title,
                            std::span<const Index> units) {
  Sheet sheet{.key = std::move(key),
              .title = std::move(title),
              .columns = {{"name", "Left out"},
                          {"elpd_loo", "elpd_loo", Style::three_decimals},
                          {"pareto_k", "Pareto k", Style::three_decimals}}};
  for (const Index unit : units)
    sheet.rows.push_back({held_out_name(result, unit), result.pointwise[unit], result.pareto_k[unit]});
  return sheet;
}

inline std::vector<std::string> notes_on_scores(const Design& design) {
  std::vector<std::string> notes;
  if (design.is_sequential())
    notes.emplace_back("Later rows depend on earlier ones, so only whole sequences are left out.");
  if (!design.responses().empty()) notes.emplace_back("Each row is scored with all its responses.");
  if (!design.response_key().empty())
    notes.push_back("Whole rows are left out, and only " + design.response_name() + " is scored.");
  for (const LatentVariable& latent : design.latents()) {
    notes.push_back("The unknown values of " + latent.name + " are integrated out" +
                    (latent.has_own_prior ? ", and the measured ones are scored too." : "."));
  }
  return notes;
}

LINDLEY_INLINE double error_of_sum(const Vector& terms) {
  return std::sqrt(static_cast<double>(terms.size())) * sd(terms);
}

}  // namespace detail

LINDLEY_INLINE Loo loo(const Fit& fit, const LooOptions& options) {
  return detail::leave_units_out(fit, detail::held_out_units({&fit.model(), 1}, options.group, options.resp),
                                 options);
}

LINDLEY_INLINE Loo loo(const Matrix& log_likelihood, double relative_efficiency) {
  if (log_likelihood.rows() < 2 || log_likelihood.cols() < 1) {
    throw Error("the log likelihood needs a row for each draw, and a column for each observation");
  }
  return detail::with_tail_warning(
      detail::scores_of_columns(log_likelihood.cols(), log_likelihood.rows(), relative_efficiency, 1,
                                [&](Index first) -> Matrix { return log_likelihood.col(first); }));
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const Loo& result) {
  constexpr std::size_t most_listed = 10;
  Sheet totals{
      .key = "loo",
      .title = "Leave-one-" + (result.group.empty() ? "" : result.group + "-") + "out cross-validation",
      .columns = {{"elpd_loo", "elpd_loo", Style::estimate},
                  {"se", "SE", Style::estimate},
                  {"p_loo", "p_loo", Style::estimate},
                  {"mcse", "MCSE"},
                  {"count", result.group.empty() ? "Rows" : "Levels", Style::whole},
                  {"largest_k", "Largest Pareto k", Style::three_decimals},
                  {"refitted", "Refitted for a high k", Style::whole},
                  {"high_k", "Left with k too high", Style::whole}},
      .rows = {{result.elpd_loo, result.se, result.p_loo, detail::cell_if_defined(result.mcse),
                result.pointwise.size(), result.pareto_k.maxCoeff(), std::ssize(result.refitted),
                std::ssize(result.unreliable)}},
      .record = true,
      .warnings = result.warnings};
  if (result.model) totals.notes = detail::notes_on_scores(result.model->design());
  if (!result.integrated.empty())
    totals.notes.push_back("The effects of " + result.integrated + " are integrated out.");
  if (result.unreliable.empty()) return {totals};
  return {totals, detail::held_out_sheet(
                      result, "high_k", "Highest Pareto k",
                      std::span(result.unreliable).first(std::min(most_listed, result.unreliable.size())))};
}

LINDLEY_INLINE Sheet pointwise_sheet(const Loo& result) {
  const std::vector<Index> all = detail::all_positions(std::ssize(result.pointwise));
  Sheet sheet = detail::held_out_sheet(result, "pointwise", "Pointwise cross-validation", all);
  sheet.warnings = result.warnings;
  return sheet;
}

}  // namespace lindley
