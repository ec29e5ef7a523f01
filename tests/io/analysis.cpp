#include <algorithm>

#include "lindley/io/analysis_file.hpp"
#include "support/catch.hpp"
#include "support/references.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

using Texts = std::vector<std::string>;

// A valid file with further keys on its second line.
std::string with_keys(const std::string& keys) {
  return R"({"data": "trials.csv", "family": "normal", "formula": "rt ~ 1",)"
         "\n" +
         keys + "}";
}

std::vector<double> numbers(const Table& table, const std::string& name) {
  return table[name].cells().numbers;
}

Analysis study(const ScratchFolder& folder, const std::string& keys) {
  folder.write("trials.csv", "dose,ok,rt\n1,1,100\n2,1,200\n3,0,9000\n3,1,300\n");
  return read_analysis(folder.write("a.json", with_keys(keys)));
}

}  // namespace

TEST_CASE("every key is read, and written back") {
  const std::string text = R"json({
    "data": {"path": ["a.csv", "b.csv"], "separator": ";", "decimal": ",", "header": false, "names": ["x", "y"],
             "skip": 2, "missing": ["-99"], "labels": ["x"], "ignore_case": ["x"], "fill": true,
             "encoding": "LATIN1", "id_column": "subj", "id_pattern": "*.csv"},
    "derive": {"z": "x / 2", "a": "z + 1"},
    "filter": ["x > 0", "y < 2"],
    "factors": {"f": {"levels": ["b", "a"], "reference": "a", "contrasts": "sum"},
                "g": {"contrasts": {"matrix": [[-0.5], [0.5]], "columns": ["d"]}}},
    "family": "psychometric", "curve": "weibull", "lapse": 0.02, "model_guess": true,
    "nonlinear": true,
    "formula": ["y ~ x", "alpha ~ f"],
    "priors": ["breathing", {"prior": "inv_gamma(3, 0.7)", "class": "sd", "coef": "c", "group": "g", "nlpar": "alpha",
                             "lb": 0.1, "ub": 9, "on": "variance", "source": "pilot"}],
    "method": "transported",
    "sampler": {"chains": 2, "warmup": 10, "draws": 20, "seed": 18446744073709551615, "threads": 3, "adapt_delta": 0.9,
                "max_treedepth": 7, "init": {"sigma": 2}, "target_ess": 500, "metric": "dense", "retries": 0,
                "thin_effects": 2},
    "questions": [{"rope": "x", "range": [-1, 1e-3], "other": null}]})json";
  const Analysis analysis = parse_analysis(text);
  CHECK(analysis.data.options.decimal == ',');
  CHECK(analysis.family.constants == std::map<std::string, double>{{"lapse", 0.02}, {"model_guess", 1}});
  CHECK(analysis.priors.at(0) ==
        prior({"sd", "c", "g", "", "alpha"}, inv_gamma(3, 0.7), {0.1, 9, true, "pilot"}));
  CHECK(analysis.sampler.seed == ~0ULL);
  CHECK(analysis.questions.at(0).at("range").as_numbers() == std::vector{-1, 0.001});
  CHECK_THROWS_WITH(analysis.questions[0].at("rope").as_number(),
                    mentions("analysis, line " +
                             std::to_string(std::count(text.begin(), text.end(), '\n') + 1) + ", \"rope\""));
  CHECK(parse_json(to_json_text(analysis), "") == parse_json(text, ""));
}

