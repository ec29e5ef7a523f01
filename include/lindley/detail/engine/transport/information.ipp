#pragma once

#include "lindley/detail/engine/transport/information.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE GroupInformation GroupInformation::zero(const LatentLayout::Group& group) {
  return {.group = group,
          .blocks = std::vector<Lanes>(group.packs() * triangle_size(group.effects), 0.0),
          .columns = {.starts = std::vector<Index>(group.packs() + 1)}};
}

LINDLEY_INLINE void GroupInformation::add_blocks_product(double factor, const double* effects,
                                                         double* result) const {
  const Index stride = group.stride;
  for (Index pack = 0; pack < group.packs(); ++pack, effects += lane_count, result += lane_count) {
    const Lanes* const block = &blocks[pack * triangle_size(group.effects)];
    for (Index i = 0; i < group.effects; ++i) {
      Lanes total = 0.0;
      for (Index j = 0; j < group.effects; ++j) {
        total += block[triangle_at(std::max(i, j), std::min(i, j))] * Lanes::load(effects + j * stride);
      }
      (Lanes::load(result + i * stride) + factor * total).store(result + i * stride);
    }
  }
}

LINDLEY_INLINE void GroupInformation::subtract_cross_product(const double* latent, double* result) const {
  const Index effects = group.effects;
  for (Index pack = 0; pack < group.packs(); ++pack) {
    const std::span<const int> listed = columns[pack];
    const Index count = std::ssize(listed);
    for (Index e = 0; e < effects; ++e) {
      const Lanes* const entries = cross_of(pack) + e;
      // Separate sums, so that each addition need not wait for the last.
      Lanes first = 0.0, second = 0.0, third = 0.0, fourth = 0.0;
      Index c = 0;
      for (; c + 4 <= count; c += 4) {
        first += entries[c * effects] * latent[listed[c]];
        second += entries[(c + 1) * effects] * latent[listed[c + 1]];
        third += entries[(c + 2) * effects] * latent[listed[c + 2]];
        fourth += entries[(c + 3) * effects] * latent[listed[c + 3]];
      }
      for (; c < count; ++c) first += entries[c * effects] * latent[listed[c]];
      double* const target = result + e * group.stride + pack * lane_count;
      (Lanes::load(target) - ((first + second) + (third + fourth))).store(target);
    }
  }
}

LINDLEY_INLINE void GroupInformation::subtract_cross_transposed(const double* effects, double* latent,
                                                                std::span<Lanes> work) const {
  if (cross.empty()) return;
  const Index count = group.effects;
  const Index stride = group.stride;
  // Backwards, to begin with the entries that the forward product left in the cache.
  for (Index pack = group.packs() - 1; pack >= 0; --pack) {
    const double* const values = effects + pack * lane_count;
    const Lanes* entries = cross_of(pack);
    const Lanes leading = Lanes::load(values);
    for (const int column : columns[pack]) {
      Lanes total = work[column] + entries[0] * leading;
      for (Index e = 1; e < count; ++e) total += entries[e] * Lanes::load(values + e * stride);
      work[column] = total;
      entries += count;
    }
  }
  for (Index column = 0; column < group.offset; ++column) {
    latent[column] -= sum(work[column]);
    work[column] = 0.0;
  }
}

LINDLEY_INLINE void GroupInformation::scale(double factor) {
  for (Lanes& entry : blocks) entry *= factor;
  for (Lanes& entry : cross) entry *= factor;
}

LINDLEY_INLINE void GroupInformation::add(const GroupInformation& other) {
  GroupInformation both{group, blocks};
  for (std::size_t i = 0; i < blocks.size(); ++i) both.blocks[i] += other.blocks[i];
  std::vector<int>& met = both.columns.members;
  for (Index pack = 0; pack < group.packs(); ++pack) {
    std::ranges::set_union(columns[pack], other.columns[pack], std::back_inserter(met));
    both.columns.starts.push_back(std::ssize(met));
    both.cross.resize(met.size() * group.effects, 0.0);
    for (const GroupInformation* part : {&std::as_const(*this), &other}) {
      const Lanes* entry = part->cross_of(pack);
      for (const int column : part->columns[pack]) {
        const Index at =
            std::lower_bound(met.begin() + both.columns.starts[pack], met.end(), column) - met.begin();
        for (Index e = 0; e < group.effects; ++e) both.cross[at * group.effects + e] += *entry++;
      }
    }
  }
  *this = std::move(both);
}

