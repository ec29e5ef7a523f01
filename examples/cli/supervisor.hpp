// Watches over long work: a progress bar on a terminal, and a clean stop on Ctrl-C.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "lindley/core/stop.hpp"
#include "lindley/sampler/options.hpp"

namespace cli {

// While one exists, SIGINT and SIGTERM ask the work to stop; a second signal ends the program at once.
class Supervisor {
 public:
  Supervisor();
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  [[nodiscard]] static lindley::StopToken stop();
  // For the sampler; empty if nothing is shown.
  [[nodiscard]] std::function<void(const lindley::Progress&)> progress();
  void watch(lindley::SamplerOptions& settings) {
    settings.stop = stop();
    settings.progress = progress();
  }
  // For any other work, from one thread at a time.
  void show(const std::string& stage, double share_done);

 private:
  // With LINDLEY_PROGRESS=lines, another program reads the progress and draws its own bar.
  enum class Display { none, bar, lines };

  static Display chosen_display();

  Display display_ = chosen_display();
  bool shown_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

// Dies of the signal that stopped the work, so that a shell also stops the script around it.
[[noreturn]] void end_by_received_signal();

}  // namespace cli
