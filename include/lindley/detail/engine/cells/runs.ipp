#pragma once

#include "lindley/detail/engine/cells/runs.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<InputSource> input_sources(const AnyModel& model, const AnyModel& response) {
  std::vector<InputSource> inputs;
  const std::vector<Predictor>& predictors = model.design().predictors();
  for (const Predictor& own : response.design().predictors()) {
    const auto is_it = [&](const Predictor& one) {
      return one.response == own.response && one.name == own.name;
    };
    inputs.push_back({.predictor = static_cast<int>(first_in(predictors, is_it))});
  }
  const std::span<const std::string> scalars =
      std::span(model.variables().names).subspan(model.variables().scalars);
  for (Index s = 0; std::ssize(inputs) < response.wiring().inputs - response.wiring().states; ++s)
    inputs.push_back(
        {.scalar = static_cast<int>(find_name(scalars, response.priors().parameter_of(s).variable))});
  return inputs;
}

LINDLEY_INLINE RowGroups runs_of(const AnyModel& model, std::span<const InputSource> inputs) {
  const DesignRows& rows = model.design().rows();
  const auto is_used = [&](const PredictorColumn& column) {
    return std::ranges::count(inputs, column.predictor, &InputSource::predictor) > 0;
  };
  RowGroups runs = rows_alike(filtered(predictor_columns(model.design(), rows), is_used), rows.size);
  std::vector<std::vector<int>> keys;
  for (const InputSource& input : inputs) {
    keys.push_back(mapped(input.rows, [&](int row) { return row < 0 ? row : runs.of_row[row]; }));
    keys.push_back(input.shifts);
  }
  for (const std::vector<int>& key : keys) split_groups(runs, key);
  return runs;
}

LINDLEY_INLINE RunDesign::RunDesign(const AnyModel& model, const LatentLayout& layout, std::vector<int> rows,
                                    std::span<const InputSource> inputs)
    : packs_(packs_for(std::ssize(rows))),
      levels_(layout.groups.size()),
      offsets_(inputs.size()),
      sparse_(inputs.size()) {
  while (std::ssize(rows) < packs_ * lane_count) rows.push_back(rows.back());
  for (std::size_t g = 0; g < layout.groups.size(); ++g) {
    if (layout.groups[g].effects == 0) continue;
    const std::vector<int>& level = model.design().rows().groups[layout.groups[g].grouping].level;
    levels_[g] = mapped(rows, [&](int row) { return level[row]; });
  }
  for (int input = 0; input < std::ssize(inputs); ++input) {
    const InputSource& source = inputs[input];
    if (source.predictor >= 0) add_predictor(model, layout, input, source, rows);
    if (source.scalar < 0) continue;
    columns_.push_back({.input = input, .latent = layout.coefficients + source.scalar});
    if (source.shifts.empty()) continue;
    columns_.back().levels = static_cast<int>(levels_.size());
    levels_.push_back(mapped(rows, [&](int row) { return source.shifts[row]; }));
  }
  std::ranges::stable_sort(columns_, {}, &Column::latent);
  find_sparse_columns(layout);
}

LINDLEY_INLINE void RunDesign::find_sparse_columns(const LatentLayout& layout) {
  // With fewer, the search for a block's packs costs what it saves.
  constexpr Index fewest_coefficients = 32, packs_for_each_kept = 8;
  if (layout.coefficients < fewest_coefficients) return;
  for (Column& column : columns_) {
    if (column.latent >= layout.coefficients || column.multiplier >= 0 || column.values.size() == 0) continue;
    SparseColumn sparse{column.latent, layout.column_means[column.latent]};
    for (int pack = 0; pack < packs_ && packs_for_each_kept * std::ssize(sparse.packs) <= packs_; ++pack) {
      const Lanes values = Lanes::load(&column.values[pack * lane_count]) + sparse.mean;
      if (all(values == 0)) continue;
      sparse.packs.push_back(pack);
      sparse.values.push_back(values);
    }
    column.is_sparse = packs_for_each_kept * std::ssize(sparse.packs) <= packs_;
    if (column.is_sparse) sparse_[column.input].push_back(std::move(sparse));
  }
}

