// cens() and trunc(). With P the family's probability of a range, a row's log density is
//   log f(y) - log P(bounds),  or, if it is censored,  log P(its range within the bounds) - log P(bounds).
// Exact rows merge as the family merges them, and equal ranges merge by adding their weights.
#pragma once

#include <bit>
#include <cstdint>

#include "lindley/detail/family/row_distribution.hpp"
#include "lindley/detail/family/wrapped_likelihood.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/cells.hpp"

namespace lindley::detail {

inline ResponseRange censored_range(const Observation& row) {
  if (row.censoring < 0) return {-infinity, row.response};
  return {row.response, row.censoring == 1 ? infinity : row.end};
}

// The one value at which all rows that are censored on this side are, if no other row lies beyond it.
inline double common_limit(std::span<const Observation> rows, int side) {
  const auto first = std::ranges::find(rows, side, &Observation::censoring);
  const bool is_common = first != rows.end() && std::ranges::all_of(rows, [&](const Observation& row) {
                           return row.censoring == side ? row.response == first->response
                                                        : side * (row.response - first->response) <= 0;
                         });
  return is_common ? first->response : side * infinity;
}

// A cell has room for one range of each kind in use, censored and bounds, beside one of the family's cells:
// the ranges' weights, the family's cell, and then each range's keys.
class RangeLikelihood final : public WrappedLikelihood {
 public:
  // `inner` has applied any weights to its own density.
  RangeLikelihood(const AnyFamily& family, const SharedLikelihood& inner, const FamilyUse& use,
                  std::span<const Observation> rows)
      : RangeLikelihood(family, inner, use, rows, kinds_in(*inner, use, rows)) {}

  // With no kinds of range in its cells, they are the family's own.
  RangeLikelihood(const AnyFamily& family, const SharedLikelihood& inner, const FamilyUse& use,
                  std::span<const Observation> rows, int kinds)
      : WrappedLikelihood(family, inner, inner->parameters(),
                          kinds * (1 + Key::columns + columns_in(family, use)) + inner->cell_size(),
                          kinds + inner->cell_weights()),
        weighted_(use.weighted),
        censored_(use.censored),
        truncated_(use.truncated),
        kinds_(kinds),
        key_count_(Key::columns + columns_in(family, use)),
        muted_(muted_cell(*inner, rows)),
        earliest_(common_limit(rows, -1)),
        deadline_(common_limit(rows, 1)) {
    refuse_too_many_parameters(*this);
    if (columns_in(family, use) > largest_cell)
      throw Error("the family reads too many columns for cens() or trunc()");
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    const double y = row.response;
    if (truncated_ && !(row.lower < row.upper)) {
      return "the lower bound " + exact_text(row.lower) + " is not below the upper bound " +
             exact_text(row.upper);
    }
    if (truncated_ && (y < row.lower || y > row.upper)) {
      return "the response " + exact_text(y) + " is outside the bounds of trunc(), " + exact_text(row.lower) +
             " and " + exact_text(row.upper);
    }
    return is_censored(row) ? objection_to_censored(row) : inner().objection(row);
  }

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    if (kinds_ == 0) return inner().append_cells(rows, cells);
    std::vector<double> exact;
    const double constant = inner().append_cells(
        filtered(rows, [this](const Observation& row) { return !is_censored(row); }), exact);
    std::vector<std::vector<double>> ranges;
    if (censored_) ranges.push_back(merged_ranges(rows, Kind::censored));
    if (truncated_) ranges.push_back(merged_ranges(rows, Kind::bounds));

    const std::size_t inner_size = muted_.size(), range_size = 1 + key_count_;
    std::size_t count = exact.size() / inner_size;
    for (const std::vector<double>& kind : ranges) count = std::max(count, kind.size() / range_size);
    while (exact.size() < count * inner_size) append_all(exact, muted_);
    for (std::vector<double>& kind : ranges) {
      while (kind.size() < count * range_size) append_range(0, {}, rows.front(), kind);
    }
    for (std::size_t c = 0; c < count; ++c) {
      for (const std::vector<double>& kind : ranges) cells.push_back(kind[c * range_size]);
      append_all(cells, std::span(exact).subspan(c * inner_size, inner_size));
      for (const std::vector<double>& kind : ranges)
        append_all(cells, std::span(kind).subspan(c * range_size + 1, key_count_));
    }
    return constant;
  }

