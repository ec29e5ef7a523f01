// Seeded random streams that give the same numbers with every standard library.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "lindley/core/config.hpp"

namespace lindley {

// The xoshiro256++ generator of Blackman and Vigna. Work that runs in parallel takes one `stream` for
// each piece, so that its results don't depend on the threads.
class Rng {
 public:
  using result_type = std::uint64_t;
  using State = std::array<std::uint64_t, 4>;

  LINDLEY_INLINE explicit Rng(std::uint64_t seed);
  explicit Rng(const State& state) : state_(state) {}

  // An unrelated generator for each index. This one does not advance.
  [[nodiscard]] LINDLEY_INLINE Rng stream(std::uint64_t index) const;
  [[nodiscard]] const State& state() const { return state_; }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  // Strictly between 0 and 1, so its logarithm is finite.
  double uniform() { return (static_cast<double>((*this)() >> 12) + 0.5) * 0x1p-52; }
  LINDLEY_INLINE Index below(Index count);
  LINDLEY_INLINE double normal();
  LINDLEY_INLINE double exponential();
  LINDLEY_INLINE double gamma(double shape);
  LINDLEY_INLINE double beta(double a, double b);
  LINDLEY_INLINE double student_t(double degrees);
  LINDLEY_INLINE double binomial(double trials, double probability);
  LINDLEY_INLINE double poisson(double mean);

 private:
  State state_{};
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/core/random.ipp"
#endif
