// The functions that are defined in the expression language itself, so that data and tapes share them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/expression/expression.hpp"

namespace lindley::detail {

struct DefinedFunction {
  std::string name{};
  std::vector<std::string> parameters{};
  Expression body{};  // it has no other names
};

LINDLEY_INLINE std::span<const DefinedFunction> defined_functions();
LINDLEY_INLINE const DefinedFunction* find_defined_function(std::string_view name);

// One for each parameter, or an Error. As in Stan, a bar may take the place of the first comma.
LINDLEY_INLINE std::vector<const Expression*> arguments_for(const DefinedFunction& function,
                                                            const Expression& call);

// Puts each of `values` in the place of its name, all at once.
LINDLEY_INLINE Expression with_names_replaced(const Expression& expression,
                                              std::span<const std::string> names,
                                              std::span<const Expression> values);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/expression/definitions.ipp"
#endif
