// Something about a model or a fit that its user should know.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"

namespace lindley {

struct Problem {
  enum class Severity {
    note,     // the results stand
    warning,  // the results are right, but less precise or less meaningful than they look
    failure,  // the draws may not come from the posterior
  };

  Severity severity = Severity::note;
  std::string kind{};  // for programs: "divergences", "rhat"
  std::string finding{};
  std::string advice{};
};

LINDLEY_INLINE std::string severity_name(Problem::Severity severity);

LINDLEY_INLINE Sheet tabulate(const std::vector<Problem>& problems);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/core/problem.ipp"
#endif
