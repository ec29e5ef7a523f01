#pragma once

#include "lindley/detail/evidence/row_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/special.hpp"
#include "lindley/detail/engine/cells/response_rows.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/draws/statistics.hpp"

namespace lindley::detail {

LINDLEY_INLINE RowEvidence::RowEvidence(const Fit& fit, std::span<const Index> rows, const std::string& resp)
    : size_(std::ssize(rows)),
      lattice_(fit.model().design().latents().size() > 1 ? 32 : 16,
               std::ssize(fit.model().design().latents())) {
  const AnyModel& model = fit.model();
  const Design& design = model.design();
  if (model.has_rescor() && resp.empty()) {
    const Table table = design.data().take(rows);
    DesignRows own = design.rows_for(table);
    const Matrix responses = correlated_responses(design).columns;
    own.columns.resize(responses.rows(), size_);
    for (Index i = 0; i < size_; ++i) own.columns.col(i) = responses.col(rows[i]);
    parts_.push_back({{model, table, std::move(own)}, model.places_of(model), all_positions(size_)});
    return;
  }
  std::vector<Index> place_of_row(design.rows().size, -1);
  for (Index i = 0; i < size_; ++i) place_of_row[rows[i]] = i;
  for (const AnyModel& response : resp.empty() ? model.each_response() : std::vector{model.response(resp)})
    add_response(model, response, place_of_row);
  for (Index latent = 0; latent < std::ssize(design.latents()); ++latent)
    add_latent(fit, latent, place_of_row);
}

LINDLEY_INLINE void RowEvidence::add_response(const AnyModel& model, const AnyModel& response,
                                              std::span<const Index> place_of_row) {
  const Design& design = response.design();
  const auto place = [&](Index row) {
    return place_of_row[model.responses().empty() ? row : design.rows_in_whole()[row]];
  };
  const std::vector<Index> own =
      positions_where(design.rows().size, [&](Index row) { return place(row) >= 0; });
  if (own.empty()) return;
  const Table table = design.data().take(own);
  parts_.push_back(
      {{response, table, design.rows_for(table)}, model.places_of(response), mapped(own, place)});
}

LINDLEY_INLINE void RowEvidence::add_latent(const Fit& fit, Index latent,
                                            std::span<const Index> place_of_row) {
  constexpr double width_per_sd = 0.8;
  const AnyModel& model = fit.model();
  const Design& design = model.design();
  const LatentVariable& described = design.latents()[latent];
  const Index distribution =
      described.has_own_prior
          ? model.variables().scalars + model.priors().scalar_for(ModelParameter::Use::latent_mean, latent)
          : -1;
  std::vector<Index> missing;
  for (const LatentValue& value : design.latent_values(latent)) {
    if (place_of_row[value.row] < 0) continue;
    const Index variable = model.variables().groups[described.grouping].effect(value.level, 0);
    const QuantityView draws = fit.draws().column(variable);
    unknowns_.push_back({value, place_of_row[value.row], latent, variable, distribution, mean(draws),
                         width_per_sd * sd(draws)});
    if (value.is_missing) missing.push_back(value.row);
  }
  if (described.has_own_prior || missing.empty()) return;

  // In its own formula, a missing value's origin stands in for the response.
  const AnyModel& response = model.responses()[design.predictors()[described.uses.back().predictor].response];
  const Table table = design.data().take(missing);
  DesignRows own = response.design().rows_for(table);
  own.response.setConstant(own.size, described.mean);
  parts_.push_back({{response, table, std::move(own)},
                    model.places_of(response),
                    mapped(missing, [&](Index row) { return place_of_row[row]; })});
}

LINDLEY_INLINE Vector RowEvidence::given_true_values(const Vector& draw) {
  Vector totals = Vector::Zero(size_);
  for (Part& part : parts_) {
    const Vector own = part.rows.log_likelihoods(mapped(part.variables, [&](Index v) { return draw[v]; }));
    for (Index i = 0; i < own.size(); ++i) totals[part.places[i]] += own[i];
  }
  return totals;
}

LINDLEY_INLINE Vector RowEvidence::operator()(Vector draw, Rng* rng) {
  if (unknowns_.empty()) return given_true_values(draw);
  const auto log_standard_normal = [](double z) { return -z * z / 2 - log_sqrt_two_pi; };
  const std::vector<double> shifts = mapped(unknowns_, [&](const Unknown& one) {
    return rng != nullptr ? rng->uniform() : inv_logit((draw[one.variable] - one.centre) / one.width);
  });
  Vector totals = Vector::Constant(size_, -infinity);
  for (Index point = 0; point < lattice_.points(); ++point) {
    Vector terms = Vector::Zero(size_);
    for (std::size_t j = 0; j < unknowns_.size(); ++j) {
      constexpr double edge = 1e-15;
      const auto& [value, place, coordinate, variable, distribution, centre, width] = unknowns_[j];
      const double p = std::clamp(std::fmod(shifts[j] + lattice_.at(point, coordinate), 1.0), edge, 1 - edge);
      const double u = draw[variable] = centre + width * logit(p);
      terms[place] += std::log(width / (p * (1 - p))) +
                      (value.is_missing ? std::log(value.scale) : log_standard_normal(u));
      if (distribution < 0) continue;
      const double spread = draw[distribution + 1];
      terms[place] += log_standard_normal((value.origin + value.scale * u - draw[distribution]) / spread) -
                      std::log(spread);
    }
    terms += given_true_values(draw);
    for (Index i = 0; i < size_; ++i) {
      // A likelihood that is undefined, far out in a tail, counts as zero.
      if (std::isfinite(terms[i])) totals[i] = log_sum_exp(totals[i], terms[i]);
    }
  }
  return totals.array() - std::log(static_cast<double>(lattice_.points()));
}

}  // namespace lindley::detail
