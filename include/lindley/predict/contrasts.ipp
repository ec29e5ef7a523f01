#pragma once

#include "lindley/predict/contrasts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

inline constexpr Index most_contrasts = 20'000;

struct ContrastTerms {
  std::string name{};
  std::vector<std::pair<Index, double>> terms{};  // positions and their weights
};

// Some rows of the estimates, and their labels for some of the factors.
struct EstimateGroup {
  std::vector<std::string> labels{};
  std::vector<Index> rows{};
};

inline void require_few_contrasts(Index count) {
  if (count <= most_contrasts) return;
  throw Error("that would be over " + counted(most_contrasts, "contrast") +
              "; compare within groups, or with a reference");
}

// In order of appearance.
inline std::vector<EstimateGroup> estimate_groups(const Estimates& estimates, std::span<const Index> rows,
                                                  std::span<const Index> factors) {
  std::vector<EstimateGroup> groups;
  std::map<std::vector<std::string>, std::size_t> positions;
  for (const Index row : rows) {
    std::vector<std::string> labels;
    for (const Index factor : factors) labels.push_back(estimates.rows[row].labels[factor]);
    const auto [entry, is_new] = positions.try_emplace(labels, groups.size());
    if (is_new) groups.push_back({labels});
    groups[entry->second].rows.push_back(row);
  }
  return groups;
}

inline std::string group_name(const Estimates& estimates, std::span<const Index> factors,
                              const EstimateGroup& group) {
  std::vector<std::string> names;
  for (const Index factor : factors) names.push_back(estimates.factors[factor]);
  return combination_name(names, group.labels);
}

inline std::vector<ContrastTerms> weighted_contrasts(std::span<const std::string> names,
                                                     const ContrastOptions& options) {
  std::vector<ContrastTerms> result;
  for (const auto& [name, weights] : options.weights) {
    if (weights.size() != names.size()) {
      throw Error("the contrast " + in_quotes(name) + " has " + counted(std::ssize(weights), "weight") +
                  ", but needs " + std::to_string(names.size()) + ": for " + joined(names, ", "));
    }
    ContrastTerms& one = result.emplace_back();
    one.name = name.empty() ? "contrast " + std::to_string(result.size()) : name;
    for (Index i = 0; i < std::ssize(weights); ++i) {
      if (!std::isfinite(weights[i]))
        throw Error("a weight of the contrast " + in_quotes(name) + " is not finite");
      if (weights[i] != 0) one.terms.emplace_back(i, weights[i]);
    }
  }
  return result;
}

inline Index reference_position(std::span<const std::string> names, const std::string& reference) {
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (reference.empty() || names[i] == reference || names[i].ends_with("=" + reference)) return i;
  }
  return position_of(reference, names, "reference level");
}

inline std::vector<ContrastTerms> contrasts_among(std::span<const std::string> names,
                                                  const ContrastOptions& options) {
  if (!options.weights.empty()) return weighted_contrasts(names, options);
  std::vector<ContrastTerms> result;
  const auto operand = [&](Index i) {
    const auto has = [&](const char* sign) { return names[i].find(sign) != std::string::npos; };
    return has(" - ") || has(" + ") || has(" / ") ? "(" + names[i] + ")" : names[i];
  };
  const auto add = [&](Index plus, Index minus) {
    if (options.reverse) std::swap(plus, minus);
    result.push_back(
        {operand(plus) + (options.ratio ? " / " : " - ") + operand(minus), {{plus, 1}, {minus, -1}}});
    require_few_contrasts(std::ssize(result));
  };
  const ContrastMethod method = options.method.value_or(
      options.reference.empty() ? ContrastMethod::pairwise : ContrastMethod::reference);
  const Index reference = reference_position(names, options.reference);
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (method == ContrastMethod::reference && i != reference) add(i, reference);
    if (method == ContrastMethod::consecutive && i > 0) add(i, i - 1);
    for (Index j = i + 1; method == ContrastMethod::pairwise && j < std::ssize(names); ++j) add(i, j);
  }
  return result;
}

// Contrasts across the first list of factors, of the contrasts across the next, and so on.
inline std::vector<ContrastTerms> nested_contrasts(const Estimates& estimates, std::span<const Index> rows,
                                                   std::span<const std::vector<Index>> across,
                                                   const ContrastOptions& options) {
  if (across.empty()) return {{"", {{rows.front(), 1}}}};
  std::vector<std::string> names;
  std::vector<std::vector<ContrastTerms>> inner;
  for (const EstimateGroup& group : estimate_groups(estimates, rows, across.front())) {
    names.push_back(group_name(estimates, across.front(), group));
    inner.push_back(nested_contrasts(estimates, group.rows, across.subspan(1), options));
    const auto same = [](const ContrastTerms& a, const ContrastTerms& b) { return a.name == b.name; };
    if (!std::ranges::equal(inner[0], inner.back(), same)) {
      throw Error("interaction contrasts need every combination of levels, but " + names[0] + " and " +
                  names.back() + " have different ones");
    }
  }
  std::vector<ContrastTerms> result;
  for (const ContrastTerms& outer : contrasts_among(names, options)) {
    for (std::size_t i = 0; i < inner[0].size(); ++i) {
      ContrastTerms& both = result.emplace_back();
      both.name = outer.name + (across.size() > 1 ? " : " : "") + inner[0][i].name;
      for (const auto& [group, weight] : outer.terms) {
        for (const auto& [row, inner_weight] : inner[group][i].terms)
          both.terms.emplace_back(row, weight * inner_weight);
      }
      require_few_contrasts(std::ssize(result));
    }
  }
  return result;
}

