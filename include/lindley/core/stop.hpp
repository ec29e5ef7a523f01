// The request to stop long work. These are the standard library's types wherever it has them.
#pragma once

#include <version>

#ifdef __cpp_lib_jthread
#include <stop_token>
#else
#include <atomic>
#include <memory>
#include <utility>
#endif

namespace lindley {

#ifdef __cpp_lib_jthread

using StopToken = std::stop_token;
using StopSource = std::stop_source;

#else

// libc++ has them only from version 20.
class StopToken {
 public:
  StopToken() = default;

  [[nodiscard]] bool stop_possible() const noexcept { return requested_ != nullptr; }
  [[nodiscard]] bool stop_requested() const noexcept { return stop_possible() && *requested_; }

 private:
  friend class StopSource;
  explicit StopToken(std::shared_ptr<const std::atomic<bool>> requested) : requested_(std::move(requested)) {}

  std::shared_ptr<const std::atomic<bool>> requested_;
};

class StopSource {
 public:
  [[nodiscard]] StopToken get_token() const noexcept { return StopToken(requested_); }
  // True the first time.
  bool request_stop() noexcept { return !requested_->exchange(true); }

 private:
  std::shared_ptr<std::atomic<bool>> requested_ = std::make_shared<std::atomic<bool>>(false);
};

#endif

}  // namespace lindley
