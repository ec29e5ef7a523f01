// The record of a calculation, from which one backward sweep gives its gradient.
//
// Each node stands for a number v that depends on two earlier ones, a and b. The adjoint of a number is the
// result's derivative in it. Going backward,
//
//     adjoint(a) += adjoint(v) dv/da,    adjoint(b) += adjoint(v) dv/db.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// It keeps its room between calculations, so only the longest so far allocates.
class AdjointTape {
 public:
  using Slot = std::uint32_t;

  // Forgets the last calculation. The inputs have the first slots.
  LINDLEY_INLINE void begin(std::size_t inputs);

  [[gnu::always_inline]] Slot record(Slot a, double by_a, Slot b, double by_b) {
    if (size_ == room_) [[unlikely]] {
      grow();
    }
    nodes_[size_] = {0, by_a, by_b, a, b};
    return static_cast<Slot>(size_++);
  }

  // The derivatives of `weight` times the number in slot `result`, in each input. It uses the record up.
  LINDLEY_INLINE void sweep(Slot result, double weight, std::span<double> gradient);

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Node {
    double adjoint, by_a, by_b;
    Slot a, b;
  };

  [[gnu::cold]] LINDLEY_INLINE void grow();

  std::vector<Node> nodes_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;  // the size of `nodes_`, at hand for `record`
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/linalg/adjoint_tape.ipp"
#endif
