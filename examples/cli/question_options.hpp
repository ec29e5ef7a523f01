// The keys of a kind of question as the options of a command, and their values as that question.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "lindley/ask/questions.hpp"

namespace cli {

// The object in the file of a --question; an empty one if there is no file.
lindley::JsonValue keys_in_file(const Path& path);

class QuestionOptions {
 public:
  // The kind's subject is a bare argument; each other one is an option, with dashes for underscores.
  explicit QuestionOptions(const lindley::QuestionKind& kind);

  [[nodiscard]] std::vector<Option> options();
  [[nodiscard]] lindley::JsonValue question() const;

 private:
  struct Argument {
    lindley::QuestionKey key;
    bool flag = false;
    std::string word{};
    std::vector<std::string> words{};
  };

  [[nodiscard]] std::string spelling_of(const lindley::QuestionKey& key) const;

  std::string kind_, positional_;
  Path file_;
  std::vector<Argument> arguments_;
};

}  // namespace cli
