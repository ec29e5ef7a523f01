#include <string>
#include <vector>

#include "lindley/data/csv.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/expression/groups.hpp"
#include "lindley/detail/table/sharing.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

Table two_people() {
  return parse_csv("id,cond,rt\nann,a,4\nbob,a,10\nann,b,1\nbob,b,NA\nann,a,4\nbob,b,30\nann,b,7\n");
}

std::string cells_of(const Column& column) {
  std::string text;
  for (Index row = 0; row < column.size(); ++row)
    text += (row > 0 ? " " : "") + (column.is_missing(row) ? "NA" : column.text(row));
  return text;
}

std::string shown(const std::string& expression, const Table& table = two_people()) {
  return cells_of(derive(table, "result", expression)["result"]);
}

}  // namespace

TEST_CASE("summaries work within the groups of one column or several") {
  CHECK(shown("mean(rt, by = id)") == "4 20 4 20 4 20 4");
  CHECK(shown("sum(rt, by = c(id, cond))") == "8 10 8 30 8 30 8");
  CHECK(shown("max(rt, by = id:cond)") == "4 10 7 30 4 30 7");
  CHECK(shown("var(rt, by = id)") == "6 200 6 200 6 200 6");
  CHECK(shown("sd(rt, by = c(id, cond)) > 0") == "FALSE NA TRUE NA FALSE NA TRUE");
  CHECK(shown("quantile(rt, 0.25, by = id)") == "3.25 15 3.25 15 3.25 15 3.25");
  CHECK(shown("round(mad(rt, by = id), 4)") == "2.2239 14.826 2.2239 14.826 2.2239 14.826 2.2239");
  CHECK(shown("n(by = id) + 10 * n(rt, by = id) + 100 * n()") == "744 723 744 723 744 723 744");
  CHECK(shown("n_distinct(rt, by = id)") == "3 2 3 2 3 2 3");
  CHECK(shown("any(rt > 20, by = id)") == "FALSE TRUE FALSE TRUE FALSE TRUE FALSE");
  CHECK(shown("last(id, by = cond)") == "ann ann ann ann ann ann ann");
  CHECK(shown("n(by = id)", parse_csv("id\n007\n7\n7\nNA\n")) == "1 2 2 1");
}

TEST_CASE("ranks, shifts and running sums follow the rows of each group") {
  CHECK(shown("rank(rt, by = id)") == "2.5 1 1 NA 2.5 2 4");
  CHECK(shown("row_number(by = id)") == "1 1 2 2 3 3 4");
  CHECK(shown("lag(cond, by = id)") == "NA NA a a b b a");
  CHECK(shown("lead(rt, 2, default = 0, by = id)") == "4 30 7 0 0 0 0");
  CHECK(shown("lag(rt, 1e18)") == "NA NA NA NA NA NA NA");
  CHECK(shown("cumsum(rt, by = id)") == "4 10 5 NA 9 NA 16");
}

TEST_CASE("a group that is named wrongly is explained") {
  CHECK_THROWS_WITH(shown("mean(rt, id)"), mentions("by = id"));
  CHECK_THROWS_WITH(shown("mean(rt, by = 'id')"), mentions("without quotes"));
  CHECK_THROWS_WITH(shown("mean(rt, by = idd)"), mentions("did you mean \"id\""));
  CHECK_THROWS_WITH(shown("quantile(rt, 25)"), mentions("from 0 to 1"));
  CHECK_THROWS_WITH(freeze_aggregates(two_people(), parse_expression("lag(rt)")),
                    mentions("derive a column"));
}

TEST_CASE("a filter counts the rows and the people that it removes") {
  const Table kept = filter(filter(two_people(), "rt > 1"), "mean(rt, by = id) < 10");
  const auto& filters = kept.origin().filters;
  CHECK((filters[0].rows == 7 && filters[0].dropped == 2 && filters[1].dropped == 2));
  CHECK(*filters[0].levels_of("id") == RowOrigin::LevelCount{"id", 2, 0});
  CHECK(*filters[1].levels_of("id") == RowOrigin::LevelCount{"id", 2, 1});
}

