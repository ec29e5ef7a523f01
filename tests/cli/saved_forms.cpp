#include <string>
#include <vector>

#include "cli/program.hpp"
#include "support/catch.hpp"

namespace {

struct Form {
  std::string separator = ",";
  std::string line_end = "\n";
  std::string before{};   // the header
  std::string wrapper{};  // around each cell
  std::string trailing{};
  std::string decimal = ".";
  std::string gap = "NA";
  std::vector<std::string> truth{"FALSE", "TRUE"};
  std::vector<std::string> names{"id", "größe", "ok", "rt"};
  bool row_names = false;
};

std::string saved_as(const Form& form, int only_id = 0) {
  const auto line = [&](const std::vector<std::string>& cells) {
    std::string text;
    for (const std::string& cell : cells)
      text += (&cell == cells.data() ? "" : form.separator) + form.wrapper + cell + form.wrapper;
    return text + form.trailing + form.line_end;
  };
  std::string text = form.before + line(form.names);
  lindley::Rng rng(3);
  for (int row = 0; row < 48; ++row) {
    const int id = 1 + row / 8;
    const std::string rt = std::to_string(id + static_cast<int>(3 * rng.uniform())) + form.decimal +
                           std::to_string(10 + static_cast<int>(90 * rng.uniform()));
    std::vector<std::string> cells{std::to_string(id), row % 2 == 0 ? "groß" : "klein",
                                   form.truth[row / 2 % 2], row == 5 ? form.gap : rt};
    if (form.row_names) cells.insert(cells.begin(), std::to_string(row + 1));
    if (only_id != 0) cells.erase(cells.begin());
    if (only_id == 0 || id == only_id) text += line(cells);
  }
  return text;
}

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += by.size())
    text.replace(at, part.size(), by);
  return text;
}

// The summary in JSON has every digit, so equal summaries come from equal draws.
Outcome fitted(const Study& study, const std::string& data = R"("data.csv")") {
  study.write(
      "form.json",
      R"json({"family": "normal", "formula": "rt ~ größe + ok + (1 | id)", "data": )json" + data + "}");
  return study.run("fit form.json --json");
}

Outcome fitted_to(const Study& study, const std::string& bytes, const std::string& options = {}) {
  study.write("data.csv", bytes);
  return fitted(study, R"({"path": "data.csv")" + options + "}");
}

}  // namespace

TEST_CASE("a table gives the same fit however it was saved") {
  const Study study;
  const Outcome clean = fitted_to(study, saved_as({}));
  REQUIRE(clean.status == 0);
  for (const Form& form : std::vector<Form>{
           {.separator = ";", .decimal = ","},
           {.separator = "\t", .line_end = "\r"},
           {.separator = "  ", .line_end = "\r\n"},
           {.before = "\xEF\xBB\xBF", .gap = ""},
           {.wrapper = "\"", .decimal = ","},
           {.wrapper = " ", .gap = "NaN"},
           {.line_end = "\n\n,,,,,\n", .trailing = ",,"},
           {.before = "Pilot study, second week\n\n"},
           {.separator = " ", .wrapper = "\"", .row_names = true},
           {.truth = {"false", "True"}},
           {.names = {"ID", "Größe", "OK", "RT"}},
       }) {
    INFO(saved_as(form).substr(0, 120));
    const Outcome outcome = fitted_to(study, saved_as(form));
    CHECK(outcome.err.empty());
    CHECK(outcome.json().at("coefficients") == clean.json().at("coefficients"));
  }
  const std::string windows = replaced(replaced(saved_as({}), "ö", "\xF6"), "ß", "\xDF");
  CHECK_THAT(fitted_to(study, windows).err, mentions("line 1") && mentions("\"encoding\""));
  CHECK(fitted_to(study, windows, R"(, "encoding": "WINDOWS-1252")").out == clean.out);

  std::string paths;
  for (int id = 1; id <= 6; ++id) {
    const std::string name = "sub-" + std::to_string(id) + ".csv";
    study.write(name, saved_as({.names = {"größe", "ok", "rt"}}, id));
    paths += (id == 1 ? "\"" : ", \"") + name + '"';
  }
  CHECK(fitted(study, R"({"id_pattern": "sub-*.csv", "path": [)" + paths + "]}").out == clean.out);
}

TEST_CASE("what a table leaves in doubt is refused with its line, its column and the option") {
  const Study study;
  const auto [row, column, option, value] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"6;groß;TRUE;1,234", "rt", "decimal", R"(".")"},
          {"6;Groß;TRUE;1.5", "größe", "ignore_case", R"("größe")"},
          {"6;groß;TRUE;late", "rt", "missing", R"("late")"},
      }));
  const std::string bytes = saved_as({.separator = ";"}) + row;
  const Outcome refused = fitted_to(study, bytes);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, mentions("data.csv, line 50, column \"" + column) && mentions('"' + option + '"'));
  CHECK_FALSE(fitted_to(study, bytes, ", \"" + option + "\": " + value).out.empty());
}
