#pragma once

#include "lindley/family/categorical.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/family/category_rules.hpp"
#include "lindley/detail/family/label_parameters.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley {
namespace detail {

class CategoricalLikelihood final : public CategoryLikelihood {
 public:
  explicit CategoricalLikelihood(const AnyFamily& family)
      : CategoryLikelihood(family, mapped(family.main_names, log_odds_parameter),
                           static_cast<int>(family.main_names.size()) + 1, CountedResponses::cell_size,
                           CountedResponses::weight_count) {}

  void differentiate(const CellBlock& block) const override {
    const std::size_t count = categories_;
    const Lanes* cell = block.cells;
    CategoryLanes counts, scores, slopes;
    scores[0] = 0;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      std::fill_n(counts.begin(), count, 0);
      for (int c = block.run_lengths[run]; c > 0; --c, cell += CountedResponses::cell_size)
        tally_category(cell[0], cell[1], {counts.data(), count});
      for (std::size_t k = 1; k < count; ++k) scores[k] = block.parameters[k - 1][run];
      const Lanes total = differentiate_scores({scores.data(), count}, counts.data(), slopes.data());
      for (std::size_t k = 1; k < count; ++k) block.derivatives[k - 1][run] = slopes[k];
      finish_run(block, run, total);
    }
  }

 private:
  // Alone it gives no probability, so its own scale is that of the log odds.
  static FamilyParameter log_odds_parameter(const std::string& name) {
    return predicted_parameter(name, Link::identity, probability_scale(Link::logit));
  }

  void write_log_probabilities(const RowBlock& block, std::size_t first, Lanes* results) const override {
    results[0] = 0;
    for (std::size_t k = 1; k < categories_; ++k)
      results[k] = load_padded(block.parameters[k - 1], first, block.rows.size());
    normalise_scores({results, categories_});
  }
};

inline std::vector<std::string> numbered_categories(int count) {
  return mapped(all_positions(count), [](int k) { return std::to_string(k + 1); });
}

inline AnyFamily categorical_family(const FamilySpec& spec, const std::vector<std::string>& labels) {
  if (labels.size() < 2 || labels.size() > most_categories) {
    throw Error("the categorical family takes from 2 to " + std::to_string(most_categories) +
                " categories, but the response has " + std::to_string(labels.size()) +
                (labels.empty() ? "; give the number of categories" : ""));
  }
  AnyFamily family{.spec = spec,
                   .response = AnyFamily::Response::nominal,
                   .support = {1, static_cast<double>(labels.size())},
                   .measure = BaseMeasure{.discrete = true},
                   .formula_names = mu_for_each_label(std::span(labels).subspan(1), 2),
                   .categories = numbered_categories(stated_categories(spec))};
  family.main_names = family.formula_names;
  family.bind = [traits = family](std::span<const Observation> /*rows*/) {
    return std::make_shared<const CategoricalLikelihood>(traits);
  };
  family.adapt = [spec, own = family.categories](const FamilyUse& use) {
    return categorical_family(spec,
                              own.empty() || own.size() == use.categories.size() ? use.categories : own);
  };
  return family;
}

}  // namespace detail

LINDLEY_INLINE Categorical Categorical::from(const FamilySpec& spec) {
  return {.categories = detail::stated_categories(spec)};
}

LINDLEY_INLINE AnyFamily Categorical::erase() const {
  FamilySpec spec{.name = "categorical", .link = detail::allowed_link("categorical", link, {Link::logit})};
  if (categories != 0) spec.constants["categories"] = categories;
  const int count = std::max(detail::stated_categories(spec), 2);
  return detail::categorical_family(spec, detail::numbered_categories(count));
}

}  // namespace lindley
