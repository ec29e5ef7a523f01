#include "lindley/detail/text/text.hpp"

#include <vector>

#include "lindley/core/error.hpp"
#include "support/catch.hpp"

using namespace lindley::detail;

TEST_CASE("numbers become text and come back") {
  CHECK(exact_text(100000) == "100000");
  CHECK(rounded_text(123456.7) == "123500");
  CHECK(parse_number(exact_text(0.1 + 0.2)) == 0.1 + 0.2);
  CHECK_FALSE(parse_number("0.6l"));
}

TEST_CASE("an unknown name gets the closest choice, or the list") {
  const std::vector<std::string> choices{"Intercept", "condB"};
  CHECK(position_of("condB", choices, "coefficient") == 1);
  CHECK_THROWS_WITH(position_of("condb", choices, "coefficient"), mentions("did you mean \"condB\"?"));
  CHECK_THROWS_WITH(position_of("age", choices, "coefficient"), mentions("Intercept, condB"));
}

TEST_CASE("letters of any script are put in lower case, and other bytes are kept") {
  CHECK(lower_case("ÄRGER, Ελλάδα, ДА, ȺȺ, 語") == "ärger, ελλάδα, да, ⱥⱥ, 語");
  CHECK(lower_case("Ä\xC4RGER") == "ä\xC4rger");
  CHECK(lower_case("A\xC3") == "a\xC3");
  CHECK(lower_case(std::string("Ä\0Ö", 5)) == std::string("ä\0ö", 5));
}

TEST_CASE("a number past the range of a double is none, with any standard library") {
  for (const char* text : {"1e999", "-1e999", "1e-999", "0.001e-400", "1e", " 1", "0x10"})
    CHECK(!parse_number(text));
  CHECK(parse_number("0e999") == 0.0);
  CHECK(parse_number("-0.00") == 0.0);
  CHECK(parse_number("-inf") == -lindley::infinity);
  CHECK(parse_number("5e-324") == std::numeric_limits<double>::denorm_min());
  CHECK(parse_number("9007199254740993.0000000001") == 9007199254740994.0);
}

TEST_CASE("a path of any system loses its folders") {
  for (const char* path : {"a.csv", "/home/me/a.csv", R"(C:\Users/me\a.csv)"})
    CHECK(without_folders(path) == "a.csv");
}
