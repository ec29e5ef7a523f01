#pragma once

#include "lindley/family/swap_mixture.hpp"

#include <boost/math/tools/toms748_solve.hpp>

#include <complex>
#include <cstdint>

#include "lindley/core/error.hpp"
#include "lindley/detail/family/circle.hpp"
#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/detail/family/rounding.hpp"
#include "lindley/family/kernel.hpp"
#include "lindley/family/von_mises.hpp"

namespace lindley {
namespace detail {

struct SwapKernel {
  static constexpr int parameter_count = 4;
  // Rows; n, versine(y), sin(y), then each versine(y - x_j) from the smallest up, and zeros.
  static constexpr int first_distance = 4;
  static constexpr int cell_size = first_distance + SwapMixture::most_non_targets;
  static constexpr int weight_count = 1;

  VonMises target;
  double highest_log_kappa = infinity;  // at which the peak is as high as rounded responses can bear out

  template <LaneNumber T>
  struct Prepared {
    VonMises::Prepared<T> target;
    LogChances<T> memory, swap;
  };

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    // Guesses and swaps hide the concentration, and make the responses' mean a poor guide to the bias.
    std::vector<FamilyParameter> result{circular_parameters({}, target.link, 1)[0],
                                        circular_parameters(rows, target.link, 8)[1]};
    result.push_back({.name = "memory", .link = Link::logit, .centre = 1, .default_prior = "beta(1, 1)"});
    result.push_back({.name = "swap", .link = Link::logit, .centre = -1.5, .default_prior = "beta(1, 1)"});
    return result;
  }

  static std::optional<std::string> count_objection(Index columns) {
    if (columns <= SwapMixture::most_non_targets) return std::nullopt;
    return "the swap_mixture family takes up to " + std::to_string(SwapMixture::most_non_targets) +
           " non-targets, not " + std::to_string(columns);
  }

  static std::optional<std::string> objection(const Observation& row) {
    if (auto own = VonMises::objection(row)) return own;
    // The difference of two angles needn't be wrapped.
    for (const double angle : row.columns) {
      if (std::abs(angle) > full_turn) return angle_objection("the non-target", angle);
    }
    return count_objection(std::ssize(row.columns));
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    std::fill_n(cell, cell_size, Lanes(0));
    cell[0] = 1;
    cell[2] = versine_of(rows.response());
    cell[3] = sin(rows.response());
    for (int lane = 0; lane < lane_count; ++lane) {
      const Observation& row = rows.rows[std::min<std::size_t>(lane, rows.rows.size() - 1)];
      std::array<double, SwapMixture::most_non_targets> distances{};
      std::size_t count = 0;
      for (const double angle : row.columns) {
        const double distance = 2 * square(std::sin((row.response - angle) / 2));
        if (!std::isnan(distance) && count < distances.size()) distances[count++] = distance;
      }
      std::stable_sort(distances.begin(), distances.begin() + count);
      cell[1].set(lane, static_cast<double>(count));
      for (std::size_t j = 0; j < count; ++j) cell[first_distance + j].set(lane, distances[j]);
    }
    return 0;
  }

  template <LaneNumber T>
  [[nodiscard]] Prepared<T> prepare(const std::array<T, 4>& parameters) const {
    const T log_kappa =
        select(value_of(parameters[1]) > highest_log_kappa, T(highest_log_kappa), parameters[1]);
    return {target.prepare<T>({parameters[0], log_kappa}), log_probabilities(Link::logit, parameters[2]),
            log_probabilities(Link::logit, parameters[3])};
  }

  // The sum of exp(-kappa (distance - origin)) over the non-targets, with its derivative in kappa.
  LINDLEY_HOT static WithSlope<Lanes> non_target_heights(const Lanes* cell, Lanes kappa, Lanes origin) {
    WithSlope<Lanes> total{0, 0};
    for (int j = 0; j < SwapMixture::most_non_targets && any(cell[1] > j); ++j) {
      const Lanes distance = cell[first_distance + j] - origin;
      const Lanes height = select(cell[1] > j, exp(-kappa * distance), 0);
      total = {total.value + height, total.slope - distance * height};
    }
    return total;
  }

