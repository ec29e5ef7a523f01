// The modified Bessel function I0 and its derivative I1, from x = 0 up, with relative errors of about 1e-15.
// With t = x^2 / 4 and a_k = (1 * 3 * ... * (2k - 1))^2 / (k! 8^k),
//   I0 = sum t^k / k!^2,                       I1 = x / 2 sum t^k / (k! (k + 1)!)              below 20,
//   I0 = e^x / sqrt(2 pi x) sum a_k / x^k,     I0 - I1 = the same with a_k 4k / (2k - 1)       from there.
// No term is negative, so nothing cancels.
#pragma once

#include <array>

#include "lindley/core/dual.hpp"

namespace lindley::detail {

struct BesselSeries {
  using Coefficients = std::array<double, 32>;

  Coefficients small_i0{}, small_i1{}, large_i0{}, large_difference{};  // the first lacks its leading 1

  constexpr BesselSeries() {
    double small = 1, large = 1, k = 0;
    for (std::size_t i = 0; i < small_i0.size(); ++i, ++k) {
      small_i1[i] = small / (k + 1);
      small_i0[i] = small /= (k + 1) * (k + 1);
      large_i0[i] = large;
      large_difference[i] = large * 4 * k / (2 * k - 1);
      large *= (2 * k + 1) * (2 * k + 1) / (8 * (k + 1));
    }
  }

  LINDLEY_HOT static Lanes sum_of(const Coefficients& coefficients, Lanes x) {
    return multiply_add(polynomial<32, 16, 16>(x.value, coefficients), square(square(square(square(x)))),
                        polynomial<32, 0, 16>(x.value, coefficients));
  }
};

struct LogBessel {
  WithSlope<Lanes> plain;   // log(I0) and I1 / I0
  WithSlope<Lanes> scaled;  // log(I0) - x and I1 / I0 - 1, which keep their digits as x grows
};

inline LogBessel log_bessel_i0_forms(Lanes x) {
  static constexpr BesselSeries series;
  const Lanes::Mask small = x < 20;
  LogBessel result{{0, 0}, {0, 0}};
  if (any(small)) {
    const Lanes t = 0.25 * x * x;
    const Lanes excess = t * BesselSeries::sum_of(series.small_i0, t);
    result.plain = {log1p(excess), 0.5 * x * BesselSeries::sum_of(series.small_i1, t) / (1 + excess)};
    result.scaled = {result.plain.value - x, result.plain.slope - 1};
  }
  if (all(small)) return result;
  const Lanes inverse = 1 / x;
  const Lanes i0 = BesselSeries::sum_of(series.large_i0, inverse);
  const Lanes value = 0.5 * log(i0 * i0 * inverse) - log_sqrt_two_pi;
  const Lanes slope = -BesselSeries::sum_of(series.large_difference, inverse) / i0;
  return {{select(small, result.plain.value, value + x), select(small, result.plain.slope, slope + 1)},
          {select(small, result.scaled.value, value), select(small, result.scaled.slope, slope)}};
}

}  // namespace lindley::detail
