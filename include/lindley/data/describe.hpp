// Descriptive statistics of one variable, by group.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/data/table.hpp"

namespace lindley {

struct Descriptives {
  struct Group {
    std::vector<std::string> labels{};  // one for each of `by`; empty where that is missing
    Index n = 0;                        // values present
    Index missing = 0;
    double mean = not_a_number;
    double sd = not_a_number;
    double median = not_a_number;
    double min = not_a_number;
    double max = not_a_number;
  };

  std::string value{};
  std::vector<std::string> by{};
  std::vector<Group> groups{};  // those with rows, in the order of their levels
};

// `value` is a column or an expression, such as `log(rt)`.
LINDLEY_INLINE Descriptives describe(const Table& table, std::string_view value,
                                     const std::vector<std::string>& by = {});

LINDLEY_INLINE Sheet tabulate(const Descriptives& descriptives);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/describe.ipp"
#endif
