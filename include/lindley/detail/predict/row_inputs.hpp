// The likelihood's inputs at one row, in all draws at once.
//
// They are the sums of linear_predictor.hpp, with each theta a vector of draws. A grouping's target decides
// its effects u: zero, the fitted ones, or  L e  for new levels, where L L' is their covariance and e is
// standard normal. Effects that are averaged over stay out of the sums, and give the inputs the covariance  Z
// L L' Z', where Z has the row's z for each input.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/detail/lists/row_groups.hpp"
#include "lindley/detail/predict/sequence_inputs.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley::detail {

class RowInputs {
 public:
  struct Scratch {
    struct NewLevel {
      int level = -1;
      Matrix effects{};
    };

    Matrix inputs{};                     // a row for each draw
    std::vector<NewLevel> new_levels{};  // the last of each grouping
    SequenceInputs::Position position{};
  };

  // For each grouping, what multiplies its normal effects in each draw. Empty stands for ones.
  using Scales = std::vector<Vector>;

  struct Context {
    // The response of `x | mi()` is then as it was recorded, so its error is taken from its mean.
    bool scores_responses = false;
    std::optional<Table> history{};  // the table of the rows, if earlier ones are to have their say
  };

  // Without `rows`, those that were fitted. Only the inputs that are `used` are computed.
  LINDLEY_INLINE RowInputs(ModelDraws source, std::optional<DesignRows> rows, std::vector<For> targets,
                           std::vector<bool> used, const Rng& rng, Context context);

  [[nodiscard]] const ModelDraws& source() const { return source_; }
  [[nodiscard]] const DesignRows& rows() const { return rows_ ? *rows_ : source_.design().rows(); }
  [[nodiscard]] const std::vector<For>& targets() const { return targets_; }
  // The inputs that have effects to be averaged over.
  [[nodiscard]] const std::vector<int>& varying() const { return varying_; }
  // For each grouping, each draw's degrees of freedom if it has t effects to be averaged over.
  [[nodiscard]] const std::vector<Vector>& varying_degrees() const { return varying_degrees_; }
  [[nodiscard]] const std::optional<SequenceInputs>& sequences() const { return sequences_; }
  [[nodiscard]] LINDLEY_INLINE bool has_new_levels() const;

  // Rows with the same inputs.
  [[nodiscard]] LINDLEY_INLINE RowGroups classes() const;
  // A row of `x`, without the columns of unused inputs.
  [[nodiscard]] LINDLEY_INLINE Vector coefficient_weights(Index row) const;
  // For each row, whether aliased columns leave its inputs to the prior. Empty if no row's can be.
  [[nodiscard]] LINDLEY_INLINE std::vector<bool> resting_on_prior() const;

  [[nodiscard]] LINDLEY_INLINE Scratch scratch() const;
  // Effects that are averaged over count as zero here.
  LINDLEY_INLINE void fill(Index row, Scratch& scratch) const;
  // The Cholesky factors of the covariance that those effects give the varying inputs.
  [[nodiscard]] LINDLEY_INLINE Matrix varying_factors(Index row, const Scales& scales = {}) const;

  // The weighted sum of one predictor over some rows, none with a new level or in a sequence. It sums the
  // design first. `work` has a zero for each variable, and is left so.
  [[nodiscard]] LINDLEY_INLINE Vector weighted_sum(int predictor, std::span<const Index> rows,
                                                   std::span<const double> weight_of_row, Vector& work) const;

 private:
  using ManyDraws = Eigen::Map<const Vector>;

  [[nodiscard]] LINDLEY_INLINE ManyDraws fitted_draws(const PredictorColumn& column, int level) const;
  LINDLEY_INLINE ManyDraws draws_of(const PredictorColumn& column, int level, Scratch& scratch) const;
  LINDLEY_INLINE void fill_predictors(Index row, Scratch& scratch) const;

  ModelDraws source_;
  std::shared_ptr<const DesignRows> rows_;  // copies share it, as the columns point into it
  std::vector<For> targets_;
  std::vector<bool> used_;
  Rng rng_;
  std::vector<PredictorColumn> summed_, averaged_;  // of the used inputs
  Vector ones_;
  std::vector<int> varying_;
  std::vector<Matrix> factors_;  // of the groupings that draw effects or average over them
  std::vector<Vector> varying_degrees_;
  std::optional<SequenceInputs> sequences_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/row_inputs.ipp"
#endif
