#include "lindley/detail/engine/regions.hpp"
#include "lindley/draws/diagnostics.hpp"

#include <array>
#include <numeric>
#include <set>

#include "io/trials.hpp"
#include "lindley/core/files.hpp"
#include "lindley/data/csv.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/decision/hypothesis.hpp"
#include "lindley/detail/stored/fit_fields.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/cache.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/io/json.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/summary.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

SamplerOptions brief() { return {.chains = 2, .draws = 50, .seed = 3}; }

struct Laplace {
  double width = 1;
  std::string name = "laplace";
  std::array<FamilyParameter, 2> parameters{{{"mu"}, {"scale", Link::log}}};

  auto log_density(auto y, auto mu, auto b) const { return -abs(y - mu) / (width * b) - log(2 * width * b); }
  static double mean(double mu, double /*b*/) { return mu; }
  double simulate(Rng& rng, double mu, double b) const {
    return mu + width * b * (rng.exponential() - rng.exponential());
  }
};

bool same_draws(const Fit& a, const Fit& b) {
  return a.draws().names() == b.draws().names() && a.run().statistics == b.run().statistics &&
         a.draws().values() == b.draws().values();
}

Table with_cell(const Table& table, const std::string& name, std::size_t row, double value) {
  std::vector<double> values = table[name].cells().numbers;
  values[row] = value;
  return table.with({name, values});
}

}  // namespace

TEST_CASE("the checksum is XXH64, however the bytes are divided") {
  std::string bytes;
  for (int i = 0; i < 1000; ++i) bytes += static_cast<char>((i * i + 7) % 251);
  const std::map<std::size_t, std::uint64_t> from_libxxhash{
      {0, 0xef46db3751d8e999},  {3, 0x27d21238ec29f097},  {15, 0x7e9f6a2362306f14},
      {32, 0xef138d9658145928}, {77, 0x717d4252d4c1113f}, {1000, 0x61bf9b524472de22}};
  for (const auto& [length, expected] : from_libxxhash) {
    for (const std::size_t step : {1, 7, 32, 45, 1000}) {
      detail::Checksum checksum;
      for (std::size_t at = 0; at < length; at += step)
        checksum.add(bytes.substr(at, std::min(step, length - at)));
      CHECK(checksum.value() == expected);
    }
  }
}

TEST_CASE("saving and loading is the identity, odd labels included") {
  const ScratchFolder folder;
  const Fit fit = sample(odd_model(), brief());
  save_fit(fit, folder / "first");
  const Fit loaded = load_fit(folder / "first");
  CHECK(same_draws(fit, loaded));
  CHECK(to_json_text(summary(loaded, {.group_effects = true})) ==
        to_json_text(summary(fit, {.group_effects = true})));
  CHECK(to_json_text(prior_table(loaded.model())) == to_json_text(prior_table(fit.model())));
  CHECK(loaded.model().stated_priors() == fit.model().stated_priors());
  CHECK(loaded.model().design().dropped().by_column == std::map<std::string, Index>{{"x", 1}});
  CHECK(loaded.model().design().data().place(5) == "row 7");
  CHECK(loaded["r_person[007,Intercept]"].values != loaded["r_person[7,Intercept]"].values);
  const std::string claim = "`conditiongrößer` > `conditiona,b` + `conditiona b`";
  CHECK(to_json_text(hypothesis(loaded, claim)) == to_json_text(hypothesis(fit, claim)));
  CHECK(same_draws(extend(loaded, 20), extend(fit, 20)));
  save_fit(loaded, folder / "second");
  CHECK((folder.read("first") == folder.read("second")));
}

TEST_CASE("a fit with thinned effects keeps its summary, says so in its answers, and is saved whole") {
  const ScratchFolder folder;
  const Fit whole = sample(odd_model(), brief());
  save_fit(sample(odd_model(), {.chains = 2, .draws = 50, .seed = 3, .thin_effects = 5}), folder / "thinned");
  const Fit thinned = load_fit(folder / "thinned");
  CHECK(thinned.draws().size() == 20);
  CHECK(thinned.draws().values().row(1) == whole.draws().values().row(9));
  CHECK(thinned.population_draws().quantity(0).values == whole.draws().quantity(0).values);
  CHECK(thinned.population().rows[0].ess_bulk == whole.population().rows[0].ess_bulk);
  CHECK(std::ranges::count(thinned.problems(), "thinned_effects", &Problem::kind) == 1);
  CHECK(thinned.draws().warnings().back().starts_with("Only one draw in 5 kept its group effects"));
  CHECK(extend(thinned, 10).population_draws().size() == 120);
}

