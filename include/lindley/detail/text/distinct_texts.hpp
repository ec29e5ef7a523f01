// Numbers texts from 0 in order of first appearance, for sets and look-ups.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/detail/lists/position_table.hpp"

namespace lindley::detail {

class DistinctTexts {
 public:
  static constexpr int absent = PositionTable::absent;

  struct Entry {
    int position;
    bool is_new;
  };

  LINDLEY_INLINE explicit DistinctTexts(std::span<const std::string> texts = {});

  LINDLEY_INLINE Entry add(std::string_view text);
  [[nodiscard]] LINDLEY_INLINE int find(std::string_view text) const;
  [[nodiscard]] bool contains(std::string_view text) const { return find(text) != absent; }

  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] const std::string& operator[](std::size_t position) const { return texts_[position]; }
  [[nodiscard]] const std::vector<std::string>& list() const& { return texts_; }
  [[nodiscard]] std::vector<std::string> list() && { return std::move(texts_); }

 private:
  [[nodiscard]] LINDLEY_INLINE std::size_t slot_of(std::uint64_t key, std::string_view text) const;

  std::vector<std::string> texts_;
  PositionTable table_;
};

// Lets numbers be told apart as texts are. The two zeros differ in their bytes.
template <class Number>
requires std::is_arithmetic_v<Number> std::string_view bytes_of(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/text/distinct_texts.ipp"
#endif
