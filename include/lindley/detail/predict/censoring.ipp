#pragma once

#include "lindley/detail/predict/censoring.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/predict/combinations.hpp"

namespace lindley::detail {

LINDLEY_INLINE Censoring::Limits::Limits(std::span<const Observation> rows, int side) {
  // A response at a limit says nothing of whether that was its own, so it comes first.
  auto ends = mapped(
      rows, [side](const Observation& row) { return std::pair(side * row.response, row.censoring == side); });
  std::ranges::sort(ends);
  double survival = 1;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (!ends[i].second) continue;
    values.push_back(ends[i].first);
    survivals.push_back(survival *= 1 - 1 / static_cast<double>(ends.size() - i));
  }
}

LINDLEY_INLINE bool Censoring::Limits::is_one_deadline() const {
  return values.empty() || (values.front() == values.back() && survivals.back() == 0);
}

LINDLEY_INLINE double Censoring::Limits::draw_from(double response, Rng& rng) const {
  const auto first = std::ranges::lower_bound(values, response) - values.begin();
  const double level = rng.uniform() * (first == 0 ? 1 : survivals[first - 1]);
  const auto found = std::lower_bound(survivals.begin() + first, survivals.end(), level, std::greater());
  return found == survivals.end() ? infinity : values[found - survivals.begin()];
}

LINDLEY_INLINE Censoring::Censoring(const Design& design, std::span<const Index> rows, Support support)
    : rows_(mapped(rows, [&](Index row) { return design.rows().observation(row); })), support_(support) {
  for (Observation& row : rows_) {
    if (row.censoring == 2 && row.end == infinity) row.censoring = 1;
  }
  // Unless all rows can share their limits, each condition may have its own.
  std::vector<std::string> factors;
  for (const DataVariable& variable : design.variables()) {
    if (variable.role == DataVariable::Role::factor) factors.push_back(variable.name);
  }
  const Combinations conditions = combinations_of(design.data().take(rows), factors);
  strata_ = conditions.of_row;
  std::vector<std::vector<Observation>> members(conditions.sizes.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) members[strata_[i]].push_back(rows_[i]);
  const auto limits_on = [&](int side) {
    const Limits shared(rows_, side);
    return mapped(members, [&](const std::vector<Observation>& own) {
      return shared.is_one_deadline() ? shared : Limits(own, side);
    });
  };
  left_ = limits_on(-1);
  right_ = limits_on(1);
}

LINDLEY_INLINE void Censoring::record(Vector& responses, Rng& rng) const {
  for (Index i = 0; i < responses.size(); ++i) {
    const Observation& row = rows_[i];
    const double y = row.response;
    double& value = responses[i];
    if (row.censoring == 2) {
      const double width = row.end - y;
      value = std::max(y + width * (std::ceil((value - y) / width) - 1), std::min(y, support_.lower));
    }
    value = std::min(value, row.censoring == 1 ? y : right_[strata_[i]].draw_from(y, rng));
    value = std::max(value, row.censoring == -1 ? y : -left_[strata_[i]].draw_from(-y, rng));
  }
}

}  // namespace lindley::detail