TEST_CASE("a fit file holds no label or file name of the rows that were left out") {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> files;
  for (const char* id : {"anna", "withdrew", "carl", "unfinished"}) {
    const std::string y = id == std::string("unfinished") ? "NA" : std::to_string(files.size());
    const std::string code = id == std::string("withdrew") ? "00424242" : "007";
    const std::string consent = id == std::string("withdrew") ? ",no," : ",yes,";
    std::string text = "y,consent,code,task\n";
    text.append(y).append(consent).append(code).append(",read\n");
    text.append(y).append(consent).append("7,name\n");
    text.append("9").append(consent).append("7,practice\n");
    files.push_back(folder.write(id + std::string(".csv"), text));
  }
  const Table kept = filter(read_csv(files), "consent == 'yes' & task != 'practice'");
  const Model<Normal> model("y ~ I(task %in% c('read', 'practice')) + (1 | id) + (1 | code)", kept);
  save_fit(sample(model, brief()), folder / "fit");
  for (const char* trace : {"withdrew", "00424242", "unfinished"})
    CHECK(folder.read("fit").find(trace) == std::string::npos);
  const Design loaded = load_fit(folder / "fit").model().design();
  CHECK(loaded.rows().x == model.design().rows().x);
  CHECK_THAT(loaded.data().place(2), mentions("carl.csv, line 2"));
}

TEST_CASE("a fit file keeps its derivations, but no folder and no id of an excluded participant") {
  const ScratchFolder folder;
  std::string text = "mail,x,y\n";
  for (int i = 0; i < 24; ++i)
    text +=
        "p" + std::to_string(i % 4) + "@lab," + std::to_string(i) + "," + std::to_string(i * 7 % 5) + "\n";
  Table table = parse_csv(text, {}, "Ward_Nine/visits.csv");
  table = with_levels(table, "mail", {"p0@lab", "p1@lab", "p2@lab", "p3@lab"});
  table = derive(derive(table, "bad", "mail == 'p2@lab'"), "x", "x - mean(x, by = mail)");
  table = filter(filter(table, "!bad"), "mail != 'p3@lab'");
  const Model<Normal> model("y ~ I(x - median(x, by = mail)) + as.numeric(mail) + (1 | mail)", table);
  save_fit(sample(model, brief()), folder / "fit");
  CHECK(load_fit(folder / "fit").model().design().rows().x == model.design().rows().x);
  for (const char* trace : {"Ward_Nine", "p2@", "p3@"})
    CHECK(folder.read("fit").find(trace) == std::string::npos);
  const Table loaded = load_fit(folder / "fit").model().design().data();
  CHECK(loaded.origin().filters.at(1).levels_of("mail")->lost == 1);
  CHECK(derive_like({{"mail", {"p1@lab"}}, {"x", {20}}}, loaded)["x"].numbers()[0] == 9);
}

TEST_CASE("a family's options, contrasts and settings survive") {
  const ScratchFolder folder;
  Table table = odd_trials();
  std::vector<bool> high;
  for (const double y : table["y"].numbers()) high.push_back(y > 3);
  const AnyModel model(
      family_from({.name = "psychometric", .curve = "logistic", .constants = {{"lapse", 0.02}}}),
      {"high ~ x", "alpha ~ condition + (1 | person)"}, table.with({"high", high}), {},
      {.contrasts = {{"condition", ContrastCoding({{1}, {1}, {-1}, {-1}}, {"half"})}}});
  const Fit fit = sample(model, {.chains = 1,
                                 .warmup = 60,
                                 .draws = 20,
                                 .seed = ~0ULL,
                                 .adapt_delta = 0.9,
                                 .init = {{"b_alpha_Intercept", 0.1}},
                                 .metric = Metric::diagonal});
  save_fit(fit, folder / "fit");
  const Fit loaded = load_fit(folder / "fit");
  CHECK(same_draws(extend(loaded, 5), extend(fit, 5)));
  CHECK(cached_sample(model, fit.settings(), folder / "fit").reused);
}

