// The curvature of a log likelihood in the group effects, stored for arithmetic across levels.
//
// With D_r the design of run r and w_r its curvature in the inputs, the information is  sum_r D_r' w_r D_r.
// The rows of one level are [C H]: H with its own effects, and C with all that precedes its grouping in the
// latent vector. Two levels of one grouping share no run, so there is nothing between them.
#pragma once

#include <concepts>
#include <span>
#include <vector>

#include "lindley/detail/engine/cells/runs.hpp"

namespace lindley::detail {

// The rows of one grouping's effects in a symmetric matrix over the latent vector, up to the diagonal.
struct GroupInformation {
  LatentLayout::Group group{};
  std::vector<Lanes> blocks{};  // H: a triangle for each pack of levels

  // C, with earlier entries of the latent vector. A pack lists, in order, those that any of its levels meets,
  // so the same code is dense for crossed designs and sparse for nested ones.
  Partition<int> columns{};
  std::vector<Lanes> cross{};  // the grouping's effects for each listed column

  // Of a grouping without data.
  [[nodiscard]] LINDLEY_INLINE static GroupInformation zero(const LatentLayout::Group& group);

  [[nodiscard]] const Lanes* cross_of(Index pack) const {
    return cross.data() + columns.starts[pack] * group.effects;
  }

  // Gives the level, the effect, the column and the value of each entry of C that is not zero.
  template <std::invocable<Index, Index, Index, double> Visit>
  void for_each_cross(const Visit& visit) const {
    for (Index level = 0; level < group.levels; ++level) {
      const Lanes* entries = cross_of(level / lane_count);
      for (const int column : columns[level / lane_count]) {
        for (Index e = 0; e < group.effects; ++e) {
          if (const double value = (*entries++)[level % lane_count]; value != 0)
            visit(level, e, column, value);
        }
      }
    }
  }

  // `effects` and `result` hold this grouping's stretch of a latent vector, and `latent` a whole one.
  LINDLEY_INLINE void add_blocks_product(double factor, const double* effects, double* result) const;
  LINDLEY_INLINE void subtract_cross_product(const double* latent, double* result) const;
  // `work` has a zero for each earlier entry, and is left so.
  LINDLEY_INLINE void subtract_cross_transposed(const double* effects, double* latent,
                                                std::span<Lanes> work) const;

  LINDLEY_INLINE void scale(double factor);
  LINDLEY_INLINE void add(const GroupInformation& other);
};

using Information = std::vector<GroupInformation>;

// `weights` has a row for each run, with the lower triangle of the curvature in the inputs. It may stop
// short. The coefficients are needed if columns have multipliers.
LINDLEY_INLINE Information gather_information(const RunDesign& design, const LatentLayout& layout,
                                              const Eigen::Ref<const Matrix>& weights,
                                              std::span<const double> coefficients = {});

// Adds `factor` times a matrix shared by all levels, times their effects.
LINDLEY_INLINE void add_shared_product(const LatentLayout::Group& group, double factor, const Matrix& matrix,
                                       const double* effects, double* result);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/transport/information.ipp"
#endif