TEST_CASE("lists of families, typed families, states and rescor are read, and written back") {
  const auto read = [](const std::string& keys) {
    const std::string text = R"({"data": "a.csv", "formula": "y ~ x", )" + keys + "}";
    Analysis analysis = parse_analysis(text);
    CHECK(parse_json(to_json_text(analysis), "").items.size() == parse_json(text, "").items.size());
    const Analysis again = parse_analysis(to_json_text(analysis));
    CHECK((again.family == analysis.family && again.options.state == analysis.options.state &&
           again.options.rescor == analysis.options.rescor && again.priors == analysis.priors));
    return analysis;
  };
  const Analysis several =
      read(R"j("family": ["lognormal", {"family": "bernoulli", "link": "probit"}], "rescor": false,
                                    "priors": [{"prior": "normal(0, 1)", "resp": "hit"}])j");
  CHECK(several.family.parts == std::vector<FamilySpec>{{"lognormal"}, {"bernoulli", "probit"}});
  CHECK(several.options.rescor == std::optional(false));
  CHECK(several.priors.at(0).target.resp == "hit");
  CHECK(read(R"j("family": "wiener", "drift_variability": true,
                 "state": {"by": "id", "order": "t", "start": {"q": 0.5, "a": "b"}, "update": {"q": "q + a", "a": "a"},
                           "feedback": {"r": "bernoulli(0.8)"}, "missed": "skip"})j")
            .options.state == State{{"id"},
                                    "t",
                                    {{"q", "0.5"}, {"a", "b"}},
                                    {{"q", "q + a"}, {"a", "a"}},
                                    {{"r", "bernoulli(0.8)"}},
                                    true});
  CHECK(read(R"j("family": "custom", "parameters": {"rate": "log"}, "discrete": true,
                 "log_density": "y * log(rate) - rate - lgamma(y + 1)")j")
            .family.parameters == FamilySpec::NamedTexts{{"rate", "log"}});
  CHECK(
      read(
          R"j("family": "custom", "parameters": {"p": "logit"}, "probabilities": {"old": "p", "new": "1 - p"})j")
          .family.probabilities == FamilySpec::NamedTexts{{"old", "p"}, {"new", "1 - p"}});

  CHECK_THROWS_WITH(read(R"("family": [])"), mentions("give a family"));
  CHECK_THROWS_WITH(read(R"("family": ["normal", "bernoulli"], "link": "probit")"),
                    mentions("with its own family"));
  CHECK_THROWS_WITH(read(R"("family": ["normal", {"family": "bernoulli", "lnk": "probit"}])"),
                    mentions("did you mean \"link\""));
  CHECK_THROWS_WITH(read(R"("family": "normal", "state": {"start": {"q": 0}})"),
                    mentions("\"update\" is missing"));
  CHECK_THROWS_WITH(read(R"("family": "normal", "state": {"start": {"q": 0}, "update": {"q": "q +"}})"),
                    mentions("\"q\""));
}

TEST_CASE("a mistake in an analysis file is named with its place and its fix") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {R"("prior": [])", R"("prior": unknown key; did you mean "priors"?)"},
      {R"("sampler": {"Chains": 2})", R"(did you mean "chains"?)"},
      {R"("seed": 2)", R"(belongs inside "sampler")"},
      {R"("family": "normal")", R"("family" was already given on line 1)"},
      {R"("sampler": {"draws": "10"})", R"("draws": expected a number, not "10"; remove the quotes)"},
      {R"("sampler": {"draws": 10.5})", "whole number"},
      {R"("sampler": {"draws": 1e12})", "too large"},
      {R"("sampler": {"seed": -1})", "from 0 to"},
      {R"("sampler": {"adapt_delta": 95})", "adapt_delta is 95"},
      {R"("nonlinear": 1)", "expected true or false"},
      {R"("method": "colapsed")", R"(did you mean "collapsed"?)"},
      {R"("priors": [{"class": "b"}])", R"(item 1 of "priors": the key "prior" is missing)"},
      {R"j("priors": [{"prior": "norml(0, 1)"}])j", R"(did you mean "normal"?)"},
      {R"j("priors": [{"prior": "normal(0, 1)", "class": ""}])j", "give a class"},
      {R"j("priors": ["normal(0, 1)"])j", R"(write {"prior")"},
      {R"j("priors": [{"prior": "gamma(1, 1)", "on": "precision"}])j", "sd, variance"},
      {R"("priors": "heartrate")", R"(did you mean "heart_rate"?)"},
      {R"("factors": {"f": {"contrasts": "summ"}})", R"(did you mean "sum"?)"},
      {R"("bounds": [1])", "two ends"},
      {R"("bounds": [0, Infinity])", "no infinite or missing number"},
      {R"("filter": "x\u0000")", "NUL"},
      {R"("filter": ["x > 1", "x >"])", R"(item 2 of "filter")"},
      {R"("factors": {"f": {"contrasts": ""}})", "name the contrasts"},
      {R"("filter": "x",)", "remove the comma"},
      {R"('filter': "x")", "double quotes"},
      {R"("filter": "x" "link": "log")", "a comma or a colon missing"},
      {"\"filter\": \"gr\xF6sse\"", "save the file as UTF-8"},
      {R"("questions": )" + std::string(100'000, '['), "nested more than 32"},
  }));
  CHECK_THROWS_WITH(parse_analysis(with_keys(keys), "a.json"),
                    mentions("a.json, line 2") && mentions(message));
}

TEST_CASE("what is missing, unused or too large is refused") {
  CHECK_THROWS_WITH(parse_analysis(R"({"data": "a.csv", "formula": "y ~ 1"})"),
                    mentions(R"("family" is missing)"));
  CHECK_THROWS_WITH(parse_analysis(with_keys(R"("lapse": 0.1)")), mentions(R"(takes no "lapse")"));
  CHECK_THROWS_WITH(parse_analysis("[]"), mentions("expected an object"));
  CHECK_THROWS_WITH(parse_analysis(""), mentions("not valid JSON"));
  CHECK_THROWS_WITH(parse_analysis(std::string(most_json_bytes + 1, ' ')), mentions("limit"));
}