inline void check_contrast_options(const ContrastOptions& options) {
  if (!options.weights.empty() &&
      (options.method || !options.reference.empty() || options.reverse || options.interaction)) {
    throw Error("custom weights say all: give no method, reference, reverse or interaction with them");
  }
  if (!options.reference.empty() &&
      options.method.value_or(ContrastMethod::reference) != ContrastMethod::reference) {
    throw Error("the reference " + in_quotes(options.reference) +
                " applies only to the method \"reference\"");
  }
  if (options.interaction && !options.reference.empty()) {
    throw Error(
        "interaction contrasts take each factor's first level as its reference; order the levels with `at`");
  }
}

// The natural logarithms whose differences are log ratios: of the measures, with any shift included.
inline Matrix log_measures(const Estimates& estimates) {
  using Transform = Scale::Transform;
  Scale scale = estimates.scale;
  if (scale.is_change()) scale.origin = 0;
  const bool is_plain = scale.is_proportional() || scale.transform == Transform::logit ||
                        scale.transform == Transform::identity;
  if (estimates.log_ratios.size() > 0) return estimates.log_ratios;
  if (scale.transform == Transform::other || scale.is_circular || (scale.is_change() && !is_plain)) {
    throw Error("a ratio of " + estimates.outcome + " means nothing; estimate the mean, and compare that");
  }
  Matrix logs = estimates.values.values();
  for (Index i = 0; i < logs.size(); ++i)
    logs(i) = scale.log_measure(logs(i), estimates.shifts.size() > 0 ? estimates.shifts(i) : 0);
  return logs;
}

inline Estimates contrast_heading(const Estimates& estimates, const ContrastOptions& options) {
  const Scale& scale = estimates.scale;
  const bool is_odds = scale.transform == Scale::Transform::logit;
  const bool is_plain = scale.transform == Scale::Transform::identity && scale.origin == 0;
  const std::string measure = is_plain || is_odds ? estimates.outcome : scale.units;
  const std::string kind = !options.ratio ? "Contrasts of "
                           : is_odds      ? "Odds ratios from "
                           : is_plain     ? "Ratios of "
                                          : "Ratios of " + measure + ", back-transformed from ";
  Estimates result{.key = "contrasts",
                   .title = kind + estimates.outcome,
                   .outcome = options.ratio ? "ratios of " + measure : "contrasts of " + estimates.outcome,
                   .scale = options.interaction ? scale.differenced().differenced() : scale.differenced(),
                   .factors = {"contrast"},
                   .level = estimates.level,
                   .hdi = estimates.hdi,
                   .notes = estimates.notes};
  if (options.ratio) result.scale = {.units = is_odds ? "odds" : scale.units, .form = Scale::Form::ratio};
  if (options.ratio && scale.is_shifted())
    result.notes.push_back("Ratios are of " + scale.units + ", with its shift included.");
  if (has_name(options.by, estimates.category_factor)) result.category_factor = estimates.category_factor;
  append_all(result.factors, options.by);
  return result;
}

// A column for each contrast, of the columns of the estimates.
inline Matrix contrasted_columns(const Matrix& columns, std::span<const ContrastTerms> contrasts) {
  Matrix result = Matrix::Zero(columns.rows(), std::ssize(contrasts));
  for (Index c = 0; c < result.cols(); ++c) {
    for (const auto& [row, weight] : contrasts[c].terms) result.col(c) += weight * columns.col(row);
  }
  return result;
}

// Each angle is taken on the side of the circle that is nearest to the contrast's first.
inline Matrix contrasted_angles(const Matrix& angles, std::span<const ContrastTerms> contrasts) {
  Matrix result = Matrix::Zero(angles.rows(), std::ssize(contrasts));
  for (Index c = 0; c < result.cols(); ++c) {
    for (const auto& [row, weight] : contrasts[c].terms) {
      for (Index s = 0; s < result.rows(); ++s)
        result(s, c) += weight * angle_nearest(angles(s, row), angles(s, contrasts[c].terms.front().first));
    }
  }
  return result;
}

