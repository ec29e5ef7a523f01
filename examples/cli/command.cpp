#include "command.hpp"

#include <cmath>
#include <type_traits>

#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/text/read_number.hpp"
#include "lindley/detail/text/text.hpp"

namespace cli {
namespace {

namespace detail = lindley::detail;

// CLI11's own conversions take 010 for octal, and -1 for a huge unsigned number.
template <class Number>
requires std::is_arithmetic_v<Number>
void read(const std::string& text, Number& number) {
  const auto [end, error] = detail::read_number(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range) throw lindley::Error(text + " is out of range");
  if (error == std::errc() && end == text.data() + text.size() && !std::isnan(number)) return;
  const std::string kind = std::is_floating_point_v<Number> ? "a number" : "a whole number";
  throw lindley::Error(detail::in_quotes(text) + " is not " + kind +
                       (std::is_unsigned_v<Number> ? " from 0 up" : ""));
}

template <std::copyable Number>
void read(const std::string& text, std::optional<Number>& number) {
  read(text, number.emplace());
}

void read(const std::string& /*text*/, bool& flag) { flag = true; }
void read(const std::string& text, std::string& value) { value = text; }
void read(const std::string& text, Path& path) { path = lindley::utf8_path(text); }

template <std::copyable Value>
void read(const std::string& text, std::vector<Value>& values) {
  read(text, values.emplace_back());
}

}  // namespace

std::vector<Command*>& commands() {
  static std::vector<Command*> all;
  return all;
}

void assign(const Option& option, const std::string& text) {
  try {
    // An unset shell variable must not pass for an option that was left out.
    if (text.empty()) throw lindley::Error("the value is empty");
    if (!option.choices.empty()) detail::position_of(text, option.choices, "choice");
    std::visit([&](auto* target) { read(text, *target); }, option.target);
  } catch (const lindley::Error& error) {
    throw lindley::Error(option.names.substr(option.names.rfind(',') + 1) + ": " + error.what());
  }
}

}  // namespace cli
