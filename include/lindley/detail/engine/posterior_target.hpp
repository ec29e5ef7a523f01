// One chain's view of a model's posterior.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lindley/detail/engine/posterior.hpp"
#include "lindley/detail/engine/transport/level_modes.hpp"
#include "lindley/detail/engine/transport/transport.hpp"
#include "lindley/sampler/target.hpp"

namespace lindley::detail {

// A position holds the population's coordinates, then the transport's. The density keeps every constant, so
// it integrates to the marginal likelihood.
class PosteriorTarget final : public Target {
 public:
  LINDLEY_INLINE PosteriorTarget(std::shared_ptr<const Posterior> posterior, int threads,
                                 const std::map<std::string, double>& starting_values = {});

  [[nodiscard]] LINDLEY_INLINE Index dimension() const override;
  [[nodiscard]] Index dense_dimension() const override { return dimension() - transport_.dimension(); }
  LINDLEY_INLINE double log_density(const Vector& position, Vector& gradient) override;

  [[nodiscard]] LINDLEY_INLINE int usual_starts() const override;
  LINDLEY_INLINE Vector rough_start(int number, Rng& rng) override;
  LINDLEY_INLINE Optimum seek_optimum(int number, const Vector& best, Rng& rng) override;
  [[nodiscard]] LINDLEY_INLINE bool may_be_funnel() const override;
  LINDLEY_INLINE std::vector<Vector> mirror_starts(const Vector& known, bool is_only_one, Rng& rng) override;
  LINDLEY_INLINE Optimum seek_from(Vector position) override;
  LINDLEY_INLINE Optimum seek_shoulder(const Optimum& mode, Rng& rng) override;
  LINDLEY_INLINE Vector start(const Optimum& mode, bool takes_users_start, Rng& rng) override;
  LINDLEY_INLINE std::string explain_failure(const Vector& position) override;

  [[nodiscard]] bool learns() const override { return transport_.dimension() > 0; }
  LINDLEY_INLINE void observe(const Vector& position) override;
  LINDLEY_INLINE void refit(Vector& position) override;
  LINDLEY_INLINE void explore(Vector& position, Rng& rng) override;
  [[nodiscard]] LINDLEY_INLINE std::unique_ptr<Target> twin() const override;
  LINDLEY_INLINE void adopt(Target& twin, Vector& position) override;
  [[nodiscard]] LINDLEY_INLINE std::vector<double> learnt() const override;
  LINDLEY_INLINE void restore(std::span<const double> learnt) override;
  LINDLEY_INLINE int jump(Vector& position, JumpEffort effort, Rng& rng) override;
  [[nodiscard]] bool has_single_precision() const override { return posterior_->has_single_precision(); }
  void set_precision(Precision precision) override { point_.precision = precision; }
  [[nodiscard]] LINDLEY_INLINE Index usual_warmup() const override;
  [[nodiscard]] double affordable_gradients() const override { return posterior_->affordable_gradients(); }

  [[nodiscard]] LINDLEY_INLINE Index recorded_size() const override;
  LINDLEY_INLINE void record(const Vector& position, Rng& rng, std::span<double> values) override;
  // The position of a recorded draw.
  LINDLEY_INLINE Vector position_of(std::span<const double> draw);

  [[nodiscard]] const Posterior& posterior() const { return *posterior_; }
  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const Transport& transport() const { return transport_; }

 private:
  // Sums over the draws that a transport is fitted to.
  struct Window {
    double count = 0;
    Vector coordinates{}, latent{}, scores{}, curvature{};

    LINDLEY_INLINE void exchange(StateArchive& archive);
  };

  LINDLEY_INLINE double move_to(const Vector& position);
  LINDLEY_INLINE Optimum settle_quickly(Vector position, bool explores);
  LINDLEY_INLINE int jump_between_level_modes(Vector& position, bool is_reversed, Rng& rng);
  [[nodiscard]] LINDLEY_INLINE Window empty_window() const;
  LINDLEY_INLINE void fit_transport();
  LINDLEY_INLINE void rescale_covariances(Vector& position);
  LINDLEY_INLINE std::vector<double> sampled_values(const Vector& position);
  LINDLEY_INLINE Vector with_starting_values(const Vector& position);

  std::shared_ptr<const Posterior> posterior_;
  int threads_;
  Population population_;  // with this chain's scales for SDs and correlations
  Vector scales_;
  std::vector<double> starting_values_;  // of each variable, or NaN; empty if none is given
  std::unique_ptr<DataEvaluator> data_;
  Transport transport_;
  Point point_;
  Window observed_;
  Window fitted_;
  std::vector<LevelModes> level_modes_;  // for each of the layout's groups, in a transported posterior
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/posterior_target.ipp"
#endif
