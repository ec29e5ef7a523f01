#include "supervisor.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "process.hpp"

namespace cli {
namespace {

std::atomic<int> received_signal{SIGINT};

lindley::StopSource& stop_source() {
  static lindley::StopSource source;
  return source;
}

void handle_signals(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

// With no callback registered, a request to stop only sets an atomic flag, which a handler may do.
void on_signal(int number) {
  handle_signals(SIG_DFL);
  received_signal = number;
  stop_source().request_stop();
}

}  // namespace

Supervisor::Display Supervisor::chosen_display() {
  const char* const asked = std::getenv("LINDLEY_PROGRESS");
  if (asked != nullptr && std::string(asked) == "lines") return Display::lines;
  return errors_go_to_terminal() ? Display::bar : Display::none;
}

Supervisor::Supervisor() {
  stop_source();
  handle_signals(on_signal);
}

Supervisor::~Supervisor() {
  handle_signals(SIG_DFL);
  if (shown_) std::cerr << "\r\033[K";
}

lindley::StopToken Supervisor::stop() { return stop_source().get_token(); }

std::function<void(const lindley::Progress&)> Supervisor::progress() {
  if (display_ == Display::none) return {};
  return [this](const lindley::Progress& state) {
    show(state.warming_up ? "Warming up" : "Sampling",
         static_cast<double>(state.done) / static_cast<double>(state.total));
  };
}

void Supervisor::show(const std::string& stage, double share_done) {
  const auto now = std::chrono::steady_clock::now();
  if (display_ == Display::none || now - last_shown_ < std::chrono::milliseconds(100)) return;
  last_shown_ = now;
  const int percent = std::clamp(static_cast<int>(100 * share_done), 0, 100);
  if (display_ == Display::lines) {
    std::cerr << "progress: " + std::to_string(percent) + "% " + stage + '\n';
    return;
  }
  shown_ = true;
  constexpr int width = 30;
  const int filled = percent * width / 100;
  std::cerr << "\r[" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
                   std::to_string(percent) + "% " + stage + "\033[K";
}

void end_by_received_signal() { die_of_signal(received_signal); }

}  // namespace cli
