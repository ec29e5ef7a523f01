#pragma once

#include "lindley/detail/linalg/adjoint_tape.hpp"

#include <algorithm>
#include <limits>

#include "lindley/core/error.hpp"

namespace lindley::detail {

LINDLEY_INLINE void AdjointTape::begin(std::size_t inputs) {
  while (room_ < inputs) grow();
  std::fill_n(nodes_.begin(), inputs, Node{});
  size_ = inputs;
}

LINDLEY_INLINE void AdjointTape::grow() {
  const std::size_t room = std::max<std::size_t>(room_ + room_ / 2, 256);
  if (room > std::numeric_limits<Slot>::max())
    throw Error("the density takes too many operations for an automatic gradient; supply the gradient");
  nodes_.resize(room);
  room_ = room;
}

LINDLEY_INLINE void AdjointTape::sweep(Slot result, double weight, std::span<double> gradient) {
  Node* const nodes = nodes_.data();
  nodes[result].adjoint = weight;
  for (std::size_t after = std::size_t{result} + 1; after > gradient.size(); --after) {
    const Node node = nodes[after - 1];
    // What the result doesn't depend on passes nothing back, not even a NaN.
    if (node.adjoint == 0) continue;
    nodes[node.a].adjoint += node.adjoint * node.by_a;
    nodes[node.b].adjoint += node.adjoint * node.by_b;
  }
  for (std::size_t input = 0; input < gradient.size(); ++input) gradient[input] = nodes[input].adjoint;
}

}  // namespace lindley::detail
