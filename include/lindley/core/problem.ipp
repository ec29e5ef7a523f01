#pragma once

#include "lindley/core/problem.hpp"

namespace lindley {

LINDLEY_INLINE std::string severity_name(Problem::Severity severity) {
  if (severity == Problem::Severity::failure) return "failure";
  return severity == Problem::Severity::warning ? "warning" : "note";
}

LINDLEY_INLINE Sheet tabulate(const std::vector<Problem>& problems) {
  Sheet sheet{.key = "problems",
              .title = problems.empty() ? "No problems found" : "Problems",
              .columns = {{"severity", "Severity"}, {"finding", "Finding"}, {"advice", "Advice"}},
              .prose = true};
  for (const Problem& problem : problems) {
    sheet.rows.push_back({severity_name(problem.severity), problem.finding, problem.advice});
  }
  return sheet;
}

}  // namespace lindley
