// Collects the cells of one column of a file, keeping each distinct text once.
#pragma once

#include <string_view>
#include <vector>

#include "lindley/core/distinct_texts.hpp"

namespace lindley::detail {

// Trial data repeat a few values, so all the work of interpreting a text is done once, after reading.
class CellPool {
 public:
  static constexpr int measured = -2;  // the code of a row whose value is the next of `measurements`

  void add(std::string_view cell) {
    if (is_measuring && measure(cell)) return;
    const auto [code, is_new] = texts.add(cell);
    codes.push_back(code);
    if (is_new && code == texts_before_measuring && may_measure) begin_measuring();
  }

  std::vector<int> codes{};  // for each row, its position in `texts`
  DistinctTexts texts;
  // Numbers that hardly ever repeat would fill the pool, so past some size they are read at once.
  bool may_measure = true;
  bool is_measuring = false;
  char measured_mark = '\0';  // their decimal mark, if they have shown one by then
  std::vector<double> measurements{};

 private:
  static constexpr int texts_before_measuring = 1 << 14;

  LINDLEY_INLINE bool measure(std::string_view cell);
  LINDLEY_INLINE void begin_measuring();
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/cell_pool.ipp"
#endif
