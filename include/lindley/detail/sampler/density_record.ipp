#pragma once

#include "lindley/detail/sampler/density_record.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE void DensityRecord::begin(std::optional<Index> left_out) {
  left_out_ = left_out;
  log_likelihoods_.clear();
  has_term_.clear();
  kept_.clear();
  if (!knows_keys_) keys_.clear();
}

LINDLEY_INLINE void DensityRecord::finish() {
  if (const auto gap = std::find(has_term_.begin(), has_term_.end(), false); gap != has_term_.end()) {
    throw Error("no observation has the number " + std::to_string(gap - has_term_.begin()) +
                "; number them from 0, without gaps");
  }
  if (kept_.size() < keys_.size()) refuse_change(keys_[kept_.size()].name);
  knows_keys_ = true;
}

LINDLEY_INLINE bool DensityRecord::observe(Index number, double term) {
  constexpr Index most = 100'000'000;
  if (number < 0 || number >= most)
    throw Error("an observation has the number " + std::to_string(number) +
                "; number them from 0, without gaps");
  if (number >= observations()) {
    log_likelihoods_.resize(number + 1);
    has_term_.resize(number + 1);
  }
  log_likelihoods_[number] += term;
  has_term_[number] = true;
  return number != left_out_;
}

LINDLEY_INLINE void DensityRecord::keep(std::string_view name, std::optional<Index> element, double value) {
  const std::size_t place = kept_.size();
  if (!knows_keys_) {
    if (name.empty() || element.value_or(0) < 0)
      throw Error("a kept quantity needs a name, and its elements count from 0");
    keys_.push_back({std::string(name), element});
  } else if (place == keys_.size() || keys_[place].name != name || keys_[place].element != element) {
    refuse_change(name);
  }
  kept_.push_back(value);
}

LINDLEY_INLINE std::vector<Index> DensityRecord::kept_order() const {
  std::map<std::string_view, std::size_t> arrivals;
  for (const Key& key : keys_) arrivals.emplace(key.name, arrivals.size());
  const auto rank = [&](Index place) {
    return std::pair(arrivals.at(keys_[place].name), keys_[place].element);
  };
  std::vector<Index> order = all_positions(std::ssize(keys_));
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return rank(a) < rank(b); });
  return order;
}

LINDLEY_INLINE std::string DensityRecord::kept_name(Index place) const {
  const auto& [name, element] = keys_[place];
  return element ? name + "[" + std::to_string(*element + 1) + "]" : name;
}

LINDLEY_INLINE void DensityRecord::refuse_change(std::string_view name) {
  throw Error(in_quotes(name) +
              " is not kept alike in every draw; keep the same quantities in the same order");
}

}  // namespace lindley::detail