  // The logs of the density's three terms: target, swap and guess.
  template <LaneNumber T>
  static std::array<T, 3> log_terms(const Prepared<T>& prepared, const Lanes* cell) {
    const auto& [mu, kappa, log_peak] = prepared.target;
    const Lanes count = cell[1], nearest = cell[first_distance];
    const T remembered = prepared.memory.yes + log_peak;
    const T heights = chain(kappa, non_target_heights(cell, value_of(kappa), nearest));
    const T kept = select(count > 0, prepared.swap.no, T(0)) - kappa * mu.distance_to(1, cell[2], cell[3]);
    const T swapped =
        select(count > 0, prepared.swap.yes + log(heights / count) - kappa * nearest, T(-infinity));
    return {finite_or_impossible(remembered + kept), finite_or_impossible(remembered + swapped),
            prepared.memory.no - 2 * log_sqrt_two_pi};
  }

  template <LaneNumber T>
  static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    const auto [kept, swapped, guessed] = log_terms(prepared, cell);
    return cell[0] * log_sum_exp(log_sum_exp(kept, swapped), guessed);
  }

  // With plain probabilities, which guesses keep from underflowing unless they are absurdly rare.
  bool differentiate_run(const Lanes* cell, int count, const std::array<Lanes, 4>& parameters,
                         Dual<Lanes, 4>& result) const {
    const Tails memory = logistic_tails(parameters[2]), swap = logistic_tails(parameters[3]);
    if (!all((memory.upper > 1e-200) & (parameters[1] < std::min(30.0, highest_log_kappa)))) return false;
    const auto mu = circle_point(target.link, Dual<Lanes, 1>::variable(parameters[0], 0));
    const Lanes kappa = exp(parameters[1]);
    const WithSlope<Lanes> bessel = log_bessel_i0_forms(kappa).scaled;
    // Densities are in units of the uniform one.
    const Lanes peak = memory.lower * exp(-bessel.value);
    Lanes value = 0, by_mu = 0, by_kappa = 0, by_memory = 0, by_swap = 0;
    for (int c = 0; c < count; ++c, cell += cell_size) {
      const Lanes::Mask can_swap = cell[1] > 0;
      const Dual<Lanes, 1> distance = mu.distance_to(1, cell[2], cell[3]);
      const WithSlope<Lanes> heights = non_target_heights(cell, kappa, 0);
      const Lanes each = peak * swap.lower / at_least(cell[1], 1);
      const Lanes kept = peak * select(can_swap, swap.upper, 1) * exp(-kappa * distance.value);
      const Lanes swapped = each * heights.value, remembered = kept + swapped;
      const Lanes density = remembered + memory.upper, weight = cell[0] / density;
      value += cell[0] * (log(density) - 2 * log_sqrt_two_pi);
      by_mu -= weight * kept * distance.partials[0];
      by_kappa += weight * (each * heights.slope - kept * distance.value - remembered * bessel.slope);
      by_memory += weight * (remembered - memory.lower);
      by_swap += weight * select(can_swap, swapped * swap.upper - kept * swap.lower, 0);
    }
    result.value = value;
    result.partials = {kappa * by_mu, kappa * by_kappa, memory.upper * by_memory, by_swap};
    return true;
  }

  // Where a remembered response may be centred, and how probably.
  struct Centre {
    double angle, probability;
  };

  [[nodiscard]] std::vector<Centre> centres(const Observation& row, Predictors p) const {
    const auto count = std::ranges::count_if(row.columns, [](double angle) { return !std::isnan(angle); });
    std::vector<Centre> result{{target.mean(row, p), count > 0 ? inv_logit(-p[3]) : 1}};
    for (const double angle : row.columns) {
      if (!std::isnan(angle)) result.push_back({angle, inv_logit(p[3]) / static_cast<double>(count)});
    }
    return result;
  }

