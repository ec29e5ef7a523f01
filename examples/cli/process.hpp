// What the program, unlike the library, asks of the operating system.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace cli {

// Calls `run` with the arguments in UTF-8, and with streams that pass every byte as it is.
int run_process(int count, char** arguments, const std::function<int(int, const char* const*)>& run);

// Whether the standard error is a terminal that can redraw a line.
bool errors_go_to_terminal();

[[noreturn]] void die_of_signal(int number);

// A short text beside a file's contents. It is empty where the system keeps none.
std::string mark_on(const std::filesystem::path& path);
void put_mark_on(const std::filesystem::path& path, const std::string& mark);

}  // namespace cli
