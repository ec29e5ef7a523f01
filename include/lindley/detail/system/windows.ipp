#pragma once

#include "lindley/detail/system/platform.hpp"

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <boost/nowide/convert.hpp>
#include <boost/winapi/access_rights.hpp>
#include <boost/winapi/character_code_conversion.hpp>
#include <boost/winapi/error_codes.hpp>
#include <boost/winapi/file_management.hpp>
#include <boost/winapi/get_last_error.hpp>
#include <boost/winapi/handles.hpp>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <concepts>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "lindley/detail/text/text.hpp"

// Boost.WinAPI spares a user's program the macros of <windows.h>. It lacks this function.
struct _MEMORYSTATUSEX;
extern "C" __declspec(dllimport) int __stdcall GlobalMemoryStatusEx(_MEMORYSTATUSEX*);

namespace lindley::detail {

namespace winapi = boost::winapi;

inline int last_error_as_errno() {
  const std::error_condition error =
      std::system_category().default_error_condition(static_cast<int>(winapi::GetLastError()));
  return error.category() == std::generic_category() ? error.value() : EIO;
}

inline winapi::HANDLE_ handle_of(int descriptor) {
  return reinterpret_cast<winapi::HANDLE_>(::_get_osfhandle(descriptor));
}

inline winapi::HANDLE_ open_shared(const std::filesystem::path& path, winapi::DWORD_ access,
                                   winapi::DWORD_ creation, winapi::DWORD_ flags) {
  constexpr auto with_all = winapi::FILE_SHARE_READ_ | winapi::FILE_SHARE_WRITE_ | winapi::FILE_SHARE_DELETE_;
  return winapi::create_file(path.c_str(), access, with_all, nullptr, creation, flags, nullptr);
}

LINDLEY_INLINE int usable_cores() {
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

LINDLEY_INLINE double usable_memory() {
  struct {
    std::uint32_t length, load;
    std::uint64_t physical, others[6];
  } status{};
  status.length = sizeof status;
  const bool is_known = ::GlobalMemoryStatusEx(reinterpret_cast<_MEMORYSTATUSEX*>(&status)) != 0;
  return is_known ? static_cast<double>(status.physical) : infinity;
}

template <std::integral Unit>
Decoded decode_unicode(std::string_view bytes, bool is_big_endian) {
  namespace utf = boost::nowide::utf;
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit{});
  for (std::size_t i = 0; i < units.size(); ++i) {
    std::array<char, sizeof(Unit)> unit{};
    bytes.copy(unit.data(), unit.size(), i * unit.size());
    if (is_big_endian) std::ranges::reverse(unit);
    units[i] = std::bit_cast<Unit>(unit);
  }
  Decoded decoded;
  for (auto unread = units.begin(); unread != units.end();) {
    const utf::code_point letter = utf::utf_traits<Unit>::decode(unread, units.end());
    if (!utf::is_valid_codepoint(letter)) return decoded;
    utf::utf_traits<char>::encode(letter, std::back_inserter(decoded.text));
  }
  decoded.is_whole = bytes.size() % sizeof(Unit) == 0;
  return decoded;
}

// From iconv's name, in lower case and without hyphens. 0 for none.
inline unsigned code_page_of(std::string_view name) {
  constexpr std::pair<std::string_view, unsigned> named[] = {
      {"latin1", 28591}, {"latin2", 28592},  {"latin9", 28605}, {"macintosh", 10000},
      {"koi8r", 20866},  {"shiftjis", 932},  {"sjis", 932},     {"gbk", 936},
      {"gb2312", 936},   {"gb18030", 54936}, {"euckr", 949},    {"big5", 950}};
  for (const auto& [known, page] : named) {
    if (name == known) return page;
  }
  constexpr std::pair<std::string_view, unsigned> numbered[] = {
      {"windows", 0}, {"cp", 0}, {"iso8859", 28590}};
  for (const auto& [prefix, offset] : numbered) {
    if (!name.starts_with(prefix)) continue;
    unsigned number = 0;
    const char* const end = name.data() + name.size();
    constexpr unsigned first_page = 37;  // lower numbers stand for the computer's own
    if (std::from_chars(name.data() + prefix.size(), end, number).ptr == end && offset + number >= first_page)
      return offset + number;
  }
  return 0;
}

// Empty if the bytes are not in the code page.
inline std::wstring widened(std::string_view bytes, unsigned page) {
  std::wstring letters(bytes.size(), L'\0');
  const auto size = static_cast<int>(bytes.size());
  letters.resize(winapi::MultiByteToWideChar(page, winapi::MB_ERR_INVALID_CHARS_, bytes.data(), size,
                                             letters.data(), size));
  return letters;
}

LINDLEY_INLINE std::optional<Decoded> decode(std::string_view bytes, const std::string& encoding) {
  using namespace std::string_view_literals;
  std::string name = lower_case(encoding);
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  if (name == "utf8") return decode_unicode<char>(bytes, false);
  if (name == "utf16" || name == "utf16le" || name == "utf16be")
    return decode_unicode<char16_t>(bytes, name.ends_with("be") || bytes.starts_with("\xFE\xFF"));
  if (name == "utf32" || name == "utf32le" || name == "utf32be")
    return decode_unicode<char32_t>(bytes, name.ends_with("be") || bytes.starts_with("\0\0\xFE\xFF"sv));
  const unsigned page = code_page_of(name);
  if (page == 0 || widened("a", page).empty()) return std::nullopt;
  // Line by line, since Windows doesn't say where it failed.
  Decoded decoded;
  while (!bytes.empty()) {
    const std::size_t length = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
    const std::wstring line = widened(bytes.substr(0, length), page);
    if (line.empty()) return decoded;
    decoded.text += boost::nowide::narrow(line);
    bytes.remove_prefix(length);
  }
  decoded.is_whole = true;
  return decoded;
}

LINDLEY_INLINE bool names_ignore_case() { return true; }

// libstdc++'s `absolute` drops one of the two backslashes with which a network path begins.
LINDLEY_INLINE std::filesystem::path resolved_path(const std::filesystem::path& path,
                                                   std::error_code& error) {
  const std::unique_ptr<wchar_t, void (*)(void*)> full(::_wfullpath(nullptr, path.c_str(), 0), std::free);
  error.assign(full ? 0 : errno, std::generic_category());
  return full ? full.get() : L"";
}

// Windows completes NUL to \\.\NUL, and keeps its pipes there too. With a drive's colon it is a file again.
LINDLEY_INLINE bool is_device_or_pipe(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::wstring full = resolved_path(path, ignored).native();
  return full.starts_with(LR"(\\.\)") && full.find(L':') == std::wstring::npos;
}

// Windows has no such files, but the manual's commands should work.
LINDLEY_INLINE int open_stream_at(std::filesystem::path path) {
  return path == "/dev/stdout" ? 1 : (path == "/dev/stderr" ? 2 : -1);
}

// No claim holds the file itself open, so its number may be used again. The time of writing tells.
inline std::optional<FileIdentity> identity_of_handle(winapi::HANDLE_ handle) {
  winapi::BY_HANDLE_FILE_INFORMATION_ file{};
  if (winapi::GetFileInformationByHandle(handle, &file) == 0) return std::nullopt;
  return FileIdentity{file.dwVolumeSerialNumber,
                      (std::uint64_t{file.nFileIndexHigh} << 32U) | file.nFileIndexLow,
                      std::bit_cast<std::uint64_t>(file.ftLastWriteTime)};
}

LINDLEY_INLINE std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  const winapi::HANDLE_ handle = open_shared(path, 0, winapi::OPEN_EXISTING_, 0);
  if (handle == winapi::INVALID_HANDLE_VALUE_) return std::nullopt;
  const std::optional<FileIdentity> identity = identity_of_handle(handle);
  winapi::CloseHandle(handle);
  return identity;
}