TEST_CASE("a loaded fit keeps the defaults that it was fitted with") {
  const ScratchFolder folder;
  const Fit fit = sample(odd_model(), brief());
  detail::FitRecipe recipe = detail::recipe_of(fit.model(), fit.settings());
  const auto reloaded = [&] {
    detail::write_fit_record(folder / "fit", true, recipe, fit.method(), fit.run(), fit.draws().values());
    return load_fit(folder / "fit");
  };
  recipe.explicit_priors.back().distribution = exponential(7);
  const ScalarPrior sigma = reloaded().model().priors().scalars.at(0).prior;
  CHECK(sigma.distribution() == exponential(7));
  CHECK(sigma.is_default());
  recipe.variables.front() = "b_other";
  CHECK_THROWS_WITH(reloaded(), mentions("no longer give the variables"));
}

TEST_CASE("a loaded fit codes rows by what its terms learnt, not by what they would learn from its rows") {
  const ScratchFolder folder;
  const AnyModel whole = Model<Normal>(
      "scale(y) ~ poly(x, 2) + condition + offset(x / sd(x)) + (scale(unused) | person)", odd_trials());
  std::vector<Index> rows(60);
  std::iota(rows.begin(), rows.end(), 20);
  const Design design = whole.design().with_rows(rows);
  const Fit fit = sample(AnyModel(whole.family(), design, {}), brief());
  save_fit(fit, folder / "fit");
  const Fit loaded = load_fit(folder / "fit");
  const DesignRows before = whole.design().rows(),
                   after = loaded.model().design().rows_for(whole.design().data());
  CHECK(after.x == before.x);
  CHECK(after.offsets == before.offsets);
  CHECK(after.response == before.response);
  CHECK(after.groups[0].z == before.groups[0].z);
  CHECK(after.groups[0].level == before.groups[0].level);
  CHECK(same_draws(extend(loaded, 5), extend(fit, 5)));

  // Saved files look for these names.
  std::set<std::string> names;
  for (const auto& entry : design.learnt().expressions) names.insert(entry.first);
  for (const auto& entry : design.learnt().labels) names.insert(entry.first);
  for (const auto& entry : design.learnt().numbers) names.insert(entry.first);
  CHECK(names == std::set<std::string>{"scale(y)", "poly(x, 2)1", "poly(x, 2)2", "x/sd(x)", "scale(unused)",
                                       "levels of condition", "contrasts of condition", "groups of person",
                                       "means and spreads of the coefficients",
                                       "means and spreads of the effects of person"});
}

TEST_CASE("a fit and a cache keep contrasts that are no longer the default") {
  const ScratchFolder folder;
  const Fit fit = sample(odd_model(), brief());
  detail::FitRecipe recipe = detail::recipe_of(fit.model(), fit.settings());
  const auto write = [&] {
    detail::write_fit_record(folder / "fit", true, recipe, fit.method(), fit.run(), fit.draws().values());
  };
  std::vector<double>& contrasts = recipe.learnt.numbers.at("contrasts of condition");
  for (double& weight : contrasts) weight *= 2;
  write();
  const Matrix doubled = 2 * fit.model().design().rows().x.rightCols(3);
  CHECK(load_fit(folder / "fit").model().design().rows().x.rightCols(3) == doubled);
  CHECK(cached_sample(odd_model(), brief(), folder / "fit").fit.model().design().rows().x.rightCols(3) ==
        doubled);
  contrasts.pop_back();
  write();
  CHECK_THROWS_WITH(load_fit(folder / "fit"), mentions("saved contrasts of condition do not fit"));
}

TEST_CASE(
    "fields come in any order, absent ones keep their defaults, and unknown ones are skipped or refused") {
  const ScratchFolder folder;
  const auto read_beside = [&](const std::string& tag) {
    write_file(folder / "file", [&](std::ostream& stream) {
      detail::BinaryWriter writer(stream);
      writer.record([&] {
        writer.field("second", 2);
        writer.field(tag, std::vector<std::string>{"a", "b"});
        writer.field("not yet in use", std::vector<double>());
        writer.field("first", 1);
      });
      writer.finish();
    });
    std::array values{0, 0, 3};
    detail::BinaryReader reader(folder / "file");
    reader.record([&] {
      reader.field("first", values[0]);
      reader.field("second", values[1]);
      reader.field("third", values[2]);
    });
    CHECK(reader.exhausted());
    return values;
  };
  CHECK(read_beside("remarks?") == std::array{1, 2, 3});
  CHECK_THROWS_WITH(read_beside("weights"), mentions("\"weights\"; use a newer lindley"));
  CHECK_THROWS_AS(read_beside("third"), DamagedFile);
}

