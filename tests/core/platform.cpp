#include "lindley/detail/system/platform.hpp"

#include "lindley/detail/system/control_groups.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("the memory of a control group is the least of those above it") {
  const ScratchFolder folder;
  for (const char* group : {"groups/job/step", "groups/memory/old"})
    std::filesystem::create_directories(folder / group);
  folder.write("groups/job/memory.max", "2000000000\n");
  folder.write("groups/job/step/memory.max", "max\n");
  folder.write("groups/memory/memory.limit_in_bytes", "9223372036854771712\n");
  folder.write("groups/memory/old/memory.limit_in_bytes", "5000000\n");
  const auto memory_in = [&](const std::string& membership) {
    return detail::control_group_memory(folder.write("membership", membership), folder / "groups");
  };
  CHECK(memory_in("0::/job/step\n") == 2e9);
  CHECK(memory_in("5:cpu,cpuacct:/job\n4:memory:/old\n0::/\n") == 5e6);
  CHECK(memory_in("0::/\n") == infinity);
  CHECK(memory_in("") == infinity);
  folder.write("groups/memory.max", "1000\n");
  CHECK(memory_in("0::/seen/only/from/outside\n") == 1000);
}

TEST_CASE("the system tells its memory and cores") {
  CHECK(detail::usable_memory() > 1e8);
  CHECK(detail::usable_memory() < 1e15);
  CHECK(detail::usable_cores() >= 1);
}

TEST_CASE("every system decodes the usual encodings alike") {
  using namespace std::string_literals;
  const auto [encoding, bytes, text, is_whole] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"UTF-8", "ä😀", "ä😀", true},
      {"UTF-8", "a\n\xE4z", "a\n", false},
      {"UTF-8", "a\xED\xA0\x80", "a", false},
      {"UTF-16LE", "\x3D\xD8\0\xDE"s, "😀", true},
      {"UTF-16BE", "\0a\xD8\x3D\0b"s, "a", false},
      {"UTF-16LE", "a\0b"s, "a", false},
      {"UTF-32BE", "\0\x01\xF6\0"s, "😀", true},
      {"windows-1252", "\x80\n\xE4", "€\nä", true},
      {"LATIN1", "\xE4", "ä", true},
      {"ISO-8859-15", "\xA4", "€", true},
      {"CP1251", "\xE4\xE0", "да", true},
      {"MACINTOSH", "\x8A", "ä", true},
      {"SHIFT_JIS", "\x8C\xEA\n\x8C", "語\n", false},
  }));
  INFO(encoding);
  const detail::Decoded decoded = detail::decode(bytes, encoding).value_or(detail::Decoded{"unknown"});
  CHECK(decoded.text == text);
  CHECK(decoded.is_whole == is_whole);
  CHECK(!detail::decode(bytes, "CP1"));
}
