// What the sampler asks of a distribution.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/random.hpp"
#include "lindley/detail/sampler/optimise.hpp"
#include "lindley/detail/simd/precision.hpp"

namespace lindley {

// A log density on unconstrained space. It is shared by the chains, each of which has its own scratch space.
template <class Density>
concept LogDensity = requires(const Density& density, const Vector& position, Vector& gradient,
                              decltype(density.scratch())& scratch) {
  { density.dimension() } -> std::convertible_to<Index>;
  { density.log_density(position, gradient, scratch) } -> std::convertible_to<double>;
};

namespace detail {
inline constexpr double affordable_density_gradients = 4e6;
}  // namespace detail

// What a chain asks of a target's own moves.
struct JumpEffort {
  int sweeps = 0;            // that are worth their cost beside a trajectory
  bool may_leave = false;    // whether to try for other modes, which would mislead what is still being learnt
  bool is_reversed = false;  // whether they come in the opposite order
};

// One chain's view of a density, with the type erased so that the sampler compiles once.
class Target : public detail::Objective {
 public:
  // The search for modes asks for at least `usual_starts` optima, numbered from 0. Each is reached from a
  // rough start, which may borrow from one of the `best` positions so far. A target that learns is left
  // fitted to it.
  [[nodiscard]] LINDLEY_INLINE virtual int usual_starts() const;
  LINDLEY_INLINE virtual Vector rough_start(int number, Rng& rng);
  LINDLEY_INLINE virtual detail::Optimum seek_optimum(int number, const Vector& best, Rng& rng);
  // Places where a known optimum may have an image, and the optimum that one leads to.
  virtual std::vector<Vector> mirror_starts(const Vector& /*known*/, bool /*is_only_one*/, Rng& /*rng*/) {
    return {};
  }
  LINDLEY_INLINE virtual detail::Optimum seek_from(Vector position);
  // Whether its mass may lie far from any optimum, as a funnel's does.
  [[nodiscard]] virtual bool may_be_funnel() const { return true; }
  // A place that may hold mass without being an optimum, or none. A target that learns is left fitted to it.
  virtual detail::Optimum seek_shoulder(const detail::Optimum& /*mode*/, Rng& /*rng*/) { return {}; }
  // A dispersed start for a chain, around the one mode that matters, or else where the user asked.
  LINDLEY_INLINE virtual Vector start(const detail::Optimum& mode, bool takes_users_start, Rng& rng);
  // The reason, in the user's terms, that the density is not finite here.
  LINDLEY_INLINE virtual std::string explain_failure(const Vector& position);

  // A target that `learns` finds better coordinates in warm-up. It `observe`s draws; when a window of them
  // ends, `refit` changes its coordinates and moves `position` to the same point in the new ones. The leading
  // `dense_dimension()` coordinates keep their meaning.
  virtual void observe(const Vector& /*position*/) {}
  virtual void refit(Vector& /*position*/) {}
  // Twice in warm-up it may look for modes of its trailing coordinates, and move to a better one.
  virtual void explore(Vector& /*position*/, Rng& /*rng*/) {}
  // Each mode has a twin to learn in. `adopt` moves a twin's position to the same point in these coordinates.
  [[nodiscard]] LINDLEY_INLINE virtual std::unique_ptr<Target> twin() const;
  virtual void adopt(Target& /*twin*/, Vector& /*position*/) {}
  // All that it has learnt, for checkpoints: also what it has observed since the last refit.
  [[nodiscard]] virtual std::vector<double> learnt() const { return {}; }
  virtual void restore(std::span<const double> /*learnt*/) {}

  // Each trajectory follows a move of the target's own, which keeps its distribution and the leading
  // coordinates. Returns how many evaluations it took, or 0 if there was none.
  virtual int jump(Vector& /*position*/, JumpEffort /*effort*/, Rng& /*rng*/) { return 0; }

  // A quicker density that is all but the same may steer the moves. It must be finite wherever the exact one
  // is.
  [[nodiscard]] virtual bool has_single_precision() const { return false; }
  virtual void set_precision(detail::Precision /*precision*/) {}

  // Iterations of warm-up, unless the user says.
  [[nodiscard]] LINDLEY_INLINE virtual Index usual_warmup() const;

  // What is kept of a draw: by default the position itself.
  [[nodiscard]] virtual Index recorded_size() const { return dimension(); }
  LINDLEY_INLINE virtual void record(const Vector& position, Rng& rng, std::span<double> values);

  // About half a minute's worth. Work is counted and not timed, so that the seed alone decides the draws.
  [[nodiscard]] virtual double affordable_gradients() const { return detail::affordable_density_gradients; }
};

namespace detail {

// Every other start after the usual ones takes about half of its leading coordinates from the best position.
// Modes that arise in separate parts of a model are then found in combination.
LINDLEY_INLINE bool borrows_from_best(const Target& target, int number);
LINDLEY_INLINE void borrow_from_best(const Target& target, int number, const Vector& best, Vector& start,
                                     Rng& rng);

}  // namespace detail

// Makes a chain's target, which may use this many threads.
using TargetFactory = std::function<std::unique_ptr<Target>(int threads)>;

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/target.ipp"
#endif