TEST_CASE("a fit opens although today's defaults would refuse its model") {
  const ScratchFolder folder;
  const Table table = derive(odd_trials(), "day", "x + 20240115");
  const Fit fit = sample(Model<Normal>("y ~ (day | person)", table, {prior(cor(), lkj(1))}), brief());
  detail::FitRecipe recipe = detail::recipe_of(fit.model(), fit.settings());
  recipe.stated_priors.clear();
  detail::write_fit_record(folder / "fit", true, recipe, fit.method(), fit.run(), fit.draws().values());
  CHECK(same_draws(load_fit(folder / "fit"), fit));
}

TEST_CASE("a user's own family must be passed back") {
  const ScratchFolder folder;
  const Fit fit = sample(Model<Laplace>("y ~ x", odd_trials()), brief());
  save_fit(fit, folder / "fit");
  CHECK(same_draws(load_fit(folder / "fit", Laplace{}), fit));
  CHECK_THROWS_WITH(load_fit(folder / "fit"), mentions("pass that family"));
  CHECK_THROWS_WITH(load_fit(folder / "fit", Normal{}), mentions("fitted with the family \"laplace\""));
  CHECK_THROWS_WITH(load_fit(folder / "fit", Laplace{.width = 2}), mentions("another density"));
  CHECK(cached_sample(Model<Laplace>(Laplace{.width = 2}, "y ~ x", odd_trials()), brief(), folder / "fit")
            .changes == std::vector<std::string>{"the family's density changed"});
}

TEST_CASE("a user's family is still theirs once lindley has one of its name") {
  const ScratchFolder folder;
  const Laplace own{.name = GENERATE("weibull", "beta", "custom")};
  const Fit fit = sample(Model<Laplace>(own, "y ~ x", odd_trials()), brief());
  save_fit(fit, folder / "fit");
  CHECK(same_draws(extend(load_fit(folder / "fit", own), 5), extend(fit, 5)));
  CHECK_THROWS_WITH(load_fit(folder / "fit"), mentions("pass that family"));
}

TEST_CASE("a family's parts have no parts of their own") {
  const ScratchFolder folder;
  const Fit fit = sample(odd_model(), brief());
  detail::FitRecipe recipe = detail::recipe_of(fit.model(), fit.settings());
  for (int depth = GENERATE(2, 1600); depth > 0; --depth) {
    FamilySpec outer{"normal"};
    outer.parts.push_back(std::move(recipe.family));
    recipe.family = std::move(outer);
  }
  detail::write_fit_record(folder / "fit", true, recipe, fit.method(), fit.run(), fit.draws().values());
  CHECK_THROWS_AS(load_fit(folder / "fit"), DamagedFile);
}

TEST_CASE("truncated, corrupted, foreign and newer files are refused") {
  const ScratchFolder folder;
  save_fit(sample(odd_model(), brief()), folder / "fit");
  const std::string bytes = folder.read("fit");
  const auto load = [&](const std::string& other) { return load_fit(folder.write("other", other)); };
  for (std::size_t at = 0; at < bytes.size(); at += at < 40 || at + 200 > bytes.size() ? 1 : 197) {
    std::string flipped = bytes;
    flipped[at] ^= 0x10;
    CHECK_THROWS_AS(load(flipped), Error);
    CHECK_THROWS_WITH(load(bytes.substr(0, at)), mentions("truncated"));
  }
  CHECK_THROWS_WITH(load("y,x\n1,2\n"), mentions("is not a fit file"));
  CHECK_THROWS_WITH(load(std::string(bytes).replace(8, 1, "\x63")), mentions("format version 99"));
  CHECK_THROWS_WITH(load_fit(folder / "absent"), mentions("cannot read"));

  write_file(folder / "huge", [](std::ostream& stream) {
    detail::BinaryWriter writer(stream);
    writer(true, std::uint64_t{1} << 60);
    writer.finish();
  });
  CHECK_THROWS_AS(load_fit(folder / "huge"), DamagedFile);
}

