// The fits in version1/ were made from simulated trials by lindley of format version 1, one for each family
// and method. `draws.csv` and `predictions.csv` have what that program printed of them, the latter for
// `rows.csv`.
#include <filesystem>

#include "io/trials.hpp"
#include "lindley/data/csv.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/stored/fit_fields.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/io/cache.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/predict/predictions.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("a fit of version 1 has the draws and predictions that it had, and can be extended") {
  const std::string name =
      GENERATE("collapsed", "partly_collapsed", "transported", "nonlinear", "normal", "lognormal", "student",
               "shifted_lognormal", "exgaussian", "bernoulli", "binomial", "poisson", "negbinomial",
               "ordered_beta", "cumulative", "psychometric");
  CAPTURE(name);
  const std::filesystem::path stored = "tests/io/version1";
  const auto printed = [&](const char* file) {
    return filter(read_csv(stored / file), "fit == '" + name + "'");
  };
  const ScratchFolder folder;
  const Fit old = load_fit(stored / (name + ".fit"));
  save_fit(old, folder / "migrated");

  const Table draws = printed("draws.csv"), predictions = printed("predictions.csv");
  for (const Fit& fit : {old, load_fit(folder / "migrated")}) {
    const Matrix& values = fit.draws().values();
    REQUIRE(values.rows() == 20);
    REQUIRE(values.cols() == draws.rows());
    for (Index v = 0; v < values.cols(); ++v) {
      CHECK(fit.draws().names()[v] == draws["variable"].text(v));
      CHECK(values(0, v) == draws["first"].numbers()[v]);
      CHECK(values(19, v) == draws["last"].numbers()[v]);
      CHECK_THAT(values.col(v).mean(), WithinRel(draws["mean"].numbers()[v], 1e-10));
    }
    const Predictions now = predict(fit, {.rows = read_csv(stored / "rows.csv")});
    REQUIRE(now.mean.size() == predictions.rows());
    for (Index row = 0; row < predictions.rows(); ++row) {
      CHECK_THAT(now.mean[row], WithinRel(predictions["mean"].numbers()[row], 1e-9));
      CHECK_THAT(now.sd[row], WithinRel(predictions["sd"].numbers()[row], 1e-9));
    }
  }

  const Fit longer = extend(old, 5);
  const Matrix& values = longer.draws().values();
  REQUIRE(values.rows() == 30);
  CHECK(longer.method() == old.method());
  CHECK(values.topRows(10) == old.draws().values().topRows(10));
  CHECK(values.middleRows(15, 10) == old.draws().values().bottomRows(10));
  CHECK(values.allFinite());
  CHECK(values.row(14) != values.row(9));
}

TEST_CASE("a stored ordinal fit keeps a top category that nobody chose, and one that it left out") {
  // The first stated five categories. The second's labels had five levels, of which it modelled the four in
  // use.
  const auto [name, cutpoints] = GENERATE(std::pair("stated", 4), std::pair("labelled", 3));
  const std::string version = GENERATE("1", "2");
  const Fit fit = load_fit("tests/io/version" + version + "_" + name + "_categories.fit");
  CHECK(std::ssize(fit.model().priors().scalars) == cutpoints);
  CHECK(fit.model().design().rows().response.maxCoeff() == 4);
  CHECK(extend(fit, 5).draws().values().topRows(10) == fit.draws().values().topRows(10));
}

TEST_CASE("as.numeric(factor(x)) keeps its earlier meaning in a fit of format version 1") {
  const Fit fit = load_fit("tests/io/version1_numeric_factor.fit");
  CHECK(fit.draws().names().at(1) == "b_as.numeric(as.character(dose))");
  CHECK(fit.model().design().rows().x.maxCoeff() == 40);
}

TEST_CASE("a fit of version 1 is extended, and keeps its draws") {
  const Fit old = load_fit("tests/io/version1.fit");
  const Fit longer = extend(old, 500);
  CHECK_FALSE(longer.failed());
  CHECK(longer.draws().values().topRows(50) == old.draws().values().topRows(50));
  CHECK(longer.draws().values().middleRows(550, 50) == old.draws().values().bottomRows(50));
  CHECK_THAT(mean(longer["x"]), WithinAbs(mean(old["x"]), 4 * mcse_mean(old["x"])));
}

TEST_CASE("a checkpoint of version 1 is finished, and keeps its draws") {
  const auto [stage, kept] = GENERATE(std::pair("warming_up", 0), std::pair("sampling", 100));
  const ScratchFolder folder;
  std::filesystem::copy_file("tests/io/version1_" + std::string(stage) + ".checkpoint",
                             folder / "checkpoint");
  const Run saved = detail::read_fit_record(folder / "checkpoint").run;
  REQUIRE(saved.filled == kept);
  const AnyModel model =
      Model<Normal>("y ~ x + (1 | person)", odd_trials(), {}, {.method = Method::transported});
  const Fit fit =
      checkpointed_sample(model, {.chains = 2, .warmup = 150, .draws = 150}, folder / "checkpoint");
  CHECK_FALSE(fit.failed());
  CHECK(fit.draws().values().topRows(kept) == saved.values.topRows(kept));
  CHECK_THAT(mean(fit["x"]), WithinAbs(0.5, 4 * sd(fit["x"])));
}
