// Twice as many floats as Lanes has doubles, with functions that are good to a few parts in a million.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "lindley/detail/simd/lane_math.hpp"

namespace lindley::detail {

using Singles = float __attribute__((vector_size(sizeof(Lanes))));
using SingleBits = std::int32_t __attribute__((vector_size(sizeof(Lanes))));
using HalfOfSingles = float __attribute__((vector_size(sizeof(Lanes) / 2)));

template <int... Lane>
LINDLEY_HOT Singles side_by_side(Lanes first, Lanes second, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(__builtin_convertvector(first.value, HalfOfSingles),
                                 __builtin_convertvector(second.value, HalfOfSingles), Lane...);
}

LINDLEY_HOT Singles side_by_side(Lanes first, Lanes second) {
  return side_by_side(first, second, std::make_integer_sequence<int, 2 * lane_count>());
}

template <int... Lane>
LINDLEY_HOT Lanes sum_of_halves(Singles x, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_convertvector(
      __builtin_shufflevector(x, x, Lane...) + __builtin_shufflevector(x, x, (lane_count + Lane)...),
      Lanes::Register);
}

LINDLEY_HOT Lanes sum_of_halves(Singles x) {
  return sum_of_halves(x, std::make_integer_sequence<int, lane_count>());
}

LINDLEY_HOT SingleBits bits_of(Singles x) { return __builtin_bit_cast(SingleBits, x); }
LINDLEY_HOT Singles from_bits(SingleBits bits) { return __builtin_bit_cast(Singles, bits); }
LINDLEY_HOT Singles magnitude(Singles x) { return from_bits(bits_of(x) & 0x7fffffff); }
LINDLEY_HOT Singles at_most(Singles x, float limit) { return x < limit ? x : limit - Singles{}; }

// For x below 100. Under 2^-60 it is zero, which keeps products clear of slow subnormal numbers.
LINDLEY_HOT Singles single_exp2(Singles x) {
  constexpr std::array fit{1.0F, 0.693146978F, 0.24022242F, 0.055507338F, 0.009671521F, 0.001326475F};
  constexpr float rounder = 0x1.8p23F;
  const Singles rounded = x + rounder;
  const Singles power = from_bits(((bits_of(rounded) + 127) & 0xff) << 23);
  return from_bits(bits_of(polynomial(x - (rounded - rounder), fit) * power) & (x > -60.0F));
}

// For a positive normal number.
LINDLEY_HOT Singles single_log2(Singles x) {
  constexpr std::array fit{1.442696448F, -0.721363582F, 0.480626707F, -0.359371301F,
                           0.295700307F, -0.269324176F, 0.171626645F};
  constexpr std::int32_t half_root_of_two = 0x3f3504f3;
  const SingleBits shifted = bits_of(x) - half_root_of_two;
  const Singles fraction = from_bits((shifted & 0x7fffff) + half_root_of_two) - 1.0F;
  return polynomial(fraction, fit) * fraction + __builtin_convertvector(shifted >> 23, Singles);
}

}  // namespace lindley::detail