LINDLEY_INLINE std::optional<FileIdentity> identity_of(int descriptor) {
  return identity_of_handle(handle_of(descriptor));
}

LINDLEY_INLINE int open_file(const std::filesystem::path& path, Opening opening) {
  constexpr std::array flags{_O_WRONLY, _O_WRONLY | _O_CREAT | _O_EXCL, _O_RDWR | _O_CREAT | _O_APPEND};
  return ::_wopen(path.c_str(), flags.at(static_cast<std::size_t>(opening)) | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
}

LINDLEY_INLINE int open_unnamed_file(const std::filesystem::path& /*folder*/) {
  errno = ENOTSUP;
  return -1;
}

LINDLEY_INLINE int duplicate_descriptor(int descriptor) {
  const int copy = ::_dup(descriptor);
  if (copy >= 0) ::_setmode(copy, _O_BINARY);
  return copy;
}

// An open file cannot be replaced, so the lock is on one beside it, which goes even if the process is killed.
LINDLEY_INLINE int open_for_claim(const std::filesystem::path& path) {
  const std::filesystem::path beside =
      path.parent_path() / (L"." + path.filename().native() + L".lindley-lock");
  const winapi::HANDLE_ handle = open_shared(beside, winapi::GENERIC_READ_ | winapi::GENERIC_WRITE_,
                                             winapi::OPEN_ALWAYS_, winapi::FILE_FLAG_DELETE_ON_CLOSE_);
  if (handle != winapi::INVALID_HANDLE_VALUE_)
    return ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_NOINHERIT);
  errno = last_error_as_errno();
  return -1;
}