// Sums the runs of one pack of levels after another.
class InformationGatherer {
 public:
  InformationGatherer(const RunDesign& design, const LatentLayout& layout, int group,
                      const Eigen::Ref<const Matrix>& weights, std::span<const double> coefficients)
      : design_(design),
        weights_(weights),
        coefficients_(coefficients),
        group_(group),
        result_(GroupInformation::zero(layout.groups[group])),
        slots_(result_.group.offset, -1) {
    for (const RunDesign::Column& column : design.columns()) {
      if (column.group == group) own_.push_back(&column);
      if (column.group <= group) others_.push_back(&column);
    }
  }

  GroupInformation gather() && {
    std::vector<int> packs = design_.levels(group_);
    for (int& level : packs) level /= lane_count;
    const Partition runs = partition_by(packs, result_.group.packs());
    for (Index pack = 0; pack < runs.size(); ++pack) {
      for (const int run : runs[pack]) add_run(run, pack);
      close_pack(pack);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] double weight(Index run, int a, int b) const {
    const Index entry = triangle_at(std::max(a, b), std::min(a, b));
    return entry < weights_.cols() ? weights_(run, entry) : 0;
  }

  [[nodiscard]] double value_of(const RunDesign::Column& column, Index run) const {
    return column.multiplier < 0 ? column.at(run) : column.at(run) * coefficients_[column.multiplier];
  }

  // What a run has of another level than its own, through an earlier row, is left out.
  void add_run(Index run, Index pack) {
    const int level = design_.levels(group_)[run];
    const Index lane = level % lane_count;
    Lanes* const block = &result_.blocks[pack * triangle_size(result_.group.effects)];
    own_values_.clear();
    for (const RunDesign::Column* own : own_)
      own_values_.push_back(design_.levels(own->levels)[run] == level ? value_of(*own, run) : 0);
    for (const RunDesign::Column* other : others_) {
      const bool is_own = other->group == group_;
      const double value = value_of(*other, run);
      if (value == 0 || (is_own && design_.levels(other->levels)[run] != level)) continue;
      const Index latent = design_.latent_of(*other, run);
      for (std::size_t c = 0; c < own_.size(); ++c) {
        const int e = own_[c]->effect;
        if (is_own && e < other->effect) continue;
        const double term = own_values_[c] * weight(run, own_[c]->input, other->input) * value;
        if (term == 0) continue;
        Lanes& total = is_own ? block[triangle_at(e, other->effect)] : sums_of(latent)[e];
        total.set(lane, total[lane] + term);
      }
    }
  }

  Lanes* sums_of(Index latent) {
    if (slots_[latent] < 0) {
      slots_[latent] = std::ssize(sums_);
      for (Index e = 0; e < result_.group.effects; ++e) sums_.push_back(Lanes(0.0));
      met_.push_back(static_cast<int>(latent));
    }
    return &sums_[slots_[latent]];
  }

  void close_pack(Index pack) {
    std::sort(met_.begin(), met_.end());
    for (const int latent : met_) {
      const Lanes* const sums = sums_of(latent);
      for (Index e = 0; e < result_.group.effects; ++e) result_.cross.push_back(sums[e]);
      result_.columns.members.push_back(latent);
      slots_[latent] = -1;
    }
    result_.columns.starts[pack + 1] = std::ssize(result_.columns.members);
    met_.clear();
    sums_.clear();
  }

  const RunDesign& design_;
  const Eigen::Ref<const Matrix>& weights_;
  std::span<const double> coefficients_;
  int group_;
  std::vector<const RunDesign::Column*> own_, others_;  // the grouping's, and all up to its own
  std::vector<double> own_values_;
  GroupInformation result_;
  std::vector<Index> slots_;  // where each earlier latent entry has its sums in this pack
  std::vector<int> met_;
  std::vector<Lanes> sums_;
};

LINDLEY_INLINE Information gather_information(const RunDesign& design, const LatentLayout& layout,
                                              const Eigen::Ref<const Matrix>& weights,
                                              std::span<const double> coefficients) {
  Information information;
  for (int g = 0; g < std::ssize(layout.groups); ++g) {
    information.push_back(InformationGatherer(design, layout, g, weights, coefficients).gather());
  }
  return information;
}

LINDLEY_INLINE void add_shared_product(const LatentLayout::Group& group, double factor, const Matrix& matrix,
                                       const double* effects, double* result) {
  const Index stride = group.stride;
  for (const auto [first, size] : group.blocks) {
    for (Index i = first; i < first + size; ++i) {
      for (Index j = first; j < first + size; ++j) {
        const Lanes entry = factor * matrix(i, j);
        double* const target = result + i * stride;
        for (Index level = 0; level < stride; level += lane_count) {
          (Lanes::load(target + level) + entry * Lanes::load(effects + j * stride + level))
              .store(target + level);
        }
      }
    }
  }
}

}  // namespace lindley::detail
