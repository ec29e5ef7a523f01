#include "lindley/io/data_source.hpp"

#include "lindley/data/transform.hpp"
#include "lindley/detail/csv/wildcards.hpp"
#include "lindley/io/analysis_file.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "support/stored_zip.hpp"

using namespace lindley;

namespace {

std::string table_at(const std::filesystem::path& path, const std::string& sheet = "") {
  return to_csv(read_data({.files = {path}, .sheet = sheet}));
}

}  // namespace

TEST_CASE("wildcards find files and fill columns") {
  const ScratchFolder folder;
  for (const char* name : {"raw", "raw/sub-02", "raw/sub-10"})
    std::filesystem::create_directory(folder / name);
  folder.write("raw/sub-02/sub-02_go_1.csv", "y\n1\n");
  folder.write("raw/sub-02/sub-02_stop_2.CSV", "y,extra\n2,a\n");
  folder.write("raw/sub-10/sub-10_go_1.csv", "y\n3\n");
  folder.write("raw/sub-10/._sub-10_go_1.csv", "\5\26");
  const auto pattern = folder / "raw/sub-{who}/sub-{who}_{task}_{day}.csv";
  CHECK(table_at(pattern) == "y,extra,who,task,day\n1,NA,02,go,1\n2,a,02,stop,2\n3,NA,10,go,1\n");
  CHECK(table_at(folder / "raw/sub-*/*_go_*.csv") == "y,id\n1,02\n3,10\n");
  CHECK(table_at(folder / "raw/sub-10") == "y,id\n3,sub-10_go_1\n");
  CHECK(table_at(folder / "**/*_go_1.csv") == "y,id\n1,sub-02\n3,sub-10\n");
  CHECK_THROWS_WITH(table_at(folder / "raw/*.tsv"), mentions("no file matches"));
  CHECK_THROWS_WITH(table_at(folder / "raw/*/{a}_{b}.csv"), mentions("several ways"));
  CHECK_THROWS_WITH(read_data({.files = {folder / "raw/sub-10", folder / "raw/sub-10/*.csv"}}),
                    mentions("twice"));

  folder.write("raw/sub-10/notes.csv", "y\n4\n");
  folder.write("raw/sub-10/sub-10_stop_1.csv", "");
  const Table table = read_data({.files = {pattern}});
  CHECK_THAT(table.origin().notes.at(0), mentions("no rows in 1 file"));
  CHECK_THAT(table.origin().notes.at(1), mentions("Did not read 1 file"));
  folder.write("raw/sub-10/sub-10_stop_1.csv", "y,who\n5,11\n");
  CHECK_THROWS_WITH(table_at(pattern), mentions("says \"11\" for the name's \"10\""));
  folder.write("raw/sub-10/sub-11_stop_1.csv", "y\n5\n");
  CHECK_THROWS_WITH(table_at(pattern), mentions("both \"10\" and \"11\""));
}

TEST_CASE("no participant is passed over or merged without a word") {
  const ScratchFolder folder;
  for (const std::string name :
       {"sub-1/go.csv", "sub-2/go.csv", "Sub-3/go.csv", "sub-4/old/go.csv", "sub-5/og.csv", "sub-5/p1.csv",
        "sub-5/p2.txt", "sub-5/p3.csv.txt", "sub-5/p1.json"}) {
    std::filesystem::create_directories((folder / name).parent_path());
    folder.write(name, "y\n1\n");
  }
  const auto read = [&](const char* pattern) { return read_data({.files = {folder / pattern}}); };
  CHECK_THAT(read("sub-*/go.csv").origin().notes.at(0), mentions("nothing from 3 folders"));
  CHECK_THAT(read("sub-5/p*.csv").origin().notes.at(0), mentions("Did not read 3 files"));
  CHECK(read("sub-*/*.csv")["id"].factor().levels.size() == 3);
  for (const Table& table :
       {read("**/*.csv"), read("**/go.csv"), read_data({.files = {folder / "sub-1", folder / "sub-2"}})}) {
    CHECK_THROWS_WITH(table["id"].factor(), mentions("several folders") && mentions("{id}"));
    CHECK_THROWS_WITH(as_factor(table, "id"), mentions("several folders"));
    CHECK_NOTHROW(table["y"].numbers());
  }
  CHECK(read("sub-{day}/{id}.csv")["id"].factor().levels.size() == 3);

  CHECK(detail::would_find(folder / "**/*.csv", folder / "sub-4/../new.csv"));
  CHECK(detail::would_find(folder / "sub-1", folder / "sub-1/new.tsv"));
  CHECK_FALSE(detail::would_find(folder / "sub-1", folder / "sub-1/model.fit"));
  CHECK_FALSE(detail::would_find(folder / "sub-*/*.csv", folder / "new.csv"));
}

TEST_CASE("jsPsych's JSON is a table of trials") {
  const ScratchFolder folder;
  const std::string first = R"({"rt": 1.234, "response": "f", "ok": true})",
                    second = R"({"rt": null, "response": {"Q0": "a,\nb"}})";
  const std::vector<std::string> texts{"[" + first + ",\n" + second + "]",
                                       "[" + first + "]\n[" + second + "]", first + "\n" + second,
                                       R"({"trials": [)" + first + "," + second + "]}"};
  for (const std::string& text : texts)
    CHECK(table_at(folder.write("p.json", text)) ==
          "ok,response,rt,response.Q0\nTRUE,f,1.234,NA\nNA,NA,NA,\"a, b\"\n");
  CHECK_THROWS_WITH(table_at(folder.write("p.json", "[" + first + ",")), mentions("not JSON"));
  CHECK_THROWS_WITH(table_at(folder.write("p.json", "[1, 2]")), mentions("list of trials"));
  CHECK_THROWS_WITH(table_at(folder.write("p.json", std::string(100000, '['))), mentions("nested"));
}