  [[nodiscard]] double arc_probability(const Observation& row, Predictors p, double from,
                                       double length) const {
    double remembered = 0;
    for (const auto& [angle, probability] : centres(row, p))
      remembered += probability * von_mises_probability(from - angle, length, exp(p[1]));
    return inv_logit(p[2]) * remembered + inv_logit(-p[2]) * length / full_turn;
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return arc_probability(row, p, -std::numbers::pi, row.response + std::numbers::pi);
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const {
    std::complex<double> total = 0;
    for (const auto& [angle, probability] : centres(row, p)) total += std::polar(probability, angle);
    return std::arg(total);
  }
  // On the circle cut open opposite the mean.
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    const double cut = mean(row, p) - std::numbers::pi;
    const auto excess = [&](double length) { return arc_probability(row, p, cut, length) - 0.5; };
    if (std::isnan(excess(0))) return not_a_number;
    const auto is_close = [](double low, double high) { return high - low < 1e-11; };
    std::uintmax_t steps = 100;
    const auto [low, high] =
        boost::math::tools::toms748_solve(excess, 0.0, full_turn, -0.5, 0.5, is_close, steps);
    return wrapped_angle(cut + (low + high) / 2);
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    if (rng.uniform() < inv_logit(-p[2])) return full_turn * (rng.uniform() - 0.5);
    const std::vector<Centre> choices = centres(row, p);
    const Index chosen = rng.uniform() < choices[0].probability || choices.size() == 1
                             ? 0
                             : 1 + rng.below(std::ssize(choices) - 1);
    return wrapped_angle(choices[chosen].angle + von_mises_draw(exp(p[1]), rng));
  }
};

// The kernel's likelihood, with the components of a mixture.
class SwapLikelihood final : public Likelihood {
 public:
  SwapLikelihood(const SwapKernel& kernel, const AnyFamily& family, std::span<const Observation> rows)
      : Likelihood(family, kernel.parameters(rows), SwapKernel::cell_size, SwapKernel::weight_count),
        kernel_(kernel),
        plain_(kernel, family, rows) {}

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    return plain_.objection(row);
  }
  void differentiate(const CellBlock& block) const override { plain_.differentiate(block); }
  void log_density(const RowBlock& block, double* results) const override {
    plain_.log_density(block, results);
  }
  void cdf(const RowBlock& block, double* results) const override { plain_.cdf(block, results); }
  void mean(const RowBlock& block, double* results) const override { plain_.mean(block, results); }
  void median(const RowBlock& block, double* results) const override { plain_.median(block, results); }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    plain_.simulate(block, rng, results);
  }

  [[nodiscard]] std::vector<std::string> components() const override { return {"target", "swap", "guess"}; }

  void membership(const RowBlock& block, int component, double* results) const override {
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      std::array<Lanes, SwapKernel::parameter_count> values;
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = load_padded(block.parameters[i], first, block.rows.size());
      std::array<Lanes, SwapKernel::cell_size> cell;
      write_cell({block.rows.subspan(first)}, cell.data());
      const std::array<Lanes, 3> terms = SwapKernel::log_terms(kernel_.prepare(values), cell.data());
      const Lanes total = log_sum_exp(log_sum_exp(terms[0], terms[1]), terms[2]);
      store_unpadded(exp(terms.at(component) - total), results, first, block.rows.size());
    }
  }

 private:
  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    return SwapKernel::write_cell(rows, cell);
  }

  SwapKernel kernel_;
  KernelLikelihood<SwapKernel> plain_;
};

}  // namespace detail

LINDLEY_INLINE AnyFamily SwapMixture::erase() const {
  const detail::SwapKernel kernel{{link}};
  AnyFamily family = detail::circular_traits("swap_mixture", link);
  family.formula_names = {"mu", "kappa", "memory", "swap"};
  family.takes_columns = family.allows_missing_columns = true;
  family.bind = [kernel, traits = family](std::span<const Observation> rows) {
    const detail::SwapKernel own{kernel.target, 2 * (log_sqrt_two_pi + detail::highest_log_density(rows))};
    return std::make_shared<const detail::SwapLikelihood>(own, traits, rows);
  };
  family.adapt = [adapted = family](const FamilyUse& use) {
    if (const auto objection = detail::SwapKernel::count_objection(use.columns)) throw Error(*objection);
    if (use.columns == 0) {
      throw Error(
          "the swap_mixture family needs the non-targets' angles, as in error | vreal(lure1, lure2) ~ 1; "
          "without any, use mixture(von_mises, uniform)");
    }
    return adapted;
  };
  return family;
}

}  // namespace lindley
