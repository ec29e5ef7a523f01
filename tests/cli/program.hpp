// Runs the built program in a scratch folder that holds a simulated study.
#pragma once

#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <string>

#include "lindley/core/random.hpp"
#include "lindley/io/json_value.hpp"
#include "support/scratch_folder.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it

struct Outcome {
  int status = 0;  // 128 plus the number of a signal that ended it
  std::string out, err;

  [[nodiscard]] lindley::JsonValue json() const { return lindley::parse_json(out, "output"); }
};

// trials.csv has 12 subjects in conditions A and B, where rt is 50 higher; analysis.json models it.
class Study : public ScratchFolder {
 public:
  Study() {
    lindley::Rng rng(5);
    std::string table = "subject,condition,rt\n";
    for (int subject = 1; subject <= 12; ++subject) {
      const double own = 500 + 40 * rng.normal();
      for (int trial = 0; trial < 20; ++trial) {
        table += std::to_string(subject) + (trial % 2 == 0 ? ",A," : ",B,") +
                 std::to_string(own + 50 * (trial % 2) + 30 * rng.normal()) + "\n";
      }
    }
    write("trials.csv", table);
    write("analysis.json",
          R"json({"data": "trials.csv", "family": "normal", "formula": "rt ~ condition + (1 | subject)",
                                   "priors": [{"prior": "normal(0, 100)"}]})json");
  }

  // `arguments` and `before` are read by a shell, which the program then replaces.
  [[nodiscard]] pid_t start(const std::string& arguments, const std::string& before = {}) const {
    const std::string line = "cd '" + (*this / "").string() + "' && exec >'" + (streams_ / "out").string() +
                             "' 2>'" + (streams_ / "err").string() + "'; " + before +
                             " exec '" LINDLEY_PROGRAM "' " + arguments;
    std::array<std::string, 3> words{"sh", "-c", line};
    const std::array<char*, 4> pointers{words[0].data(), words[1].data(), words[2].data(), nullptr};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", nullptr, nullptr, pointers.data(), environ) != 0)
      throw std::runtime_error("no shell");
    return process;
  }

  [[nodiscard]] Outcome finish(pid_t process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams_.read("out"),
            streams_.read("err")};
  }

  [[nodiscard]] Outcome run(const std::string& arguments, const std::string& before = {}) const {
    return finish(start(arguments, before));
  }

 private:
  ScratchFolder streams_;
};
