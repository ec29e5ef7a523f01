#pragma once

#include "lindley/formula/group_levels.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "lindley/formula/variables.hpp"

namespace lindley::detail {

inline constexpr char level_part_separator = '\xff';  // never part of UTF-8

inline Factor crossed_levels(Factor outer, const Factor& inner) {
  const std::uint64_t inner_count = inner.levels.size();
  const auto combination = [&](std::size_t row) {
    return static_cast<std::uint64_t>(outer.codes[row]) * inner_count +
           static_cast<std::uint64_t>(inner.codes[row]);
  };
  std::unordered_map<std::uint64_t, int> code_of;
  std::vector<std::uint64_t> occurring;
  for (std::size_t row = 0; row < outer.codes.size(); ++row) {
    if (code_of.try_emplace(combination(row)).second) occurring.push_back(combination(row));
  }
  std::sort(occurring.begin(), occurring.end());
  std::vector<std::string> keys;
  for (const std::uint64_t pair : occurring) {
    code_of[pair] = static_cast<int>(keys.size());
    keys.push_back(outer.levels[pair / inner_count] + level_part_separator +
                   inner.levels[pair % inner_count]);
  }
  for (std::size_t row = 0; row < outer.codes.size(); ++row) outer.codes[row] = code_of[combination(row)];
  return {std::move(keys), std::move(outer.codes)};
}

inline std::string level_name(const std::string& key, bool bracketed) {
  std::string name;
  for (std::size_t start = 0; start <= key.size();) {
    const std::size_t end = std::min(key.find(level_part_separator, start), key.size());
    const std::string part = key.substr(start, end - start);
    if (start > 0) name += '_';
    name += bracketed && part.find('_') != std::string::npos ? '(' + part + ')' : part;
    start = end + 1;
  }
  return name;
}

LINDLEY_INLINE GroupLevels group_levels(std::span<const Expression> factors, const Table& table) {
  const auto labels = [&](const Expression& factor) {
    return complete_factor(variable_column(factor, table), table);
  };
  Factor combined = without_unused_levels(labels(factors.front()));
  for (const Expression& factor : factors.subspan(1))
    combined = crossed_levels(std::move(combined), labels(factor));
  return {std::move(combined.levels), std::move(combined.codes)};
}

LINDLEY_INLINE std::vector<std::string> level_names(std::span<const std::string> keys) {
  if (keys.empty() || keys.front().find(level_part_separator) == std::string::npos) {
    return {keys.begin(), keys.end()};
  }
  std::vector<std::string> names;
  std::unordered_map<std::string, int> uses;
  for (const std::string& key : keys) ++uses[names.emplace_back(level_name(key, false))];
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (uses[names[i]] > 1) names[i] = level_name(keys[i], true);
  }
  return names;
}

}  // namespace lindley::detail
