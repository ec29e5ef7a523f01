// Which component of a mixture each response came from.
#pragma once

#include <string>
#include <vector>

#include "lindley/predict/predictions.hpp"

namespace lindley {

struct MembershipOptions {
  double level = 0.95;  // of the equal-tailed interval
  int threads = 0;
};

// Each matrix has a row for each fitted row, and a column for each component.
struct Membership {
  std::vector<std::string> components{};
  Table rows{};
  double level = 0.95;
  Matrix probability{};  // the posterior mean, so each row sums to one
  Matrix lower{};
  Matrix upper{};
  std::vector<std::string> notes{};
  Warnings warnings{};
};

// Given each row's own response, and its participant's effects.
LINDLEY_INLINE Membership membership(const ModelDraws& source, const MembershipOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const Membership& result);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/membership.ipp"
#endif
