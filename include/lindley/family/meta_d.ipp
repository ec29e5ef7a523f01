// With the choice r and the stimulus s as -1 or 1, Q the normal upper tail, c the criterion and M the
// M-ratio,
//   P(r) = Q(r (c - s d' / 2)),   P(confidence k, given r) = (Q(z_(k-1)) - Q(z_k)) / Q(z_0),
// where z_0 = r (c - s M d' / 2), each z_k is one distance of r's side further on, and the last is infinite.
#pragma once

#include "lindley/family/meta_d.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/family/category_rules.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley {
namespace detail {

class MetaDLikelihood final : public CategoryLikelihood {
 public:
  // A cell has a count for each level of confidence; r, s.
  MetaDLikelihood(const AnyFamily& family, int levels)
      : CategoryLikelihood(family, describe(levels), levels, levels + 2, levels) {
    family_.spec.constants["categories"] = levels;
  }

  static std::vector<FamilyParameter> describe(int levels) {
    std::vector<FamilyParameter> result{
        predicted_parameter("mu", Link::log, {0, 0.4}),
        {.name = "dprime", .centre = 1, .spread = 0.6, .default_prior = "normal(1, 1.5)"},
        {.name = "criterion", .spread = 0.4, .default_prior = "normal(0, 1)"}};
    result[0].saturates = true;
    const double centre = std::log(2.0 / levels);
    for (const std::string side : {"below", "above"}) {
      for (int k = 1; k < levels; ++k) {
        result.push_back({.name = side + std::to_string(k),
                          .link = Link::log,
                          .centre = centre,
                          .spread = 0.4,
                          .default_prior = "lognormal(" + exact_text(centre) + ", 1)"});
      }
    }
    return result;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (row.columns.size() != 1) return "the row needs its stimulus, in vreal()";
    if (row.columns[0] != 0 && row.columns[0] != 1)
      return "the stimulus " + exact_text(row.columns[0]) + " is neither 0 nor 1";
    if (row.decision != 0 && row.decision != 1)
      return "the choice " + exact_text(row.decision) + " is neither 0 nor 1";
    return Likelihood::objection(row);
  }

  void differentiate(const CellBlock& block) const override {
    const std::size_t levels = categories_;
    const Lanes* cell = block.cells;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      for (Lanes* const derivative : block.derivatives) derivative[run] = 0;
      const auto add = [&](std::size_t i, Lanes amount) { block.derivatives[i][run] += amount; };
      const Observer observer = observer_from([&](std::size_t i) { return block.parameters[i][run]; });
      Lanes total = 0;
      for (int c = block.run_lengths[run]; c > 0; --c, cell += levels + 2) {
        const Lanes r = cell[levels], s = cell[levels + 1];
        LevelLanes counts, slopes;
        Lanes rows = counts[0] = 0;  // nothing lies on the other side of the criterion
        for (std::size_t k = 0; k < levels; ++k) rows += counts[k + 1] = cell[k];
        const LevelLanes z = criteria(observer, r, s);
        total += differentiate_between(Link::probit, {z.data(), levels}, counts.data(), slopes.data());
        const WithSlope<Lanes> choice = log_choice(observer, r, s), side = normal_log_tails(z[0]).upper;
        total += weighted(rows, choice.value - side.value);

        Lanes outwards = 0;
        for (std::size_t k = levels - 1; k > 0; --k) {
          outwards += slopes[k];
          add(2 + k, select(r < 0, outwards * observer.below[k], 0));
          add(1 + levels + k, select(r < 0, 0, outwards * observer.above[k]));
        }
        const Lanes by_side = r * (outwards + slopes[0] - weighted(rows, side.slope));
        const Lanes by_choice = r * weighted(rows, choice.slope);
        add(0, weighted(by_side, -0.5 * s * observer.ratio * observer.dprime));
        add(1, -0.5 * s * (by_side * observer.ratio + by_choice));
        add(2, by_side + by_choice);
      }
      finish_run(block, run, total);
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      const RowLanes rows{block.rows.subspan(first)};
      const Observer observer = observer_in(block, first);
      const Lanes r = choices_of(rows), s = stimuli_of(rows);
      const LevelLanes confidence = log_confidence(observer, r, s);
      const Lanes result = log_choice(observer, r, s).value +
                           log_probability_of(rows.response(), {confidence.data(), categories_});
      store_unpadded(result, results, first, block.rows.size());
    }
  }

