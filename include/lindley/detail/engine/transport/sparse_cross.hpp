// A transport's C without its zeros, in floats.
//
// Where levels meet few of the same columns, GroupInformation spends a whole register on each entry, and its
// products wait for memory. Any C gives an exact transport, so rounding it costs nothing.
#pragma once

#include <numeric>
#include <optional>
#include <vector>

#include "lindley/detail/engine/transport/information.hpp"

namespace lindley::detail {

class SparseCross {
 public:
  // None unless it is the quicker form.
  static std::optional<SparseCross> of(const GroupInformation& information) {
    constexpr std::size_t cached_bytes = 1 << 20;
    if (information.cross.size() * sizeof(Lanes) < cached_bytes) return std::nullopt;
    const LatentLayout::Group& group = information.group;
    SparseCross result;
    result.starts_.resize(group.size() + 1);
    information.for_each_cross([&](Index level, Index effect, Index /*column*/, double /*value*/) {
      ++result.starts_[effect * group.stride + level + 1];
    });
    std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
    if (2 * result.starts_.back() > 3 * std::ssize(information.cross)) return std::nullopt;
    result.entries_.resize(result.starts_.back());
    std::vector<Index> next = result.starts_;
    information.for_each_cross([&](Index level, Index effect, Index column, double value) {
      result.entries_[next[effect * group.stride + level]++] = {static_cast<int>(column),
                                                                static_cast<float>(value)};
    });
    return result;
  }

  // As GroupInformation's.
  void subtract_product(const double* latent, double* result) const {
    const Entry* entry = entries_.data();
    for (std::size_t row = 0; row + 1 < starts_.size(); ++row) {
      // Two sums, so that each addition need not wait for the last.
      double first = 0, second = 0;
      const Entry* const end = entries_.data() + starts_[row + 1];
      for (; end - entry >= 2; entry += 2) {
        first += entry[0].value * latent[entry[0].column];
        second += entry[1].value * latent[entry[1].column];
      }
      for (; entry < end; ++entry) first += entry->value * latent[entry->column];
      result[row] -= first + second;
    }
  }

  void subtract_transposed(const double* effects, double* latent) const {
    const Entry* entry = entries_.data();
    for (std::size_t row = 0; row + 1 < starts_.size(); ++row) {
      const double effect = effects[row];
      for (const Entry* const end = entries_.data() + starts_[row + 1]; entry < end; ++entry)
        latent[entry->column] -= entry->value * effect;
    }
  }

 private:
  struct Entry {
    int column;
    float value;
  };

  std::vector<Index> starts_;  // of each effect's entries, in the order of the latent vector
  std::vector<Entry> entries_;
};

}  // namespace lindley::detail
