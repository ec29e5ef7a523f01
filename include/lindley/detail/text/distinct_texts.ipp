#pragma once

#include "lindley/detail/text/distinct_texts.hpp"

#include <cstring>
#include <functional>

namespace lindley::detail {

inline constexpr std::size_t longest_packed_text = sizeof(std::uint64_t);

// With its length, a short text is its own key, so that finding it compares no strings. Its parts may
// overlap.
inline std::uint64_t text_key(std::string_view text) {
  if (text.size() > longest_packed_text) return std::hash<std::string_view>{}(text);
  if (text.empty()) return 0;
  const auto byte = [text](std::size_t at) -> std::uint64_t { return static_cast<unsigned char>(text[at]); };
  std::uint32_t first = 0, last = 0;
  if (text.size() < sizeof first)
    return (byte(0) << 16U) | (byte(text.size() / 2) << 8U) | byte(text.size() - 1);
  std::memcpy(&first, text.data(), sizeof first);
  std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
  return (std::uint64_t{last} << 32U) | first;
}

inline std::uint32_t text_tag(std::string_view text) { return static_cast<std::uint32_t>(text.size()); }

LINDLEY_INLINE DistinctTexts::DistinctTexts(std::span<const std::string> texts) {
  for (const std::string& text : texts) add(text);
}

LINDLEY_INLINE std::size_t DistinctTexts::slot_of(std::uint64_t key, std::string_view text) const {
  return table_.find(key, text_tag(text), [&](int position) {
    return text.size() <= longest_packed_text || texts_[position] == text;
  });
}

LINDLEY_INLINE DistinctTexts::Entry DistinctTexts::add(std::string_view text) {
  const std::uint64_t key = text_key(text);
  const std::size_t slot = slot_of(key, text);
  if (const int known = table_.position_at(slot); known != absent) return {known, false};
  const auto position = static_cast<int>(texts_.size());
  texts_.emplace_back(text);
  table_.insert(slot, {key, text_tag(text), position});
  return {position, true};
}

LINDLEY_INLINE int DistinctTexts::find(std::string_view text) const {
  return table_.position_at(slot_of(text_key(text), text));
}

}  // namespace lindley::detail
