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

namespace lindley {

// A log density on unconstrained space. It is shared by the chains, each of which has its own scratch space.
template <class Density>
concept LogDensity = requires(const Density& density, const Vector& position, Vector& gradient,
                              decltype(density.scratch())& scratch) {
  { density.dimension() } -> std::convertible_to<Index>;
  { density.log_density(position, gradient, scratch) } -> std::convertible_to<double>;
};

// One chain's view of a density, with the type erased so that the sampler compiles once.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual Index dimension() const = 0;
  // `gradient` already has the right size. A result that is not finite is numerical trouble, not an error.
  virtual double log_density(const Vector& position, Vector& gradient) = 0;

  // The leading coordinates that may be strongly correlated. The rest are near a standard normal.
  [[nodiscard]] virtual Index dense_dimension() const { return dimension(); }

  // A dispersed starting point. It is asked for again, with a higher `attempt`, until the density is finite.
  LINDLEY_INLINE virtual Vector start(Rng& rng, int attempt);
  // The reason, in the user's terms, that the density is not finite here.
  LINDLEY_INLINE virtual std::string explain_failure(const Vector& position);

  // A target may learn better coordinates in warm-up. It `observe`s draws; when a window of them ends,
  // `refit` changes its coordinates and moves `position` to the same point in the new ones. The leading
  // `dense_dimension()` coordinates keep their meaning.
  [[nodiscard]] virtual bool learns() const { return false; }
  virtual void observe(const Vector& /*position*/) {}
  virtual void refit(Vector& /*position*/) {}
  // All that it has learnt, for checkpoints: also what it has observed since the last refit.
  [[nodiscard]] virtual std::vector<double> learnt() const { return {}; }
  virtual void restore(std::span<const double> /*learnt*/) {}

  // Where trajectories are long, each follows a move of the target's own that keeps its distribution: about
  // `effort` evaluations of one reversible kernel. Returns how many it took, or 0 if it has none.
  virtual int jump(Vector& /*position*/, int /*effort*/, Rng& /*rng*/) { return 0; }

  // Iterations of warm-up, unless the user says.
  [[nodiscard]] LINDLEY_INLINE virtual Index usual_warmup() const;

  // What is kept of a draw: by default the position itself.
  [[nodiscard]] virtual Index recorded_size() const { return dimension(); }
  LINDLEY_INLINE virtual void record(const Vector& position, Rng& rng, std::span<double> values);
};

// Makes a chain's target, which may use this many threads.
using TargetFactory = std::function<std::unique_ptr<Target>(int threads)>;

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/target.ipp"
#endif
