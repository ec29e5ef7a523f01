#include <string>

#include "lindley/io/data_source.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "support/stored_zip.hpp"

using namespace lindley;

namespace {

Table table_of_sheet(const std::string& sheet) {
  const ScratchFolder folder;
  return read_data({.files = {folder.write("book.xlsx", workbook_of({sheet}))}});
}

}  // namespace

TEST_CASE("a workbook can't fill the memory with the names of its tags", "[workbook]") {
  std::string elements, attributes;
  for (int i = 0; i < 2000; ++i) {
    const std::string name = std::string(100, 'x') + std::to_string(i);
    elements.append("<").append(name).append("/>");
    attributes.append("<row ").append(name).append("=''/>");
  }
  CHECK_THROWS_WITH(table_of_sheet(elements), mentions("kinds of tag"));
  CHECK_THROWS_WITH(table_of_sheet(attributes), mentions("kinds of tag"));
}

TEST_CASE("a row or a column past the end of a sheet doesn't wrap around", "[workbook]") {
  CHECK_THROWS_WITH(table_of_sheet(R"(<row r="4294967297"><c><v>1</v></c></row>)"), mentions("no cell"));
  CHECK_THROWS_WITH(table_of_sheet(R"(<row><c r="XFD1"/><c><v>1</v></c></row>)"), mentions("no cell"));
}