  void differentiate(const CellBlock& block) const override {
    kinds_ == 0 ? inner().differentiate(block) : add_up_cells(*this, block);
  }

  void differentiate_cells(const SingleRun& run) const override {
    inner().differentiate_cells({run.parameters, run.cells + kinds_, run.count, run.stride, run.results});
    const bool is_exact = inner().has_tails();
    for (int c = 0; c < run.count; ++c) {
      const Lanes* const cell = run.cells + c * run.stride;
      Lanes* const result = run.results + c * run.width();
      for (int kind = 0; kind < kinds_; ++kind) {
        const Lanes weight = cell[kind];
        if (all(weight == 0)) continue;
        const Lanes* const keys = cell + kinds_ + inner().cell_size() + kind * key_count_;
        ParameterLanes term;
        if (is_exact) {
          const TailCut from{keys[Key::from], keys[Key::trials], keys[Key::standard_error]};
          differentiate_range(inner(), run.parameters, from, keys[Key::to], term.data());
        } else {
          differentiate_numerically(run.parameters, weight, keys, term);
        }
        // Bounds that hold nothing make the rows impossible, though their weight is negative.
        result[0] += select(weight == 0, 0, select(term[0] == -infinity, -infinity, weight * term[0]));
        for (int i = 1; i < run.width(); ++i) result[i] += weighted(weight, term[i]);
      }
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    inner().log_density(block, results);
    if (censored_) {
      const std::vector<double> observed = log_probabilities(block, Kind::censored);
      for (std::size_t i = 0; i < observed.size(); ++i) {
        if (is_censored(block.rows[i])) results[i] = times_unless_zero(weight_of(block.rows[i]), observed[i]);
      }
    }
    if (!truncated_) return;
    const std::vector<double> normalisers = log_probabilities(block, Kind::bounds);
    for (std::size_t i = 0; i < normalisers.size(); ++i) {
      const Observation& row = block.rows[i];
      if (weight_of(row) == 0) continue;
      const bool is_possible =
          normalisers[i] > -infinity && (is_censored(row) || bounds_of(row).contains(row.response));
      results[i] = is_possible ? results[i] - weight_of(row) * normalisers[i] : -infinity;
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    if (!truncated_) return inner().cdf(block, results);
    const std::vector<double> normalisers = log_probabilities(block, Kind::bounds);
    const std::vector<double> below = log_probabilities(block, Kind::up_to_response);
    for (std::size_t i = 0; i < below.size(); ++i) results[i] = min(std::exp(below[i] - normalisers[i]), 1.0);
  }

  void mean(const RowBlock& block, double* results) const override {
    if (!truncated_) return inner().mean(block, results);
    summarise(block, results,
              [](const RowDistribution& row, ResponseRange bounds) { return row.mean(bounds); });
  }

  void median(const RowBlock& block, double* results) const override {
    if (!truncated_) return inner().median(block, results);
    summarise(block, results,
              [](const RowDistribution& row, ResponseRange bounds) { return row.quantile(0.5, bounds); });
  }

  // A few of the family's own draws are cheaper than inversion, which takes over if none is within the
  // bounds.
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    constexpr int most_draws = 10;
    inner().simulate(block, rng, results);
    for (std::size_t i = 0; truncated_ && i < block.rows.size(); ++i) {
      const ResponseRange bounds = bounds_of(block.rows[i]);
      if (bounds.contains(results[i])) continue;
      const RowDistribution row(inner(), block, i);
      for (int draws = 1; draws < most_draws && !bounds.contains(results[i]); ++draws)
        results[i] = row.simulate(rng);
      if (!bounds.contains(results[i])) results[i] = row.quantile(rng.uniform(), bounds);
    }
  }

  void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const override {
    std::vector<double> values(block.rows.size());
    simulate(block, rng, values.data());
    for (std::size_t i = 0; i < values.size(); ++i) {
      Observation& row = results[i] = block.rows[i];
      if (is_censored(row) && censored_range(row).contains(values[i])) continue;
      row.response = std::clamp(values[i], earliest_, std::max(earliest_, deadline_));
      row.censoring = values[i] > deadline_ ? 1 : (values[i] <= earliest_ ? -1 : 0);
      row.end = 0;
    }
  }

 private:
  enum class Kind { censored, bounds, up_to_response };
  // A range's keys: its ends, and all else of a row that its probability may depend on.
  struct Key {
    static constexpr int from = 0, to = 1, trials = 2, stimulus = 3, standard_error = 4, columns = 5;
  };

  static int kinds_in(const Likelihood& inner, const FamilyUse& use, std::span<const Observation> rows) {
    const auto is_held = [](const Observation& row) {
      return row.censoring == 0 || (row.censoring == 1 && row.response > 0);
    };
    if (!use.truncated && inner.holds_right_censored() && !rows.empty() && std::ranges::all_of(rows, is_held))
      return 0;
    return (use.censored ? 1 : 0) + (use.truncated ? 1 : 0);
  }
  static int columns_in(const AnyFamily& family, const FamilyUse& use) {
    return static_cast<int>(family.row_columns.size()) + (family.takes_columns ? use.columns : 0);
  }

  [[nodiscard]] bool is_censored(const Observation& row) const { return censored_ && row.censoring != 0; }
  [[nodiscard]] double weight_of(const Observation& row) const { return weighted_ ? row.weight : 1; }

  // Both bounds are possible responses.
  [[nodiscard]] ResponseRange bounds_of(const Observation& row) const {
    if (!truncated_) return {};
    return {family_.is_discrete() ? std::ceil(row.lower) - 1 : std::nextafter(row.lower, -infinity),
            row.upper};
  }

  [[nodiscard]] ResponseRange range_of(const Observation& row, Kind kind) const {
    if (kind == Kind::censored && !is_censored(row)) return {};
    ResponseRange bounds = bounds_of(row), part;
    if (truncated_ && !family_.is_discrete() && !family_.has_point_mass(row.lower)) bounds.from = row.lower;
    if (kind == Kind::censored) part = censored_range(row);
    if (kind == Kind::up_to_response) part.to = row.response;
    return trimmed_range(inner(), row, {max(bounds.from, part.from), min(bounds.to, part.to)});
  }

  [[nodiscard]] std::optional<std::string> objection_to_censored(Observation row) const {
    const double y = row.response;
    if (row.censoring != -1 && row.censoring != 1 && row.censoring != 2) {
      return "the censoring " + exact_text(row.censoring) +
             " is not -1 (left), 0 (none), 1 (right) or 2 (interval)";
    }
    if (row.censoring == 2 && !(row.end > y)) {
      return "the interval's end " + exact_text(row.end) + " is not above its start " + exact_text(y);
    }
    const bool is_possible = !range_of(row, Kind::censored).is_empty();
    // A range may start at an end of the support that no exact response can have.
    if (std::isfinite(y) && !family_.is_discrete() && (y == support().lower || y == support().upper)) {
      row.response = std::nextafter(y, y == support().lower ? infinity : -infinity);
    }
    if (auto own = inner().objection(row)) return own;
    if (is_possible) return std::nullopt;
    return "the response is censored at " + exact_text(y) + ", but no possible response lies " +
           (row.censoring < 0 ? "below" : "above") + " that";
  }

  void append_range(double weight, ResponseRange range, const Observation& row,
                    std::vector<double>& ranges) const {
    ranges.insert(ranges.end(), {weight, range.from, range.to, row.trials, row.stimulus, row.standard_error});
    append_all(ranges, row.columns.first(key_count_ - Key::columns));
  }

  [[nodiscard]] std::vector<double> merged_ranges(std::span<const Observation> rows, Kind kind) const {
    std::vector<double> all, merged;
    for (const Observation& row : rows) {
      const ResponseRange range = range_of(row, kind);
      if (weight_of(row) == 0 || range.is_everything()) continue;
      append_range(kind == Kind::bounds ? -weight_of(row) : weight_of(row), range, row, all);
    }
    merge_equal_cells(all, 1 + key_count_, 1, merged);
    return merged;
  }

  // The value is exact, so the error of these central differences costs the sampler speed alone.
  void differentiate_numerically(std::span<const Lanes> values, Lanes weight, const Lanes* keys,
                                 ParameterLanes& result) const {
    const std::size_t count = values.size(), column_count = key_count_ - Key::columns;
    std::fill_n(result.begin(), 1 + count, Lanes(0));
    for (int lane = 0; lane < lane_count; ++lane) {
      if (weight[lane] == 0) continue;
      std::array<double, largest_cell> columns;
      for (std::size_t i = 0; i < column_count; ++i) columns[i] = keys[Key::columns + i][lane];
      const Observation row{.trials = keys[Key::trials][lane],
                            .stimulus = keys[Key::stimulus][lane],
                            .standard_error = keys[Key::standard_error][lane],
                            .columns = {columns.data(), column_count}};
      std::array<double, SingleRun::most_parameters> point;
      for (std::size_t p = 0; p < count; ++p) point[p] = values[p][lane];
      const auto at_point = [&] {
        return RowDistribution(inner(), row, {point.data(), count})
            .log_probability({keys[Key::from][lane], keys[Key::to][lane]});
      };
      result[0].set(lane, at_point());
      for (std::size_t p = 0; p < count && result[0][lane] > -infinity; ++p) {
        const double centre = point[p], step = 1e-5 * parameters()[p].spread;
        point[p] = centre + step;
        const double above = at_point();
        point[p] = centre - step;
        const double slope = (above - at_point()) / (2 * step);
        point[p] = centre;
        result[1 + p].set(lane, std::isfinite(slope) ? slope : 0);
      }
    }
  }

  [[nodiscard]] std::vector<double> log_probabilities(const RowBlock& block, Kind kind) const {
    const std::size_t rows = block.rows.size(), count = parameters().size();
    std::vector<double> results(rows);
    if (!inner().has_tails()) {
      for (std::size_t i = 0; i < rows; ++i) {
        results[i] = RowDistribution(inner(), block, i).log_probability(range_of(block.rows[i], kind));
      }
      return results;
    }
    for (std::size_t first = 0; first < rows; first += lane_count) {
      const RowLanes lanes{block.rows.subspan(first)};
      TailCut from{0, lanes[&Observation::trials], lanes[&Observation::standard_error]};
      Lanes to = 0;
      for (int lane = 0; lane < lane_count; ++lane) {
        const ResponseRange range = range_of(block.rows[std::min(first + lane, rows - 1)], kind);
        from.response.set(lane, range.from);
        to.set(lane, range.to);
      }
      ParameterLanes values, term;
      for (std::size_t p = 0; p < count; ++p) values[p] = load_padded(block.parameters[p], first, rows);
      differentiate_range(inner(), {values.data(), count}, from, to, term.data());
      store_unpadded(term[0], results.data(), first, rows);
    }
    return results;
  }

  // Once for rows that are alike, since a summary takes many evaluations of the family.
  void summarise(const RowBlock& block, double* results,
                 double (*summary)(const RowDistribution&, ResponseRange)) const {
    std::map<std::vector<std::uint64_t>, double> known;
    std::vector<double> keys;
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      const ResponseRange bounds = bounds_of(block.rows[i]);
      keys.clear();
      append_range(0, bounds, block.rows[i], keys);
      for (const double* const column : block.parameters) keys.push_back(column[i]);
      const auto [entry, is_new] =
          known.try_emplace(mapped(keys, [](double x) { return std::bit_cast<std::uint64_t>(x); }));
      if (is_new) entry->second = summary(RowDistribution(inner(), block, i), bounds);
      results[i] = entry->second;
    }
  }

  bool weighted_, censored_, truncated_;
  int kinds_;
  int key_count_;
  std::vector<double> muted_;
  double earliest_, deadline_;  // at which a simulation censors any row
};

}  // namespace lindley::detail
