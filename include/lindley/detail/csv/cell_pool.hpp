// Collects the cells of one column of a file, keeping each distinct text once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/detail/csv/cell_text.hpp"
#include "lindley/detail/text/distinct_texts.hpp"

namespace lindley::detail {

// Trial data repeat a few values, so all the work of interpreting a text is done once, after reading.
class CellPool {
 public:
  static constexpr int measured = -2;  // the code of a row whose value is in `measurements`
  static constexpr int listed = -3;    // and of one whose text is the next of `words`

  void add(std::string_view cell) {
    if (is_measuring && measure(cell)) return;
    if (is_listing_ && list(cell)) return;
    const auto [code, is_new] = texts.add(cell);
    codes.push_back(code);
    if (is_new && code >= texts_before_measuring && !is_judged_) begin_measuring();
  }

  void fill_to(std::size_t rows, std::string_view cell) {
    if (codes.size() < rows) codes.resize(rows, texts.add(cell).position);
  }

  // A final zero is part of an id, and of a numbering such as 1.9, 1.10. It only pads where all fractions are
  // as long, as 0.25 and 0.50 are, or where one such as 1.05 or -1.5 shows that they are no numbering.
  LINDLEY_INLINE void find_padding();
  [[nodiscard]] bool has_own_zero(std::string_view number) const {
    return number.ends_with('0') && decimals_of(number) > padded_decimals_;
  }

  std::vector<int> codes{};  // for each row, its position in `texts`
  DistinctTexts texts;
  // Numbers that hardly ever repeat would fill the pool, so past some size they are read at once.
  bool may_measure = true;
  bool may_list = true;  // likewise words, whose repeats are found later
  bool holds_ids = false;
  bool is_measuring = false;
  bool is_wordy = false;      // by then it has shown hardly a number, so its texts need no closer look
  char measured_mark = '\0';  // their decimal mark, if they have shown one by then
  std::vector<double> measurements{};  // of each row, up to the last that was measured
  std::vector<std::string> words{};

 private:
  static constexpr int texts_before_measuring = 1 << 14;

  LINDLEY_INLINE bool list(std::string_view cell);
  LINDLEY_INLINE bool measure(std::string_view cell);
  LINDLEY_INLINE void begin_measuring();

  bool is_judged_ = false, is_listing_ = false;
  std::size_t padded_decimals_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/csv/cell_pool.ipp"
#endif