// A lock here stops readers too, so it is on a byte far past the end.
LINDLEY_INLINE bool try_lock_file(int descriptor) {
  constexpr winapi::DWORD_ far_past_the_end = 1U << 30U;
  return winapi::LockFile(handle_of(descriptor), 0, far_past_the_end, 1, 0) != 0 ||
         winapi::GetLastError() != winapi::ERROR_LOCK_VIOLATION_;
}

LINDLEY_INLINE int write_access(const std::filesystem::path& path) {
  constexpr int for_writing = 2;
  return ::_waccess(path.c_str(), for_writing) == 0 ? 0 : errno;
}

LINDLEY_INLINE int write_whole(int descriptor, std::string_view bytes) {
  constexpr std::size_t most_at_once = 1U << 24U;  // network drives refuse much more
  while (!bytes.empty()) {
    const int written =
        ::_write(descriptor, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), most_at_once)));
    if (written <= 0) return written < 0 ? errno : EIO;
    bytes.remove_prefix(written);
  }
  return 0;
}

LINDLEY_INLINE int truncate_file(int descriptor, std::int64_t size) { return ::_chsize_s(descriptor, size); }

LINDLEY_INLINE int sync_to_disk(int descriptor) { return ::_commit(descriptor) == 0 ? 0 : errno; }

LINDLEY_INLINE int close_file(int descriptor) { return ::_close(descriptor) == 0 ? 0 : errno; }

LINDLEY_INLINE int name_file(int /*unnamed*/, const std::filesystem::path& /*name*/) { return ENOTSUP; }

// Virus scanners and indexers hold a new file open for a moment, which must not lose a long fit.
LINDLEY_INLINE int replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr winapi::DWORD_ replace_existing = 1, write_through = 8;
  constexpr int most_tries = 20;
  for (int tries = 1;; ++tries) {
    if (winapi::move_file(from.c_str(), to.c_str(), replace_existing | write_through) != 0) return 0;
    const winapi::DWORD_ error = winapi::GetLastError();
    if (error != winapi::ERROR_ACCESS_DENIED_ && error != winapi::ERROR_SHARING_VIOLATION_)
      return last_error_as_errno();
    if (tries == most_tries) return EACCES;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

// Flushing a file, and moving one with `write_through`, have written its name.
LINDLEY_INLINE int sync_folder_of(const std::filesystem::path& /*file*/) { return 0; }

}  // namespace lindley::detail

#endif
