#include "process.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

#include <boost/nowide/args.hpp>
#include <boost/winapi/character_code_conversion.hpp>
#else
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <csignal>
#include <cstdlib>

#ifdef _WIN32
// The macros of <windows.h> would reach the files that are compiled together with this one.
extern "C" {
__declspec(dllimport) unsigned __stdcall GetConsoleOutputCP();
__declspec(dllimport) int __stdcall SetConsoleOutputCP(unsigned);
__declspec(dllimport) int __stdcall GetConsoleMode(void*, unsigned long*);
__declspec(dllimport) int __stdcall SetConsoleMode(void*, unsigned long);
}
#endif

namespace cli {

#ifdef _WIN32

int run_process(int count, char** arguments, const std::function<int(int, const char* const*)>& run) {
  const boost::nowide::args in_utf8(count, arguments);
  for (const int stream : {0, 1, 2}) _setmode(stream, _O_BINARY);
  const unsigned earlier = GetConsoleOutputCP();
  SetConsoleOutputCP(boost::winapi::CP_UTF8_);
  const int status = run(count, arguments);
  SetConsoleOutputCP(earlier);
  return status;
}

bool errors_go_to_terminal() {
  constexpr unsigned long escape_sequences = 4;
  void* const errors = reinterpret_cast<void*>(_get_osfhandle(2));
  unsigned long mode = 0;
  return GetConsoleMode(errors, &mode) != 0 && SetConsoleMode(errors, mode | escape_sequences) != 0;
}

// Raising it would end with status 3, which is that of a finished fit with problems.
void die_of_signal(int number) { std::_Exit(128 + number); }

#else

int run_process(int count, char** arguments, const std::function<int(int, const char* const*)>& run) {
  // A closed pipe ends the program quietly; a limit on the size of files becomes an error that is reported.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  return run(count, arguments);
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void die_of_signal(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
  std::_Exit(128 + number);
}

#endif

#ifdef __linux__

constexpr const char* mark_attribute = "user.lindley.output";

std::string mark_on(const std::filesystem::path& path) {
  std::array<char, 100> mark{};
  ::getxattr(path.c_str(), mark_attribute, mark.data(), mark.size() - 1);
  return mark.data();
}

void put_mark_on(const std::filesystem::path& path, const std::string& mark) {
  ::setxattr(path.c_str(), mark_attribute, mark.data(), mark.size(), 0);
}

#else

std::string mark_on(const std::filesystem::path& /*path*/) { return ""; }
void put_mark_on(const std::filesystem::path& /*path*/, const std::string& /*mark*/) {}

#endif

}  // namespace cli
