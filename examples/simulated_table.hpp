// The `main` of the examples that only simulate a table, for the analysis file beside them.
#pragma once

#include <filesystem>
#include <iostream>
#include <string>

#include <lindley/core/error.hpp>
#include <lindley/core/files.hpp>

namespace worked {

inline int write_simulated_table(int count, char** arguments, const std::string& file,
                                 std::string (*simulate)()) try {
  if (count != 2 || arguments[1][0] == '-')
    throw lindley::Error("give the folder in which to simulate " + file);
  const std::filesystem::path path = std::filesystem::path(arguments[1]) / file;
  if (std::filesystem::exists(path))
    throw lindley::Error(path.string() + " exists, and may hold real data; remove it first");
  lindley::write_file(path, simulate());
  std::cout << "Simulated " << path.string() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

}  // namespace worked
