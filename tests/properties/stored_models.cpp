// Every kind of model is saved, opened, extended, resumed, cached and exported.
#include <string>
#include <vector>

#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/stored/recipe_changes.hpp"
#include "lindley/io/cache.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/io/stan_export.hpp"
#include "lindley/io/stan_import.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/simulate.hpp"
#include "support/calibration_cases.hpp"
#include "support/experiment.hpp"
#include "support/learners.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

// Each case with data of its own; then labels, gaps, counts and default priors.
std::vector<calibration_cases::Case> models_with_data() {
  std::vector<calibration_cases::Case> cases = calibration_cases::further_cases();
  for (auto& [name, model] : cases) {
    const Table data = simulate(model, prior_truth()).data;
    model = AnyModel(model.family(),
                     Design(model.design().formulas(), data, model.family(), model.design().options()),
                     model.stated_priors());
  }
  const Table table = derive(experiment(5, 8), "partial", "ifelse(item == 3, NA, y)");
  cases.push_back({"labels in a state", learning_model(learners(4, 12))});
  cases.push_back({"counts of categories",
                   AnyModel(family_from({"multinomial"}), "cbind(hit, count, rating) ~ x", table)});
  cases.push_back({"failures", Model<Binomial>("cbind(hit, count) ~ x", table)});
  cases.push_back(
      {"a missing response", Model<Normal>("mvbind(partial, slider) ~ scale(x) + (1 | p | subj)", table)});
  cases.push_back({"labelled responses",
                   AnyModel(families(Categorical{}, Cumulative{}), {"cond ~ x", "rating ~ x"}, table)});
  return cases;
}

void check_same_answers(const Fit& first, const Fit& second) {
  REQUIRE(first.draws().names() == second.draws().names());
  CHECK((first.draws().values() == second.draws().values()));
  const Vector draw = first.draws().values().row(0);
  const std::span numbers(draw.data(), draw.size());
  CHECK((detail::RowScorer(first.model())(numbers) == detail::RowScorer(second.model())(numbers)));
  Rng one(1), other(1);
  const Vector expected = simulate_responses(first.model(), draw, one),
               found = simulate_responses(second.model(), draw, other);
  CHECK((expected.array() == found.array() || (expected.array().isNaN() && found.array().isNaN())).all());
}

}  // namespace

TEST_CASE("each kind of fit opens as it was saved, goes on, resumes and is exported") {
  const SamplerOptions options{.chains = 1, .warmup = 110, .draws = 10, .checkpoint_seconds = 0};
  for (const auto& [name, model] : models_with_data()) {
    INFO(name);
    const ScratchFolder folder;
    SamplerOptions interrupted = options;
    interrupted.checkpoint = [](const Run&) { throw Cancelled(); };
    REQUIRE_THROWS_AS(checkpointed_sample(model, interrupted, folder / "checkpoint"), Cancelled);
    const Fit fit = sample(model, options);
    check_same_answers(fit, cached_sample(model, options, folder / "first", folder / "checkpoint").fit);
    CHECK(cached_sample(model, options, folder / "first").reused);

    const Fit loaded = load_fit(folder / "first");
    check_same_answers(extend(fit, 2), extend(loaded, 2));
    save_fit(loaded, folder / "second");
    CHECK((folder.read("first") == folder.read("second")));

    const StanFit exported = read_stan_csv(write_stan_csv(loaded, folder / "chain"));
    for (const std::string& variable : fit.draws().names())
      REQUIRE(exported[variable].values == fit[variable].values);
  }
}

TEST_CASE("a cache notices states, rescor, each response's family and priors, and a typed density") {
  const auto changes = [](const AnyModel& before, const AnyModel& now) {
    return detail::joined(detail::recipe_changes(detail::recipe_of(before, {}), detail::recipe_of(now, {})),
                          "; ");
  };
  const Table table = experiment(5, 8), choices = learners(4, 12);
  State other = delta_rule();
  other.start[0].second = "0";
  CHECK(changes(learning_model(choices), learning_model(choices, "rate ~ 1 + (1 | subj)", other)) ==
        "the state changed");

  const Model<Normal> both("mvbind(y, rt) ~ x", table);
  CHECK(changes(both, Model<Normal>("mvbind(y, rt) ~ x", table, {}, {.rescor = true})).empty());
  CHECK(changes(both, Model<Normal>("mvbind(y, rt) ~ x", table, {}, {.rescor = false})) ==
        "the option rescor changed");
  const auto of = [&](const char* response) {
    return both.with_priors({prior(coefficients().for_response(response), normal(0, 1))});
  };
  CHECK_THAT(changes(of("y"), of("rt")), mentions("\"rt\" changed"));

  const auto with_link = [&](Link link) {
    return AnyModel(families(Normal{}, Bernoulli{.link = link}), "mvbind(y, hit) ~ x", table);
  };
  CHECK_THAT(changes(with_link(Link::logit), with_link(Link::probit)), mentions("the family changed"));

  // They differ only where no probe of the density looks.
  const auto typed = [&](const std::string& tail) {
    return AnyModel(
        family_from(
            {.name = "custom", .parameters = {{"mu", "identity"}}, .log_density = "-(y - mu)^2 / 2" + tail}),
        "y ~ x", table);
  };
  CHECK_THAT(changes(typed(""), typed(" - (mu > 2)")), mentions("the family"));
}
