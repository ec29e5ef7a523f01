#include <algorithm>

#include "cli/program.hpp"
#include "lindley/detail/formats/table_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "support/catch.hpp"

// The packages for R and Python test the rest of what they are given.

TEST_CASE("exported data fit again to the same draws, which are exported whole") {
  const Study study;
  REQUIRE(study.run("fit analysis.json -o model.fit").status == 0);
  study.write("trials.table", study.run("export model.fit data").out);
  std::string analysis = study.read("analysis.json");
  study.write("again.json", analysis.replace(analysis.find(".csv"), 4, ".table"));
  REQUIRE(study.run("fit again.json -o again.fit").status == 0);

  const lindley::Table draws =
      lindley::detail::parse_table_file(study.run("export again.fit draws").out, "out");
  const lindley::Fit fit = lindley::load_fit(study / "model.fit");
  CHECK(draws.rows() == 4000);
  CHECK(std::ranges::equal(draws["b_conditionB"].numbers(),
                           fit.draws().values().col(fit.draws().position("b_conditionB"))));

  study.write("keys.json", R"({"draw_ids": [1, 4001]})");
  CHECK_THAT(study.run("export model.fit predictions --question keys.json").err, mentions("from 1 to 4000"));
  CHECK(study.run("export model.fit draws --question keys.json").status == 2);
  CHECK(study.run("export analysis.json draws").status == 2);
  CHECK(study.run("export analysis.json sampler --prior").status == 2);
}

TEST_CASE("a question's keys may come from a file") {
  const Study study;
  REQUIRE(study.run("fit analysis.json -o model.fit").status == 0);
  study.write("keys.json", R"({"by": "condition"})");
  CHECK(study.run("means model.fit --question keys.json --pairs").out ==
        study.run("means model.fit condition --pairs").out);
  CHECK_THAT(study.run("means model.fit condition --question keys.json").err, mentions("also given"));
  study.write("keys.json", R"({"ask": "loo"})");
  CHECK_THAT(study.run("means model.fit --question keys.json").err, mentions("asks means"));
  CHECK_THAT(study.run("means model.fit --figures").err, mentions("--format binary"));
}