TEST_CASE("a fit file of each format version opens") {
  const std::uint64_t format = GENERATE(range(std::uint64_t{1}, fit_format_version + 1));
  const Fit fit = load_fit("tests/io/version" + std::to_string(format) + ".fit");
  CHECK(fit.draws().size() == 100);
  CHECK(fit.model().design().rows().size == 95);
  CHECK(fit.model().design().groupings().at(0).levels.size() == 8);
  CHECK(fit.model().stated_priors() == odd_model().stated_priors());
  CHECK_THAT(mean(fit["x"]), WithinAbs(0.5, 4 * sd(fit["x"])));
  CHECK_THAT(mean(fit["sigma"]), WithinAbs(0.4, 4 * sd(fit["sigma"])));
}

// Run by name when there is a new format version; the files of earlier ones stay as they are.
TEST_CASE("write this format version's file", "[.]") {
  save_fit(sample(odd_model(), brief()), "tests/io/version" + std::to_string(fit_format_version) + ".fit");
}

TEST_CASE("a cache is reused until something that decides the draws changes, and then says what") {
  const ScratchFolder folder;
  const Table table = odd_trials();
  const CachedFit first = cached_sample(odd_model(), brief(), folder / "fit");
  CHECK((!first.reused && first.changes.empty()));
  const std::string saved = folder.read("fit");
  const auto changes = [&](const AnyModel& model, const SamplerOptions& options = brief()) {
    const CachedFit again = cached_sample(model, options, folder.write("fit", saved));
    CHECK(again.reused == again.changes.empty());
    CHECK(same_draws(again.fit, sample(model, options)));
    CHECK(same_draws(again.fit, load_fit(folder / "fit")));
    return detail::joined(again.changes, "; ");
  };
  CHECK(changes(odd_model(with_cell(table, "unused", 0, not_a_number))).empty());
  CHECK(changes(odd_model(), {.chains = 2, .draws = 50, .seed = 3, .threads = 5}).empty());
  CHECK(changes(odd_model(), {.chains = 2, .draws = 50, .seed = 4}) == "seed changed from 3 to 4");
  CHECK(changes(odd_model(), {.chains = 2, .draws = 60, .seed = 3}) == "draws changed from 50 to 60");
  CHECK_THAT(changes(odd_model(with_cell(table, "y", 9, 2.5))),
             mentions("row 10, column \"y\" changed") && mentions("to \"2.5\""));
  CHECK_THAT(changes(odd_model(table, 3)), mentions("from normal(0, 2) to normal(0, 3)"));
  CHECK_THAT(changes(Model<Normal>("y ~ x", table)), mentions("the formula changed"));
  Factor people = table["person"].factor();
  people.levels.back() = "zed";
  CHECK_THAT(changes(odd_model(table.with({"person", people}))), mentions("to \"zed\""));

  CHECK_THAT(cached_sample(odd_model(), brief(), folder.write("fit", saved.substr(0, 900))).changes.at(0),
             mentions("truncated"));
  CHECK_THROWS_WITH(cached_sample(odd_model(), brief(), folder.write("data.csv", "y,x\n")),
                    mentions("not a fit file"));
  CHECK(folder.read("data.csv") == "y,x\n");
}

TEST_CASE("a fit that was tuned anew by region is right, opens and goes on") {
  // Each person's two effects can fit both rows, so sigma reaches zero: a funnel, unless they are integrated
  // out.
  Rng rng(3);
  std::vector<double> y, x, id;
  for (int row = 0; row < 60; ++row) {
    id.push_back(row >> 1);
    x.push_back(row % 2 - 0.5);
    y.push_back(rng.normal());
  }
  const Table table({{"y", y}, {"x", x}, {"id", id}});
  const Model<Normal> model("y ~ x + (1 + x || id)", table,
                            {prior(sigma(), lognormal(-2.5, 1)), prior(sd(), constant(1))},
                            {.method = Method::transported});
  const auto posterior = std::make_shared<const detail::Posterior>(model);
  const TargetFactory targets = [&](int threads) {
    return std::make_unique<detail::PosteriorTarget>(posterior, threads);
  };
  Run run = run_chains(targets, {}, model.variables().population);
  detail::PosteriorTarget target(posterior, 1);
  const detail::Modes regions = detail::regions_of(target, Fit(model, {}, Method::transported, run).draws());
  REQUIRE(regions.kept.size() > 1);
  run = detail::with_chains_in(regions, std::move(run), targets, {});
  while (run.thin < 8) run = detail::run_twice_as_long(std::move(run), targets, {});

  const Fit fit(model, {}, Method::transported, run),
      exact = sample(detail::with_method(model, Method::collapsed));
  CHECK_FALSE(fit.run().modes.has_several());
  CHECK_FALSE(fit.failed());
  for (const char* name : {"sigma", "x"}) {
    const double error = std::hypot(mcse_mean(fit[name]), mcse_mean(exact[name]));
    CHECK_THAT(mean(fit[name]), WithinAbs(mean(exact[name]), 4 * error));
  }
  const ScratchFolder folder;
  save_fit(fit, folder / "regions.fit");
  CHECK(extend(load_fit(folder / "regions.fit"), 5).draws().values() == extend(fit, 5).draws().values());
}

