// How families are spelt: brms's variants, prefixes, links in brackets, and the components of a mixture.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/inflated.hpp"

namespace lindley::detail {

// brms ignores case, and takes a full stop from R's own names.
inline std::string plain_spelling(std::string_view name) {
  std::string plain = lower_case(name);
  std::ranges::replace(plain, '.', '_');
  return plain;
}

// "bernoulli", "bernoulli(probit)" or "mixture(normal, student)".
struct FamilyName {
  std::string base{};
  std::string link{};
  std::vector<std::string> components{};

  [[nodiscard]] bool is_mixture() const { return !components.empty(); }
};

inline std::string without_spaces_or_quotes(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '"' || c == '\''; });
  return text;
}

// A text that has none of these forms is all `base`.
inline FamilyName parse_family_name(const std::string& given) {
  constexpr std::size_t longest = 500;
  if (given.size() > longest)
    throw Error("a family's name has at most " + std::to_string(longest) + " letters");
  const std::string text = without_spaces_or_quotes(given);
  const std::size_t open = text.find('(');
  if (open == std::string::npos || text.back() != ')') return {.base = given};
  FamilyName name{.base = text.substr(0, open)};
  const std::string inside = text.substr(open + 1, text.size() - open - 2);
  if (plain_spelling(name.base) != "mixture") {
    name.link = inside.starts_with("link=") ? inside.substr(inside.find('=') + 1) : inside;
    return name;
  }
  name.components.emplace_back();
  int depth = 0;
  for (const char c : inside) {
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (c == ',' && depth == 0) {
      name.components.emplace_back();
    } else {
      name.components.back() += c;
    }
  }
  if (lower_case(inside).find("mixture(") != std::string::npos)
    throw Error("a mixture cannot hold another; list all its components");
  // As in brms, "nmix = 3" repeats a single component.
  if (name.components.size() == 2 && name.components[1].starts_with("nmix=")) {
    const double count =
        parse_number(name.components[1].substr(name.components[1].find('=') + 1)).value_or(0);
    if (is_count(count) && count >= 1 && count <= SingleRun::most_parameters) {
      name.components = std::vector(static_cast<std::size_t>(count), name.components[0]);
    }
  }
  return name;
}

// The form, and the name of the family that it is a form of.
inline std::optional<std::pair<Inflation, std::string>> split_inflated_name(const std::string& name) {
  const std::string plain = plain_spelling(name);
  const std::vector<std::pair<Inflation, std::string>> prefixes{
      {Inflation::zero, inflation_prefix(Inflation::zero)},
      {Inflation::hurdle, inflation_prefix(Inflation::hurdle)},
      {Inflation::zero_and_one, inflation_prefix(Inflation::zero_and_one)},
      {Inflation::zero, "zi_"},
      {Inflation::hurdle, "hu_"}};
  for (const auto& [form, prefix] : prefixes) {
    if (plain.starts_with(prefix)) return std::pair{form, plain.substr(prefix.size())};
  }
  return std::nullopt;
}

inline std::vector<std::string> usual_inflated_names() {
  return {"zero_inflated_poisson",  "zero_inflated_negbinomial",
          "zero_inflated_binomial", "zero_inflated_beta_binomial",
          "zero_inflated_beta",     "hurdle_poisson",
          "hurdle_negbinomial",     "hurdle_gamma",
          "hurdle_lognormal",       "zero_one_inflated_beta"};
}

inline bool is_unsupported_brms_family(const std::string& name) {
  const std::vector<std::string> names{"asym_laplace",
                                       "com_poisson",
                                       "cox",
                                       "dirichlet",
                                       "dirichlet2",
                                       "dirichlet_multinomial",
                                       "discrete_weibull",
                                       "frechet",
                                       "gen_extreme_value",
                                       "hurdle_cumulative",
                                       "logistic_normal",
                                       "negbinomial2",
                                       "xbeta",
                                       "zero_inflated_asym_laplace"};
  return has_item(names, plain_spelling(parse_family_name(name).base));
}

}  // namespace lindley::detail
