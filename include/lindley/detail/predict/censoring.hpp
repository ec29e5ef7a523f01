// Records simulated responses as the experiment would have, so that a check compares like with like.
//
// A censored row shows its limit. Any other shows only that its limit lay beyond its response, so the limit
// is drawn from the Kaplan-Meier estimate of the limits, given that (Davison and Hinkley, 1997, section 3.5).
// With one deadline for all, that is the deadline. A row that is censored to an interval is rounded down to
// the grid that its interval belongs to.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

class Censoring {
 public:
  // Of the fitted `rows`, which may repeat.
  LINDLEY_INLINE Censoring(const Design& design, std::span<const Index> rows, Support support);

  LINDLEY_INLINE void record(Vector& responses, Rng& rng) const;

 private:
  // On the right; those on the left are mirrored.
  struct Limits {
    std::vector<double> values{};     // ascending
    std::vector<double> survivals{};  // the probability of a limit beyond each

    LINDLEY_INLINE Limits(std::span<const Observation> rows, int side);
    [[nodiscard]] LINDLEY_INLINE bool is_one_deadline() const;
    LINDLEY_INLINE double draw_from(double response, Rng& rng) const;
  };

  std::vector<Observation> rows_;
  Support support_;
  std::vector<Index> strata_;  // of each row
  std::vector<Limits> left_, right_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/censoring.ipp"
#endif
