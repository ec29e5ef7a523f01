#pragma once

#include "lindley/detail/expression/tokens.hpp"

#include <algorithm>
#include <optional>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/read_number.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

// Curly quotes, dashes, fixed spaces and mathematical signs, which come along with text pasted from a paper.
inline bool starts_with_typography(std::string_view text) {
  return text.starts_with("\xE2\x80") || text.starts_with("\xE2\x88") || text.starts_with("\xE2\x89") ||
         text.starts_with("\xC3\x97") || text.starts_with("\xC2\xA0");
}

inline bool starts_with_name_character(std::string_view text) {
  if (text.empty()) return false;
  const char c = text[0];
  if (static_cast<unsigned char>(c) >= 0x80U) return !starts_with_typography(text);
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_decimal_digit(c) || c == '.' || c == '_';
}

inline bool starts_with_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && is_decimal_digit(text[0]);
}

inline std::optional<double> number_of_word(std::string_view word) {
  if (word == "TRUE") return 1;
  if (word == "FALSE") return 0;
  if (word == "NA") return not_a_number;
  if (word == "Inf") return infinity;
  return std::nullopt;
}

struct ScannedName {
  std::string name{};
  std::size_t length = 0;
  bool closed = true;
};

// A name with any index. `r_s[7, x]` is `r_s[7,x]`.
inline ScannedName scan_name(std::string_view text) {
  ScannedName result;
  auto& [name, length, closed] = result;
  while (starts_with_name_character(text.substr(length))) ++length;
  name = text.substr(0, length);
  if (!text.substr(length).starts_with('[')) return result;
  int open = 0;
  do {
    const char c = text[length++];
    if (c == ' ' && (name.back() == '[' || name.back() == ',')) continue;
    if (c == ']' || c == ',') name.erase(name.find_last_not_of(' ') + 1);
    open += static_cast<int>(c == '[') - static_cast<int>(c == ']');
    name += c;
  } while (open > 0 && length < text.size());
  closed = open == 0;
  return result;
}

class Tokeniser {
 public:
  explicit Tokeniser(std::string_view text) : text_(text) {}

  Token next() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    const std::size_t start = at_;
    Token token = read();
    token.start = start;
    return token;
  }

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  Token read() {
    if (rest().empty()) return {};
    if (starts_with_number(rest())) return number();
    if (starts_with_name_character(rest())) return name();
    const char c = text_[at_];
    if (c == '`') return quoted(Token::Kind::quoted_name);
    if (c == '"' || c == '\'') return quoted(Token::Kind::label);
    return symbol();
  }

  Token number() {
    Token token{.kind = Token::Kind::number};
    const auto [end, error] = read_number(&text_[at_], text_.data() + text_.size(), token.number);
    if (error != std::errc()) throw_syntax_error(text_, at_, "this number is out of range");
    at_ = static_cast<std::size_t>(end - text_.data());
    if (starts_with_name_character(rest())) {
      throw_syntax_error(text_, at_,
                         "a number runs into a name; write * for a product, or put back-quotes around a "
                         "name that starts with a digit");
    }
    return token;
  }

  Token name() {
    const ScannedName scanned = scan_name(rest());
    if (!scanned.closed) throw_syntax_error(text_, text_.find('[', at_), "this [ is never closed");
    at_ += scanned.length;
    const auto value = number_of_word(scanned.name);
    return {.kind = value ? Token::Kind::number : Token::Kind::name,
            .text = scanned.name,
            .number = value.value_or(0)};
  }

  Token quoted(Token::Kind kind) {
    const std::size_t start = at_++;
    Token token{.kind = kind};
    for (; at_ < text_.size() && text_[at_] != text_[start]; ++at_) {
      if (text_[at_] == '\\' && at_ + 1 < text_.size() &&
          std::string_view("\\`'\"").find(text_[at_ + 1]) != std::string_view::npos) {
        ++at_;
      }
      token.text += text_[at_];
    }
    if (at_++ == text_.size()) throw_syntax_error(text_, start, "this quote is never closed");
    return token;
  }

  Token symbol() {
    for (const std::string_view known :
         {"%in%", "%%", "%/%", "||", "&&", "==", "!=", "<=", ">=", "**", "~", "|", "&",
          "!",    "<",  ">",   "=",  "+",  "-",  "*",  "/",  ":",  "^",  "(", ")", ","}) {
      if (!rest().starts_with(known)) continue;
      at_ += known.size();
      return {.kind = Token::Kind::symbol, .text = std::string(known == "**" ? "^" : known)};
    }
    if (starts_with_typography(rest())) {
      throw_syntax_error(text_, at_,
                         "this is a typographic character; type its plain form, such as - * ~ >= \"");
    }
    throw_syntax_error(
        text_, at_,
        "unexpected " + in_quotes(rest().substr(0, 1)) + "; put back-quotes around a name that contains it");
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

LINDLEY_INLINE std::vector<Token> tokens_of(std::string_view text) {
  Tokeniser tokeniser(text);
  std::vector<Token> tokens;
  do {
    tokens.push_back(tokeniser.next());
  } while (tokens.back().kind != Token::Kind::end);
  return tokens;
}

LINDLEY_INLINE bool is_plain_name(std::string_view name) {
  if (!starts_with_name_character(name) || starts_with_number(name) || number_of_word(name)) return false;
  const ScannedName scanned = scan_name(name);
  return scanned.closed && scanned.name == name;
}

LINDLEY_INLINE void throw_syntax_error(std::string_view text, std::size_t position,
                                       const std::string& problem) {
  constexpr std::size_t context = 70;
  std::size_t first = position - std::min(position, context);
  std::size_t last = std::min(text.size(), position + context);
  while (first < position && is_utf8_continuation(text[first])) ++first;
  while (last < text.size() && last > position && is_utf8_continuation(text[last])) --last;
  std::string shown = (first > 0 ? "..." : "") + std::string(text.substr(first, position - first));
  const auto column =
      shown.size() - static_cast<std::size_t>(std::ranges::count_if(shown, is_utf8_continuation));
  shown += std::string(text.substr(position, last - position)) + (last < text.size() ? "..." : "");
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  throw Error(problem + "\n  " + shown + "\n  " + std::string(column, ' ') + "^");
}

}  // namespace lindley::detail
