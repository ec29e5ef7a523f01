#pragma once

#include "lindley/detail/family/row_distribution.hpp"

#include <algorithm>
#include <bit>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "lindley/core/dual.hpp"
#include "lindley/detail/family/wrapped_likelihood.hpp"

namespace lindley::detail {

inline double largest_response(const Likelihood& likelihood, const Observation& row) {
  const double upper = likelihood.support().upper;
  return likelihood.traits().counts_successes() ? std::min(row.trials, upper) : upper;
}

LINDLEY_INLINE ResponseRange trimmed_range(const Likelihood& likelihood, const Observation& row,
                                           ResponseRange range) {
  const AnyFamily& family = likelihood.traits();
  if (family.is_discrete()) range = {std::floor(range.from), std::floor(range.to)};
  const double lowest = family.support.lower, highest = largest_response(likelihood, row);
  const auto has_nothing_below = [&](double y) {
    return y < lowest || (y == lowest && !family.is_discrete() && !family.has_point_mass(y));
  };
  if (range.is_empty() || has_nothing_below(range.to) || range.from >= highest) return {infinity, -infinity};
  return {has_nothing_below(range.from) ? -infinity : range.from, range.to >= highest ? infinity : range.to};
}

// Where a cut is infinite, one tail holds everything and the other nothing.
inline void differentiate_finite_tails(const Likelihood& likelihood, std::span<const Lanes> parameters,
                                       TailCut cut, ParameterLanes& lower, ParameterLanes& upper) {
  const Lanes given = cut.response;
  const Lanes::Mask is_finite = abs(given) < infinity;
  for (int lane = 0; lane < lane_count; ++lane) {
    if (!is_finite[lane]) continue;
    cut.response = select(is_finite, given, given[lane]);
    likelihood.differentiate_tails(parameters, cut, lower.data(), upper.data());
    break;
  }
  if (all(is_finite)) return;
  const bool has_results = any(is_finite);
  for (std::size_t i = 0; i <= parameters.size(); ++i) {
    const Lanes nothing = i == 0 ? -infinity : 0;
    const Lanes below = select(given < 0, nothing, 0), above = select(given < 0, 0, nothing);
    lower[i] = has_results ? select(is_finite, lower[i], below) : below;
    upper[i] = has_results ? select(is_finite, upper[i], above) : above;
  }
}

// The probability is exp(outer) - exp(inner), from the pair of tails that is smaller. With
// r = 1 / expm1(outer - inner), its logarithm is outer - log1p(r), whose change is (1 + r) d outer - r d
// inner.
LINDLEY_INLINE void differentiate_range(const Likelihood& likelihood, std::span<const Lanes> parameters,
                                        const TailCut& from, Lanes to, Lanes* result) {
  ParameterLanes below_from, above_from, below_to, above_to;
  differentiate_finite_tails(likelihood, parameters, from, below_from, above_from);
  differentiate_finite_tails(likelihood, parameters, {to, from.trials, from.standard_error}, below_to,
                             above_to);
  const Lanes::Mask from_above = (above_from[0] < below_to[0]) | (to == infinity);
  const auto outer = [&](std::size_t i) { return select(from_above, above_from[i], below_to[i]); };
  const auto inner = [&](std::size_t i) { return select(from_above, above_to[i], below_from[i]); };
  Lanes r = 0, value = outer(0);
  if (!all(inner(0) == -infinity)) {
    r = 1 / expm1(outer(0) - inner(0));
    value -= log1p(r);
  }
  const Lanes::Mask is_possible = (from.response < to) & (outer(0) > inner(0)) & (value > -infinity);
  result[0] = select(is_possible, value, -infinity);
  for (std::size_t i = 1; i <= parameters.size(); ++i) {
    result[i] = select(is_possible, outer(i) + select(r == 0, 0, r * (outer(i) - inner(i))), 0);
  }
}

LINDLEY_INLINE RowDistribution::RowDistribution(const Likelihood& likelihood, const Observation& row,
                                                std::span<const double> predictors)
    : likelihood_(likelihood), row_(row), count_(likelihood.parameters().size()) {
  row_.weight = 1;
  row_.censoring = 0;
  std::ranges::copy(predictors, predictors_.begin());
  for (std::size_t p = 0; p < count_; ++p) columns_[p] = &predictors_[p];
}

LINDLEY_INLINE RowDistribution::RowDistribution(const Likelihood& likelihood, const RowBlock& block,
                                                std::size_t row)
    : RowDistribution(likelihood, block.rows[row], {}) {
  for (std::size_t p = 0; p < count_; ++p) predictors_[p] = block.parameters[p][row];
}

LINDLEY_INLINE double RowDistribution::log_density(double response) const {
  Observation row = row_;
  row.response = response;
  double result = 0;
  likelihood_.log_density(block_of(row), &result);
  return result;
}

LINDLEY_INLINE double RowDistribution::cdf(double response) const {
  if (std::isinf(response)) return response < 0 ? 0 : 1;
  Observation row = row_;
  row.response = response;
  double result = 0;
  likelihood_.cdf(block_of(row), &result);
  return result;
}

LINDLEY_INLINE double RowDistribution::simulate(Rng& rng) const {
  double result = 0;
  likelihood_.simulate(block_of(row_), rng, &result);
  return result;
}

LINDLEY_INLINE RowDistribution::Batch RowDistribution::densities(const Batch& responses,
                                                                 double log_unit) const {
  std::array<Observation, batch> rows;
  rows.fill(row_);
  for (int i = 0; i < batch; ++i) rows[i].response = responses[i];
  std::array<Batch, SingleRun::most_parameters> values;
  std::array<const double*, SingleRun::most_parameters> columns;
  for (std::size_t p = 0; p < count_; ++p) {
    values[p].fill(predictors_[p]);
    columns[p] = values[p].data();
  }
  Batch result;
  likelihood_.log_density({rows, {columns.data(), count_}}, result.data());
  // An infinite density is an edge that rounding has reached.
  for (double& x : result) x = x < infinity ? std::exp(x - log_unit) : 0;
  return result;
}

// Returns whether the batch made a difference.
LINDLEY_INLINE bool RowDistribution::Moments::add(const Batch& masses, const Batch& responses, double start) {
  constexpr double negligible = 1e-14;
  double more_mass = 0, more_distance = 0;
  for (int i = 0; i < batch; ++i) {
    more_mass += masses[i];
    more_distance += masses[i] * std::abs(responses[i] - start);
  }
  mass += more_mass;
  distance += more_distance;
  return more_mass > negligible * mass || more_distance > negligible * distance;
}

LINDLEY_INLINE RowDistribution::Moments RowDistribution::sum_density(double start, double end, int direction,
                                                                     double log_unit) const {
  constexpr int most_terms = 10'000;
  const double last = (end - start) * direction;
  Moments total{.is_complete = last < 0};
  for (int done = 0; done < most_terms && !total.is_complete; done += batch) {
    Batch responses;
    for (int i = 0; i < batch; ++i) responses[i] = start + direction * std::min<double>(done + i, last);
    Batch masses = densities(responses, log_unit);
    for (int i = 0; i < batch; ++i) masses[i] = done + i <= last ? masses[i] : 0;
    total.is_complete = !total.add(masses, responses, start) || done + batch > last;
  }
  return total;
}

// By Gauss's rule on pieces that begin at the density's own scale and double. They halve again towards an end
// of the support, where the density may be infinite.
LINDLEY_INLINE RowDistribution::Moments RowDistribution::integrate_density(double start, double end,
                                                                           int direction,
                                                                           double log_unit) const {
  using Rule = boost::math::quadrature::gauss<double, batch>;
  constexpr int most_pieces = 400;
  Moments total{.is_complete = start == end};
  const double at_start = log_density(start);
  if (total.is_complete || !std::isfinite(at_start)) return total;
  double width = std::min(std::max(1.0, std::abs(start)), std::abs(end - start));
  while (width > 0 && !(std::abs(log_density(start + direction * width / 2) - at_start) < 2)) width /= 4;

  const bool is_edge = end == likelihood_.support().lower || end == likelihood_.support().upper;
  const double unit = likelihood_.traits().measure ? likelihood_.traits().measure->unit : 1;
  double reached = start;
  for (int piece = 0; piece < most_pieces && !total.is_complete; ++piece, width *= 2) {
    const double left = std::abs(end - reached), length = std::min(width, is_edge ? left / 2 : left);
    Batch responses;
    for (int i = 0; i < batch; ++i) {
      responses[i] = reached + direction * length / 2 * (1 + (i % 2 == 0 ? 1 : -1) * Rule::abscissa()[i / 2]);
    }
    Batch masses = densities(responses, log_unit);
    for (int i = 0; i < batch; ++i) {
      masses[i] = responses[i] == end ? 0 : masses[i] * Rule::weights()[i / 2] * length / 2 / unit;
    }
    total.is_complete = !total.add(masses, responses, start) || length == left;
    reached += direction * length;
  }
  return total;
}

LINDLEY_INLINE RowDistribution::Moments RowDistribution::add_density(double start, double end, int direction,
                                                                     double log_unit) const {
  return likelihood_.traits().is_discrete() ? sum_density(start, end, direction, log_unit)
                                            : integrate_density(start, end, direction, log_unit);
}

LINDLEY_INLINE Support RowDistribution::ends_of(ResponseRange range) const {
  return {std::max(range.from + (likelihood_.traits().is_discrete() ? 1 : 0), likelihood_.support().lower),
          std::min(range.to, largest_response(likelihood_, row_))};
}

// Where the difference of two CDFs has lost its digits, the density is added up instead, away from the bulk.
LINDLEY_INLINE double RowDistribution::log_probability_from_cdf(ResponseRange range) const {
  constexpr double least_share = 1e-5, least_probability = 1e-280, cdf_error = 1e-9;
  const double below = cdf(range.from), up_to = cdf(range.to), difference = up_to - below;
  const double plain = difference > 0 ? std::log(difference) : -infinity;
  const std::optional<BaseMeasure>& measure = likelihood_.traits().measure;
  const auto is_inside = [&](double y) { return y >= range.from && y <= range.to; };
  if (!(difference <= least_share * up_to + least_probability) || !measure ||
      std::ranges::any_of(measure->point_masses, is_inside)) {
    return plain;
  }
  const auto [first, last] = ends_of(range);
  const bool goes_up = below > 0.5;
  const double log_unit = log_density(goes_up ? first : last);
  if (!std::isfinite(log_unit)) return plain;
  const Moments total =
      goes_up ? add_density(first, last, 1, log_unit) : add_density(last, first, -1, log_unit);
  const double added = log_unit + std::log(total.mass);
  if (!(std::abs(std::exp(added) - difference) <= cdf_error * up_to + least_probability)) return plain;
  return total.is_complete ? added : std::max(added, plain);
}

LINDLEY_INLINE double RowDistribution::log_probability(ResponseRange range) const {
  range = trimmed_range(likelihood_, row_, range);
  if (range.is_empty()) return -infinity;
  if (range.is_everything()) return 0;
  if (!likelihood_.has_tails()) return log_probability_from_cdf(range);
  ParameterLanes values, result;
  std::copy_n(predictors_.begin(), count_, values.begin());
  differentiate_range(likelihood_, {values.data(), count_}, {range.from, row_.trials, row_.standard_error},
                      range.to, result.data());
  return result[0][0];
}

// The double with as many others between it and each of two, so that bisection needs 64 steps at any scale.
inline double middle_double(double a, double b) {
  const auto rank = [](double x) { return std::bit_cast<std::int64_t>(std::abs(x)) * (x < 0 ? -1 : 1); };
  const std::int64_t middle = std::midpoint(rank(a), rank(b));
  return middle < 0 ? -std::bit_cast<double>(-middle) : std::bit_cast<double>(middle);
}

LINDLEY_INLINE double RowDistribution::smallest_response(ResponseRange range,
                                                         const std::function<bool(double)>& is_enough) const {
  const auto holds = [&](double y) { return y >= range.to || (y > range.from && is_enough(y)); };
  double below = std::clamp(0.0, range.from, range.to), above = below;
  double step = std::max(1.0, std::abs(below));
  for (; holds(below); step *= 4) above = std::exchange(below, std::max(below - step, range.from));
  for (; !holds(above); step *= 4) below = std::exchange(above, std::min(above + step, range.to));
  const bool is_discrete = likelihood_.traits().is_discrete();
  while (true) {
    const double middle = is_discrete ? std::floor(std::midpoint(below, above)) : middle_double(below, above);
    if (!(middle > below && middle < above)) return above;
    (holds(middle) ? above : below) = middle;
  }
}

LINDLEY_INLINE double RowDistribution::quantile(double probability, ResponseRange range) const {
  constexpr double least_plain_mass = 1e-3;
  range = trimmed_range(likelihood_, row_, range);
  if (range.is_empty()) return not_a_number;
  const double below = cdf(range.from), mass = cdf(range.to) - below;
  if (mass > least_plain_mass) {
    return smallest_response(range, [&](double y) { return cdf(y) >= below + probability * mass; });
  }
  const double log_mass = log_probability(range);
  if (!std::isfinite(log_mass)) return not_a_number;
  return smallest_response(range, [&](double y) {
    return probability < 0.5 ? log_probability({range.from, y}) >= log_mass + std::log(probability)
                             : log_probability({y, range.to}) <= log_mass + std::log1p(-probability);
  });
}

// From the density, on both sides of the family's own mean. If that misses some of the mass, from the
// quantiles.
LINDLEY_INLINE double RowDistribution::mean(ResponseRange range) const {
  double start = 0;
  likelihood_.mean(block_of(row_), &start);
  range = trimmed_range(likelihood_, row_, range);
  if (range.is_everything() || std::isnan(start)) return start;
  const double log_mass = log_probability(range);
  if (!std::isfinite(log_mass)) return not_a_number;

  const AnyFamily& family = likelihood_.traits();
  const auto [first, last] = ends_of(range);
  const double gap = family.is_discrete() ? 1 : 0;
  start = std::clamp(family.is_discrete() ? std::round(start) : start, first, last);
  if (std::isinf(start)) return start;
  const Moments above = add_density(start, last, 1, log_mass),
                below = add_density(start - gap, first, -1, log_mass);
  double mass = above.mass + below.mass, offset = above.distance - below.distance - gap * below.mass;
  const BaseMeasure measure = family.measure.value_or(BaseMeasure{});
  for (const double y : measure.point_masses) {
    const double share = range.contains(y) ? std::exp(log_density(y) - log_mass) : 0;
    mass += share;
    offset += share * (y - start);
  }
  if (std::abs(mass - 1) < 1e-7) return start + offset / mass;
  constexpr unsigned most_halvings = 10;
  return boost::math::quadrature::gauss_kronrod<double, 15>::integrate(
      [&](double probability) { return quantile(probability, range); }, 0.0, 1.0, most_halvings, 1e-6);
}

}  // namespace lindley::detail
