// A model's states, with their expressions in terms of numbers alone.
#pragma once

#include <string>
#include <vector>

#include "lindley/detail/design/additions.hpp"
#include "lindley/detail/design/sequences.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley::detail {

struct StatePlan {
  // A number that the expressions read of each row.
  struct Input {
    std::string name{};
    Expression source{};
  };
  struct Feedback {
    std::size_t input = 0;
    Expression value{};
  };

  // The first two inputs are the family's codes of these, whether the table has numbers or labels.
  static constexpr Index response = 0, decision = 1;
  // In feedback, each call of runif() or rnorm() is a name of its own that starts so.
  static constexpr std::string_view uniform = ".uniform", normal = ".normal";

  SequenceRule sequences{};
  std::vector<std::string> names{};
  std::vector<Expression> starts{};
  std::vector<Expression> updates{};
  std::vector<Input> inputs{};
  std::vector<Feedback> feedback{};

  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> input_names() const;
};

LINDLEY_INLINE SequenceRule sequences_of_state(const State& state);

// `parameters` are the curve's.
LINDLEY_INLINE StatePlan learn_state(const State& state, std::span<const std::string> parameters,
                                     const ResponseCoding& response,
                                     std::span<const AdditionCoding> additions, const Table& table,
                                     Learnt& learnt);

// A column for each input. Those that a planned study lacks are NaN.
LINDLEY_INLINE Matrix state_inputs(const StatePlan& plan, const Table& table, const DesignRows& rows);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/state_plan.ipp"
#endif