TEST_CASE("a workbook's sheet reads as its CSV would", "[workbook]") {
  const ScratchFolder folder;
  const std::string strings =
      "<si><t>id</t></si><si><r><t>r</t></r><r><t>t</t></r><rPh><t>x</t></rPh></si><si><t>p &amp; q</t></si>";
  const std::string sheet = R"(<sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>Pilot</t></is></c></row>
      <row r="3"><c r="A3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>day</v></c><c t="str"><v>ok</v></c></row>
      <row><c t="s"><v>2</v></c><c s="2"><v>1.2340000000000000</v></c><c s="1"><v>45352</v></c><c t="b"><v>1</v></c></row>
      <row><c r="B5"><f>B4*2</f><v>987</v></c><c r="C5" s="1"><v>45352.75</v></c><c r="D5" t="e"><v>#N/A</v></c></row>
      </sheetData><mergeCell ref="A4:A5"/>)";
  const std::string expected =
      "id,rt,day,ok\n\"p & q\",1.234,2024-03-01,TRUE\n\"p & q\",987,\"2024-03-01 18:00:00\",NA\n";
  const auto book = folder.write("book.xlsx", workbook_of({"", sheet}, strings));
  CHECK(table_at(book) == expected);
  CHECK(read_data({.files = {book}})["rt"].numbers()[0] == 1.234);
  CHECK_THAT(read_data({.files = {book}}).place(1), mentions("line 5"));
  folder.write("book.xlsx", workbook_of({R"(<row><c t="s"><v>0</v></c></row>)", sheet}, strings));
  CHECK(table_at(book) == expected);
  CHECK_THAT(read_data({.files = {book}}).origin().notes.back(), mentions("Did not read 1 sheet"));
  folder.write("book.xlsx", workbook_of({sheet, sheet}, strings));
  CHECK_THROWS_WITH(table_at(book), mentions("\"sheet\": Sheet1, Sheet2"));
  CHECK(table_at(book, "Sheet2") == expected);
  CHECK_THROWS_WITH(table_at(book, "Sheet3"), mentions("no sheet"));
}

TEST_CASE("a workbook that is damaged or past a limit is refused", "[workbook]") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& bytes) { return table_at(folder.write("book.xlsx", bytes)); };
  CHECK_THROWS_WITH(read(workbook_of({"<row/>"}, "", 600'000'000)),
                    mentions("unpacks to more than the limit"));
  CHECK_THROWS_WITH(read(workbook_of({std::string(100000, ' ')}, "", 100)), mentions("damaged"));
  CHECK_THROWS_WITH(read(workbook_of({"<row/>"}).substr(0, 300)), mentions("cut short"));
  CHECK_THROWS_WITH(read(workbook_of({"<row>"})), mentions("damaged"));
  CHECK_THROWS_WITH(read(workbook_of({R"(<c r="ZZZ1"/>)"})), mentions("no cell"));
  CHECK_THROWS_WITH(read(workbook_of({"<row><c><f>1+1</f></c></row>"})), mentions("no value yet"));
  CHECK_THROWS_WITH(read(stored_zip({{"content.xml", ""}})), mentions("no .xlsx workbook"));
  std::string references = "<row>";
  for (int i = 0; i < 4000; ++i) references += R"(<c t="s"><v>0</v></c>)";
  CHECK_THROWS_WITH(
      read(workbook_of({references + "</row>"}, "<si><t>" + std::string(30000, 'x') + "</t></si>")),
      mentions("more than the limit"));
}

TEST_CASE("an analysis takes its steps in order, and then its other keys") {
  const ScratchFolder folder;
  folder.write("wide.csv", "id,rt_a,rt_b\n1,10,20\n2,30,50\n3,1,1\n");
  folder.write("people.csv", "who,group\n1,x\n2,x\n3,y\n");
  const auto path =
      folder.write("analysis.json", R"json({"data": "wide.csv", "derive": {"twice": "2 * rt"}, "steps": [
      {"reshape": {"columns": "rt_*", "names_to": "cond", "values_to": "rt", "prefix": "rt_"}},
      {"join": {"data": "people.csv", "by": {"id": "who"}}},
      {"filter": "sd(rt, by = id) > 0"}, {"derive": {"rt": "rt + 1"}},
      {"aggregate": {"by": ["group", "cond"], "columns": {"rt": "mean(rt)", "n": "n()"}}}]})json");
  Analysis analysis = read_preparation(path);
  const std::string expected = "group,cond,rt,n,twice\nx,a,21,2,42\nx,b,36,2,72\n";
  CHECK(to_csv(data_of(analysis)) == expected);
  CHECK(files_of(analysis).size() == 3);
  analysis.formulas = {"rt ~ cond"};
  write_analysis(analysis, folder / "again.json");
  CHECK(to_csv(data_of(read_analysis(folder / "again.json"))) == expected);
  CHECK_THROWS_WITH(read_preparation(folder.write(
                        "a.json", R"({"data": "wide.csv", "steps": [{"filter": "id > 1", "derive": {}}]})")),
                    mentions("one key"));
  CHECK_THROWS_WITH(data_of(read_preparation(
                        folder.write("a.json", R"({"data": "wide.csv", "steps": [{"filter": "id > 9"}]})"))),
                    mentions("step 1") && mentions("no row is left"));
}
