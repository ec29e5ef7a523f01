// Races for two or more responses, as `time | dec(response)`. Each response has an accumulator, and the first
// to finish gives the decision and its time. Each accumulator has a rate, named "mu" and its response's
// label, and a higher rate is faster. They share the other parameters, of which the last is the non-decision
// time ndt.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// The rates, sigma and ndt, all with a log link. A finishing time is log-normal, with median 1 / rate.
struct LogNormalRace {
  LINDLEY_INLINE static LogNormalRace from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

// The drifts, the threshold bs and ndt, all with a log link. Each accumulator diffuses from zero.
struct RacingDiffusion {
  LINDLEY_INLINE static RacingDiffusion from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

// The linear ballistic accumulator: the mean drifts; then start, gap and ndt with a log link. Evidence begins
// uniformly between 0 and start, and rises to start + gap. A drift is normal with an SD of 1, and truncated
// at zero.
struct LinearBallistic {
  LINDLEY_INLINE static LinearBallistic from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/race.ipp"
#endif
