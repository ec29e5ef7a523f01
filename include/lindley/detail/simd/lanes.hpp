// As many doubles as one vector register holds, with the arithmetic of a double.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "lindley/core/config.hpp"

// MinGW's g++ misaligns wide vectors on the stack (its bug 54412), and a program would crash at random.
#if defined(_WIN64) && defined(__AVX__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(LINDLEY_UNALIGNED_MOVES)
#error "with AVX on Windows, add -Wa,-muse-unaligned-vector-move -DLINDLEY_UNALIGNED_MOVES"
#endif

// For the small functions of hot loops, which -O2 would otherwise call with their vectors in memory.
#define LINDLEY_HOT [[gnu::always_inline]] inline

// The widest register that the flags allow. Tests set 2, 4 or 8 themselves: the compiler builds a vector that
// the processor lacks from narrower ones.
#ifndef LINDLEY_LANES
#if defined(__AVX512F__)
#define LINDLEY_LANES 8
#elif defined(__AVX__)
#define LINDLEY_LANES 4
#else
#define LINDLEY_LANES 2
#endif
#endif

namespace lindley {

inline constexpr int lane_count = LINDLEY_LANES;

struct Lanes {
  using Register = double __attribute__((vector_size(lane_count * sizeof(double))));
  // What a comparison gives: all bits set in the lanes where it holds. Combine with `&`, `|` and `~`.
  using Mask = decltype(Register{} < Register{});

  Register value;

  Lanes() = default;
  LINDLEY_HOT Lanes(Register all) : value(all) {}
  LINDLEY_HOT Lanes(double each) : value(each - Register{}) {}

  LINDLEY_HOT static Lanes load(const double* from) {
    Lanes result;
    std::memcpy(&result.value, from, sizeof(Register));
    return result;
  }
  LINDLEY_HOT void store(double* to) const { std::memcpy(to, &value, sizeof(Register)); }

  LINDLEY_HOT double operator[](Index lane) const { return value[lane]; }
  LINDLEY_HOT void set(Index lane, double x) { value[lane] = x; }

  LINDLEY_HOT Lanes& operator+=(Lanes x) { return *this = value + x.value; }
  LINDLEY_HOT Lanes& operator-=(Lanes x) { return *this = value - x.value; }
  LINDLEY_HOT Lanes& operator*=(Lanes x) { return *this = value * x.value; }
  LINDLEY_HOT Lanes& operator/=(Lanes x) { return *this = value / x.value; }

  LINDLEY_HOT friend Lanes operator-(Lanes a) { return -a.value; }
  LINDLEY_HOT friend Lanes operator+(Lanes a, Lanes b) { return a.value + b.value; }
  LINDLEY_HOT friend Lanes operator-(Lanes a, Lanes b) { return a.value - b.value; }
  LINDLEY_HOT friend Lanes operator*(Lanes a, Lanes b) { return a.value * b.value; }
  LINDLEY_HOT friend Lanes operator/(Lanes a, Lanes b) { return a.value / b.value; }
  LINDLEY_HOT friend Mask operator<(Lanes a, Lanes b) { return a.value < b.value; }
  LINDLEY_HOT friend Mask operator<=(Lanes a, Lanes b) { return a.value <= b.value; }
  LINDLEY_HOT friend Mask operator>(Lanes a, Lanes b) { return a.value > b.value; }
  LINDLEY_HOT friend Mask operator>=(Lanes a, Lanes b) { return a.value >= b.value; }
  LINDLEY_HOT friend Mask operator==(Lanes a, Lanes b) { return a.value == b.value; }
  LINDLEY_HOT friend Mask operator!=(Lanes a, Lanes b) { return a.value != b.value; }
};

// The branch of vector code: both sides are evaluated, and each lane keeps one.
LINDLEY_HOT Lanes select(Lanes::Mask condition, Lanes if_true, Lanes if_false) {
  return condition ? if_true.value : if_false.value;
}

LINDLEY_HOT double sum(Lanes x) {
  for (int width = lane_count / 2; width > 0; width /= 2) {
    for (int lane = 0; lane < width; ++lane) x.value[lane] += x.value[lane + width];
  }
  return x[0];
}

// The number of registers that hold `count` values.
constexpr Index packs_for(Index count) { return (count + lane_count - 1) / lane_count; }

}  // namespace lindley
