#include "lindley/report/custom_report.hpp"

#include "lindley/io/custom_fit_file.hpp"
#include "report_text.hpp"
#include "support/catch.hpp"
#include "support/normal_mean.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("an own model's report gives its estimates, checks and cross-validation") {
  const ScratchFolder folder;
  std::vector<double> values(16, 6.0);
  std::fill_n(values.begin(), 8, 4.0);
  const CustomFit fit = sample(normal_mean(values));
  const Report report =
      write_report(fit, folder / "own.html",
                   {.title = "A mean",
                    .sections = {{.title = "Mine", .contents = {"Text."}, .finding = "It held."}},
                    .level = 0.9},
                   folder / "paper");
  CHECK(report.chapters.at(0).title == "The draws can be trusted");
  CHECK_THAT(opening(report), mentions("90% credible interval were ") && mentions(" for mu.") &&
                                  mentions("It held.") && mentions("neither its priors"));
  CHECK_THAT(prose(report, "Methods and results"), mentions("of 16 observations") &&
                                                       mentions("The ELPD was") &&
                                                       mentions("Vehtari, A., Gelman, A., & Gabry"));
  CHECK_THAT(folder.read("own.html"), mentions("The elements of residual") && !mentions("Not shown"));
  CHECK(std::filesystem::exists(folder / "paper" / "table-01-parameters.csv"));

  save_fit(fit, folder / "own.fit");
  CHECK_THAT(prose(make_report(load_custom_fit(folder / "own.fit")), "Checks"),
             mentions("Not shown: cross-validation"));
}

TEST_CASE("an own model's report opens with what went wrong") {
  const CustomModel model = normal_mean({0.3, -0.2, 20.0});
  CHECK(make_report(sample(model, {.draws = 5})).chapters.at(0).title == "Do not trust this fit");
  CHECK_THAT(opening(make_report(sample(model), {.refits = 0})), mentions("Cross-validation was unreliable"));
}
