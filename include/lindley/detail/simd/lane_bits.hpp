// The few operations on Lanes that depend on the instruction set or on the layout of a double.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "lindley/detail/simd/lanes.hpp"

namespace lindley {
namespace detail {

using LaneBits = std::uint64_t __attribute__((vector_size(sizeof(Lanes))));

LINDLEY_HOT LaneBits bits_of(Lanes x) { return __builtin_bit_cast(LaneBits, x.value); }
LINDLEY_HOT Lanes from_bits(LaneBits bits) { return __builtin_bit_cast(Lanes::Register, bits); }

// Adding this rounds a small number to an integer, and leaves that integer in the sum's lowest bits.
inline constexpr double integer_rounder = 0x1.8p52;

// The slow way, for functions or arguments that are rare.
template <class Function>
Lanes lane_by_lane(Lanes x, Function function) {
  for (int lane = 0; lane < lane_count; ++lane) x.set(lane, function(x[lane]));
  return x;
}

}  // namespace detail

// Clang fuses a product and a sum only within one expression.
LINDLEY_HOT Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return a.value * b.value + c.value; }

LINDLEY_HOT bool any(Lanes::Mask mask) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  return _mm512_cmpneq_epi64_mask(__builtin_bit_cast(__m512i, mask), __m512i{}) != 0;
#elif LINDLEY_LANES == 4 && defined(__AVX__)
  return _mm256_movemask_pd(__builtin_bit_cast(__m256d, mask)) != 0;
#elif LINDLEY_LANES == 2 && defined(__aarch64__)
  return vmaxvq_u32(__builtin_bit_cast(uint32x4_t, mask)) != 0;
#else
  auto bits = mask[0];
  for (int lane = 1; lane < lane_count; ++lane) bits |= mask[lane];
  return bits != 0;
#endif
}

LINDLEY_HOT bool all(Lanes::Mask mask) { return !any(~mask); }

LINDLEY_HOT Lanes abs(Lanes x) { return detail::from_bits(detail::bits_of(x) & (~std::uint64_t{0} >> 1)); }

LINDLEY_HOT Lanes sqrt(Lanes x) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  return _mm512_maskz_sqrt_pd(0xff, x.value);  // the unmasked forms make g++ 12 warn
#elif LINDLEY_LANES == 4 && defined(__AVX__)
  return _mm256_sqrt_pd(x.value);
#elif LINDLEY_LANES == 2 && defined(__SSE2__)
  return _mm_sqrt_pd(x.value);
#elif LINDLEY_LANES == 2 && defined(__aarch64__)
  return vsqrtq_f64(x.value);
#else
  return detail::lane_by_lane(x, [](double each) { return std::sqrt(each); });
#endif
}

namespace detail {

// One instruction each, which g++ does not find by itself. A NaN in `x` stays.
LINDLEY_HOT Lanes at_most(Lanes x, Lanes limit) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  return _mm512_maskz_min_pd(0xff, limit.value, x.value);
#elif LINDLEY_LANES == 4 && defined(__AVX__)
  return _mm256_min_pd(limit.value, x.value);
#else
  return select(limit < x, limit, x);
#endif
}

LINDLEY_HOT Lanes at_least(Lanes x, Lanes limit) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  return _mm512_maskz_max_pd(0xff, limit.value, x.value);
#elif LINDLEY_LANES == 4 && defined(__AVX__)
  return _mm256_max_pd(limit.value, x.value);
#else
  return select(limit > x, limit, x);
#endif
}

// The leading 26 bits, so that the product of two such numbers is exact.
LINDLEY_HOT Lanes leading_half(Lanes x) { return from_bits(bits_of(x) & (~std::uint64_t{0} << 27)); }

// x * 2^k for whole k within 2000 of zero, with gradual underflow.
LINDLEY_HOT Lanes times_power_of_two(Lanes x, Lanes k) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  return _mm512_maskz_scalef_pd(0xff, x.value, k.value);
#else
  constexpr double biased = integer_rounder + 1023;
  const Lanes half = multiply_add(k, 0.5, biased);
  const Lanes rest = (k - (half - biased)) + biased;
  return x * from_bits(bits_of(half) << 52) * from_bits(bits_of(rest) << 52);
#endif
}

// x = mantissa * 2^exponent, with the mantissa within a factor of sqrt(2) of 1. For zero, infinity and
// negative numbers, exponent + log2(mantissa) is still the right logarithm.
struct BinarySplit {
  Lanes mantissa, exponent;
};

LINDLEY_HOT BinarySplit split_binary(Lanes x) {
#if LINDLEY_LANES == 8 && defined(__AVX512F__)
  const __m512d mantissa = _mm512_maskz_getmant_pd(0xff, x.value, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_nan);
  const __m512d exponent = _mm512_maskz_getexp_pd(0xff, x.value);
  const __mmask8 high = _mm512_cmp_pd_mask(mantissa, Lanes(std::numbers::sqrt2).value, _CMP_GT_OQ);
  return {_mm512_mask_mul_pd(mantissa, high, mantissa, Lanes(0.5).value),
          _mm512_mask_add_pd(exponent, high, exponent, Lanes(1).value)};
#else
  const auto split_normal = [](Lanes normal) -> BinarySplit {
    const LaneBits lowest = bits_of(std::numbers::sqrt2 / 2);
    const LaneBits shifted = bits_of(normal) + (bits_of(1) - lowest);
    return {from_bits((shifted & (~std::uint64_t{0} >> 12)) + lowest),
            from_bits((shifted >> 52) | bits_of(0x1p52)) - (0x1p52 + 1023)};
  };
  const Lanes::Mask normal = (x >= std::numeric_limits<double>::min()) & (x < infinity);
  if (all(normal)) [[likely]] {
    return split_normal(x);
  }
  const auto [mantissa, exponent] = split_normal(select(normal, x, x * 0x1p54));
  const Lanes special = select(x == 0, -infinity, select(x < 0, not_a_number, x));
  return {mantissa, select((x > 0) & (x < infinity), select(normal, exponent, exponent - 54), special)};
#endif
}

}  // namespace detail
}  // namespace lindley
