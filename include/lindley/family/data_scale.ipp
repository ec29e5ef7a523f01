#pragma once

#include "lindley/family/data_scale.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/lists/quantiles.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline void keep_finite_values(std::vector<double>& values) {
  std::erase_if(values, [](double x) { return !std::isfinite(x); });
}

LINDLEY_INLINE std::vector<double> responses_of(std::span<const Observation> rows) {
  return mapped(rows, &Observation::response);
}

LINDLEY_INLINE std::vector<double> positive_responses_of(std::span<const Observation> rows) {
  return filtered(responses_of(rows), [](double y) { return y > 0 && y < infinity; });
}

inline DataScale moments_of_finite(std::vector<double> values) {
  keep_finite_values(values);
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  // From the first value, so that constant data have an SD of exactly zero.
  double offset = 0;
  for (const double x : values) offset += (x - values[0]) / count;
  const double mean = values[0] + offset;
  double squares = 0;
  for (const double x : values) squares += (x - mean) * (x - mean);
  return {mean, squares > 0 ? std::sqrt(squares / (count - 1)) : 0};
}

LINDLEY_INLINE DataScale mean_and_sd(std::vector<double> values) {
  const auto [mean, sd] = moments_of_finite(std::move(values));
  if (sd > 0) return {mean, sd};
  return {mean, mean == 0 ? 1 : std::abs(mean)};
}

LINDLEY_INLINE DataScale log_mean_and_sd(std::vector<double> values) {
  for (double& x : values) x = std::log(x);
  const auto [mean, sd] = moments_of_finite(std::move(values));
  return {mean, sd > 0 ? sd : 1};
}

LINDLEY_INLINE DataScale median_and_mad(std::vector<double> values) {
  keep_finite_values(values);
  if (values.empty()) return {};
  const double median = quantiles_of(values, {0.5})[0];
  const double sd = mean_and_sd(values).spread;
  for (double& x : values) x = std::abs(x - median);
  const double mad = 1.4826 * quantiles_of(values, {0.5})[0];  // scaled to match the SD of normal data
  return {median, mad > 0 ? mad : sd};
}

LINDLEY_INLINE FamilyParameter predicted_parameter(std::string name, Link link, DataScale scale,
                                                   FamilyParameter::Meaning meaning) {
  return {.name = std::move(name),
          .link = link,
          .role = FamilyParameter::Role::predictor,
          .centre = scale.centre,
          .spread = scale.spread,
          .meaning = meaning};
}

LINDLEY_INLINE FamilyParameter width_parameter(std::string name, double size) {
  return {.name = std::move(name),
          .link = Link::log,
          .centre = std::log(size),
          .default_prior = "student_t(3, 0, " + exact_text(2.5 * size) + ")",
          .meaning = FamilyParameter::Meaning::width};
}

LINDLEY_INLINE FamilyParameter positive_parameter(std::string name, DataScale scale) {
  return {
      .name = std::move(name),
      .link = Link::log,
      .centre = scale.centre,
      .spread = scale.spread,
      .default_prior = "lognormal(" + exact_text(scale.centre) + ", " + exact_text(2.5 * scale.spread) + ")"};
}

LINDLEY_INLINE std::vector<FamilyParameter> cutpoint_parameters(std::span<const std::string> names, Link link,
                                                                std::span<const double> counts) {
  const std::string prior = "dirichlet(" + joined(std::vector<std::string>(counts.size(), "1"), ", ") + ")";
  // One more in each category keeps the centres finite and increasing.
  const double total = std::accumulate(counts.begin(), counts.end(), static_cast<double>(counts.size()));
  double below = 0;
  std::vector<FamilyParameter> result;
  for (std::size_t k = 0; k < names.size(); ++k) {
    below += counts[k] + 1;
    result.push_back({.name = names[k],
                      .role = FamilyParameter::Role::cutpoint,
                      .centre = to_link_scale(link, below / total),
                      .default_prior = prior});
  }
  return result;
}

LINDLEY_INLINE DataScale probability_scale(Link link) {
  if (link == Link::identity) return {0.5, 0.2};
  return {0, link == Link::logit ? 1 : 0.6};
}

LINDLEY_INLINE ShiftedTimes shifted_times(std::span<const Observation> rows) {
  std::vector<double> times = positive_responses_of(rows);
  const double fastest = times.empty() ? 1 : *std::ranges::min_element(times);
  for (double& time : times) time -= fastest / 2;
  return {{.name = "ndt",
           .link = Link::log,
           .centre = std::log(fastest / 2),
           .spread = 0.5,
           .default_prior = "uniform(0, " + exact_text(fastest) + ")",
           .limit = times.empty() ? infinity : fastest,
           .meaning = FamilyParameter::Meaning::shift},
          std::move(times)};
}

}  // namespace lindley::detail