TEST_CASE("new rows go through a table's derivations, with its summaries") {
  Table prepared = derive(two_people(), "rt", "rt * 10");
  prepared = derive(prepared, "centred", "rt - mean(rt, by = id)");
  prepared = derive(prepared, "code", "as.numeric(factor(cond)) + max(rt)");
  const Table rows = derive_like({{"id", {"bob", "ann"}}, {"cond", {"b", "b"}}, {"rt", {1, 2}}}, prepared);
  CHECK(cells_of(rows["centred"]) == "-190 -20");
  CHECK(cells_of(rows["code"]) == "302 302");
  CHECK(to_csv(derive_like({{"centred", {5}}, {"id", {"ann"}}, {"rt", {1}}}, prepared)) ==
        "centred,id,rt\n5,ann,10\n");
  CHECK_THROWS_WITH(derive_like({{"id", {"cy"}}, {"rt", {1}}}, prepared),
                    mentions("no value of this for \"cy\""));
  CHECK_THROWS_WITH(derive_like({{"rt", {1}}}, derive(two_people(), "rt", "rt / mean(rt, by = id)")),
                    mentions("need the column \"id\""));
}

TEST_CASE("a shareable table names no lost id, but keeps its other conditions readable") {
  const Table read = parse_csv(
      "who,sub,task,y\nann,11,main,1\nann,11,practice,2\nbob,34,main,3\ncy,12,main,5\n", {}, "ward/all.csv");
  const std::vector<std::string> groupings{"who"};
  const auto shared = [&](const std::string& condition) {
    const Table kept = filter(derive(read, "c", "y - mean(y, by = who)"), condition).select({"who", "c"});
    return detail::shareable(kept, groupings, {});
  };
  const auto text = [&](const std::string& condition) {
    return shared(condition).origin().filters[0].condition;
  };
  CHECK(text("who != 'bob' & task != 'practice'") == R"x(who != "(withheld)" & task != "practice")x");
  CHECK(text("!sub %in% c(34)") == R"x(!sub %in% c("(withheld)"))x");
  CHECK(text("!startsWith(tolower(who), 'bo')") == R"x(!startsWith(tolower(who), "(withheld)"))x");
  CHECK(text("who == 'ann'") == "who == 'ann'");
  CHECK(text("n(by = who) == 2") == "n(by = who) == 2");
  const Table without_bob = shared("who != 'bob'");
  CHECK(without_bob.origin().files == std::vector<std::string>{"all.csv"});
  CHECK(cells_of(derive_like({{"who", {"cy"}}, {"y", {7}}}, without_bob)["c"]) == "2");
  CHECK_THROWS_WITH(derive_like({{"who", {"bob"}}, {"y", {7}}}, without_bob), mentions("no value"));
}