// A contrast that is linear in the coefficients may be estimable though its terms are not.
inline void mark_contrasts_on_prior(Estimates& result, const Estimates& estimates,
                                    std::span<const ContrastTerms> contrasts, bool ratio) {
  const bool is_linear =
      !ratio || estimates.scale.is_proportional() || estimates.scale.transform == Scale::Transform::logit;
  const std::optional<Design> design = is_linear ? estimates.aliased_design : std::nullopt;
  const Matrix weights = design ? contrasted_columns(estimates.coefficient_weights, contrasts) : Matrix();
  const auto rests = [&](const auto& term) { return estimates.rows[term.first].rests_on_prior; };
  for (Index c = 0; c < std::ssize(contrasts); ++c)
    result.rows[c].rests_on_prior =
        design ? !design->is_estimable(weights.col(c)) : std::ranges::any_of(contrasts[c].terms, rests);
  if (ratio) return;
  result.aliased_design = design;
  result.coefficient_weights = weights;
}

// Adds the draws to a result that has a row for each contrast.
inline Estimates evaluated_contrasts(Estimates result, const Estimates& estimates,
                                     std::span<const ContrastTerms> contrasts, bool ratio) {
  require_room_for(estimates.values.size(), std::ssize(contrasts));
  mark_contrasts_on_prior(result, estimates, contrasts, ratio);
  Matrix values =
      estimates.scale.is_circular && !ratio
          ? contrasted_angles(estimates.values.values(), contrasts)
          : contrasted_columns(ratio ? log_measures(estimates) : estimates.values.values(), contrasts);
  if (ratio && values.hasNaN()) {
    const std::string& measure =
        estimates.scale.transform == Scale::Transform::identity ? estimates.outcome : estimates.scale.units;
    throw UndefinedDraws("a ratio needs positive values, but " + measure + " is not positive in every draw");
  }
  if (ratio) values = values.array().exp();
  if (result.scale.is_shifted() && estimates.scale.is_log() && !estimates.scale.is_change())
    result.log_ratios = contrasted_columns(log_measures(estimates), contrasts);
  return summarised(std::move(result), std::move(values), estimates.values.chains(),
                    estimates.values.warnings());
}

// The probabilities of different categories are compared only where nothing else is left to compare.
inline ContrastOptions within_categories(const Estimates& estimates, ContrastOptions options) {
  const std::string& category = estimates.category_factor;
  if (!category.empty() && !has_name(options.by, category) &&
      estimates.factors.size() > options.by.size() + 1)
    options.by.push_back(category);
  return options;
}

}  // namespace detail

LINDLEY_INLINE ContrastMethod contrast_method_from(std::string_view name) {
  const std::array<std::string, 3> names{"pairwise", "reference", "consecutive"};
  return static_cast<ContrastMethod>(detail::position_of(name, names, "contrast method"));
}

LINDLEY_INLINE Estimates contrast(const Estimates& estimates, const ContrastOptions& how) {
  const ContrastOptions options = detail::within_categories(estimates, how);
  detail::check_contrast_options(options);
  std::vector<Index> by, all_rows;
  for (const std::string& name : options.by)
    by.push_back(detail::position_of(name, estimates.factors, "factor"));
  std::vector<std::vector<Index>> across;
  for (Index f = 0; f < std::ssize(estimates.factors); ++f) {
    if (detail::has_item(by, f)) continue;
    if (across.empty() || options.interaction) across.emplace_back();
    across.back().push_back(f);
  }
  if (across.size() < (options.interaction ? 2U : 1U)) {
    throw Error(options.interaction ? "interaction contrasts need two factors besides those in `by`"
                                    : "no factor is left to compare across");
  }
  for (Index row = 0; row < std::ssize(estimates.rows); ++row) all_rows.push_back(row);

  Estimates result = detail::contrast_heading(estimates, options);
  std::vector<detail::ContrastTerms> contrasts;
  for (const detail::EstimateGroup& group : detail::estimate_groups(estimates, all_rows, by)) {
    const std::string within = by.empty() ? "" : " | " + detail::group_name(estimates, by, group);
    for (detail::ContrastTerms& one : detail::nested_contrasts(estimates, group.rows, across, options)) {
      Estimate& row = result.rows.emplace_back(Estimate{one.name + within, {one.name}});
      detail::append_all(row.labels, group.labels);
      contrasts.push_back(std::move(one));
    }
    detail::require_few_contrasts(std::ssize(contrasts));
  }
  if (contrasts.empty()) throw Error("a contrast needs at least two estimates to compare");
  return detail::evaluated_contrasts(std::move(result), estimates, contrasts, options.ratio);
}

LINDLEY_INLINE Estimates pairs(const Estimates& estimates, ContrastOptions options) {
  if (options.method.value_or(ContrastMethod::pairwise) != ContrastMethod::pairwise) {
    throw Error("pairs are always pairwise; call `contrast` for another method");
  }
  options.method = ContrastMethod::pairwise;
  return contrast(estimates, options);
}

}  // namespace lindley
