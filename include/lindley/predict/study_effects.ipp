#pragma once

#include "lindley/predict/study_effects.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/special.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {

namespace detail {

// With sigma beside the standard error s, a study's true effect is normal(mu, sigma) too. Given its estimate
// y, that is normal with the mean  mu + k (y - mu)  and the variance  k s^2,  where  k = sigma^2 / (sigma^2 +
// s^2).
inline void add_own_deviations(const ModelDraws& source, const Matrix& sigmas, Matrix& effects, Rng& rng) {
  for (Index row = 0; row < sigmas.cols(); ++row) {
    const Observation study = source.design().rows().observation(row);
    const bool is_given = !source.is_prior() && !std::isnan(study.response) && study.weight > 0;
    const double variance = square(study.standard_error);
    for (Index s = 0; s < sigmas.rows(); ++s) {
      const double sigma = sigmas(s, row), k = square(sigma) / (square(sigma) + variance);
      effects(s, row) += is_given
                             ? k * (study.response - effects(s, row)) + std::sqrt(k * variance) * rng.normal()
                             : sigma * rng.normal();
    }
  }
}

inline void require_meta_analysis(const AnyModel& model) {
  require_one_response(model);
  const FamilyUse& use = model.design().family_use();
  if (!use.has_standard_errors)
    throw Error("studies need their standard errors: write " + model.design().response_name() +
                " | se(...) ~ ...");
  if (use.keeps_sigma && (model.likelihood().parameters().size() > 2 || use.censored)) {
    throw Error(
        "beside sigma, only an uncensored normal response gives each study a true effect; give each row a "
        "level of a grouping in place of sigma");
  }
}

}  // namespace detail

LINDLEY_INLINE StudyEffects study_effects(const ModelDraws& source, const StudyEffectOptions& options) {
  const AnyModel& model = source.model();
  const Design& design = source.design();
  detail::require_meta_analysis(model);
  const std::vector<FamilyParameter>& parameters = model.likelihood().parameters();
  const Index count = design.rows().size;
  std::vector<std::string> ids;
  for (Index g = 0; g < std::ssize(design.factors()); ++g)
    detail::append_new(ids, detail::grouping_columns(design, g));

  // Without their ids, all rows belong to one new study.
  const Table nameless =
      design.data().select(detail::filtered(design.data().names(), [&](const std::string& name) {
        return !detail::has_name(ids, name) || detail::is_predictor(detail::variable_named(design, name));
      }));
  RowOptions row_options{
      .outcome = detail::is_mixture(model) ? Outcome::mean() : Outcome::parameter(parameters[0].name),
      .seed = options.seed,
      .threads = options.threads,
      .ignores_autoregression = true};
  const RowEngine fitted(source, row_options);
  Matrix values = fitted.matrix();
  for (const For target : {For::population, For::new_level}) {
    RowOptions others = row_options;
    others.target = target;
    others.rows = nameless;
    detail::append_columns(values,
                           RowEngine(source, others)
                               .weighted_sums(std::vector<Index>(count),
                                              std::vector<double>(count, 1 / static_cast<double>(count)), 1));
  }
  if (design.family_use().keeps_sigma) {
    row_options.outcome = Outcome::parameter(parameters[1].name);
    const Matrix sigmas = RowEngine(source, row_options).matrix();
    Rng rng = Rng(options.seed).stream(4);
    detail::add_own_deviations(source, sigmas, values, rng);
    for (Index s = 0; s < values.rows(); ++s)
      values(s, count + 1) += sigmas(s, rng.below(count)) * rng.normal();
  }

  Estimates effects{.outcome = "the studies' effects", .level = options.level, .hdi = false};
  for (Index row = 0; row < count; ++row) {
    effects.rows.push_back({ids.empty() ? std::to_string(row + 1)
                                        : detail::joined(detail::labels_at(design.data(), ids, row), " / ")});
  }
  effects.rows.insert(effects.rows.end(), {{"pooled"}, {"new study"}});
  effects =
      detail::summarised(std::move(effects), std::move(values), source.draws().chains(), fitted.warnings());

  const auto summary = [&](Index row) {
    return StudyEffects::Summary{effects.rows[row].estimate, effects.rows[row].interval};
  };
  StudyEffects result{.response = detail::response_title(model),
                      .pooled = summary(count),
                      .new_study = summary(count + 1),
                      .level = options.level,
                      .notes = detail::origin_notes(source),
                      .values = effects.values};
  const double reach = normal_quantile((1 + options.level) / 2);
  for (Index row = 0; row < count; ++row) {
    const Observation study = design.rows().observation(row);
    const double y = study.response, error = study.standard_error;
    result.studies.push_back(
        {effects.rows[row].name, y, error, {y - reach * error, y + reach * error}, summary(row)});
  }
  if (std::ranges::any_of(design.variables(), detail::is_predictor))
    result.notes.emplace_back(
        "The pooled effect and the new study are averaged over the studies' moderators.");
  return result;
}

LINDLEY_INLINE Sheet tabulate(const StudyEffects& result) {
  Sheet sheet{.key = "study_effects",
              .title = "Reported and true " + result.response + " of each study",
              .columns = {{"name", "Study"},
                          {"observed", "Reported", Style::estimate},
                          {"standard_error", "SE", Style::estimate},
                          {"estimate", "Median", Style::estimate},
                          detail::lower_column(result.level, "CI"),
                          detail::upper_column(result.level, "CI")},
              .notes = result.notes,
              .warnings = result.values.warnings()};
  const auto add = [&](const std::string& name, const SheetCell& observed, const SheetCell& error,
                       const StudyEffects::Summary& effect) {
    sheet.rows.push_back(
        {name, observed, error, effect.estimate, effect.interval.lower, effect.interval.upper});
  };
  for (const StudyEffects::Study& study : result.studies)
    add(study.name, study.observed, study.standard_error, study.effect);
  add("pooled", {}, {}, result.pooled);
  add("new study", {}, {}, result.new_study);
  return sheet;
}

}  // namespace lindley
