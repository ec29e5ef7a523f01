// How a command describes itself, so that only the parser has to compile CLI11.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cli {

using Path = std::filesystem::path;

enum class Status {
  success = 0,
  unexpected = 1,
  bad_input = 2,
  failed_checks = 3,  // the work was done, but on draws that can't be trusted
  cannot_write = 4,
};

struct Option {
  // A bool is a flag, and a vector takes any number of values.
  using Target =
      std::variant<bool*, std::string*, std::vector<std::string>*, Path*, std::vector<Path>*, int*, double*,
                   std::optional<int>*, std::optional<double>*, std::optional<std::uint64_t>*>;

  std::string names;  // "-o,--out", or "FIT" for a positional argument
  std::string value;  // what the help calls the value: "FILE", "N"
  std::string help;
  Target target;
  bool required = false;
  std::vector<std::string> choices{};
};

// A command keeps its arguments in its members, to which its options point.
class Command {
 public:
  struct Description {
    std::string name;
    std::string summary;
    std::vector<Option> options;
    std::vector<std::string> examples;
    bool takes_expressions = false;  // so that -x and -.5 are values, not short options
  };

  virtual ~Command() = default;
  virtual Description describe() = 0;
  virtual Status run() = 0;
};

std::vector<Command*>& commands();

// One of these at namespace scope adds a command to the program.
template <std::derived_from<Command> Kind>
struct Registered {
  Registered() noexcept {
    static Kind command;
    commands().push_back(&command);
  }
};

// Reads one value into an option's target.
void assign(const Option& option, const std::string& text);

}  // namespace cli
