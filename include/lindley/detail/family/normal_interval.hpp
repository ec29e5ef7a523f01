// Integrals of the standard normal density phi over a tail or an interval, with their relative accuracy kept
// however far out or narrow it is.
#pragma once

#include <array>

#include "lindley/detail/simd/lane_special.hpp"

namespace lindley::detail {

// The integrals from z up of phi(x) and of (x - z) phi(x), both over phi(z). The second is 1 - z * ratio, and
// minus the first's derivative.
struct MillsRatio {
  Lanes ratio, loss;
};

// For z >= 0. Far out the difference cancels, and its asymptotic series takes over.
LINDLEY_HOT MillsRatio mills_ratio(Lanes z) {
  const Lanes ratio = scaled_normal_tail_fit(z) * (1 / inv_sqrt_two_pi);
  const Lanes::Mask distant = z > 30;
  if (!any(distant)) return {ratio, 1 - z * ratio};
  constexpr std::array series{1.0, -3.0, 15.0, -105.0, 945.0, -10395.0, 135135.0};
  const Lanes inverse = 1 / z, inverse_square = inverse * inverse;
  const Lanes loss = inverse_square * polynomial(inverse_square.value, series);
  return {select(distant, (1 - loss) * inverse, ratio), select(distant, loss, 1 - z * ratio)};
}

// All but the first are divided by exp(log_scale).
struct NormalInterval {
  Lanes log_scale;
  Lanes mass;
  Lanes from_start, to_end;  // the integrals of (x - start) phi(x) and (end - x) phi(x)
  Lanes at_start, at_end;    // phi
};

inline NormalInterval normal_interval(Lanes start, Lanes length) {
  // Mirrored if need be, so that its middle m is positive. It then runs from l to r.
  const Lanes half = 0.5 * length, end = start + length, m = abs(start + half);
  const Lanes::Mask mirrored = start + half < 0;
  const Lanes l = select(mirrored, -end, start), r = select(mirrored, -start, end);

  // The difference of two tails, in units of the interval's highest density.
  const Lanes::Mask spans_zero = l < 0;
  const MillsRatio left = mills_ratio(abs(l)), right = mills_ratio(r);
  Lanes reference = at_least(l, 0);
  Lanes at_l = any(spans_zero) ? exp(-0.5 * square(at_most(l, 0))) : 1;
  Lanes at_r = at_l * exp(-length * m);
  Lanes mass = select(spans_zero, 1 / inv_sqrt_two_pi - at_l * left.ratio, left.ratio) - at_r * right.ratio;
  Lanes from_l =
      select(spans_zero, at_l - at_r - l * mass, left.loss - at_r * (right.loss + length * right.ratio));

  // Where those cancel, phi(m - y) / phi(m) = sum of He_n(m) y^n / n! is integrated term by term.
  if (const Lanes::Mask narrow = half * at_least(m, 1) < 0.125; any(narrow)) {
    Lanes even = 1, odd = m * half, evens = 0, odds = 0, area = 0, moment = 0;
    for (int n = 0; n < 12; n += 2) {
      const double by_one = 1.0 / (n + 1), by_two = 1.0 / (n + 2), by_three = 1.0 / (n + 3);
      evens += even;
      odds += odd;
      area += even * by_one;
      moment += odd * by_three;
      even = (m * odd - half * even) * (half * by_two);
      odd = (m * even - half * odd) * (half * by_three);
    }
    reference = select(narrow, m, reference);
    at_l = select(narrow, evens + odds, at_l);
    at_r = select(narrow, evens - odds, at_r);
    mass = select(narrow, length * area, mass);
    from_l = select(narrow, length * half * (area - moment), from_l);
  }

  const Lanes to_r = length * mass - from_l;
  return {.log_scale = -0.5 * square(reference) - log_sqrt_two_pi,
          .mass = mass,
          .from_start = select(mirrored, to_r, from_l),
          .to_end = select(mirrored, from_l, to_r),
          .at_start = select(mirrored, at_r, at_l),
          .at_end = select(mirrored, at_l, at_r)};
}

}  // namespace lindley::detail
