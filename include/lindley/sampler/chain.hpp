// One Markov chain, which its owner advances a draw at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lindley/detail/sampler/local_chain.hpp"
#include "lindley/detail/sampler/modes.hpp"

namespace lindley {

// Where the density has several modes, warm-up learns each apart, and the draws jump between them.
class Chain {
 public:
  // Finds the modes and a start. `number`, from 0, picks the random stream: the draws are those of that chain
  // in a run. It uses the options `warmup`, `seed`, `adapt_delta`, `max_treedepth`, `metric` and `retries`.
  LINDLEY_INLINE explicit Chain(std::unique_ptr<Target> target, const SamplerOptions& options = {},
                                int number = 0);
  LINDLEY_INLINE Chain(const std::shared_ptr<Target>& target, const SamplerOptions& options, int number,
                       const detail::Modes& modes);
  Chain(Chain&&) = default;
  Chain& operator=(Chain&&) = default;

  // Goes on from what `save` gave, with a new target of the same density.
  LINDLEY_INLINE static Chain restore(std::unique_ptr<Target> target, std::span<const double> saved);
  [[nodiscard]] LINDLEY_INLINE std::vector<double> save() const;
  // Whether it was saved by this version, with vector instructions of this width.
  [[nodiscard]] LINDLEY_INLINE static bool can_restore(std::span<const double> saved);

  // Moves to the next draw, adapting if it is one of warm-up. If the target throws, the chain is spent.
  LINDLEY_INLINE Transition step();
  // What the target keeps of the current draw. Asking has no effect on later draws.
  LINDLEY_INLINE void record(std::span<double> values);
  [[nodiscard]] LINDLEY_INLINE Vector values();

  [[nodiscard]] const Vector& position() const { return current().point().position; }
  [[nodiscard]] bool warming_up() const { return iteration() < warmup(); }
  [[nodiscard]] Index warmup() const { return current().warmup(); }
  [[nodiscard]] Index iteration() const { return state_.iteration; }
  [[nodiscard]] double step_size() const { return current().step_size(); }
  // Neither counts the search for modes, or what the target spends on its refits.
  [[nodiscard]] Index warmup_gradients() const { return state_.warmup_gradients; }
  [[nodiscard]] Index sampling_gradients() const { return state_.sampling_gradients; }
  [[nodiscard]] int restarts() const { return state_.restarts; }
  // The mean chance, late in warm-up, that a move from the row's mode to the column's would have succeeded.
  [[nodiscard]] LINDLEY_INLINE Matrix crossing_chances() const;
  [[nodiscard]] const Target& target() const { return current().target(); }
  // Its modes and bands as it has learnt them, for other chains to start in.
  [[nodiscard]] LINDLEY_INLINE detail::Modes modes() const;

 private:
  struct State {
    Index iteration = 0, warmup_gradients = 0, sampling_gradients = 0, trials = 0;
    int part = 0, restarts = 0;  // a part is a mode, or a band of one
    Rng rng{0}, record_rng{0};
    Matrix crossings{};
    std::vector<detail::Ellipsoid> modes{};  // empty with one
    std::vector<int> mode_of{};              // each part

    // For a restart, so only in warm-up.
    SamplerOptions options{};
    std::vector<detail::Mode> starts{};
    bool is_only_optimum = true;

    LINDLEY_INLINE void exchange(detail::StateArchive& archive, const Target& target);
  };
  struct Jump {
    detail::EvaluatedPoint point;
    double log_share, log_ratio;
  };

  Chain() = default;
  [[nodiscard]] const detail::LocalChain& current() const { return locals_[state_.part]; }
  LINDLEY_INLINE detail::LocalChain start_in(int part, const detail::Band& band);
  [[nodiscard]] LINDLEY_INLINE double log_mode_share(int part, const Vector& position) const;
  LINDLEY_INLINE Transition step_in(int part);
  [[nodiscard]] LINDLEY_INLINE bool is_stuck(int part) const;
  LINDLEY_INLINE void try_crossings();
  LINDLEY_INLINE Transition warm_up();
  LINDLEY_INLINE Jump propose_jump(int from, int to, double log_share);
  LINDLEY_INLINE void change_part();

  State state_;
  std::vector<std::shared_ptr<Target>> targets_;  // for each part; all the same unless it learns
  std::vector<detail::LocalChain> locals_;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/chain.ipp"
#endif