  void decision_probability(const RowBlock& block, double* results) const override {
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      const RowLanes rows{block.rows.subspan(first)};
      const Lanes log_result =
          log_choice(observer_in(block, first), choices_of(rows), stimuli_of(rows)).value;
      store_unpadded(exp(log_result), results, first, block.rows.size());
    }
  }

  void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const override {
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      const auto count = static_cast<int>(std::min<std::size_t>(lane_count, block.rows.size() - first));
      Lanes for_choice = 0.5, for_confidence = 0.5;
      for (int lane = 0; lane < count; ++lane) {
        for_choice.set(lane, rng.uniform());
        for_confidence.set(lane, rng.uniform());
      }
      const Observer observer = observer_in(block, first);
      const Lanes s = stimuli_of({block.rows.subspan(first)});
      const Lanes r = select(log(for_choice) < log_choice(observer, 1, s).value, 1, -1);
      LevelLanes values = log_confidence(observer, r, s);
      accumulate_logs({values.data(), categories_});
      const Lanes confidence = quantile_in({values.data(), categories_}, for_confidence);
      for (int lane = 0; lane < count; ++lane) {
        Observation& row = results[first + lane] = block.rows[first + lane];
        row.decision = r[lane] > 0 ? 1 : 0;
        row.response = confidence[lane];
      }
    }
  }

 private:
  using LevelLanes = std::array<Lanes, MetaD::most_categories + 1>;

  // The parameters on their natural scales. Distances count from 1.
  struct Observer {
    Lanes ratio, dprime, criterion;
    LevelLanes below, above;
  };

  template <std::invocable<std::size_t> Parameter>
  [[nodiscard]] Observer observer_from(const Parameter& parameter) const {
    Observer result;
    result.ratio = bounded_exp(parameter(0));
    result.dprime = parameter(1);
    result.criterion = parameter(2);
    for (std::size_t k = 1; k < categories_; ++k) {
      result.below[k] = bounded_exp(parameter(2 + k));
      result.above[k] = bounded_exp(parameter(1 + categories_ + k));
    }
    return result;
  }

  [[nodiscard]] Observer observer_in(const RowBlock& block, std::size_t first) const {
    return observer_from(
        [&](std::size_t i) { return load_padded(block.parameters[i], first, block.rows.size()); });
  }

  static Lanes choices_of(const RowLanes& rows) { return 2 * rows[&Observation::decision] - 1; }

  static Lanes stimuli_of(const RowLanes& rows) {
    Lanes result = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto columns = rows.rows[std::min<std::size_t>(lane, rows.rows.size() - 1)].columns;
      result.set(lane, columns.empty() ? not_a_number : 2 * columns[0] - 1);
    }
    return result;
  }

  static WithSlope<Lanes> log_choice(const Observer& observer, Lanes r, Lanes s) {
    return normal_log_tails(r * (observer.criterion - 0.5 * s * observer.dprime)).upper;
  }

  [[nodiscard]] LevelLanes criteria(const Observer& observer, Lanes r, Lanes s) const {
    LevelLanes z;
    z[0] = r * (observer.criterion - 0.5 * s * observer.ratio * observer.dprime);
    for (std::size_t k = 1; k < categories_; ++k)
      z[k] = z[k - 1] + select(r < 0, observer.below[k], observer.above[k]);
    z[categories_] = infinity;
    return z;
  }

  // Of each level, given the choice.
  [[nodiscard]] LevelLanes log_confidence(const Observer& observer, Lanes r, Lanes s) const {
    LevelLanes result = criteria(observer, r, s);
    const Lanes side = normal_log_tails(result[0]).upper.value;
    for (std::size_t k = 0; k < categories_; ++k)
      result[k] = log_interval_probability(Link::probit, result[k], result[k + 1]) - side;
    return result;
  }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    std::fill_n(cell, categories_, 0);
    tally_category(1, rows.response(), {cell, categories_});
    cell[categories_] = choices_of(rows);
    cell[categories_ + 1] = stimuli_of(rows);
    return 0;
  }

  // Whatever the choice.
  void write_log_probabilities(const RowBlock& block, std::size_t first, Lanes* results) const override {
    const Observer observer = observer_in(block, first);
    const Lanes s = stimuli_of({block.rows.subspan(first)});
    std::fill_n(results, categories_, -infinity);
    for (const double r : {-1.0, 1.0}) {
      const Lanes choice = log_choice(observer, r, s).value;
      const LevelLanes confidence = log_confidence(observer, r, s);
      for (std::size_t k = 0; k < categories_; ++k)
        results[k] = log_sum_exp(results[k], choice + confidence[k]);
    }
  }
};

// With `levels` of confidence, or as many as the rows need if that is 0.
inline AnyFamily meta_d_family(const FamilySpec& spec, int levels) {
  AnyFamily family{
      .spec = spec,
      .response = AnyFamily::Response::category,
      .additions = {Addition::decision()},
      .measure = BaseMeasure{.discrete = true},
      .formula_names = mapped(MetaDLikelihood::describe(std::max(levels, 2)), &FamilyParameter::name),
      .takes_columns = true};
  family.bind = [levels, traits = family](std::span<const Observation> rows) {
    double largest = 2;
    for (const Observation& row : rows) {
      if (is_count(row.response)) largest = std::clamp<double>(row.response, largest, MetaD::most_categories);
    }
    return std::make_shared<const MetaDLikelihood>(traits, levels != 0 ? levels : static_cast<int>(largest));
  };
  family.adapt = [spec](const FamilyUse& use) {
    const std::string form = "; write confidence | dec(choice) + vreal(stimulus) ~ ...";
    if (use.columns != 1) throw Error("the meta_d family needs the stimulus as one column" + form);
    if (use.decisions.size() > 2)
      throw Error("the meta_d family is for two choices, but dec() has " + joined(use.decisions, ", "));
    const int stated = stated_categories(spec), found = static_cast<int>(use.categories.size());
    if (stated == 0 && (found == 1 || found > MetaD::most_categories)) {
      throw Error("the meta_d family takes from 2 to " + std::to_string(MetaD::most_categories) +
                  " levels of confidence, but the response has " + std::to_string(found) +
                  (found == 1 ? "" : "; cut it into a few"));
    }
    return meta_d_family(spec, stated != 0 ? stated : found);
  };
  return family;
}

}  // namespace detail

LINDLEY_INLINE MetaD MetaD::from(const FamilySpec& spec) {
  return {.categories = detail::stated_categories(spec, most_categories)};
}

LINDLEY_INLINE AnyFamily MetaD::erase() const {
  FamilySpec spec{.name = "meta_d", .link = detail::allowed_link("meta_d", link, {Link::log})};
  if (categories != 0) spec.constants["categories"] = categories;
  return detail::meta_d_family(spec, detail::stated_categories(spec, most_categories));
}

}  // namespace lindley
