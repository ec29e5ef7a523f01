// Streams the XML files of a zip archive to a handler, within limits. It needs libzip and Expat.
#pragma once

#include <expat.h>
#include <zip.h>

#include <concepts>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline constexpr Index most_unpacked_bytes = 500'000'000;

// Without its namespace's prefix.
inline std::string_view xml_local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlElement {
  std::string_view name;
  const char** attributes;

  // Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const {
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
      if (xml_local_name(pair[0]) == attribute) return pair[1];
    }
    return {};
  }
};

struct XmlHandler {
  std::function<void(const XmlElement&)> open{};
  std::function<void(std::string_view name)> close{};
  std::function<void(std::string_view)> text{};
};

class XmlStream {
 public:
  explicit XmlStream(const XmlHandler& handler)
      : handler_(handler), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    // Entities could unpack a second time.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      guarded(self, [](XmlStream&) { throw Error("its XML has a document type, as no workbook's does"); });
    });
  }

  // No bytes end the document.
  void add(std::string_view bytes) {
    // Expat reads an unfinished tag again with each piece.
    constexpr std::size_t longest_tag = 1U << 21U;
    since_event_ += bytes.size();
    if (since_event_ > longest_tag) throw Error("its XML has a tag of over 2 MB");
    if (XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty() ? 1 : 0) ==
        XML_STATUS_OK)
      return;
    if (failure_) std::rethrow_exception(failure_);
    throw Error(std::string("it is damaged: ") + XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }

 private:
  // No exception may pass through Expat's frames.
  template <std::invocable<XmlStream&> Work>
  static void guarded(void* self, const Work& work) {
    XmlStream& stream = *static_cast<XmlStream*>(self);
    stream.since_event_ = 0;
    try {
      if (!stream.failure_) work(stream);
    } catch (...) {
      stream.failure_ = std::current_exception();
      XML_StopParser(stream.parser_.get(), XML_FALSE);
    }
  }

  // Expat keeps each name that it has met. A workbook has a few hundred.
  void count_name(std::string_view name) {
    constexpr std::size_t most_bytes = 100'000;
    if (names_.add(name).is_new && (name_bytes_ += name.size()) > most_bytes)
      throw Error("its XML has far more kinds of tag than any workbook's");
  }

  static void on_open(void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlStream& stream) {
      constexpr int deepest = 100;
      if (++stream.depth_ > deepest) throw Error("its XML is nested too deep");
      stream.count_name(name);
      for (const char** pair = attributes; *pair != nullptr; pair += 2) stream.count_name(*pair);
      if (stream.handler_.open) stream.handler_.open({xml_local_name(name), attributes});
    });
  }
  static void on_close(void* self, const char* name) {
    guarded(self, [&](XmlStream& stream) {
      --stream.depth_;
      if (stream.handler_.close) stream.handler_.close(xml_local_name(name));
    });
  }
  static void on_text(void* self, const char* text, int length) {
    guarded(self, [&](XmlStream& stream) {
      if (stream.handler_.text) stream.handler_.text({text, static_cast<std::size_t>(length)});
    });
  }

  const XmlHandler& handler_;
  std::unique_ptr<std::remove_pointer_t<XML_Parser>, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  DistinctTexts names_;
  std::size_t since_event_ = 0, name_bytes_ = 0;
  int depth_ = 0;
};

class ZippedXml {
 public:
  // The bytes must outlive it.
  explicit ZippedXml(std::string_view bytes) : archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    if (source != nullptr) archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(source);
    throw Error("it is a zip archive that is damaged or cut short");
  }

  [[nodiscard]] bool has(const std::string& name) const {
    return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
  }

  // The archive's own word for the size refuses a file at once, and is then held to.
  void read(const std::string& name, const XmlHandler& handler) {
    zip_stat_t facts;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen(archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose);
    if (!file || zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &facts) != 0)
      throw Error("it is damaged: " + name + " can't be opened");
    if (facts.size > allowance_)
      throw Error("it unpacks to more than the limit of " + counted(most_unpacked_bytes, "byte") +
                  "; save it as CSV");
    allowance_ -= facts.size;
    XmlStream stream(handler);
    std::vector<char> block(1U << 16U);
    for (std::uint64_t left = facts.size;;) {
      const zip_int64_t count = zip_fread(file.get(), block.data(), block.size());
      if (count < 0 || static_cast<std::uint64_t>(count) > left)
        throw Error("it is damaged: " + name + " can't be unpacked");
      left -= count;
      stream.add({block.data(), static_cast<std::size_t>(count)});
      if (count == 0) return;
    }
  }

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
  std::uint64_t allowance_ = most_unpacked_bytes;
};

}  // namespace lindley::detail
