#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include "lindley/data/transform.hpp"
#include "lindley/detail/engine/posterior_target.hpp"
#include "lindley/evidence/marginal_likelihood.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/io/json.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/summary.hpp"
#include "lindley/predict/predictions.hpp"
#include "properties/random_case.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

const int family_count = static_cast<int>(every_family.size());

// At random values of the first model's variables, which the second knows by `renamed` names.
void check_same_density(const AnyModel& first, const AnyModel& second, Rng& rng,
                        const std::function<std::string(std::string)>& renamed = std::identity()) {
  detail::PosteriorTarget one(std::make_shared<const detail::Posterior>(first), 1);
  // The cheapest method depends on how levels fill the vector registers, and each has a density of its own.
  detail::PosteriorTarget other(
      std::make_shared<const detail::Posterior>(detail::with_method(second, one.posterior().method())), 1);
  REQUIRE(one.dimension() == other.dimension());
  Vector position(one.dimension()), gradient(one.dimension());
  for (double& coordinate : position) coordinate = 0.4 * rng.normal();
  std::vector<double> draw(one.recorded_size()), same_draw(draw.size());
  one.record(position, rng, draw);
  for (std::size_t i = 0; i < draw.size(); ++i) {
    const std::string name = renamed(first.variables().names[i]);
    same_draw[detail::position_of(name, second.variables().names, "variable")] = draw[i];
  }
  const double density = one.log_density(position, gradient);
  REQUIRE(std::isfinite(density));
  CHECK_THAT(other.log_density(other.position_of(same_draw), gradient), WithinRel(density, 1e-9));
}

// A row for each participant and condition, with its hits and trials.
Table as_counts(const Table& trials) {
  std::map<std::pair<double, std::string>, std::array<double, 2>> cells;
  for (Index row = 0; row < trials.rows(); ++row) {
    auto& [hits, count] = cells[{trials["subj"].numbers()[row], trials["cond"].text(row)}];
    hits += trials["hit"].numbers()[row];
    ++count;
  }
  std::vector<double> subj, hits, n;
  std::vector<std::string> cond;
  for (const auto& [cell, tally] : cells) {
    subj.push_back(cell.first);
    cond.push_back(cell.second);
    hits.push_back(tally[0]);
    n.push_back(tally[1]);
  }
  return {{"subj", subj}, {"cond", cond}, {"hits", hits}, {"n", n}};
}

}  // namespace

TEST_CASE("reordering the rows leaves the density unchanged") {
  RandomCase given(GENERATE(range(0, 5 * family_count)));
  INFO(given.text());
  const Table shuffled = given.table.take(random_order(given.rng, given.table.rows()));
  check_same_density(given.model_of(given.table), given.model_of(shuffled), given.rng);
}

TEST_CASE("relabelling the groups leaves the density unchanged") {
  RandomCase given(GENERATE(range(100, 100 + 5 * family_count)));
  INFO(given.text());
  Table relabelled = given.table;
  std::map<std::string, std::string> new_labels;  // by "subj[3"
  for (const std::string group : {"subj", "item"}) {
    const Factor old = given.table[group].factor();
    const std::vector<Index> order = random_order(given.rng, std::ssize(old.levels));
    std::vector<std::string> labels;
    for (const int code : old.codes) {
      labels.push_back("no. " + std::to_string(order[code]));
      new_labels[group + "[" + old.levels[code]] = labels.back();
    }
    relabelled = relabelled.with({group, labels});
  }
  const auto renamed = [&](std::string name) {
    if (!name.starts_with("r_")) return name;
    const std::size_t start = name.find('[') + 1, length = name.find(',') - start;
    return name.replace(start, length, new_labels.at(name.substr(2, 4) + name.substr(start - 1, length + 1)));
  };
  check_same_density(given.model_of(given.table), given.model_of(relabelled), given.rng, renamed);
}

