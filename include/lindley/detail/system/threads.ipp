#pragma once

#include "lindley/detail/system/threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/system/platform.hpp"

namespace lindley::detail {

LINDLEY_INLINE int thread_count(int requested) {
  constexpr int most = 1024;
  if (requested < 0 || requested > most) {
    throw Error("threads is " + std::to_string(requested) + "; give 1 to 1024, or 0 for all cores");
  }
  return requested > 0 ? requested : usable_cores();
}

struct Team::Crew {
  const Work* work = nullptr;  // none tells the threads to leave
  Index pieces = 0;
  std::atomic<Index> next{0};
  std::atomic<int> round{0};
  std::atomic<int> busy{0};
  std::mutex failure_lock, sleep_lock;
  std::condition_variable round_begun, round_done;
  std::exception_ptr failure;
  std::vector<std::thread> threads;

  // Rounds can be microseconds apart, which is less than a wake-up costs. Outside Linux, libstdc++'s
  // atomic::wait can sleep through its notice for ever.
  void await_change(const std::atomic<int>& value, int old, std::condition_variable& notice) {
    constexpr int spins = 20000;
    for (int spin = 0; spin < spins; ++spin) {
      if (value.load() != old) return;
    }
    std::unique_lock lock(sleep_lock);
    notice.wait(lock, [&] { return value.load() != old; });
  }

  void wake(std::condition_variable& notice) {
    { const std::lock_guard until_they_sleep(sleep_lock); }
    notice.notify_all();
  }

  void take_pieces(int member) {
    try {
      for (Index piece = next++; piece < pieces; piece = next++) (*work)(piece, member);
    } catch (...) {
      next = pieces;
      const std::lock_guard guard(failure_lock);
      if (!failure) failure = std::current_exception();
    }
  }

  void serve(int member) {
    for (int seen = 0;; seen ^= 1) {
      await_change(round, seen, round_begun);
      if (work == nullptr) return;
      take_pieces(member);
      if (--busy == 0) wake(round_done);
    }
  }

  void announce(const Work* next_work) {
    work = next_work;
    round ^= 1;
    wake(round_begun);
  }

  ~Crew() {
    announce(nullptr);
    for (std::thread& thread : threads) thread.join();
  }
};

LINDLEY_INLINE Team::Team(int size) : size_(std::max(size, 1)) {
  if (size_ == 1) return;
  crew_ = std::make_unique<Crew>();
  for (int member = 1; member < size_; ++member)
    crew_->threads.emplace_back([crew = crew_.get(), member] { crew->serve(member); });
}

LINDLEY_INLINE Team::~Team() = default;

LINDLEY_INLINE void Team::run(Index pieces, const Work& work) {
  if (!crew_ || pieces <= 1) {
    for (Index piece = 0; piece < pieces; ++piece) work(piece, 0);
    return;
  }
  crew_->pieces = pieces;
  crew_->next = 0;
  crew_->busy = size_ - 1;
  crew_->announce(&work);
  crew_->take_pieces(0);
  for (int left = crew_->busy; left > 0; left = crew_->busy)
    crew_->await_change(crew_->busy, left, crew_->round_done);
  if (crew_->failure) std::rethrow_exception(std::exchange(crew_->failure, nullptr));
}

LINDLEY_INLINE void parallel_for(Index pieces, int threads, const Team::Work& work) {
  Team(static_cast<int>(std::min<Index>(thread_count(threads), pieces))).run(pieces, work);
}

}  // namespace lindley::detail
