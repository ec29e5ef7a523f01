// Reads the memory that Linux grants a container or a cluster job, which may be far below the machine's.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// Every group above a process binds it too. A container sees its own group as the top, and none below it.
inline double least_limit_along(std::filesystem::path folder, const std::filesystem::path& group,
                                const char* file) {
  double least = infinity;
  const auto visit = [&] {
    std::string limit;  // "max" for none
    std::getline(std::ifstream(folder / file), limit);
    least = std::min(least, parse_number(limit).value_or(infinity));
  };
  visit();
  for (const std::filesystem::path& part : group.relative_path()) {
    folder /= part;
    visit();
  }
  return least;
}

// In bytes, or infinity. Each line of `membership` is number:controllers:group; version 2 lists no
// controller.
inline double control_group_memory(const std::filesystem::path& membership = "/proc/self/cgroup",
                                   const std::filesystem::path& groups = "/sys/fs/cgroup") {
  double least = infinity;
  std::ifstream lines(membership);
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);) {
    if (controllers.empty()) least = std::min(least, least_limit_along(groups, group, "memory.max"));
    if (controllers.find("memory") != std::string::npos)
      least = std::min(least, least_limit_along(groups / controllers, group, "memory.limit_in_bytes"));
  }
  return least;
}

}  // namespace lindley::detail
