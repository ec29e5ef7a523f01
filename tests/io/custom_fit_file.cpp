#include "lindley/io/custom_fit_file.hpp"

#include "lindley/evidence/custom_loo.hpp"
#include "lindley/evidence/density_evidence.hpp"
#include "lindley/io/fit_file.hpp"
#include "support/catch.hpp"
#include "support/normal_mean.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("an own model's fit opens whole, and takes back only the model that was fitted") {
  const ScratchFolder folder;
  const auto path = folder / "own.fit";
  const std::vector values{0.3, 1.1, -0.4, 0.9, 1.6, 0.2};
  const CustomFit fit = sample(normal_mean(values), {.seed = 4});
  save_fit(fit, path);
  CHECK(is_custom_fit_file(path));
  CHECK_FALSE(is_custom_fit_file("tests/io/version2.fit"));

  const CustomFit alone = load_custom_fit(path);
  CHECK(alone.draws().values() == fit.draws().values());
  CHECK(alone.settings().seed == 4);
  CHECK(to_text(tabulate(alone)) == to_text(tabulate(fit)));
  CHECK_THROWS_WITH(loo(alone), mentions("pass it to load_custom_fit"));

  const CustomFit whole = load_custom_fit(path, normal_mean(values));
  CHECK(loo(whole).pointwise == loo(fit).pointwise);
  const Evidence evidence = marginal_likelihood(whole);
  CHECK_THAT(evidence.log_ml, WithinAbs(normal_mean_evidence(values), 4 * evidence.mcse));

  CHECK_THROWS_WITH(load_custom_fit(path, normal_mean({0.3, 1.1})), mentions("another density"));
  CHECK_THROWS_WITH(load_custom_fit("tests/io/version2.fit"), mentions("open it with load_fit"));
  CHECK_THROWS_WITH(load_fit(path), mentions("CustomModel"));
}

TEST_CASE("a saved own model keeps its positions and its failure") {
  const ScratchFolder folder;
  const CustomModel model({Unknown::simplex("share", 3)},
                          [](const auto& p) { return dirichlet_lpdf(p.vector("share"), 2); });
  const CustomFit fit = sample(model, {.draws = 5});
  save_fit(fit, folder / "short.fit");
  const CustomFit loaded = load_custom_fit(folder / "short.fit", model);
  CHECK(loaded.positions() == fit.positions());
  CHECK(loaded.failed());
  CHECK(loaded.draws().warnings() == fit.draws().warnings());
}
