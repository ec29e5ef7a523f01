// Starts the build of the program that suits this processor, or the one that LINDLEY_LEVEL names.
#include <cpuid.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>
#include <vector>

namespace {

// Whether the processor sets all these bits of ECX. Clang's built-in has no names for some of them.
bool has_features(unsigned leaf, unsigned bits) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bits) == bits;
}

// From the oldest to the best, as the x86-64 psABI defines them. The built-in also asks whether the system
// saves the wider registers.
std::vector<std::string> supported_levels() {
  constexpr unsigned basic = 1, extended = 0x80000001;
  const bool v2 =
      has_features(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B) &&
      has_features(extended, bit_LAHF_LM);
  const bool v3 = v2 && has_features(basic, bit_F16C | bit_MOVBE | bit_OSXSAVE) &&
                  has_features(extended, bit_LZCNT) && __builtin_cpu_supports("avx") &&
                  __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  std::vector<std::string> levels{"x86-64"};
  if (v3) levels.emplace_back("x86-64-v3");
  if (v3 && v4) levels.emplace_back("x86-64-v4");
  return levels;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::vector<std::string> levels = supported_levels();
  const char* const asked = std::getenv("LINDLEY_LEVEL");
  const std::string level = asked != nullptr && *asked != '\0' ? asked : levels.back();
  if (std::find(levels.begin(), levels.end(), level) == levels.end()) {
    std::cerr << "lindley: LINDLEY_LEVEL is \"" << level << "\"; this processor runs";
    for (const std::string& supported : levels) std::cerr << ' ' << supported;
    std::cerr << '\n';
    return 2;
  }

  std::error_code error;
  std::filesystem::path program = "/proc/self/exe";
  if (const auto launcher = std::filesystem::read_symlink(program, error); !error) {
    program = launcher.parent_path() / LINDLEY_PROGRAMS / level / "lindley";
    execv(program.c_str(), arguments);
    error.assign(errno, std::generic_category());
  }
  std::cerr << "lindley: cannot start " << program << ": " << error.message() << '\n';
  return 1;
}