TEST_CASE("no number gives a lost id away") {
  const Table read = parse_csv("subj,nr,participant_age,y\n11,11,20,1\n12,12,30,2\n987,987654,17,3\n");
  const auto text = [&](const std::string& condition) {
    return detail::shareable(filter(read, condition).select({"subj", "y"}), {}, {})
        .origin()
        .filters[0]
        .condition;
  };
  for (const char* condition :
       {"subj < 987", "!(987 <= subj)", "1 <= subj < 987", "subj <= 987 - 1", "abs(subj - 987) > 0",
        "as.numeric(subj) + 0 != 987", "!subj %in% 900:987", "ifelse(y > 2, 987, subj) < 20",
        "!is.na(cut(subj, c(0, 987), right = FALSE))", "nr != 987654", "nr < 987654"}) {
    INFO(condition);
    CHECK_THAT(text(condition), !mentions("987"));
  }
  for (const char* condition :
       {"subj <= 12", "participant_age >= 18", "subj %% 2 == 0", "y < 15000 & subj <= 12",
        "nchar(as.character(subj)) < 3", "sum(y, by = subj) < 3"})
    CHECK(text(condition) == condition);

  for (const char* expression :
       {"subj < 987", "11 < subj < 987", "ifelse(subj >= 987, 0, y)", "cut(subj, c(0, 11, 987), c('a', 'b'))",
        "factor(subj, levels = c(987, 12, 11))", "subj == max(subj)", "subj + 1000",
        "participant_age > 25"}) {
    INFO(expression);
    const Table kept = filter(derive(read, "z", expression), "y != 3");
    const Table shared = detail::shareable(kept, {}, {});
    CHECK_THAT(to_text(shared.origin().derivations.at(0).expression), !mentions("987"));
    CHECK(to_csv(derive_like(kept.select({"subj", "nr", "participant_age", "y"}), shared)) == to_csv(kept));
  }
  const Table is_last = derive(read, "z", "max(subj, by = y > 0)");
  CHECK(detail::shareable(is_last, {}, {}).origin().derivations.size() == 1);
  CHECK(detail::shareable(filter(is_last, "y != 3"), {}, {}).origin().derivations.empty());
  // Without the keys, nobody can tell which of these groups are left.
  const Table many{{"nr", {1, 2, 3, 4, 5, 6, 7, 8, 9}}};
  CHECK(
      detail::shareable(derive(many, "z", "n(by = nr)").select({"z"}), {}, {}).origin().derivations.empty());
}

TEST_CASE("no function lets a lost id through, and new rows are derived as before") {
  const Table read = parse_csv("id,task,y\nann,a,1\nanton,b,2\nbob,a,3\ncy,b,5\n");
  const std::vector<std::string> groupings{"id"};
  const auto words = [](const auto& self, const Expression& node) -> std::string {
    std::string text = node.keyword + ' ' + node.text;
    for (const Expression& part : node.arguments) text += self(self, part);
    for (std::size_t k = 0; node.frozen && k < node.frozen->keys.size(); ++k) {
      for (const std::string& level : node.frozen->keys[k].levels) text += level;
    }
    return text;
  };
  for (const char* condition : {"paste0(task, id) != 'abob'", "!paste(task, id, sep = '_') %in% c('a_bob')",
                                "ifelse(is.na(id), 'x', id) != 'bob'"}) {
    const Table shared = detail::shareable(filter(read, condition), groupings, {});
    CHECK_THAT(shared.origin().filters[0].condition, !mentions("bob"));
  }
  for (const char* expression :
       {"as.numeric(factor(id, levels = c('cy', 'bob', 'anton', 'ann')))", "sub('bob', 'out', id)",
        "recode(id, bob = 'out', cy = 'in')", "ifelse(id == 'bob', 'bob', id)", "grepl('bob|cy', id)",
        "ifelse(startsWith(id, 'an'), y, 0)", "paste(id, task, sep = '_')", "paste0('sub-', id)",
        "sub('an', '', id)", "case_when(id == 'bob' ~ 'bob', .default = task)"}) {
    INFO(expression);
    const Table kept = filter(derive(read, "z", expression), "y != 3");
    const Table shared = detail::shareable(kept, groupings, {});
    CHECK_THAT(words(words, shared.origin().derivations.at(0).expression), !mentions("bob"));
    CHECK(to_csv(derive_like(kept.select({"id", "task", "y"}), shared)) == to_csv(kept));
  }
  const Table coded = derive(read, "z", "ifelse(task == 'a', 1, 0)").select({"id", "z"});
  CHECK(cells_of(derive_like({{"task", {"a"}}}, detail::shareable(coded, groupings, {}))["z"]) == "1");
  // Without the ids, nobody can tell who was in the group.
  const Table grouped = derive(read, "z", "id == 'ann'").select({"z"});
  CHECK_FALSE(derive_like({{"id", {"ann"}}}, detail::shareable(grouped, {}, {})).has("z"));
}
