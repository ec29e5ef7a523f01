#pragma once

#include "lindley/prior/prior_table.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline PriorTable::Row prior_row(const PriorSlot& slot, const Priors& priors) {
  const auto single = [&](const ScalarPrior& prior) -> PriorTable::Row {
    return {slot.name, prior.stated(), prior.text(), prior.lower(), prior.upper(), prior.proper()};
  };
  const auto joint = [&](const Prior& prior) -> PriorTable::Row {
    return {.parameter = slot.name, .prior = prior, .text = to_text(prior.distribution, 6)};
  };
  switch (slot.kind) {
    case PriorSlot::Kind::coefficient:
      return single(priors.coefficients[slot.index]);
    case PriorSlot::Kind::sd:
      return single(priors.groups[slot.grouping].sds[slot.index]);
    case PriorSlot::Kind::correlations:
      return joint(priors.groups[slot.grouping].correlations[slot.index]);
    case PriorSlot::Kind::scalar:
      return single(
          std::ranges::find(priors.scalars, static_cast<int>(slot.index), &Priors::Scalar::parameter)->prior);
    default:
      const Priors::Series& series = *std::ranges::find_if(priors.series, [&](const Priors::Series& one) {
        return priors.scalars[one.first].parameter == static_cast<int>(slot.index);
      });
      return series.numbers.empty() ? single(priors.scalars[series.first].prior) : joint(series.stated);
  }
}

}  // namespace detail

LINDLEY_INLINE PriorTable prior_table(const Design& design, const Likelihood& likelihood,
                                      const Priors& priors) {
  PriorTable table;
  for (const detail::PriorSlot& slot : detail::prior_slots(design, likelihood)) {
    table.rows.push_back(detail::prior_row(slot, priors));
  }
  for (const Priors::Centring& centring : priors.centrings) {
    table.notes.push_back("The prior of " + design.coefficient_name(centring.intercept) +
                          " applies at the means of the predictors, not where they are zero.");
  }
  for (Index g = 0; g < std::ssize(priors.groups); ++g) {
    for (const Priors::Centring& centring : priors.groups[g].centrings) {
      table.notes.push_back(
          "The priors of " + design.sd_name(g, centring.intercept) +
          " and its correlations apply at the means of the predictors, not where they are zero.");
    }
  }
  for (const std::vector<Index>& intercepts : priors.ordered_intercepts) {
    const auto names = detail::mapped(intercepts, [&](Index c) { return design.coefficient_name(c); });
    table.notes.push_back(
        "The components could swap places, so they are kept in order: " + detail::joined(names, " < ") + ".");
  }
  if (std::ranges::any_of(priors.scalars,
                          [](const auto& one) { return one.is_cutpoint && one.has_joint_prior; })) {
    table.notes.push_back(
        std::string("The cutpoints' prior is on the categories' probabilities at ") +
        (design.is_ordinal() ? "the means of the predictors." : "a linear predictor of zero."));
  }
  for (const Prior& unused : priors.overridden) {
    table.notes.push_back(to_text(unused.distribution, 6) + " for " + to_text(unused.target) +
                          " is not used: each of its parameters has a more specific prior.");
  }
  return table;
}

LINDLEY_INLINE Sheet tabulate(const PriorTable& table) {
  Sheet sheet{.key = "priors",
              .title = "Priors",
              .columns = {{"parameter", "Parameter"},
                          {"prior", "Prior"},
                          {"lower", "Lower"},
                          {"upper", "Upper"},
                          {"class", "Class"},
                          {"source", "Source"}},
              .notes = table.notes};
  const auto bound = [](double value) { return std::isfinite(value) ? SheetCell(value) : SheetCell(); };
  for (const PriorTable::Row& row : table.rows) {
    sheet.rows.push_back({row.parameter, row.text, bound(row.lower), bound(row.upper),
                          row.prior.target.class_name, row.prior.source});
  }
  return sheet;
}

LINDLEY_INLINE void require_proper(const PriorTable& table, std::string_view purpose) {
  for (const PriorTable::Row& row : table.rows) {
    if (row.proper) continue;
    throw Error(std::string(purpose) + " needs proper priors, but that of " + row.parameter +
                " is flat; give a distribution for " + to_text(row.prior.target));
  }
}

}  // namespace lindley