LINDLEY_INLINE void RunDesign::add_predictor(const AnyModel& model, const LatentLayout& layout, int input,
                                             const InputSource& source, std::span<const int> runs) {
  const DesignRows& rows = model.design().rows();
  const std::vector<int> taken =
      mapped(runs, [&](int row) { return source.rows.empty() ? row : source.rows[row]; });
  const auto gathered = [&](const auto& value_in) {
    Vector values(std::ssize(taken));
    for (Index run = 0; run < values.size(); ++run) values[run] = taken[run] < 0 ? 0 : value_in(taken[run]);
    return values;
  };
  for (const PredictorColumn& given : predictor_columns(model.design(), rows)) {
    if (given.predictor != source.predictor) continue;
    if (given.described == nullptr) {
      offsets_[input] = gathered([&](int row) { return given.values[row]; });
      continue;
    }
    Column& column = columns_.emplace_back(
        Column{.input = input, .latent = given.position, .multiplier = given.multiplier});
    if (given.grouping < 0) {
      column.values =
          gathered([&](int row) { return given.values[row] - layout.column_means[given.position]; });
    } else {
      const Priors::Group& priors = model.priors().groups[given.grouping];
      column.values = gathered([&](int row) {
        return priors.engine_centrings.empty()
                   ? given.values[row]
                   : priors.centred(rows.groups[given.grouping].z, row, given.position);
      });
      column.group = column.levels = static_cast<int>(
          first_in(layout.groups, [&](const auto& one) { return one.grouping == given.grouping; }));
      column.effect = static_cast<int>(given.position);
      column.latent = layout.groups[column.group].at(0, given.position);
    }
    if (std::ranges::all_of(Numbers<const double>(column.values), [](double x) { return x == 1; }))
      column.values = Vector();
    if (given.grouping < 0 || source.rows.empty()) continue;
    std::vector<int> own = levels_[column.group];
    for (std::size_t run = 0; run < own.size(); ++run)
      own[run] = taken[run] < 0 ? own[run] : given.levels[taken[run]];
    column.levels = static_cast<int>(levels_.size());
    levels_.push_back(std::move(own));
  }
}

// Each pack of a column, times some lanes.
LINDLEY_HOT Lanes times_column(const double* column, Index pack, Lanes factor) {
  return column != nullptr ? factor * Lanes::load(column + pack * lane_count) : factor;
}

LINDLEY_INLINE void RunDesign::predict(const Vector& latent, Index first, Index count, Lanes* inputs,
                                       Index stride) const {
  for (Index k = 0; k < std::ssize(offsets_); ++k) {
    Lanes* const sums = inputs + k * stride;
    double base = 0;
    for (const SparseColumn& column : sparse_[k]) base -= column.mean * latent[column.latent];
    for (Index p = 0; p < count; ++p)
      sums[p] = offsets_[k].size() > 0 ? base + Lanes::load(&offsets_[k][(first + p) * lane_count]) : base;
    for (const SparseColumn& column : sparse_[k])
      column.for_each(first, count, [&](Index p, Lanes x) { sums[p] += x * latent[column.latent]; });
  }
  for (const Column& column : columns_) {
    if (column.is_sparse) continue;
    const double* const theta = &latent[column.latent];
    const int* const levels = column.levels < 0 ? nullptr : levels_[column.levels].data();
    Lanes* const sums = inputs + column.input * stride;
    if (column.multiplier < 0) {
      add_column<Lanes>(
          column.values.data(), levels, [theta](int level) { return theta[level]; }, first, count, sums);
    } else {
      const auto product = [theta, factor = latent[column.multiplier]](int level) {
        return factor * theta[level];
      };
      add_column<Lanes>(column.values.data(), levels, product, first, count, sums);
    }
  }
}

LINDLEY_INLINE void RunDesign::pull_back(const Vector& latent, const Lanes* derivatives, Index stride,
                                         Index first, Index count, Vector& latent_derivatives) const {
  for (Index k = 0; k < std::ssize(sparse_); ++k) {
    if (sparse_[k].empty()) continue;
    const Lanes* const derivative = derivatives + k * stride;
    const Lanes whole = std::accumulate(derivative, derivative + count, Lanes(0.0));
    for (const SparseColumn& column : sparse_[k]) {
      Lanes total = -column.mean * whole;
      column.for_each(first, count, [&](Index p, Lanes x) { total += x * derivative[p]; });
      latent_derivatives[column.latent] += sum(total);
    }
  }
  for (const Column& column : columns_) {
    if (column.is_sparse) continue;
    const Lanes* const derivative = derivatives + column.input * stride;
    const double* const values = column.values.data();
    double* const totals = &latent_derivatives[column.latent];
    if (column.levels < 0) {
      Lanes total = 0.0;
      for (Index p = 0; p < count; ++p) total += times_column(values, first + p, derivative[p]);
      *totals += sum(total);
      continue;
    }
    const int* levels = &levels_[column.levels][first * lane_count];
    if (column.multiplier >= 0) {
      for (Index i = 0; i < count * lane_count; ++i) {
        const double term = column.at(first * lane_count + i) * derivative[i / lane_count][i % lane_count];
        totals[levels[i]] += term * latent[column.multiplier];
        latent_derivatives[column.multiplier] += term * latent[column.latent + levels[i]];
      }
      continue;
    }
    for (Index p = 0; p < count; ++p, levels += lane_count) {
      const Lanes terms = times_column(values, first + p, derivative[p]);
#pragma GCC unroll 8
      for (int lane = 0; lane < lane_count; ++lane) totals[levels[lane]] += terms[lane];
    }
  }
}

}  // namespace lindley::detail
