#include <cmath>

#include "cli/program.hpp"
#include "support/catch.hpp"

namespace {

std::string analysis_with(const std::string& questions) {
  return R"json({"data": "trials.csv", "family": "normal", "formula": "rt ~ condition + (1 | subject)",
                 "priors": [{"prior": "normal(0, 100)"}], "questions": [)json" +
         questions + "]}";
}

}  // namespace

TEST_CASE("commands give the JSON on which scripts depend") {
  const Study study;
  REQUIRE(study.run("fit analysis.json -o model.fit").status == 0);
  const auto evidence = study.run("evidence model.fit --json").json();
  CHECK(evidence.at("log_ml").as_number() < 0);
  CHECK(evidence.at("mcse").as_number() < 0.05);

  CHECK(study.run("means model.fit condition --json").json().as_list().size() == 2);
  const auto pair = study.run("means model.fit condition --pairs --json").json().as_list().at(0);
  CHECK(pair.at("name").as_text() == "A - B");
  CHECK_THAT(pair.at("estimate").as_number(), WithinAbs(-50, 4 * 30 / std::sqrt(60.0)));
  CHECK(pair.at("lower").as_number() < pair.at("upper").as_number());

  const auto decision = [&](const std::string& arguments) {
    return study.run("rope model.fit " + arguments + " --json").json().at("decision").as_text();
  };
  CHECK(decision("conditionB --low -5 --high 5") == "rejected");
  CHECK(decision("conditionB --low -.5 --high .5 --desired-width 5") == "rejected");
  CHECK(decision("-conditionB --low -100 --high -1e-3") == "accepted");
  CHECK(decision("'-1 * conditionB' --low -inf --high -50") == "undecided");
}

TEST_CASE("a fit file holds its questions and their data") {
  const Study study;
  study.write("new.csv", "subject,condition\n3,B\n");
  study.write("asks.json", analysis_with(R"({"ask": "predict", "data": "new.csv", "title": "Third"})"));
  REQUIRE(study.run("fit asks.json -o model.fit").status == 0);
  const auto asked = study.run("predict model.fit --data new.csv --json").json();
  std::filesystem::remove(study / "new.csv");
  const auto answer = study.run("answer model.fit --json").json().as_list().at(0);
  CHECK(answer.at("title").as_text() == "Third");
  CHECK(answer.at("result").items == asked.items);

  CHECK(study.run("extend model.fit --draws 10 -o longer.fit").status == 0);
  CHECK_THAT(study.run("answer longer.fit").out, mentions("Third"));

  study.write("asks.json", analysis_with(R"({"ask": "loo"})"));
  CHECK_THAT(study.run("answer model.fit --analysis asks.json").out, mentions("ELPD"));
  CHECK_THAT(study.run("report model.fit --analysis asks.json -o asked.html").err, mentions("wrote"));
  CHECK_THAT(study.read("asked.html"), mentions("ELPD"));
  CHECK_THAT(study.run("fit asks.json -o model.fit --cache").err, mentions("reused"));
  CHECK_THAT(study.run("answer model.fit").out, mentions("ELPD"));
}

TEST_CASE("a bad question stops the fit before it samples") {
  const Study study;
  study.write("asks.json", analysis_with(R"({"ask": "means", "by": "conditon"})"));
  const Outcome outcome = study.run("fit asks.json -o model.fit --draws 10000000");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, mentions("asks.json, line 2") && mentions("did you mean \"condition\""));
  CHECK(!std::filesystem::exists(study / "model.fit"));
}

TEST_CASE("the prior is asked before any responses exist") {
  const Study study;
  study.write("plan.csv", "condition\nA\nB\n");
  study.write("plan.json",
              R"json({"data": "plan.csv", "family": "normal", "formula": "rt ~ condition", "priors": [
      {"prior": "normal(0, 10)"}, {"prior": "normal(500, 20)", "class": "Intercept"},
      {"prior": "normal(0, 1)", "class": "sigma"}]})json");
  const auto statistic = study.run("check plan.json mean --planned --json").json().as_list().at(0);
  CHECK_THAT(statistic.at("estimate").as_number(), WithinAbs(500, 4 * 1.26 * 20 / std::sqrt(4000.0)));
  CHECK_THAT(study.run("means analysis.json condition").err, mentions("--prior"));
  CHECK_THAT(study.run("means analysis.json condition --prior").out, mentions("prior alone"));
}

TEST_CASE("every question of a failed fit says so") {
  const Study study;
  REQUIRE(study.run("fit analysis.json -o good.fit").status == 0);
  // Chains that take one step an iteration stay near their starts.
  study.write("asks.json",
              analysis_with(R"({"ask": "means"})").insert(1, R"("sampler": {"max_treedepth": 1},)"));
  const Outcome fitted = study.run("fit asks.json -o bad.fit --adapt-delta 0.999 --draws 100 --json");
  REQUIRE(fitted.status == 3);
  CHECK(!fitted.json().at("problems").as_list().at(0).at("kind").as_text().empty());
  for (const char* arguments :
       {"predict bad.fit --at condition=A", "means bad.fit condition", "averages bad.fit", "effects bad.fit",
        "hypothesis bad.fit 'conditionB > 0'", "rope bad.fit --low -1 --high 1", "check bad.fit",
        "loo bad.fit", "decide bad.fit conditionB --low -1 --high 1", "evidence bad.fit",
        "compare good.fit bad.fit", "sensitivity bad.fit", "answer bad.fit"}) {
    INFO(arguments);
    const Outcome outcome = study.run(arguments);
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.out, mentions("failed its checks"));
  }
}

TEST_CASE("bad options of questions are named") {
  const Study study;
  REQUIRE(study.run("fit analysis.json -o model.fit").status == 0);
  const std::pair<const char*, const char*> mistakes[] = {
      {"rope model.fit --low a --high 1", "--low"},
      {"means model.fit --at condition", "NAME=V1,V2"},
      {"means model.fit condition --at condition=C", "\"C\""},
      {"evidence model.fit --for-every subject", "--for-every: this has no effect"},
      {"compare model.fit --models '{'", "--models"},
      {"answer model.fit", "no questions"}};
  for (const auto& [arguments, complaint] : mistakes) {
    const Outcome outcome = study.run(arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions(complaint));
  }
}
