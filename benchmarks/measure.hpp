// The clocks and the measure of speed that the benchmarks share.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <ctime>

#include "lindley/model/fit.hpp"

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Seconds {
  double cpu = 0;
  double wall = 0;
};

template <std::invocable Work>
Seconds time_of(const Work& work) {
  const auto wall = std::chrono::steady_clock::now();
  const double cpu = cpu_seconds();
  work();
  return {cpu_seconds() - cpu,
          std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count()};
}

inline double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

inline double worst_bulk_ess(const lindley::Fit& fit) {
  double worst = lindley::infinity;
  for (const lindley::VariableSummary& row : fit.population().rows) worst = std::min(worst, row.ess_bulk);
  return worst;
}
