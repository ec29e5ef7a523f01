// Counts of successes under a sigmoid with asymptotes, in single precision: two cells of a run at a time.
//
//     z = offset + scale x,    p = floor (1 - F(z)) + (1 - gap) F(z),    q = 1 - p
//     l = successes log p + failures log q,    dl/dp = successes / p - failures / q
//
// Both p and q are sums of positive terms, so neither loses digits near zero.
#pragma once

#include <algorithm>
#include <numbers>

#include "lindley/detail/simd/singles.hpp"
#include "lindley/family/link.hpp"

namespace lindley::detail {

struct SigmoidShape {
  Lanes offset, scale, floor, gap;
};

struct SigmoidCells {
  const Lanes* counts;  // successes, then failures
  int count_stride;
  const Lanes* x;
  int x_stride;
  int size;
};

struct SigmoidSums {
  Lanes value;
  SigmoidShape slopes;
};

struct SingleTails {
  Singles lower, upper, density;
};

template <Link Sigmoid>
LINDLEY_HOT SingleTails single_tails(Singles z) {
  constexpr float log2e = std::numbers::log2e_v<float>;
  if constexpr (Sigmoid == Link::probit) {
    // A rational fit to normal_cdf(-z) exp(z^2 / 2).
    constexpr std::array above{0.5F, 0.353156828F, 0.114498773F, 0.0158580338F};
    constexpr std::array below{1.0F, 1.50418972F, 0.929252393F, 0.286719313F, 0.0397583626F};
    const Singles distance = at_most(magnitude(z), 10),
                  height = single_exp2(-log2e / 2 * distance * distance);
    const Singles far = height * (polynomial(distance, above) / polynomial(distance, below)),
                  near = 1.0F - far;
    return {z < 0 ? far : near, z < 0 ? near : far, height * static_cast<float>(inv_sqrt_two_pi)};
  } else if constexpr (Sigmoid == Link::logit) {
    const Singles odds = single_exp2(-log2e * magnitude(z)), near = 1.0F / (1.0F + odds), far = odds * near;
    return {z < 0 ? far : near, z < 0 ? near : far, far * near};
  } else {
    const Singles hazard = single_exp2(log2e * at_most(z, 4)), upper = single_exp2(-log2e * hazard);
    const Singles series = hazard * polynomial(hazard, std::array{1.0F, -0.5F, 1.0F / 6, -1.0F / 24});
    return {hazard < 0.1F ? series : 1.0F - upper, upper, hazard * upper};
  }
}

// Two short loops overlap their iterations far better than one long one.
template <Link Sigmoid>
SigmoidSums add_up_singles(const SigmoidCells cells, const SigmoidShape& shape) {
  constexpr int batch = 16;
  constexpr float tiny = 1e-18F;
  const auto twice = [](Lanes each) { return side_by_side(each, each); };
  // Measured from one of them, the stimuli keep their digits. That of a Weibull curve may be the log of zero.
  const Lanes middle = cells.x[cells.size / 2 * cells.x_stride],
              origin = select(abs(middle) < infinity, middle, 0);
  const Singles offset = twice(shape.offset + shape.scale * origin), scale = twice(shape.scale);
  const Singles floor = twice(at_least(shape.floor, 0)), gap = twice(at_least(shape.gap, 0));
  const Singles over_floor = twice(at_least(1 - shape.floor, 0)), ceiling = twice(at_least(1 - shape.gap, 0));

  std::array<SingleTails, batch> tails;
  std::array<Singles, batch> x;
  Singles value{}, by_offset{}, by_scale{}, by_floor{}, by_ceiling{};
  for (int first = 0; first < cells.size; first += 2 * batch) {
    const int end = std::min(first + 2 * batch, cells.size);
    for (int c = first, i = 0; c < end; c += 2, ++i) {
      const Lanes* const own = cells.x + c * cells.x_stride;
      x[i] = -at_most(side_by_side(origin - own[0], origin - own[c + 1 < end ? cells.x_stride : 0]), 1e18F);
      const auto [lower, upper, density] = single_tails<Sigmoid>(scale * x[i] + offset);
      tails[i] = {lower, upper, density};
    }
    for (int c = first, i = 0; c < end; c += 2, ++i) {
      static constexpr std::array<Lanes, 2> no_counts{};
      const Lanes* const own = cells.counts + c * cells.count_stride;
      const Lanes* const next = c + 1 < end ? own + cells.count_stride : no_counts.data();
      const Singles successes = side_by_side(own[0], next[0]), failures = side_by_side(own[1], next[1]);
      const auto& [lower, upper, density] = tails[i];
      const Singles p = floor * upper + (ceiling * lower + tiny),
                    q = over_floor * upper + (gap * lower + tiny);
      const Singles by_p = (successes * q - failures * p) / (p * q);
      value += successes * single_log2(p) + failures * single_log2(q);
      by_offset += by_p * density;
      by_scale += by_p * density * x[i];
      by_floor += by_p * upper;
      by_ceiling += by_p * lower;
    }
  }
  const Lanes range = 1 - shape.floor - shape.gap, by_z = range * sum_of_halves(by_offset);
  return {std::numbers::ln2 * sum_of_halves(value),
          {by_z, range * sum_of_halves(by_scale) + origin * by_z, sum_of_halves(by_floor),
           -sum_of_halves(by_ceiling)}};
}

// False where floats can't serve: an asymptote is no probability, or a response is all but impossible.
LINDLEY_HOT bool add_up_singles(Link sigmoid, const SigmoidCells& cells, const SigmoidShape& shape,
                                SigmoidSums& sums) {
  constexpr double rounding = 1e-15, largest = 1e11;
  if (!all((abs(shape.floor - 0.5) < 0.5 + rounding) & (abs(shape.gap - 0.5) < 0.5 + rounding) &
           (abs(shape.offset) + abs(shape.scale) < largest)))
    return false;
  sums = sigmoid == Link::probit  ? add_up_singles<Link::probit>(cells, shape)
         : sigmoid == Link::logit ? add_up_singles<Link::logit>(cells, shape)
                                  : add_up_singles<Link::cloglog>(cells, shape);
  return all(abs(sums.slopes.floor) + abs(sums.slopes.gap) + abs(sums.slopes.scale) < largest);
}

}  // namespace lindley::detail
