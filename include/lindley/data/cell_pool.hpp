// Collects the cells of one column of a file, keeping each distinct text once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// Trial data repeat a few values, so all the work of interpreting a text is done once, after reading.
class CellPool {
 public:
  static constexpr int measured = -2;  // the code of a row whose value is the next of `measurements`

  LINDLEY_INLINE void add(std::string_view cell);

  std::vector<int> codes{};  // for each row, its position in `texts`
  std::vector<std::string> texts{};
  // Decimals that hardly ever repeat would fill the pool, so past some size they are read at once.
  bool may_measure = true;
  char measured_mark = '\0';  // their decimal mark, once that has begun
  std::vector<double> measurements{};

 private:
  struct Slot {
    std::uint64_t key = 0;
    int code = -1;
  };

  LINDLEY_INLINE bool measure(std::string_view cell);
  LINDLEY_INLINE void grow();
  LINDLEY_INLINE Slot& slot_of(std::uint64_t key, std::string_view cell);

  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/cell_pool.ipp"
#endif
