#pragma once

#include "lindley/data/cell_pool.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lindley/data/cell_text.hpp"

namespace lindley::detail {

inline constexpr std::size_t longest_packed_cell = 7;

// A short text is its own key, so that finding it compares no strings.
inline std::uint64_t cell_key(std::string_view cell) {
  if (cell.size() > longest_packed_cell) return std::hash<std::string_view>{}(cell) | (1ULL << 63U);
  std::uint64_t key = 1;
  for (const char c : cell) key = (key << 8U) | static_cast<unsigned char>(c);
  return key;
}

LINDLEY_INLINE CellPool::Slot& CellPool::slot_of(std::uint64_t key, std::string_view cell) {
  for (std::size_t at = ((key ^ (key >> 29U)) * 0x9E3779B97F4A7C15ULL) >> 32U;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.key == key &&
        (cell.size() <= longest_packed_cell || texts[static_cast<std::size_t>(slot.code)] == cell))
      return slot;
    if (slot.code < 0) return slot;
  }
}

LINDLEY_INLINE void CellPool::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.code >= 0) slot_of(slot.key, texts[static_cast<std::size_t>(slot.code)]) = slot;
  }
  constexpr std::size_t slots_before_measuring = 1U << 16U;
  if (!may_measure || slots_.size() != slots_before_measuring) return;
  for (const char mark : {'.', ','}) {
    const auto shows_mark = [mark](const std::string& text) {
      return read_cell_text(text).evident_mark() == mark;
    };
    if (2 * std::count_if(texts.begin(), texts.end(), shows_mark) > std::ssize(texts)) measured_mark = mark;
  }
}

LINDLEY_INLINE bool CellPool::measure(std::string_view cell) {
  if (cell.find(measured_mark) == std::string_view::npos) return false;
  const auto value = number_with_mark(cell, measured_mark);
  if (!value) return false;
  measurements.push_back(*value);
  codes.push_back(measured);
  return true;
}

LINDLEY_INLINE void CellPool::add(std::string_view cell) {
  if (measured_mark != '\0' && measure(cell)) return;
  const std::uint64_t key = cell_key(cell);
  Slot& slot = slot_of(key, cell);
  if (slot.code >= 0) return codes.push_back(slot.code);
  slot = {.key = key, .code = static_cast<int>(texts.size())};
  codes.push_back(slot.code);
  texts.emplace_back(cell);
  if (2 * texts.size() > slots_.size()) grow();
}

}  // namespace lindley::detail
