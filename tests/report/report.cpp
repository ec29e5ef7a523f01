#include "lindley/report/report.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "lindley/core/files.hpp"
#include "lindley/data/csv.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/decision/rope.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/plot/decisions.hpp"
#include "lindley/report/html.hpp"
#include "report_text.hpp"
#include "support/catch.hpp"
#include "support/experiment.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

Fit fit_of(const FamilySpec& family, const Formulas& formulas, const Table& table,
           const std::vector<Prior>& priors = {}, int draws = 500) {
  return sample(AnyModel(family_from(family), formulas, table, priors), {.draws = draws});
}

const Fit& plain_fit() {
  static const Fit fit = fit_of({"normal"}, "y ~ cond * x + (1 | subj)", experiment(12, 30), {}, 1000);
  return fit;
}

}  // namespace

TEST_CASE("a report opens with its verdict, and its paragraphs hold the fit's numbers") {
  const Fit& fit = plain_fit();
  const Report report = make_report(fit, {.level = 0.8});
  std::vector<std::string> titles;
  for (const Chapter& chapter : report.chapters) titles.push_back(chapter.title);
  titles.erase(titles.begin());
  CHECK(titles ==
        std::vector<std::string>{"Data", "Model", "Priors", "Estimates", "Checks", "Methods and results"});
  const std::string text = prose(report, "Methods and results");
  CHECK_THAT(text,
             mentions(std::to_string(experiment(12, 30).rows()) + " observations from 12 participants"));
  CHECK_THAT(text, mentions("cond (a and b) had treatment contrasts, with a as the reference level"));
  CHECK_THAT(text, mentions("4 chains of 1,000 draws"));
  CHECK_THAT(text, mentions("equal-tailed 80% credible"));
  const Quantity slope_in_b = fit["x"] + fit["condb:x"];
  const auto words = detail::estimate_words(median(slope_in_b), equal_tailed_interval(slope_in_b, 0.8));
  CHECK_THAT(to_html(report),
             mentions(">" + words.estimate + "</td>") && mentions(">" + words.interval + "</td>"));
  CHECK_THAT(text,
             mentions(detail::estimate_text(median(fit["sigma"]), equal_tailed_interval(fit["sigma"], 0.8))));
  CHECK(to_html(report) == to_html(make_report(fit, {.level = 0.8, .threads = 1})));
}

TEST_CASE("phrases group digits and leave nothing out of a list") {
  CHECK(detail::prose_count(1234567, "row") == "1,234,567 rows");
  CHECK(detail::prose_count(1, "row") == "1 row");
  CHECK(detail::in_a_series({"a", "b", "c", "d"}) == "a, b, c and d");
}

TEST_CASE("a failed fit's report says so at the top, under its estimates and in its results") {
  const Fit fit = fit_of({"normal"}, "y ~ cond + (1 | subj)", experiment(6, 10), {}, 6);
  REQUIRE(fit.failed());
  const Report report = make_report(fit);
  CHECK(report.chapters[0].title == "Do not trust this fit");
  CHECK_THAT(prose(report, report.chapters[0].title), mentions(fit.problems()[0].advice));
  CHECK_THAT(prose(report, "Methods and results"), mentions("The fit failed its checks"));
  CHECK_THAT(to_html(report), mentions("verdict failure") && mentions("so this may be wrong"));
}

TEST_CASE("a wrong family shows in the verdict, though the draws are sound") {
  const Table skewed = derive(experiment(12, 30), "y", "exp(y)");
  const Report report = make_report(fit_of({"normal"}, "y ~ cond", skewed));
  CHECK(report.chapters[0].title == "The model misses its data");
  CHECK_THAT(opening(report), mentions("the observed 5% quantile was"));
  CHECK_THAT(to_html(report), mentions("verdict warning"));
  CHECK_FALSE(rests_on_failed_fit(report));
}

TEST_CASE("filtered and incomplete rows are counted, also after saving") {
  const Table all{{"y", {1, 2, not_a_number, 4, 3, 6, 5, 90}}, {"x", {0, 1, 2, 3, 4, 5, 6, 7}}};
  const ScratchFolder folder;
  save_fit(fit_of({"normal"}, "y ~ x", filter(filter(all, "x > 0"), "x < 6")), folder / "fit");
  const std::string text = prose(make_report(load_fit(folder / "fit")));
  CHECK_THAT(text, mentions("We analysed 4 observations. Of 8 rows"));
  CHECK_THAT(text, mentions("x > 0 (1 dropped) and x < 6 (2 dropped)"));
  CHECK_THAT(text, mentions("1 row for missing values (1 in y)"));
}

TEST_CASE("what a flat prior rules out is left out, with the reason") {
  const std::string text = prose(
      make_report(fit_of({"normal"}, "y ~ x", experiment(3, 20), {prior(coefficients(), flat())})), "Priors");
  CHECK_THAT(text, mentions("Not shown: prior predictions") && mentions("b_x has a flat prior"));
}

TEST_CASE("a caller's sections join the page, the paragraphs and the exports, as text") {
  const Fit& fit = plain_fit();
  const Sheet own{.title = "../<b>",
                  .columns = {{"label", "Label"}},
                  .rows = {{std::string("=1+1")}},
                  .warnings = {"<i>"}};
  const ReportOptions options{
      .title = "<script>",
      .sections = {{"Mine",
                    {"<u>", own, rope(fit["x"], {-0.1, 0.1}), plot_rope(fit["x"], {-0.1, 0.1})},
                    "We did so.",
                    "It was so."}}};
  const ScratchFolder folder;
  write_report(fit, folder / "report.html", options, folder / "");
  const std::string page = folder.read("report.html");
  CHECK_THAT(page, mentions("&lt;script&gt;") && mentions("&lt;u&gt;") && mentions("Warning: &lt;i&gt;"));
  CHECK_THAT(page, !mentions("<script") && !mentions("<u>") && !mentions("<i>"));
  CHECK_THAT(page, mentions("Kruschke, 2018). We did so.") && mentions("Kruschke, J. K. (2018)") &&
                       mentions("further warnings under &quot;Mine"));

  const std::set<std::string> names = folder.names();
  const auto count = [&](const std::string& ending) {
    return std::to_string(std::count_if(names.begin(), names.end(),
                                        [&](const std::string& name) { return name.ends_with(ending); }));
  };
  CHECK(count(".md") == count(".tex"));
  CHECK_THAT(page, mentions("Table " + count(".md") + ". " + tabulate(rope(fit["x"], {-0.1, 0.1})).title));
  CHECK_THAT(page, mentions("Figure " + count(".svg") + ". x against its ROPE"));
  CHECK_THAT(folder.read("table-" + std::to_string(std::stoi(count(".md")) - 1) + "-b.csv"),
             mentions("'=1+1"));
}

TEST_CASE("a report's bad options are refused") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(make_report(plain_fit(), {.units = {{"cnd", "ms"}}}), mentions("did you mean \"cond\"?"));
  CHECK_THROWS_AS(make_report(plain_fit(), {.level = 95}), Error);
  CHECK_THROWS_AS(write_report(plain_fit(), folder / "absent/report.html"), WriteError);
  CHECK_THROWS_AS(write_report(plain_fit(), folder / "report.html", {}, folder.write("file", "")),
                  WriteError);
  CHECK(folder.names() == std::set<std::string>{"file"});
}
