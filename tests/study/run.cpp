#include "lindley/study/run.hpp"

#include <atomic>
#include <functional>

#include "lindley/detail/study/results_file.hpp"
#include "lindley/study/summary.hpp"
#include "study/small_study.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("threads and shards give the same results") {
  const Study study = small_study();
  const StudyResults alone = run_study(study, {.threads = 1});
  REQUIRE(alone.replicates.size() == 20);
  CHECK(alone.failed() > 0);
  CHECK(run_study(study, {.threads = 2}) == alone);
  CHECK(run_replicate(study, 1, 3) == alone.replicates[13]);
  CHECK(run_study(small_study(2)).replicates != alone.replicates);

  const ScratchFolder folder;
  std::vector<std::filesystem::path> files;
  std::size_t total = 0;
  for (int number = 3; number > 0; --number) {
    files.push_back(folder / std::to_string(number));
    total += run_study(study, {.file = files.back(), .shard = {number, 3}}).replicates.size();
  }
  CHECK(total == 20);
  CHECK(merge_results(study, files) == alone);

  const StudyResults part = merge_results(study, {files[0], files[1], files[0]}, folder / "all");
  CHECK(part.missing() == 7);
  CHECK_THAT(to_text(sheets_of(summary(part))), mentions("7 replicates to run"));
  CHECK(run_study(study, {.file = folder / "all"}) == alone);
  CHECK_THROWS_WITH(run_study(study, {.shard = {0, 3}}), mentions("count from 1"));
}

TEST_CASE("a file that is cut anywhere loses only its torn record") {
  std::atomic<int> calls = 0;
  Study study{.replicates = 3, .replicate = [&](Index, Rng rng, const StopToken&) {
                ++calls;
                return ReplicateResult{.measures = {{"u", rng.uniform()}}};
              }};
  const ScratchFolder folder;
  const StudyOptions options{.threads = 1, .file = folder / "results"};
  const StudyResults whole = run_study(study, options);
  const std::string text = folder.read("results");
  for (std::size_t length = 0; length <= text.size(); ++length) {
    folder.write("results", text.substr(0, length));
    calls = 0;
    REQUIRE(run_study(study, options) == whole);
    REQUIRE(calls ==
            std::min<Index>(3, std::count(text.begin() + static_cast<Index>(length), text.end(), '\n')));
    REQUIRE(folder.read("results") == text);
  }

  SECTION("more replicates keep the earlier ones") {
    study.replicates = 5;
    CHECK(run_study(study, options).replicates[2] == whole.replicates[2]);
    CHECK(calls == 2);
  }
  SECTION("a file that names the library's version goes on in any other") {
    Study earlier = study;
    earlier.identity["library version"] = "0.1.0";
    std::filesystem::remove(options.file);
    run_study(earlier, options);
    study.replicates = 5;
    const StudyResults longer = run_study(study, options);
    calls = 0;
    CHECK(longer.replicates[2] == whole.replicates[2]);
    CHECK(run_study(study, options) == longer);
    CHECK(calls == 0);
  }
  SECTION("damage before the last record is refused") {
    folder.write("results", std::string(text).replace(text.find("\"u\""), 3, "\"v\""));
    CHECK_THROWS_WITH(run_study(study, options), mentions("line 3 is damaged"));
  }
  SECTION("another format is refused and left alone") {
    folder.write("results", "lindley-study 2\n");
    CHECK_THROWS_WITH(run_study(study, options), mentions("has version 2"));
    folder.write("results", "subject,rt\n");
    CHECK_THROWS_WITH(run_study(study, options), mentions("not a file of study results"));
    CHECK(folder.read("results") == "subject,rt\n");
  }
  SECTION("two runs cannot share a file") {
    std::vector<ReplicateResult> done;
    const detail::ResultsFile other(study, options.file, done);
    CHECK_THROWS_WITH(run_study(study, options), mentions("another run is writing"));
  }
}

TEST_CASE("the results of another study are refused, with the part that differs") {
  const ModelPlan model{.formulas = {"y ~ 1"}};
  const StudyPlan plan{.truth = fixed_truth({{"Intercept", 0}, {"sigma", 1}}),
                       .questions = {ask_power("Intercept")},
                       .replicates = 1};
  const ScratchFolder folder;
  const StudyOptions options{.file = folder / "results"};
  run_study(make_study(model, {.participants = 9}, plan), options);
  const auto check_refused = [&](const std::string& part,
                                 const std::function<void(ModelPlan&, StudyPlan&)>& change) {
    ModelPlan other_model = model;
    StudyPlan other_plan = plan;
    change(other_model, other_plan);
    CHECK_THROWS_WITH(run_study(make_study(other_model, {.participants = 9}, other_plan), options),
                      mentions("differs in its " + part + ";"));
  };
  using M = ModelPlan&;
  using P = StudyPlan&;
  check_refused("seed", [](M, P other) { other.seed = 2; });
  check_refused("truth", [](M, P other) { other.truth.values["sigma"] = 2; });
  check_refused("sampler", [](M, P other) { other.sampler.draws = 500; });
  check_refused("questions", [](M, P other) { other.questions = {ask_power("Intercept", {.level = 0.9})}; });
  check_refused("conditions, design", [](M, P other) { other.sizes.trials = {2}; });
  check_refused("priors", [](M other, P) { other.priors = {prior(sigma(), exponential(1))}; });
  check_refused("model", [](M other, P) { other.family = erase_family<LogNormal>(); });
}

TEST_CASE("a request to stop keeps what is done, and records no failure") {
  const Study study = small_study();
  const ScratchFolder folder;
  StopSource source;
  const auto stop_after_three = [&](Index done, Index) {
    if (done == 3) source.request_stop();
  };
  CHECK_THROWS_AS(run_study(study, {.threads = 1,
                                    .file = folder / "results",
                                    .progress = stop_after_three,
                                    .stop = source.get_token()}),
                  Cancelled);
  CHECK(merge_results(study, {folder / "results"}).replicates.size() == 3);
}

TEST_CASE("failed replicates are counted and shown, and widen the interval of a rate") {
  using Status = ReplicateResult::Status;
  StudyResults results{.conditions = {{}}, .planned = 100};
  for (Index i = 0; i < 100; ++i)
    results.replicates.push_back({.number = i, .measures = {{"hit", i < 50 ? 1.0 : 0.0}}});
  const MeasureSummary clean = summary(results)["hit"].front();
  CHECK_THAT(clean.interval.lower, WithinAbs(0.40383, 1e-5));
  CHECK_THAT(clean.mcse, WithinAbs(std::sqrt(0.25 / 99), 1e-12));

  for (Index i = 0; i < 10; ++i) {
    results.replicates[i].status = Status::failed_checks;
    results.replicates[99 - i] = {.number = 99 - i, .status = Status::error, .message = "overflow"};
  }
  const StudySummary found = summary(results);
  CHECK(found.replicates.rows[0].passed == 80);
  CHECK(found["hit"][0].count == 90);
  CHECK_THAT(found["hit"][0].interval.lower, WithinAbs(0.30940, 1e-5));  // of 40 in 100
  CHECK_THAT(found["hit"][0].interval.upper, WithinAbs(0.69060, 1e-5));  // of 60
  CHECK_THAT(to_text(sheets_of(found)),
             mentions("10 of 100 replicates failed their checks") && mentions("Error: overflow"));
  CHECK(replicate_table(results)["status"].text(99) == "error");
}
