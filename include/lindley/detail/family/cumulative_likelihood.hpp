// The cumulative rule where the thresholds are the cutpoints themselves. A row then needs only the two on
// either side of its category, however many there are.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "lindley/detail/family/ordinal_likelihood.hpp"

namespace lindley::detail {

class CumulativeLikelihood final : public OrdinalLikelihood {
 public:
  using OrdinalLikelihood::OrdinalLikelihood;

  [[nodiscard]] std::optional<int> first_cutpoint_of(const Observation& row) const override {
    if (cutpoint_count() <= most_scanned) return std::nullopt;
    const auto [start, length] = series_of(row);
    const int category = row.response >= 1 ? static_cast<int>(std::min(row.response, length + 1.0)) : 1;
    return std::clamp(start + category - 2, 0, cutpoint_count() - 2);
  }

  void differentiate(const CellBlock& block) const override {
    const int given = static_cast<int>(block.parameters.size()) - layout_.first_cutpoint();
    const Lanes* cells = block.cells;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      const int length = block.run_lengths[run];
      // A run with most of the categories does better to work out each threshold's tails once.
      if (given < cutpoint_count() || (given <= most_scanned && 3 * length <= 2 * given)) {
        differentiate_intervals(block, run, cells, given);
      } else {
        differentiate_counts(block, run, cells);
      }
      cells += length * cell_size();
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    const std::size_t count = block.rows.size();
    for (std::size_t first = 0; first < count; first += lane_count) {
      Lanes from = infinity, to = infinity;
      for (std::size_t i = first; i < std::min<std::size_t>(first + lane_count, count); ++i) {
        const double category = block.rows[i].response;
        if (!is_count(category) || category < 1) continue;
        from.set(static_cast<Index>(i - first), distance_to(block, i, category - 1));
        to.set(static_cast<Index>(i - first), distance_to(block, i, category));
      }
      const Lanes disc = disc_of(block, first);
      const Lanes result = log_interval_probability(layout_.link, disc * from, disc * to);
      store_unpadded(select(is_nan(result), -infinity, result), results, first, count);
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    const std::size_t count = block.rows.size();
    for (std::size_t i = 0; i < count; ++i) results[i] = distance_to(block, i, block.rows[i].response);
    for (std::size_t first = 0; first < count; first += lane_count) {
      const Lanes z = disc_of(block, first) * load_padded(results, first, count);
      store_unpadded(link_tails(layout_.link, z).lower, results, first, count);
    }
  }

  void mean(const RowBlock& block, double* results) const override {
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      Thresholds thresholds;
      Lanes result = 1;
      for (const Lanes z : locate_rows(block, first, thresholds)) result += link_tails(layout_.link, z).upper;
      store_unpadded(result, results, first, block.rows.size());
    }
  }

 private:
  static constexpr int most_scanned = 8;

  [[nodiscard]] int cutpoint_count() const { return layout_.starts.back(); }

  // Picks each cell's two thresholds from those of the `given` cutpoints, which are all or just a pair.
  LINDLEY_HOT void differentiate_intervals(const CellBlock& block, std::size_t run, const Lanes* cell,
                                           int given) const {
    const Link link = layout_.link;
    const int first = layout_.first_cutpoint(), size = cell_size(), total_count = cutpoint_count();
    const Lanes mu = block.parameters[0][run];
    const Lanes disc = layout_.has_disc ? bounded_exp(block.parameters[1][run]) : 1;
    std::array<Lanes, most_scanned> z, slopes;
    for (int k = 0; k < given; ++k) {
      z[k] = disc * (block.parameters[first + k][run] - mu);
      slopes[k] = 0;
    }
    Lanes total = 0;
    for (const Lanes* const end = cell + block.run_lengths[run] * size; cell != end; cell += size) {
      const auto [start, length] = series_in(cell);
      const Lanes category = cell[size - 1];
      Lanes below = start + category - 2;
      if (given < total_count) below -= at_most(at_least(below, 0), total_count - 2);
      const Lanes from_at = select(category == 1, -1, below),
                  to_at = select(category > length, -1, below + 1);
      Lanes from = -infinity, to = infinity, place = 0;
      for (int k = 0; k < given; ++k, place += 1) {
        from = select(from_at == place, z[k], from);
        to = select(to_at == place, z[k], to);
      }
      const IntervalTerm term =
          differentiate_interval(link, cell[0], interval_end(link, from), interval_end(link, to));
      total += term.value;
      place = 0;
      for (int k = 0; k < given; ++k, place += 1)
        slopes[k] += select(from_at == place, term.by_from, select(to_at == place, term.by_to, 0));
    }
    Lanes by_mu = 0, by_disc = 0;
    for (int k = 0; k < given; ++k) {
      by_mu -= block.derivatives[first + k][run] = disc * slopes[k];
      by_disc += weighted(slopes[k], z[k]);
    }
    block.derivatives[0][run] = by_mu;
    if (layout_.has_disc) block.derivatives[1][run] = by_disc;
    finish_run(block, run, total);
  }

  void quantiles(const RowBlock& block, double* values) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      const double disc = layout_.has_disc ? bounded_exp(block.parameters[1][i])[0] : 1;
      const double latent = block.parameters[0][i] + to_link_scale(layout_.link, values[i]) / disc;
      const auto [start, length] = series_of(block.rows[i]);
      const auto cutpoints = block.parameters.subspan(layout_.first_cutpoint() + start, length);
      const auto above = std::ranges::partition_point(
          cutpoints, [&](const double* cutpoint) { return cutpoint[i] < latent; });
      values[i] = std::isnan(latent) ? latent : static_cast<double>(above - cutpoints.begin() + 1);
    }
  }

  // From a row's predictor to the cutpoint above this category.
  [[nodiscard]] double distance_to(const RowBlock& block, std::size_t row, double category) const {
    const auto [start, length] = series_of(block.rows[row]);
    if (std::isnan(category)) return category;
    if (category < 1 || category >= length + 1) return category < 1 ? -infinity : infinity;
    return block.parameters[layout_.first_cutpoint() + start + static_cast<int>(category) - 1][row] -
           block.parameters[0][row];
  }

  [[nodiscard]] Lanes disc_of(const RowBlock& block, std::size_t first) const {
    return layout_.has_disc ? bounded_exp(load_padded(block.parameters[1], first, block.rows.size())) : 1;
  }
};

}  // namespace lindley::detail
