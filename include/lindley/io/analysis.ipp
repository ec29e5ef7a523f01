#pragma once

#include "lindley/io/analysis.hpp"

#include <algorithm>
#include <concepts>

#include "lindley/core/files.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/prior/published_priors.hpp"

namespace lindley {
namespace detail {

// Puts the file and its part before the message of an Error from `work`.
template <std::invocable Work>
auto within_analysis(const Analysis& analysis, const std::string& part, const Work& work) {
  const std::string separator = analysis.source.empty() || part.empty() ? "" : ", ";
  return JsonValue{.place = analysis.source + separator + part}.blame(work);
}

inline bool names_derived_column(const Analysis& analysis, const Table& table, const std::string& condition) {
  for (const std::string& name : columns_in(table, parse_expression(condition))) {
    const auto is_named = [&](const Analysis::DerivedColumn& column) {
      return lower_case(column.name) == lower_case(name);
    };
    if (std::ranges::any_of(analysis.derived, is_named)) return true;
  }
  return false;
}

// Their errors begin with the column or the condition.
inline Table after_own_key(const Analysis& analysis, const Table& table, const DataStep& step) try {
  return apply_step(table, step);
} catch (const Error& error) {
  throw Error(analysis.source + (analysis.source.empty() ? "" : ", ") + error.what());
}

inline Table with_factor_column(const Table& table, const Analysis::FactorColumn& factor) {
  const Table ordered = factor.levels.empty() ? as_factor(table, factor.column)
                                              : with_levels(table, factor.column, factor.levels);
  return factor.reference ? with_reference(ordered, factor.column, *factor.reference) : ordered;
}

}  // namespace detail

LINDLEY_INLINE Table data_of(const Analysis& analysis) {
  Table table = detail::within_analysis(analysis, "data", [&] { return read_data(analysis.data); });
  for (std::size_t i = 0; i < analysis.steps.size(); ++i)
    table = detail::within_analysis(analysis, "step " + std::to_string(i + 1),
                                    [&] { return apply_step(table, analysis.steps[i]); });
  bool derived = false;
  for (const std::string& condition : analysis.filters) {
    const std::string part = "filter " + detail::in_quotes(condition);
    const auto needs_derived = [&] { return detail::names_derived_column(analysis, table, condition); };
    if (!derived && detail::within_analysis(analysis, part, needs_derived)) {
      table = detail::after_own_key(analysis, table, DeriveStep{analysis.derived});
      derived = true;
    }
    table = detail::after_own_key(analysis, table, FilterStep{{condition}});
  }
  if (!derived) table = detail::after_own_key(analysis, table, DeriveStep{analysis.derived});
  for (const Analysis::FactorColumn& factor : analysis.factors) {
    table = detail::within_analysis(analysis, "factor " + detail::in_quotes(factor.column),
                                    [&] { return detail::with_factor_column(table, factor); });
  }
  return table;
}

LINDLEY_INLINE std::vector<std::filesystem::path> files_of(const Analysis& analysis) {
  std::vector<std::filesystem::path> files =
      detail::within_analysis(analysis, "data", [&] { return files_of(analysis.data); });
  for (const DataStep& step : analysis.steps) {
    const auto* join = std::get_if<JoinStep>(&step);
    if (join == nullptr) continue;
    for (const auto& file : detail::within_analysis(analysis, "join", [&] { return files_of(join->data); }))
      files.push_back(file);
  }
  files.push_back(utf8_path(analysis.source));
  return files;
}

LINDLEY_INLINE AnyModel model_of(const Analysis& analysis) { return model_of(analysis, data_of(analysis)); }

LINDLEY_INLINE AnyModel model_of(const Analysis& analysis, const Table& table) {
  return detail::within_analysis(analysis, "", [&] {
    return AnyModel(family_from(analysis.family), analysis.formulas, table, priors_of(analysis),
                    analysis.options);
  });
}

LINDLEY_INLINE std::vector<Prior> priors_of(const Analysis& analysis) {
  if (analysis.published_priors.empty()) return analysis.priors;
  std::vector<Prior> priors = published_priors(analysis.published_priors);
  const AnyFamily family = family_from(analysis.family);
  std::erase_if(priors, [&](const Prior& published) {
    const PriorTarget& target = published.target;
    const auto overrides = [&](const Prior& own) {
      return own.target.class_name == target.class_name && own.target.coef == target.coef &&
             own.target.group == target.group && own.target.dpar + own.target.nlpar == target.nlpar;
    };
    return std::ranges::any_of(analysis.priors, overrides) ||
           (family.has_stimulus && !detail::has_name(family.formula_names, target.nlpar));
  });
  detail::append_all(priors, analysis.priors);
  return priors;
}

}  // namespace lindley
