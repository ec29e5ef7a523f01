#include "lindley/data/reshape.hpp"

#include "lindley/data/csv.hpp"
#include "lindley/data/join.hpp"
#include "lindley/data/transform.hpp"
#include "support/catch.hpp"

using namespace lindley;

TEST_CASE("a join keeps every row, and counts those without a match") {
  const Table trials{{"id", {"03", "01", "02", "03"}}, {"rt", {1, 2, 3, 4}}};
  const Table people = parse_csv("id,age,sex\n1,20,f\n3,40,m\n4,50,f\n,,x\n", {}, "lab/people.csv");
  const Table joined = join(trials, people, {"id"});
  CHECK(to_csv(joined) == "id,rt,age,sex\n03,1,40,m\n01,2,20,f\n02,3,NA,NA\n03,4,40,m\n");
  CHECK_THAT(joined.origin().notes.at(0),
             mentions("Joined people.csv by id: 1 row, with 1 distinct key, had no match") &&
                 mentions("2 rows of its own"));
  CHECK(to_csv(derive_like({{"id", {"03"}}}, joined)) == "id,age,sex\n03,40,m\n");
  CHECK(join(trials, people, {"id"}, {.columns = {"age"}}).columns().size() == 3);
  const Table days{{"who", {"03", "03"}}, {"day", {4, 1}}, {"mood", {"good", "bad"}}};
  CHECK(to_csv(join(trials, days, {{"id", "who"}, {"rt", "day"}}).select({"mood"})) ==
        "mood\nbad\nNA\nNA\ngood\n");
}

TEST_CASE("a join that would be wrong is refused") {
  const Table trials{{"id", {"a", "b"}}, {"age", {1, 2}}};
  const auto with = [&](const char* text) { return join(trials, parse_csv(text, {}, "people.csv"), {"id"}); };
  CHECK_THROWS_WITH(with("id,x\na,1\nb,2\na,3\n"),
                    mentions("line 4: id \"a\" is also in people.csv, line 2"));
  CHECK_THROWS_WITH(with("id,x\nsub-a,1\n"), mentions("no row has a match") && mentions("\"sub-a\""));
  CHECK_THROWS_WITH(with("id,age\na,1\n"), mentions("both tables have a column \"age\""));
  CHECK_THROWS_WITH(with("who,x\na,1\n"), mentions("people.csv has no column \"id\""));
  CHECK_THROWS_WITH(with("id,x\na,1\nb,2y\nc,3\n")["x"].numbers(), mentions("joined from people.csv"));
}

TEST_CASE("wide columns are stacked, and their names fill new columns") {
  const Table wide = parse_csv("id,rt_pre,rt_post,ok_pre,ok_post\n007,1,2,yes,no\n7,3,NA,no,no\n");
  const Table stacked =
      reshape_to_long(wide.select({"id", "rt_pre", "rt_post"}), {.columns = {"rt_*"}, .prefix = "rt_"});
  CHECK(to_csv(stacked) == "id,name,value\n007,pre,1\n007,post,2\n7,pre,3\n7,post,NA\n");
  CHECK(stacked.place(3) == "text, line 3");
  CHECK(to_csv(reshape_to_long(wide, {.columns = {"rt_pre:ok_post"}, .names_to = {".value", "time"}})) ==
        "id,time,rt,ok\n007,pre,1,yes\n007,post,2,no\n7,pre,3,no\n7,post,NA,no\n");
  CHECK_THROWS_WITH(reshape_to_long(wide, {.columns = {"*_pre"}}), mentions("can't be stacked"));
  CHECK_THROWS_WITH(reshape_to_long(wide, {.columns = {"x*"}}), mentions("no column matches"));
  CHECK_THROWS_WITH(reshape_to_long(wide, {.columns = {"rt_*"}, .names_to = {"id"}}),
                    mentions("already a column"));
  CHECK_THROWS_WITH(reshape_to_long(wide, {.columns = {"rt_*"}, .names_to = {"a", "b", "c"}}),
                    mentions("2 parts"));
}

TEST_CASE("rows are aggregated to cells, in the order of their levels") {
  const Table trials{{"g", {"b", "a", "", "b", "b"}}, {"x", {1, 2, 3, 5, 9}}};
  CHECK(to_csv(aggregate(
            trials, {"g"},
            {{"x", "mean(x)"}, {"n", "n()"}, {"high", "sum(x > mean(x))"}, {"share", "high / n"}})) ==
        "g,x,n,high,share\na,2,1,0,0\nb,5,3,1,0.3333333333333333\nNA,3,1,0,0\n");
  CHECK(to_csv(aggregate(trials, {}, {{"top", "max(x)"}})) == "top\n9\n");
  CHECK_THROWS_WITH(aggregate(trials, {"g"}, {{"y", "x"}}), mentions("summarise it"));
  CHECK_THROWS_WITH(aggregate(trials, {"g"}, {{"y", "lag(x)"}}), mentions("summarise it"));
}

TEST_CASE("ids that differ only in spelling stay apart, and stay numbers") {
  const Table table =
      parse_csv("a,b,rt\n007,7,1\n1.1,900000000000000001,2\n1.10,900000000000000002,3\n5,5,9\n");
  for (const char* choice :
       {"ifelse(rt > 5, NA, a)", "case_when(rt < 5 ~ a)", "coalesce(ifelse(rt < 5, a, NA), NA)"}) {
    const Table derived = derive(table, "c", choice);
    CHECK(to_csv(derived.select({"c"})) == "c\n007\n1.1\n1.10\nNA\n");
    CHECK(derived["c"].numbers()[0] == 7);
  }
  const Table stacked = reshape_to_long(table, {.columns = {"a", "b"}});
  CHECK(stacked["value"].factor().levels.size() == 7);
  CHECK(stacked["value"].numbers()[0] == 7);
  CHECK_THROWS_WITH(join(table, parse_csv("a,x\n1.1,1\n5,2\n"), {"a"}), mentions(R"("1.1" or "1.10")"));
  const Table apart = parse_csv("a,b\n1.1,1.10\n1.2,1.9\n");
  CHECK(reshape_to_long(apart, {.columns = {"a", "b"}})["value"].factor().levels.size() == 4);
  const Table items = parse_csv("item,x\n1.1,1\n1.10,2\n");
  CHECK(to_csv(join(parse_csv("item\n1.10\n"), items, {"item"})) == "item,x\n1.10,2\n");
  const Table joined = join(parse_csv("id\n007\n7\n08\n"), parse_csv("id,x\n7,1\n8,2\n"), {"id"});
  CHECK(to_csv(joined) == "id,x\n007,NA\n7,1\n08,2\n");
}
