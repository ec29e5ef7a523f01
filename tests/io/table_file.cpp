#include "lindley/detail/formats/table_file.hpp"

#include <cmath>
#include <sstream>

#include "lindley/io/data_source.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace {

namespace ly = lindley;
using namespace std::string_literals;

// The format is spelt out here by hand, so that the reader is checked against more than the writer.
template <class Value>
std::string raw(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

std::string texts(const std::vector<std::string>& all) {
  std::string bytes;
  for (const std::string& text : all) bytes += text + '\0';
  return raw<int>({static_cast<int>(all.size()), static_cast<int>(bytes.size())}) + bytes;
}

std::string start(const std::vector<std::string>& names, int rows, const std::vector<int>& types) {
  return "\x89LYTABLE" + raw<int>({1}) + texts({"data", ""}) + texts({}) + texts({}) + texts(names) +
         texts({}) + raw<int>({rows}) + raw(types);
}

std::string four_columns() {
  return start({"rt", "correct", "word", "dose"}, 3, {0, 2, 3, 4}) + raw<double>({0.1 + 0.2, NAN, 5e-324}) +
         raw<double>({1, 0, NAN}) + texts({"zoë", "", "it's $(x), \"y\""}) + raw<int>({0, 1, 2}) +
         texts({"low", "unused", "high"}) + raw<int>({2, -1, 0});
}

ly::Table parsed(const std::string& bytes) { return ly::detail::parse_table_file(bytes, "t"); }

}  // namespace

TEST_CASE("a table file keeps types, the order of levels and every digit") {
  const ScratchFolder folder;
  const ly::Table table = ly::read_data({.files = {folder.write("trials.table", four_columns())}});
  CHECK(table["rt"].numbers()[0] == 0.1 + 0.2);
  CHECK(table["rt"].is_missing(1));
  CHECK(table["rt"].numbers()[2] == 5e-324);
  CHECK(table["correct"].is_logical());
  CHECK(table["word"].factor() == ly::Factor{{"it's $(x), \"y\"", "zoë"}, {1, -1, 0}});
  CHECK(table["dose"].factor() == ly::Factor{{"low", "unused", "high"}, {2, -1, 0}});
  CHECK(table.place(2) == "row 3");

  std::ostringstream again;
  ly::detail::TableFileWriter(again).add("data", table.select({"dose"}));
  CHECK(again.str() == start({"dose"}, 3, {4}) + texts({"low", "unused", "high"}) + raw<int>({2, -1, 0}));

  CHECK_THROWS_WITH(ly::read_data({.files = {folder / "trials.table"}, .options = {.skip = 1}}),
                    mentions("takes no options"));
  CHECK_THROWS_WITH(ly::read_data({.files = {folder / "trials.table", folder.write("b.csv", "rt\n1\n")}}),
                    mentions("only by itself"));
}

TEST_CASE("a sheet's column takes the widest type of its cells") {
  std::ostringstream bytes;
  ly::detail::TableFileWriter(bytes).add({.columns = {{"a", "A"}, {"a", "B"}},
                                          .rows = {{ly::Index{7}, "x"s, true}, {0.5, 0.25, std::monostate()}},
                                          .hidden_keys = {"c"}});
  const ly::Table table = parsed(bytes.str());
  CHECK(table.names() == std::vector<std::string>{"a", "a_", "c"});
  CHECK(table["a"].cells().numbers == std::vector{7.0, 0.5});
  CHECK(table["a_"].text(1) == "0.25");
  CHECK(table["c"].text(0) == "TRUE");
  CHECK(table["c"].is_missing(1));
}

TEST_CASE("a damaged table file is refused") {
  const std::string whole = four_columns();
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_WITH(parsed(whole.substr(0, size)), mentions("ends too soon"));
  CHECK_THROWS_WITH(parsed(whole + 'x'), mentions("more follows"));
  CHECK_THROWS_WITH(parsed("\x89LYTABLE" + raw<int>({2})), mentions("version 2"));
  CHECK_THROWS_WITH(parsed(start({"a"}, 2'000'000'000, {0})), mentions("ends too soon"));
  CHECK_THROWS_WITH(parsed(start({"a"}, -1, {0})), mentions("negative"));
  CHECK_THROWS_WITH(parsed(start({"a"}, 0, {5})), mentions("type"));
  CHECK_THROWS_WITH(parsed(start({"\xFF"}, 0, {0})), mentions("UTF-8"));
  CHECK_THROWS_WITH(parsed(start({"a", "a"}, 0, {0, 0})), mentions("two columns"));
  CHECK_THROWS_WITH(parsed(start({"a"}, 1, {2}) + raw<double>({2})), mentions("no logical"));
  CHECK_THROWS_WITH(parsed(start({"a"}, 0, {4}) + raw<int>({2'000'000'000, 0})), mentions("length"));
  for (const int type : {3, 4}) {
    CHECK_THROWS_WITH(parsed(start({"a"}, 1, {type}) + texts({"x"}) + raw<int>({1})), mentions("outside"));
    CHECK_THROWS_WITH(parsed(start({"a"}, 1, {type}) + texts({"x", "x"}) + raw<int>({0})), mentions("twice"));
  }

  // Whatever one byte becomes, the file is read or refused, with no other exception.
  int refused = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const char byte : {'\0', '\x01', '\x7F', '\xFF'}) {
      try {
        parsed(std::string(whole).replace(at, 1, 1, byte));
      } catch (const ly::Error&) {
        ++refused;
      }
    }
  }
  CHECK(refused > std::ssize(whole));
}