TEST_CASE("an interrupted fit resumes to the same draws") {
  const ScratchFolder folder;
  const Method method = GENERATE(Method::collapsed, Method::transported);
  const int interrupt_at = GENERATE(2, 4);
  const AnyModel model = Model<Normal>("y ~ x + (1 | person)", odd_trials(), {}, {.method = method});
  const SamplerOptions options{.chains = 2, .warmup = 150, .draws = 250, .checkpoint_seconds = 0};
  SamplerOptions interrupted = options;
  interrupted.checkpoint = [&, seen = 0](const Run&) mutable {
    if (++seen == interrupt_at) throw Cancelled();
  };
  CHECK_THROWS_AS(checkpointed_sample(model, interrupted, folder / "checkpoint"), Cancelled);
  CHECK_THROWS_WITH(load_fit(folder / "checkpoint"), mentions("unfinished"));
  CHECK_THROWS_WITH(checkpointed_sample(model, brief(), folder / "checkpoint"),
                    mentions("seed changed from 1 to 3"));

  SamplerOptions resumed = options;
  Index least_done = 1'000'000;
  resumed.progress = [&](const Progress& progress) { least_done = std::min(least_done, progress.done); };
  CHECK(same_draws(cached_sample(model, resumed, folder / "fit", folder / "checkpoint").fit,
                   sample(model, options)));
  CHECK(least_done > 200);
  CHECK(folder.names() == std::set<std::string>{"fit"});
}

TEST_CASE("a checkpoint resumes with the defaults that it was started with") {
  const ScratchFolder folder;
  const AnyModel model = Model<Normal>("y ~ x + (1 | person)", odd_trials());
  std::vector<Prior> earlier_defaults = explicit_priors(model.priors());
  earlier_defaults[1].distribution = normal(0, 0.01);
  const AnyModel earlier = model.with_priors(earlier_defaults);
  SamplerOptions options{.chains = 2, .warmup = 150, .draws = 50, .checkpoint_seconds = 0};
  detail::FitRecipe recipe = detail::recipe_of(earlier, options);
  recipe.stated_priors.clear();
  options.checkpoint = [&](const Run& run) {
    detail::write_fit_record(folder / "checkpoint", false, recipe, recipe.method, run, run.values);
  };
  const Fit unbroken = sample(earlier, options);
  options.checkpoint = {};
  const Fit resumed = checkpointed_sample(model, options, folder / "checkpoint");
  CHECK(same_draws(resumed, unbroken));
  CHECK(explicit_priors(resumed.model().priors()) == earlier_defaults);
}

TEST_CASE("a checkpoint resumes with its own order of levels, unless another is stated") {
  const ScratchFolder folder;
  const Table today = odd_trials();
  Factor reversed = today["condition"].factor();
  std::ranges::reverse(reversed.levels);
  for (int& code : reversed.codes) code = 3 - code;
  const AnyModel earlier =
      odd_model(today.with({"condition", ColumnCells{.type = ColumnCells::Type::label, .labels = reversed}}));
  SamplerOptions options{.chains = 2, .warmup = 150, .draws = 50, .checkpoint_seconds = 0};
  detail::FitRecipe recipe = detail::recipe_of(earlier, options);
  recipe.learnt = {};
  options.checkpoint = [&](const Run& run) {
    detail::write_fit_record(folder / "checkpoint", false, recipe, recipe.method, run, run.values);
  };
  const Fit unbroken = sample(earlier, options);
  options.checkpoint = {};
  CHECK_THROWS_WITH(checkpointed_sample(odd_model(with_reference(today, "condition", "-1")), options,
                                        folder / "checkpoint"),
                    mentions("levels of column"));
  CHECK(same_draws(checkpointed_sample(odd_model(today), options, folder / "checkpoint"), unbroken));
}
