// The likelihood of ordered categories under any rule. A row with cutpoints c has the thresholds
//   z_k = disc * (t_k - mu - cs_k),  where  t_(j+1) - t_j = gap_j * (c_(j+1) - c_j)
// and t has the same median as c. With a_j the share of distance j that lies below that median,
//   t_k = c_1 + sum_j a_j (c_(j+1) - c_j) + sum_(j < k) (1 - a_j) D_j - sum_(j >= k) a_j D_j,
// where D_j is the stretched distance.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/family/category_rules.hpp"
#include "lindley/detail/family/ordinal_rule.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// The parameters are mu, any disc, the cs, the gaps, and each group's cutpoints, in this order.
struct OrdinalLayout {
  OrdinalRule rule = OrdinalRule::cumulative;
  Link link = Link::logit;
  bool has_disc = false;
  int specific_count = 0;             // one for each threshold, or none
  std::vector<int> gaps{};            // those that have a parameter, from 0
  std::vector<std::string> groups{};  // empty if all rows share their cutpoints
  std::vector<int> starts{};          // of each group's cutpoints among them all, and their end

  [[nodiscard]] int first_specific() const { return has_disc ? 2 : 1; }
  [[nodiscard]] int first_gap() const { return first_specific() + specific_count; }
  [[nodiscard]] int first_cutpoint() const { return first_gap() + static_cast<int>(gaps.size()); }
  [[nodiscard]] bool moves_thresholds() const { return specific_count > 0 || !gaps.empty(); }
};

