#pragma once

#include "lindley/model/model_problems.hpp"

namespace lindley {
namespace detail {

// Counts can be told from their levels' spread, since their mean fixes their own.
inline std::vector<Problem> single_row_problems(const AnyModel& model) {
  std::vector<Problem> problems;
  const Design& design = model.design();
  if (!model.is_gaussian() && !design.is_ordinal() && model.family().response != AnyFamily::Response::binary)
    return problems;
  for (const Grouping& grouping : design.factors()) {
    if (std::ssize(grouping.levels) < design.rows().size) continue;
    problems.push_back(
        {.severity = Problem::Severity::warning,
         .kind = "single_rows",
         .finding = "Each level of " + grouping.name +
                    " has one row, so only the priors tell its effects from the rows' own noise.",
         .advice = "Remove its group terms."});
  }
  return problems;
}

}  // namespace detail

LINDLEY_INLINE std::vector<Problem> model_problems(const AnyModel& model) {
  std::vector<Problem> found = model.design().problems();
  for (const auto& more : {model.priors().problems, detail::single_row_problems(model)})
    found.insert(found.end(), more.begin(), more.end());
  return detail::gravest_first(found);
}

}  // namespace lindley
