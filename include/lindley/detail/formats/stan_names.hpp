// The names that variables take in Stan CSV, whose readers allow only identifiers and numeric indices.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

inline constexpr std::string_view stan_name_marker = "# column ";

inline std::string stan_identifier(std::string name, std::unordered_set<std::string>& taken) {
  const auto is_foreign = [](char c) {
    return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z');
  };
  std::replace_if(name.begin(), name.end(), is_foreign, '_');
  // Two underscores at the end would mark a column of the sampler's.
  name.erase(name.find_last_not_of('_') + 1);
  std::string identifier = name;
  for (int copy = 2; !taken.insert(identifier).second; ++copy) identifier = name + "_" + std::to_string(copy);
  return identifier;
}

// One for each variable, all different. A grouping's effects form the matrix `r_subj.level.effect`.
inline std::vector<std::string> stan_column_names(const AnyModel& model) {
  const Variables& variables = model.variables();
  std::unordered_set<std::string> taken;
  std::vector<std::string> names(variables.names.size());
  for (Index i = 0; i < variables.population; ++i) names[i] = stan_identifier(variables.names[i], taken);
  for (std::size_t g = 0; g < variables.groups.size(); ++g) {
    const Variables::Group& group = variables.groups[g];
    const Grouping& grouping = model.design().groupings()[g];
    const std::string prefix =
        grouping.is_factor() ? "r_" : (grouping.kind == Grouping::Kind::smooth ? "s_" : "");
    const std::string matrix = stan_identifier(prefix + grouping.name, taken);
    for (Index effect = 0; effect < group.size; ++effect) {
      for (Index level = 0; level < group.levels; ++level) {
        names[group.effect(level, effect)] =
            matrix + "." + std::to_string(level + 1) + "." + std::to_string(effect + 1);
      }
    }
  }
  for (std::size_t v = 0; v < variables.latents.size(); ++v) {
    const Index first = variables.latents[v];
    const std::string list =
        stan_identifier(variables.names[first].substr(0, variables.names[first].rfind('[')), taken);
    for (Index level = 0; level < variables.groups[model.design().latents()[v].grouping].levels; ++level)
      names[first + level] = list + "." + std::to_string(level + 1);
  }
  return names;
}

// `theta.1.2` as `theta[1,2]`.
inline std::string bracketed_stan_name(std::string_view column) {
  std::string name(column);
  const std::size_t dot = name.find('.');
  if (dot == std::string::npos || name.find_first_not_of(".0123456789", dot) != std::string::npos)
    return name;
  name[dot] = '[';
  std::replace(name.begin(), name.end(), '.', ',');
  return name + ']';
}

// With %XX for what other readers would take for a setting, a column or the end of the comment.
inline std::string stan_comment_text(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || std::string_view("%=\",;").find(c) != std::string_view::npos) {
      result += {'%', digits[byte / 16], digits[byte % 16]};
    } else {
      result += c;
    }
  }
  return result;
}

// The comment that gives a column its own name back, and the column and name in such a line.
inline std::string stan_name_comment(std::string_view column, std::string_view name) {
  return std::string(stan_name_marker).append(column) + " " + stan_comment_text(name) + '\n';
}

inline std::optional<std::pair<std::string, std::string>> read_stan_name_comment(std::string_view line) {
  const std::size_t gap = line.find(' ', stan_name_marker.size());
  if (!line.starts_with(stan_name_marker) || gap == std::string_view::npos) return std::nullopt;
  std::string name;
  for (std::size_t i = gap + 1; i < line.size(); ++i) {
    auto byte = static_cast<unsigned char>(line[i]);
    if (byte == '%' && i + 2 < line.size()) {
      std::from_chars(line.data() + i + 1, line.data() + i + 3, byte, 16);
      i += 2;
    }
    name += static_cast<char>(byte);
  }
  return std::pair(std::string(line.substr(stan_name_marker.size(), gap - stan_name_marker.size())), name);
}

}  // namespace lindley::detail