TEST_CASE("a byte-order mark, comments, nulls and other spellings of numbers change nothing") {
  CHECK(to_json_text(parse_analysis("\xEF\xBB\xBF// A comment\r\n" +
                                    with_keys(R"("link": null, "sampler": {"draws": 2e3, "seed": 7.0})"))) ==
        to_json_text(parse_analysis(with_keys(R"("sampler": {"seed": 7, "draws": 2000})"))));
}

TEST_CASE("columns are derived from the rows that earlier filters kept") {
  const ScratchFolder folder;
  const std::string centred = R"j("derive": {"c": "rt - mean(rt)"})j";
  CHECK(numbers(data_of(study(folder, centred + R"(, "filter": "ok == 1")")), "c") ==
        std::vector<double>{-100, 0, 100});
  CHECK(numbers(data_of(study(folder, R"("filter": ["ok == 1", "c < 50"], )" + centred)), "c") ==
        std::vector<double>{-100, 0});
  CHECK(numbers(data_of(study(folder, R"("filter": "rt > 1", "derive": {"rt": "rt / 1000"})")), "rt") ==
        std::vector<double>{9});
  CHECK_THROWS_WITH(data_of(study(folder, R"("filter": "rt < 0")")),
                    mentions(R"(a.json, filter "rt < 0": no row is left)"));
  CHECK_THROWS_WITH(data_of(study(folder, R"("derive": {"c": "dos + 1"})")),
                    mentions("derive \"c\"") && mentions("\"dose\"?"));
}

TEST_CASE("factors get their levels, reference and contrasts") {
  const ScratchFolder folder;
  const auto coefficients = [&](const std::string& factor) {
    Analysis analysis = study(folder, R"("factors": {"dose": )" + factor + "}");
    analysis.formulas = {"rt ~ dose"};
    const Texts names = model_of(analysis).variables().names;
    return Texts(names.begin() + 1, names.end() - 1);
  };
  CHECK(coefficients("{}") == Texts{"b_dose2", "b_dose3"});
  CHECK(coefficients("[3, 2, 1]") == Texts{"b_dose2", "b_dose1"});
  CHECK(coefficients(R"({"reference": 2})") == Texts{"b_dose1", "b_dose3"});
  CHECK(coefficients(R"({"contrasts": {"matrix": [-1, 0, 1], "columns": "Trend"}})") == Texts{"b_doseTrend"});
}

TEST_CASE("a published set gives way to the file's own priors and to a fixed lapse rate") {
  Analysis analysis{.family = {.name = "psychometric", .curve = "normal"},
                    .published_priors = "heart_rate",
                    .priors = {prior(sd().of("alpha"), exponential(1))}};
  CHECK(priors_of(analysis).size() == 6);
  CHECK(priors_of(analysis).back() == analysis.priors[0]);
  analysis.family.constants["lapse"] = 0;
  CHECK(priors_of(analysis).size() == 4);
}

TEST_CASE("data are found from the file's folder, also after it is written elsewhere") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "copy");
  folder.write("sub-07.txt", "1,5\n2,5\n");
  folder.write("sub-12.txt", "3,5\n");
  const auto path = folder.write("a.json", R"({"family": "normal", "formula": "rt ~ 1", "data": {
      "path": ["sub-07.txt", "sub-12.txt"], "id_pattern": "sub-*.txt", "names": "rt", "separator": ";", "decimal": ","}})");
  // On Windows no relative path leads to another drive.
  const auto home = std::filesystem::current_path();
  std::filesystem::current_path(folder / "..");
  CHECK_NOTHROW(write_analysis(read_analysis(std::filesystem::relative(path)), folder / "copy/b.json"));
  std::filesystem::current_path(home);
  CHECK_THAT(folder.read("copy/b.json"), mentions("\"../sub-07.txt\""));
  const Table table = data_of(read_analysis(folder / "copy/b.json"));
  CHECK(numbers(table, "rt") == std::vector{1.5, 2.5, 3.5});
  CHECK(table["id"].factor().levels == Texts{"07", "12"});
}

TEST_CASE("the reference analyses parse, and survive being written back", "[reference]") {
  const auto cases = reference_file("cases");
  if (!cases) return;
  // The folder also has cases of models that the library lacks.
  for (const std::string name :
       {"attention", "breathing", "confidence", "digits_lognormal", "digits_lognormal_common",
        "digits_normal", "digits_null", "digits_sd_priors", "gibsonwu", "heart512", "heart512_simple",
        "heart64", "kb07_maximal", "poems", "reading2", "reading3", "stroop"}) {
    const Analysis analysis = read_analysis(*cases / (name + ".json"));
    const Analysis again = parse_analysis(to_json_text(analysis));
    CHECK(std::filesystem::exists(analysis.data.files.at(0)));
    CHECK(again.priors == analysis.priors);
    CHECK(to_json_text(again) == to_json_text(analysis));
  }
}
