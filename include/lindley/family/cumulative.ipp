#pragma once

#include "lindley/family/cumulative.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/family/cumulative_likelihood.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley::detail {

// An ordinal family as one model uses it, before the rows have settled its cutpoints.
class OrdinalUse {
 public:
  OrdinalUse(OrdinalRule rule, Link link, int stated, const FamilyUse& use)
      : layout_{.rule = rule,
                .link = link,
                .has_disc = has_name(use.modelled, "disc"),
                .groups = use.threshold_groups},
        stated_(stated),
        expected_(stated != 0 ? stated : std::min(static_cast<int>(use.categories.size()), most_categories)) {
    if (use.category_specific && expected_ < 2) throw Error("cs() needs the number of categories");
    if (use.category_specific) layout_.specific_count = expected_ - 1;
    for (int gap = 0; gap < gap_count(); ++gap) {
      if (has_name(use.modelled, "gaps") || has_name(use.modelled, gap_name(gap)))
        layout_.gaps.push_back(gap);
    }
  }

  void name_parameters(AnyFamily& family) const {
    for (int k = 0; k < layout_.specific_count; ++k)
      family.category_specific_names.push_back("cs" + std::to_string(k + 1));
    family.formula_names = {"mu", "disc"};
    append_all(family.formula_names, family.category_specific_names);
    for (int gap = 0; gap < gap_count(); ++gap) family.formula_names.push_back(gap_name(gap));
  }

  [[nodiscard]] std::shared_ptr<const Likelihood> bind(AnyFamily family,
                                                       std::span<const Observation> rows) const {
    const DataScale latent = probability_scale(layout_.link);
    std::vector<FamilyParameter> parameters{predicted_parameter("mu", layout_.link, latent)};
    if (layout_.has_disc) parameters.push_back(predicted_parameter("disc", Link::log, {0, 0.4}));
    for (const std::string& name : family.category_specific_names)
      parameters.push_back(predicted_parameter(name, Link::identity, latent));
    for (const int gap : layout_.gaps)
      parameters.push_back(predicted_parameter(gap_name(gap), Link::log, {0, 0.3}));

    OrdinalLayout layout = layout_;
    layout.starts = {0};
    int most = layout.moves_thresholds() ? expected_ : 2, fewest = most_categories;
    for (const std::vector<double>& counts : counts_by_group(rows)) {
      append_all(parameters, cutpoints(static_cast<int>(layout.starts.size()) - 1, counts));
      const auto categories = static_cast<int>(counts.size());
      layout.starts.push_back(layout.starts.back() + categories - 1);
      most = std::max(most, categories);
      fewest = std::min(fewest, categories);
    }
    if (fewest == most) family.spec.constants["categories"] = most;
    if (layout.rule == OrdinalRule::cumulative && !layout.moves_thresholds())
      return std::make_shared<const CumulativeLikelihood>(family, std::move(parameters), most, layout);
    return std::make_shared<const OrdinalLikelihood>(family, std::move(parameters), most, layout);
  }

 private:
  static std::string gap_name(int gap) { return "gap" + std::to_string(gap + 1); }
  [[nodiscard]] int gap_count() const { return layout_.rule == OrdinalRule::cumulative ? expected_ - 2 : 0; }

  // Each group has as many categories as its rows need, unless their number is settled or it has no
  // responses.
  [[nodiscard]] std::vector<std::vector<double>> counts_by_group(std::span<const Observation> rows) const {
    const bool grouped = !layout_.groups.empty();
    const int limit = stated_ != 0 || layout_.moves_thresholds() ? expected_ : most_categories;
    std::vector<std::vector<double>> counts(grouped ? layout_.groups.size() : 1);
    for (const Observation& row : rows) {
      const double group = grouped ? row.threshold_group : 0;
      if (!is_count(row.response) || row.response < 1) continue;
      if (!is_count(group) || group >= static_cast<double>(counts.size())) continue;
      // A response past the limit fills the scale, so that the objection to it states the limit.
      const auto category = static_cast<std::size_t>(std::min<double>(row.response, limit));
      std::vector<double>& own = counts[static_cast<std::size_t>(group)];
      own.resize(std::max(own.size(), category));
      own[category - 1] += 1;
    }
    const bool settled = stated_ != 0 || (layout_.moves_thresholds() && !grouped);
    for (std::vector<double>& own : counts)
      own.resize(std::max<std::size_t>(settled || own.empty() ? expected_ : own.size(), 2));
    return counts;
  }

  [[nodiscard]] std::vector<FamilyParameter> cutpoints(int group, std::span<const double> counts) const {
    const std::string stem = "b_Intercept[" + (layout_.groups.empty() ? "" : layout_.groups[group] + ",");
    std::vector<std::string> names(counts.size() - 1, stem);
    for (std::size_t k = 0; k < names.size(); ++k) names[k] += std::to_string(k + 1) + "]";
    std::vector<FamilyParameter> result = cutpoint_parameters(names, layout_.link, counts);
    for (std::size_t k = 0; k < result.size(); ++k) {
      result[k].series = group;
      if (layout_.rule == OrdinalRule::cumulative) continue;
      result[k].increasing = false;
      result[k].centre = centre_of_step(counts.subspan(k));
      result[k].default_prior = "normal(0, " + exact_text(2.5 * probability_scale(layout_.link).spread) + ")";
    }
    return result;
  }

  // From the counts of the step's own category and those above, with one more in each.
  [[nodiscard]] double centre_of_step(std::span<const double> counts) const {
    if (layout_.rule == OrdinalRule::adjacent_category) counts = counts.first(2);
    const double stopping =
        (counts[0] + 1) / std::accumulate(counts.begin(), counts.end(), static_cast<double>(counts.size()));
    return layout_.rule == OrdinalRule::stopping_ratio ? to_link_scale(layout_.link, stopping)
                                                       : -to_link_scale(layout_.link, 1 - stopping);
  }

  OrdinalLayout layout_;
  int stated_;    // the number of categories, or 0
  int expected_;  // that, or else the number that the table has
};

LINDLEY_INLINE AnyFamily ordinal_family(OrdinalRule rule, Link link, int categories, const FamilyUse& use) {
  const std::string name = std::array{"cumulative", "acat", "sratio", "cratio"}[static_cast<int>(rule)];
  AnyFamily family{
      .spec = {.name = name, .link = allowed_link(name, link, {Link::logit, Link::probit, Link::cloglog})},
      .response = AnyFamily::Response::category,
      .additions = {Addition::threshold_group()},
      .measure = BaseMeasure{.discrete = true}};
  if (categories != 0) family.spec.constants["categories"] = categories;
  const OrdinalUse used(rule, link, stated_categories(family.spec), use);
  used.name_parameters(family);
  family.bind = [used, traits = family](std::span<const Observation> rows) {
    return used.bind(traits, rows);
  };
  family.adapt = [=](const FamilyUse& other) { return ordinal_family(rule, link, categories, other); };
  return family;
}

}  // namespace lindley::detail
