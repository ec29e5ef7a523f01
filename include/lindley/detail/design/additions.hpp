// The terms after a response's bar as numbers.
#pragma once

#include <utility>
#include <vector>

#include "lindley/detail/design/left_side.hpp"
#include "lindley/detail/design/response.hpp"

namespace lindley::detail {

struct AdditionCoding : ResponseCoding {
  Addition addition{};
};

// Whether a simulation gives it anew, with the response.
inline bool is_simulated(const Addition& addition) {
  return addition.member == &Observation::decision || addition.member == &Observation::censoring;
}

// As `response_source`. A simulation leaves such columns, where it changes what an expression reads.
LINDLEY_INLINE Expression addition_source(const Expression& expression, const Table& table);

LINDLEY_INLINE AdditionCoding learn_addition(const Addition& addition, const Expression& expression,
                                             const Table& table, Learnt& learnt);

// One that the table lacks has its default in each row.
LINDLEY_INLINE std::vector<std::pair<Addition, Vector>> addition_values(
    std::span<const AdditionCoding> codings, const Table& table);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/additions.ipp"
#endif
