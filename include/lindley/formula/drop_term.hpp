// Nested models: the same formulas without a term, or without its variation between groups.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/formula/design.hpp"

namespace lindley {

struct DropOptions {
  bool only_variation = false;  // keep the coefficient, and drop the term from group terms alone
  std::string group{};          // with `only_variation`: from this grouping's terms, not all of them
  std::string parameter{};      // whose formula to change; empty for the main one
  bool keep_variation = false;  // drop the coefficient alone, as R's update(. ~ . - x) does
  std::string resp{};           // whose formula to change; empty for every response that has the term

  [[nodiscard]] bool drops_from_main() const { return parameter.empty() || parameter == "mu"; }
};

// `term` is spelt as in a formula: "condition", "a:b", "1", "mo(x)", "cs(x)", "ar()". "s(x)" stands for every
// smooth of x. The formulas are those of one response.
LINDLEY_INLINE std::vector<std::string> drop_term(std::span<const std::string> formulas,
                                                  std::string_view term, const DropOptions& options = {});

// On the same rows. It is an error if other terms would take over the dropped one's columns.
LINDLEY_INLINE Design drop_term(const Design& design, const AnyFamily& family, std::string_view term,
                                const DropOptions& options = {});
// In any order.
LINDLEY_INLINE Design drop_terms(const Design& design, const AnyFamily& family,
                                 const std::vector<std::string>& terms, const DropOptions& options = {});

namespace detail {

// `rescor` replaces the design's own option, whose default may change with the terms.
LINDLEY_INLINE Design design_without_terms(const Design& design, const AnyFamily& family,
                                           const std::vector<std::string>& terms, const DropOptions& options,
                                           std::optional<bool> rescor);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/drop_term.ipp"
#endif
