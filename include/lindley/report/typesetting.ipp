#pragma once

#include "lindley/report/typesetting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "lindley/core/sheet.hpp"

namespace lindley::detail {

struct Character {
  char32_t code;
  std::string_view bytes;
};

// Removes the first character from the text, and gives it or its stand-in.
inline Character take_character(std::string_view& text) {
  constexpr Character replacement{0xFFFD, "\xEF\xBF\xBD"};
  constexpr std::array<char32_t, 5> smallest{0, 0x110000, 0x80, 0x800, 0x10000};  // by leading ones
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  char32_t code = lead & (0x7FU >> ones);
  std::size_t length = 1;
  for (; length < ones && length < text.size() && (text[length] & 0xC0) == 0x80; ++length) {
    code = (code << 6) | (text[length] & 0x3FU);
  }
  const std::string_view bytes = text.substr(0, length);
  text.remove_prefix(length);
  if (ones > 4 || length < ones || code < smallest[ones] || code > 0x10FFFF) return replacement;
  if ((code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF) return replacement;
  if (code < 0x20 || (code >= 0x7F && code < 0xA0)) return {' ', " "};
  return {code, bytes};
}

// In ems: the widest of its class.
inline double character_width(const Character& character) {
  const char32_t code = character.code;
  if (code < 0x80) {
    const auto among = [&](std::string_view set) { return set.find(character.bytes) != std::string::npos; };
    if (among(" ijl.,:;'!")) return 0.29;
    if (among("Iftr()[]{}/\\-")) return 0.4;
    if (among("mwMW@%")) return 1;
    return (code >= 'A' && code <= 'Z') || among("&#") ? 0.78 : 0.59;
  }
  const std::size_t cells = display_width(character.bytes);
  if (cells == 0) return 0;
  if (code == U'−' || code == U'×' || code == U'·' || (code >= U'⁰' && code <= U'⁻')) return 0.6;
  if (code >= 0x1F000 || (code >= 0x2600 && code < 0x2C00)) return 1.35;  // emoji
  if (std::u32string_view(U"ÆŒЖМФШЩЫЮЉЊ").find(code) != std::string::npos) return 1.08;
  if (std::u32string_view(U"æœφψωώжмфшщыюљњ").find(code) != std::string::npos) return 0.92;
  if ((code >= U'ß' && code <= U'ÿ') || (code >= U'ά' && code <= U'ώ') || (code >= U'а' && code <= U'џ'))
    return 0.62;
  return code < 0x900 ? 0.78 : 1.05;
}

// A character with the combining marks that follow it.
struct Glyph {
  std::string bytes;
  double width;
  bool ends_word;
};

inline std::vector<Glyph> glyphs_of(std::string_view text, Font font) {
  std::vector<Glyph> glyphs;
  while (!text.empty()) {
    const Character next = take_character(text);
    const double width = character_width(next) * font.size * (font.bold ? 1.1 : 1);
    if (width == 0 && !glyphs.empty()) {
      glyphs.back().bytes += next.bytes;
    } else {
      const bool separator = std::u32string_view(U" _:/,").find(next.code) != std::string::npos;
      glyphs.push_back({std::string(next.bytes), width, separator || next.code >= 0x2E80});
    }
  }
  return glyphs;
}

template <std::input_iterator Glyphs>
std::size_t glyphs_that_fit(Glyphs first, Glyphs last, double room) {
  std::size_t count = 0;
  for (; first != last && first->width <= room + 1e-6; ++first, ++count) room -= first->width;
  return count;
}

inline void append_line(TextBlock& block, std::span<const Glyph> glyphs) {
  while (!glyphs.empty() && glyphs.back().bytes == " ") glyphs = glyphs.first(glyphs.size() - 1);
  std::string& line = block.lines.emplace_back();
  double width = 0;
  for (const Glyph& glyph : glyphs) {
    line += glyph.bytes;
    width += glyph.width;
  }
  block.width = std::max(block.width, width);
}

inline std::vector<Glyph> without_middle(std::span<const Glyph> glyphs, Font font, double room) {
  const Glyph ellipsis = glyphs_of("…", font)[0];
  const double half = (room - ellipsis.width) / 2;
  const auto head = glyphs.first(glyphs_that_fit(glyphs.begin(), glyphs.end(), half));
  const auto tail = glyphs.last(glyphs_that_fit(glyphs.rbegin(), glyphs.rend(), half));
  std::vector<Glyph> kept(head.begin(), head.end());
  kept.push_back(ellipsis);
  kept.insert(kept.end(), tail.begin(), tail.end());
  return kept;
}

LINDLEY_INLINE TextBlock typeset(std::string_view text, Font font, double max_width, int max_lines) {
  TextBlock block{.font = font};
  const std::vector<Glyph> glyphs = glyphs_of(text, font);
  for (std::span<const Glyph> rest = glyphs; !rest.empty();) {
    std::size_t count = std::max<std::size_t>(1, glyphs_that_fit(rest.begin(), rest.end(), max_width));
    if (count < rest.size() && std::ssize(block.lines) + 1 >= max_lines) {
      append_line(block, without_middle(rest, font, max_width));
      block.full_text = text;
      break;
    }
    if (count < rest.size() && rest[count].bytes != " ") {
      std::size_t word_end = count;
      while (word_end > 0 && !rest[word_end - 1].ends_word) --word_end;
      if (4 * word_end >= count) count = word_end;
    }
    append_line(block, rest.first(count));
    rest = rest.subspan(count);
    while (!rest.empty() && rest[0].bytes == " ") rest = rest.subspan(1);
  }
  return block;
}

LINDLEY_INLINE std::string markup_text(std::string_view text) {
  constexpr std::u32string_view special = U"&<>\"'";
  constexpr std::array<std::string_view, 5> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  while (!text.empty()) {
    const Character next = take_character(text);
    const std::size_t which = special.find(next.code);
    escaped += which == std::string::npos ? next.bytes : entities[which];
  }
  return escaped;
}

}  // namespace lindley::detail