TEST_CASE("nesting has the density of its two terms in every kind of formula") {
  Rng rng(1);
  const Table table = derive(experiment(9, 8), "id", "floor((subj - 1) / 3)");  // 0, 1, 2 in each lab
  const auto [spec, main, last] = GENERATE(Catch::Generators::table<FamilySpec, std::string, std::string>({
      {{"normal"}, "", "y"},
      {{"normal"}, "y ~ x", "sigma"},
      {{"bernoulli"}, "hit ~ alpha * x", "alpha"},
      {{.name = "psychometric", .curve = "normal"}, "hit ~ x", "alpha"},
  }));
  const auto model = [&, &spec = spec, &main = main, &last = last](const std::string& groups) {
    std::vector<std::string> formulas{main, last + " ~ 1 + " + groups};
    std::erase(formulas, "");
    std::vector<Prior> priors;
    if (last == "alpha") priors.push_back(prior(coefficients().of("alpha"), normal(0, 1)));
    return AnyModel(family_from(spec), formulas, table, priors);
  };
  const AnyModel nested = model("(1 | lab/id)");
  CHECK(nested.design().groupings().at(1).levels.size() == 9);
  check_same_density(nested, model("(1 | lab) + (1 | lab:id)"), rng);
}

TEST_CASE(
    "trials and their counts give one posterior, and evidences that differ by the orders of the trials") {
  const int number = GENERATE(range(0, 6));
  RandomCase given(number, {{"bernoulli", std::array{"logit", "probit", "cloglog"}[number % 3]}, "hit"});
  const std::string terms =
      " ~ 0 + Intercept + cond + " + one_of(given.rng, {"(1 | subj)", "(cond | subj)", "(cond || subj)"});
  INFO(given.family.spec.link << terms);
  const std::vector priors{prior(coefficients(), normal(0, 1)), prior(sd(), normal(0, 1))};
  const Table counts = as_counts(given.table);
  const Fit each = sample(AnyModel(family_from(given.family.spec), "hit" + terms, given.table, priors));
  const Fit merged = sample(
      AnyModel(family_from({"binomial", given.family.spec.link}), "hits | trials(n)" + terms, counts, priors),
      {.seed = 2});
  for (const std::string& name : each.draws().names()) check_agreement(each[name], merged[name]);

  const double log_orders =
      derive(counts, "total", "sum(lgamma(n + 1) - lgamma(hits + 1) - lgamma(n - hits + 1))")["total"]
          .numbers()[0];
  const Evidence of_each = marginal_likelihood(each), of_merged = marginal_likelihood(merged);
  CHECK_THAT(of_merged.log_ml - of_each.log_ml,
             WithinAbs(log_orders, 4.5 * std::hypot(of_each.mcse, of_merged.mcse)));
}

TEST_CASE("rescaling the response rescales the fit") {
  constexpr int continuous_families = 6;  // which come first
  const int number = GENERATE(range(0, 12));
  RandomCase given(200 + number, every_family[number % continuous_families]);
  const double factor = std::pow(10.0, 18 * given.rng.uniform() - 9);
  INFO(given.text() << ", times " << factor);
  const AnyModel model = given.model_of(given.table);
  const Fit plain = sample(model);
  const Fit scaled = sample(model.with_response(factor * model.design().rows().response), {.seed = 2});
  const PredictOptions rows{.rows = given.table.head(4)};
  const Draws expected = predict_draws(plain, rows).draws(), found = predict_draws(scaled, rows).draws();
  for (const std::string& row : expected.names()) check_agreement(expected[row], found[row] / factor);
  const double unit = given.family.spec.name.ends_with("lognormal") ? 1 : factor;
  check_agreement(plain["sd_subj__Intercept"], scaled["sd_subj__Intercept"] / unit);
}

TEST_CASE("saving and loading is the identity") {
  RandomCase given(GENERATE(range(300, 300 + 2 * family_count)));
  INFO(given.text());
  const ScratchFolder folder;
  const Table gappy = filter(derive(given.table, "x", "ifelse(item == 2 & lab == 1, NA, x)"), "subj != 3");
  const Fit fit = sample(given.model_of(gappy), {.chains = 2, .warmup = 40, .draws = 20});
  save_fit(fit, folder / "first");
  const Fit loaded = load_fit(folder / "first");
  CHECK((loaded.draws().values() == fit.draws().values()));
  CHECK(to_json_text(summary(loaded)) == to_json_text(summary(fit)));
  CHECK(to_json_text(prior_table(loaded.model())) == to_json_text(prior_table(fit.model())));
  CHECK((to_json_text(predict(loaded)) == to_json_text(predict(fit))));
  CHECK((extend(loaded, 5).draws().values() == extend(fit, 5).draws().values()));
  save_fit(loaded, folder / "second");
  CHECK((folder.read("first") == folder.read("second")));
}