class OrdinalLikelihood : public CategoryLikelihood {
 public:
  // A cell has its rows; if there are groups, the start and length of its series of cutpoints; its category.
  OrdinalLikelihood(const AnyFamily& family, std::vector<FamilyParameter> parameters, int categories,
                    OrdinalLayout layout)
      : CategoryLikelihood(family, std::move(parameters), categories, layout.groups.empty() ? 2 : 4, 1),
        layout_(std::move(layout)) {}

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (layout_.groups.empty()) return Likelihood::objection(row);
    if (!has_group(row)) return "the row belongs to none of the groups in thres()";
    if (auto general = Likelihood::objection(row)) return general;
    const int categories = series_of(row).length + 1;
    if (row.response <= categories) return std::nullopt;
    return "the response " + exact_text(row.response) + " is beyond the " + std::to_string(categories) +
           " categories of " + in_quotes(layout_.groups[static_cast<std::size_t>(row.threshold_group)]);
  }

  void differentiate(const CellBlock& block) const override {
    const Lanes* cells = block.cells;
    for (std::size_t run = 0; run < block.run_lengths.size(); cells += block.run_lengths[run++] * cell_size())
      differentiate_counts(block, run, cells);
  }

 protected:
  template <class Number>
  struct Series {
    Number start, length;
  };

  struct Thresholds {
    CategoryLanes z;                   // infinite past the end of a lane's series
    CategoryLanes factors, stretched;  // of the distances, if there are gaps
    Lanes disc;
  };

  [[nodiscard]] Series<int> series_of(const Observation& row) const {
    const std::size_t group = has_group(row) ? static_cast<std::size_t>(row.threshold_group) : 0;
    return {layout_.starts[group], layout_.starts[group + 1] - layout_.starts[group]};
  }

  LINDLEY_HOT Series<Lanes> series_in(const Lanes* cell) const {
    if (layout_.groups.empty()) return {0, static_cast<double>(categories_ - 1)};
    return {cell[1], cell[2]};
  }

  // Counts the run's rows by category, for one series of cutpoints at a time.
  void differentiate_counts(const CellBlock& block, std::size_t run, const Lanes* cell) const {
    for (Lanes* const derivative : block.derivatives) derivative[run] = 0;
    const int size = cell_size();
    Lanes total = 0;
    for (const Lanes* const end = cell + block.run_lengths[run] * size; cell != end;) {
      const Series<Lanes> series = series_in(cell);
      CategoryLanes counts, slopes;
      std::fill_n(counts.begin(), categories_, 0);
      Lanes rows = 0;
      for (; cell != end && all(series_in(cell).start == series.start); cell += size) {
        tally_category(cell[0], cell[size - 1], {counts.data(), categories_});
        rows += cell[0];
      }
      Thresholds thresholds;
      locate(
          series, [&](int i) { return block.parameters[i][run]; }, thresholds);
      // Padding must add nothing, whatever its parameters are.
      const std::span<Lanes> z(thresholds.z.data(), categories_ - 1);
      for (Lanes& each : z) each = select(rows == 0, 0, each);
      total += differentiate_rule(z, counts.data(), slopes.data());
      pass_back(series, thresholds, {slopes.data(), z.size()},
                [&](int i, Lanes amount) { block.derivatives[i][run] += amount; });
    }
    finish_run(block, run, total);
  }

  // Of the rows from `first` on, one in each lane.
  std::span<const Lanes> locate_rows(const RowBlock& block, std::size_t first, Thresholds& result) const {
    std::array<Lanes, 4> cell{};
    write_cell({block.rows.subspan(first)}, cell.data());
    const auto parameter = [&](int i) { return load_padded(block.parameters[i], first, block.rows.size()); };
    locate(series_in(cell.data()), parameter, result);
    return {result.z.data(), categories_ - 1};
  }

  OrdinalLayout layout_;

 private:
  [[nodiscard]] bool has_group(const Observation& row) const {
    return is_count(row.threshold_group) && row.threshold_group < static_cast<double>(layout_.groups.size());
  }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    cell[0] = 1;
    cell[cell_size() - 1] = rows.response();
    for (int lane = 0; lane < lane_count && !layout_.groups.empty(); ++lane) {
      const auto [start, length] = series_of(rows.rows[std::min<std::size_t>(lane, rows.rows.size() - 1)]);
      cell[1].set(lane, start);
      cell[2].set(lane, length);
    }
    return 0;
  }

  void write_log_probabilities(const RowBlock& block, std::size_t first, Lanes* results) const override {
    Thresholds thresholds;
    const std::span<const Lanes> z = locate_rows(block, first, thresholds);
    if (layout_.rule == OrdinalRule::cumulative) return log_probabilities_between(layout_.link, z, results);
    if (layout_.rule != OrdinalRule::adjacent_category)
      return log_probabilities_in_sequence(step(), z, results);
    log_probabilities_among_neighbours(step(), z, results);
  }

  [[nodiscard]] StepRule step() const { return {layout_.link, layout_.rule != OrdinalRule::stopping_ratio}; }

  Lanes differentiate_rule(std::span<const Lanes> z, const Lanes* counts, Lanes* slopes) const {
    if (layout_.rule == OrdinalRule::cumulative)
      return select(thresholds_rise(z), differentiate_between(layout_.link, z, counts, slopes), -infinity);
    if (layout_.rule != OrdinalRule::adjacent_category)
      return differentiate_in_sequence(step(), z, counts, slopes);
    return differentiate_among_neighbours(step(), z, counts, slopes);
  }

  // Gives each cutpoint that some lane uses: those lanes, its place in its series, and its parameter.
  template <std::invocable<Lanes::Mask, int, int> Visit>
  LINDLEY_HOT void for_each_cutpoint(const Series<Lanes>& series, const Visit& visit) const {
    const int first = layout_.first_cutpoint();
    for (std::size_t group = 0; group + 1 < layout_.starts.size(); ++group) {
      const int start = layout_.starts[group], length = layout_.starts[group + 1] - start;
      const Lanes::Mask uses = series.start == start;
      if (!any(uses)) continue;
      for (int k = 0; k < length; ++k) visit(uses, k, first + start + k);
    }
  }

  LINDLEY_HOT static Lanes share_below_median(const Series<Lanes>& series, int distance) {
    return at_most(at_least((series.length - 1) * 0.5 - distance, 0), 1);
  }

  template <std::invocable<int> Parameter>
  LINDLEY_HOT void locate(const Series<Lanes>& series, const Parameter& parameter, Thresholds& result) const {
    const int count = static_cast<int>(categories_) - 1;
    CategoryLanes& z = result.z;
    std::fill_n(z.begin(), count, 0);
    for_each_cutpoint(series,
                      [&](Lanes::Mask uses, int k, int i) { z[k] = select(uses, parameter(i), z[k]); });
    if (!layout_.gaps.empty()) {
      std::fill_n(result.factors.begin(), count - 1, 1);
      int i = layout_.first_gap();
      for (const int gap : layout_.gaps) result.factors[gap] = bounded_exp(parameter(i++));
      stretch(series, result);
    }
    const Lanes mu = parameter(0);
    result.disc = layout_.has_disc ? bounded_exp(parameter(1)) : 1;
    for (int k = 0; k < count; ++k) {
      const Lanes eta = layout_.specific_count > 0 ? mu + parameter(layout_.first_specific() + k) : mu;
      z[k] = select(series.length > k, result.disc * (z[k] - eta), infinity);
    }
  }

  // From the median outwards, so that rounding cannot put the thresholds out of order.
  void stretch(const Series<Lanes>& series, Thresholds& result) const {
    const int distances = static_cast<int>(categories_) - 2;
    CategoryLanes& t = result.z;
    Lanes median = t[0];
    for (int j = 0; j < distances; ++j) {
      median += share_below_median(series, j) * (t[j + 1] - t[j]);
      result.stretched[j] = result.factors[j] * (t[j + 1] - t[j]);
    }
    t[0] = median;
    for (int j = 0; j < distances; ++j)
      t[j + 1] = t[j] + (1 - share_below_median(series, j)) * result.stretched[j];
    Lanes below = 0;
    for (int j = distances; j-- > 0;) t[j] -= below += share_below_median(series, j) * result.stretched[j];
  }

  // From the slopes in z, which are used up, to those in the parameters.
  template <std::invocable<int, Lanes> Add>
  LINDLEY_HOT void pass_back(const Series<Lanes>& series, const Thresholds& thresholds,
                             std::span<Lanes> slopes, const Add& add) const {
    const int count = static_cast<int>(slopes.size());
    Lanes by_disc = 0, by_all = 0;
    for (int k = 0; k < count; ++k) {
      by_disc += weighted(slopes[k], thresholds.z[k]);
      by_all += slopes[k] *= thresholds.disc;
      if (layout_.specific_count > 0) add(layout_.first_specific() + k, -slopes[k]);
    }
    add(0, -by_all);
    if (layout_.has_disc) add(1, by_disc);
    if (!layout_.gaps.empty()) {
      auto unused_gaps = static_cast<int>(layout_.gaps.size());
      Lanes by_those_above = 0, by_next_distance = 0;
      for (int j = count - 1; j-- > 0;) {
        by_those_above += slopes[j + 1];
        const Lanes by_median = share_below_median(series, j) * by_all;
        const Lanes by_stretched = by_those_above - by_median;
        if (unused_gaps > 0 && layout_.gaps[unused_gaps - 1] == j)
          add(layout_.first_gap() + --unused_gaps, weighted(by_stretched, thresholds.stretched[j]));
        const Lanes by_distance = by_stretched * thresholds.factors[j] + by_median;
        slopes[j + 1] = by_distance - std::exchange(by_next_distance, by_distance);
      }
      slopes[0] = by_all - by_next_distance;
    }
    for_each_cutpoint(series, [&](Lanes::Mask uses, int k, int i) { add(i, select(uses, slopes[k], 0)); });
  }
};

}  // namespace lindley::detail
