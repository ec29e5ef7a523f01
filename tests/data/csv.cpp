#include "lindley/data/csv.hpp"

#include <filesystem>
#include <random>

#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/data/transform.hpp"
#include "support/catch.hpp"
#include "support/references.hpp"

using namespace lindley;
using Labels = std::vector<std::string>;

namespace {

struct ScratchFolder {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("lindley-csv-" + std::to_string(std::random_device{}()));
  ScratchFolder() { std::filesystem::create_directory(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  for (const char* text :
       {"id,cond,rt,ok\n1,a b,0.5,TRUE\n2,c,1.234,FALSE\n3,c,NA,TRUE\n",
        "\xEF\xBB\xBFID;Cond;RT;OK\r\n1;a b;0,5;true\r\n2;c;1,234;False\r\n3;c;;true",
        "id\tcond\trt\tok\t\t\r1\ta "
        "b\t.50\tTRUE\t\t\r\t\t\t\t\t\r2\tc\t1.234\tFALSE\t\t\r3\tc\tNaN\tTRUE\t\t\r",
        "\"id\" \"cond\" \"rt\" \"ok\"\n\"7\" 1 \"a b\" 0.5 TRUE\n\"8\" 2 \"c\" 1.234 FALSE\n\"9\" 3 \"c\" "
        "NA TRUE\n",
        " id  cond   rt     ok\n  1  \"a b\"  0,5    TRUE\n\n  2  c      1,234  FALSE \n  3  c      nan    "
        "TRUE\n",
        "My pilot study, 2024\n\nid, cond , rt, ok\n1, a b, 5e-1, TRUE\n2, c, 1.234, FALSE\n3, c, , TRUE\n",
        "Pilot,,,\nSaved,2024,,\n,,,\nid,cond,rt,ok\n1,a "
        "b,\"0,5\",TRUE\n2,c,\"1,234\",FALSE\n3,c,#N/A,TRUE\n",
        ",id,cond,rt,ok\n0,1.0,a b,0.5,True\n1,2.0,c,1.234,False\n2,3.0,c,,True\n"}) {
    INFO(text);
    const Table table = parse_csv(text).select({"id", "cond", "rt", "ok"});
    CHECK(to_csv(table) == "id,cond,rt,ok\n1,\"a b\",0.5,TRUE\n2,c,1.234,FALSE\n3,c,NA,TRUE\n");
    CHECK(table["rt"].numbers()[1] == 1.234);
    CHECK(table["ok"].is_logical());
  }
  CHECK(parse_csv("rt\n0,47\n1,52\n")["rt"].numbers()[1] == 1.52);
}

TEST_CASE("a stray word is an error once its column is used, and never makes a factor") {
  const std::string text = "ok,rt\n1,0.5\n\n0,0.6l\n1,0.7\n";
  const Table table = parse_csv(text, {}, "trials.csv");
  CHECK(table["rt"].is_numeric());
  CHECK_THROWS_WITH(table["rt"].numbers(),
                    mentions("trials.csv, line 4, column \"rt\": \"0.6l\" is not a number"));
  CHECK_THROWS_WITH(table["rt"].factor(), mentions("\"missing\""));
  CHECK(complete_rows(table, {"rt"}).dropped == 0);
  CHECK(filter(table, "ok == 1")["rt"].numbers()[1] == 0.7);
  CHECK_THROWS_WITH(parse_csv("x\n(0.5)\n0.5-\n(0.5)\n0.5\n")["x"].factor(), mentions("is not a number"));
  CHECK(parse_csv(text, {.missing = {"0.6l"}})["rt"].is_missing(1));
  CHECK(parse_csv(text, {.labels = {"RT"}})["rt"].factor().levels.size() == 3);
  CHECK(parse_csv("x\n1.5\n-999.0\n", {.missing = {"-999"}})["x"].is_missing(1));
  CHECK_THROWS_WITH(parse_csv("x\nTRUE\nFALSE\nTRU\n")["x"].factor(), mentions("not TRUE or FALSE"));
}

TEST_CASE("an ambiguous decimal mark is an error that an option settles") {
  const std::string text = "id;rt\n1;987\n2;1,234\n";
  CHECK_THROWS_WITH(parse_csv(text)["rt"].numbers(),
                    mentions("line 3, column \"rt\": \"1,234\"") && mentions("\"decimal\""));
  CHECK(parse_csv(text, {.decimal = '.'})["rt"].numbers()[1] == 1234);
  CHECK(parse_csv(text, {.decimal = ','})["rt"].numbers()[1] == 1.234);
  CHECK_THROWS_WITH(parse_csv("id;rt\n1;987\n2;1.234\n")["rt"].numbers(), mentions("\"decimal\""));
  CHECK_THROWS_WITH(parse_csv("id;rt\n1;0.5\n2;0,6\n3;0.7\n")["rt"].numbers(), mentions("\"0,6\""));
  CHECK(parse_csv("id;x\n1;1.234,5\n")["x"].numbers()[0] == 1234.5);
}

TEST_CASE("labels that differ only in case are an error that an option settles") {
  const std::string text = "g,y\nctl,1\nlow,2\nCtl,3\n";
  CHECK_THROWS_WITH(filter(parse_csv(text), "g == 'ctl'"),
                    mentions("line 4, column \"g\": \"Ctl\" and \"ctl\""));
  CHECK(parse_csv(text, {.ignore_case = {"g"}})["g"].factor() == Factor{{"ctl", "low"}, {0, 1, 0}});
  CHECK(parse_csv(text, {.labels = {"g"}})["g"].factor().levels == Labels{"ctl", "Ctl", "low"});
}

TEST_CASE("ids keep their spelling through filtering and rebuilding") {
  const Table read =
      parse_csv("id,item\n1,2.5\n007,1.1\n7,1.10\n12345678901234567,2.5\n12345678901234568,3.50\n");
  const Table table = filter(read, "id > 1");
  std::vector<Column> columns;
  for (const Column& column : table.columns()) columns.emplace_back(column.name(), column.cells());
  const Table rebuilt(columns, table.origin());
  CHECK(rebuilt["id"].factor().levels == Labels{"007", "7", "12345678901234567", "12345678901234568"});
  CHECK(rebuilt["item"].factor().levels == Labels{"1.1", "1.10", "2.5", "3.50"});
  CHECK(rebuilt.place(0) == "text, line 3");
  CHECK(filter(rebuilt, "id == '007'").rows() == 1);
  CHECK(filter(rebuilt, "id == 7").rows() == 2);
}

TEST_CASE("a final zero is part of a label, unless it only pads") {
  const Table table = parse_csv("task,level,item\n1.9,0.25,1.10\n1.10,0.50,1.11\n");
  CHECK(table["task"].factor().levels == Labels{"1.10", "1.9"});
  CHECK(table["task"].numbers()[1] == 1.1);
  CHECK(filter(table, "task == '1.10'").rows() == 1);
  CHECK(table["level"].factor().levels == Labels{"0.25", "0.5"});
  CHECK(table["item"].factor().levels == Labels{"1.10", "1.11"});
  CHECK(to_csv(parse_csv("x,y\n-1.5,1.5\n1.10,1.10\n2,1.05\n")) == "x,y\n-1.5,1.5\n1.1,1.1\n2,1.05\n");

  std::string text = "task\n";
  for (int i = 0; i < 40000; ++i)
    text.append(std::to_string(i % 20000 / 10)).append(".").append(std::to_string(1 + i % 10)).append("\n");
  const Table many = parse_csv(text);
  CHECK(many["task"].factor().levels.size() == 20000);
  CHECK(filter(many, "n(by = task) == 2").rows() == 40000);
}

TEST_CASE("a long column of distinct words keeps its late repeats, gaps and spellings") {
  std::string text = "word,x\n";
  for (int i = 0; i < 30000; ++i) text.append("word").append(std::to_string(i)).append(",1\n");
  text += "word7,1\nword29999,1\nword\u00AD29998,1\nNA,1\n#N/A,1\nlost,1\n'=sum,1\nok,1\n";
  const Column words = parse_csv(text, {.missing = {"lost"}})["word"];
  const Factor factor = words.factor();
  CHECK(factor.levels.size() == 30002);
  const auto& codes = factor.codes;
  CHECK(std::vector(codes.begin() + 30000, codes.end() - 2) ==
        std::vector{codes[7], codes[29999], codes[29998], -1, -1, -1});
  CHECK(Labels{words.text(20000), words.text(30006), words.text(30007)} == Labels{"word20000", "=sum", "ok"});
  CHECK_THROWS_WITH(parse_csv(text + "undefined,1\n")["word"].factor(),
                    mentions("may be a label or a missing"));
  CHECK_THROWS_WITH(parse_csv(text + "Word25000,1\n")["word"].factor(), mentions("differ only in case"));
}

TEST_CASE("a long column of distinct decimals is exact, and its stray word is found") {
  std::string text = "i;x\n";
  for (int i = 0; i < 40000; ++i) text += std::to_string(i) + ";" + std::to_string(i) + ",25\n";
  const Table table = parse_csv(text);
  Index wrong = 0;
  for (std::size_t i = 0; i < 40000; ++i) wrong += table["x"].numbers()[i] != static_cast<double>(i) + 0.25;
  CHECK(wrong == 0);
  CHECK_THROWS_WITH(parse_csv(text + "1;late\n")["x"].numbers(), mentions("line 40002"));
}

TEST_CASE("long columns of timestamps and of three decimals are read as short ones are") {
  std::string text = "stamp,ms,thousands\n";
  for (int i = 0; i < 40000; ++i) {
    const std::string digits = std::to_string(1000 + i % 1000).substr(1);
    text.append(std::to_string(1'700'000'000'000 + i)).append(",");
    text.append(std::to_string(990 + i / 1000)).append(".").append(digits);
    text.append(",\"").append(std::to_string(1 + i / 1000)).append(",").append(digits).append("\"\n");
  }
  const Table table = parse_csv(text + "00123,5,7\n");
  CHECK(table["stamp"].numbers()[39999] == 1'700'000'039'999);
  CHECK(table["stamp"].text(40000) == "00123");
  CHECK(table["ms"].numbers()[1] == 990.001);
  CHECK(table["ms"].numbers()[39999] == 1029.999);
  CHECK_THROWS_WITH(table["thousands"].numbers(), mentions("1,000"));
}

TEST_CASE("a long file may have row names") {
  std::string text = "x y\n";
  for (int i = 1; i <= 20000; ++i) text += std::to_string(i) + " 2 3\n";
  CHECK(parse_csv(text)["x"].numbers().back() == 2);
}

TEST_CASE("a malformed file is refused with its line") {
  CHECK_THROWS_WITH(parse_csv("a,b\n1,2\n3,4\n5\n"), mentions("line 4: the row has 1 cell for 2 columns"));
  CHECK(parse_csv("a,b\n1,2\n3,4\n5\n", {.fill = true})["b"].is_missing(2));
  CHECK_THROWS_WITH(parse_csv("a,b\n1,\"x\ny\"\n3,4\n5,6,7\n"), mentions("line 5"));
  CHECK_THROWS_WITH(parse_csv("a,b\n1,2\n3,\"4\n"), mentions("line 3: a quote is never closed"));
  CHECK_THROWS_WITH(parse_csv("a,b\n1,0,5\n1,0,6\n"), mentions("one cell more"));
  CHECK_THROWS_WITH(parse_csv("1 2\n3 4\n"), mentions("\"names\""));
  CHECK(parse_csv("1 2\n3 4\n", {.header = false})["V2"].numbers()[0] == 2);
  CHECK_THROWS_WITH(parse_csv("a,a,b\n1,2,3\n")["a"], mentions("2 columns named"));
  CHECK_THROWS_WITH(parse_csv("a\n1\n", {.labels = {"b"}}), mentions("no column \"b\""));
  CHECK_THROWS_WITH(parse_csv("\n"), mentions("no rows"));
  CHECK_THROWS_WITH(read_csv("no such file.csv"), mentions("cannot read"));
}

TEST_CASE("text in another encoding needs the option") {
  const std::string text = "g,y\nK\xF6ln,1\n";
  CHECK_THROWS_WITH(parse_csv(text), mentions("line 2") && mentions("\"encoding\""));
  CHECK(parse_csv(text, {.encoding = "WINDOWS-1252"})["g"].text(0) == "Köln");
  CHECK_THROWS_WITH(parse_csv(text, {.encoding = "runes"}), mentions("unknown encoding"));
}

TEST_CASE("written text stays text in a spreadsheet, and reads back") {
  const ScratchFolder folder;
  const Labels labels{"=1+1", "-1", "a,\"b\"\nc", "'@x"};
  const Table table{{"+g", labels}, {"x", {-0.1, 1.0 / 3, 1e300, not_a_number}}};
  CHECK(to_csv(table.head(2)) == "'+g,x\n'=1+1,-0.1\n-1,0.3333333333333333\n");
  write_csv(table, folder.path / "out.csv");
  const Table back = read_csv(folder.path / "out.csv");
  CHECK(back["+g"].factor() == table["+g"].factor());
  CHECK(back["x"].numbers()[1] == 1.0 / 3);
  CHECK_THROWS_WITH(write_csv(table, folder.path / "absent" / "out.csv"), mentions("cannot write"));
}

TEST_CASE("several files read as one table, with ids from their names") {
  const ScratchFolder folder;
  const std::vector paths{folder.path / "sub-10.csv", folder.path / "sub-02.csv"};
  write_file(paths[0], "x,y\n1,2\n3,4\n");
  write_file(paths[1], "Y;x\n6;5\n");
  const Table table = read_csv(paths, {.column = "subj", .pattern = "sub-*.csv"});
  CHECK(to_csv(table) == "x,y,subj\n1,2,10\n3,4,10\n5,6,02\n");
  CHECK_THAT(table.place(2), mentions("sub-02.csv, line 2"));
  CHECK(read_csv(paths)["id"].factor().levels == Labels{"sub-02", "sub-10"});
  CHECK_THROWS_WITH(read_csv(std::vector{paths[0], paths[0]}), mentions("repeats the id"));
  write_file(paths[1], "x\n5\n");
  CHECK(read_csv(paths)["x"].numbers().size() == 3);
  CHECK_THROWS_WITH(read_csv(paths)["y"].numbers(),
                    mentions("sub-02.csv, line 2") && mentions("no such column"));
  write_file(paths[1], "z\n5\n");
  CHECK_THROWS_WITH(read_csv(paths), mentions("no column in common"));
}

TEST_CASE("published files read as they were released", "[reference]") {
  if (const auto path = reference_file("data/raw/ld5.all")) {
    const Table raw = read_csv(*path, {.names = {"sub", "block", "trial", "stim", "resp", "rt", "error"}});
    CHECK(filter(raw,
                 "!sub %in% c(34, 43) & !error & 250 <= rt <= 2000 & trial > 0 & !(block == 0 & trial < 20)")
              .rows() == 17031);
  }
  if (const auto path = reference_file("data/raw/LEF_stroop.csv"))
    CHECK(read_csv(*path)["rt"].numbers()[0] == 1389);
  if (const auto path = reference_file("data/raw/gibsonwu2012data.txt")) {
    CHECK(filter(read_csv(*path), "region == 'headnoun'").rows() == 547);
  }
}

TEST_CASE("case is matched beyond ASCII") {
  const std::string text = "GEFÜHL,rt\nÄrger,1\närger,2\nFreude,4\n";
  CHECK_THROWS_WITH(parse_csv(text)["gefühl"].factor(), mentions("differ only in case"));
  CHECK(parse_csv(text, {.ignore_case = {"Gefühl"}})["GEFÜHL"].factor().levels == Labels{"Ärger", "Freude"});
}

TEST_CASE("a final row of sums or means is an error until it is gone") {
  const std::string trials = "id,cond,rt,ok\n1,a,512.5,1\n1,b,640.25,0\n2,a,480,1\n2,b,701,1\n3,a,587,1\n";
  for (const char* totals : {"Total,,2920.75,4", ",Sum:,2920.8,", "MEAN,Mean,584,0.8", ",,584.15,0.80",
                             "9,,2920.75,4", ",Grand total,584.2,4", "All,-,2920.75,",
                             "Total,All,2920.75,0.27", ",Total,2920.75,4\n,Average,584.15,0.8"}) {
    INFO(totals);
    const Table table = parse_csv(trials + totals);
    CHECK_THROWS_WITH(table["rt"].numbers(), mentions("line 7, column \"rt\"") && mentions("row of totals"));
    CHECK_THROWS_WITH(table.take(std::vector<Index>{5})["rt"].numbers(), mentions("row of totals"));
    CHECK(filter(table, R"(cond %in% c("a", "b"))")["rt"].numbers().size() == 5);
  }
  for (const char* text : {"x\n3\n5\n4\n6\n5\n23\n", "x,y\n1,20\n2,35\n4,31\n4,47\n6,12\n7,9\n4,25.66667\n"})
    CHECK_THROWS_WITH(parse_csv(text)["x"].numbers(), mentions("row of totals"));

  const ScratchFolder folder;
  write_file(folder.path / "a.csv", "cond,rt\na,1.5\nb,2\nTotal,3.5\n");
  write_file(folder.path / "b.csv", "cond,rt\na,4\nb,2\n");
  CHECK_THROWS_WITH(read_csv({folder.path / "a.csv", folder.path / "b.csv"}, FileIds{})["rt"].numbers(),
                    mentions("a.csv, line 4"));
}

TEST_CASE("a last observation is not taken for a row of totals") {
  for (const char* text : {"x,y\n5,0\n5,0\n5,0\n5,0\n5,0\n5,0\n5,0\n",     // constant
                           "g,x\na,0\nb,0\na,0\n,0\n",                     // and with a gap
                           "x,y\n1,2\n2,4\n3,6\n",                         // tiny
                           "x\n0.125\n0.25\n0.5\n1\n2\n4\n8\n",            // doubling
                           "x\n0\n0\n1\n0\n0\n0\n1\n",                     // rare events
                           "x\n400\n700\n450\n520\n430\n500\n",            // the mean by chance
                           "g,x\na,1.25\nb,2.5\nc,3.75\n",                 // an ordinary label
                           "g,x\na,1\nb,2\ntotal,3\na,0\nb,0\ntotal,6\n",  // a level of long data
                           "id,g,x\np1,a,1\np1,b,2\np1,total,3\n",         // and of one participant
                           "g,x\nlow,1\nhigh,9\naverage,4\n"}) {           // a caption, but other numbers
    INFO(text);
    CHECK_NOTHROW(parse_csv(text)["x"].numbers());
  }
}
