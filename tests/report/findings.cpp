// The verdict and the paragraphs: what they say must be true of the draws, whatever the coding.
#include <cmath>
#include <string>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/comparison_words.hpp"
#include "lindley/detail/report/method_words.hpp"
#include "lindley/detail/report/paper_chapter.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/formats.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/report/html.hpp"
#include "lindley/report/named_figures.hpp"
#include "lindley/report/report.hpp"
#include "report_text.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

// Log times are 0.3 higher in B, and 0.2 more where the load is high too. Within each cell the noise is the
// normal's own quantiles, so that the right model fits and the sample's effects are the true ones.
Table two_by_two() {
  constexpr int trials = 40;
  std::vector<std::string> condition, load;
  std::vector<double> rt, age, hit, person;
  for (int cell = 0; cell < 4; ++cell) {
    for (int i = 0; i < trials; ++i) {
      condition.emplace_back(cell % 2 == 0 ? "A" : "B");
      load.emplace_back(cell < 2 ? "low" : "high");
      const double noise = 0.1 * normal(0, 1).quantile((i + 0.5) / trials);
      rt.push_back(std::exp(6 + 0.3 * (cell % 2) + (cell == 3 ? 0.2 : 0) + noise));
      age.push_back(20 + (17 * i) % trials);
      person.push_back((i * (2 * cell + 1) + cell) % 11);
      hit.push_back(i < (cell % 2 == 0 ? 10 : 30) ? 1 : 0);
    }
  }
  return {{"condition", condition}, {"load", load}, {"rt", rt}, {"age", age}, {"hit", hit},
          {"person", person}};
}

Fit fit_to(const std::string& family, const std::string& formula, const Table& table,
           const std::string& coding = "treatment", const std::vector<Prior>& priors = {}) {
  ModelOptions options;
  if (formula.find("condition") != std::string::npos) options.contrasts = {{"condition", coding}};
  return sample(AnyModel(family_from({family}), formula, table, priors, options));
}

std::string sentences_of(const Fit& fit) {
  std::string text;
  const auto effects = detail::effects_of_predictor(fit, 0, 0.95, 1);
  for (const auto& finding : detail::findings_of(effects, detail::predictor_unit(fit.model(), 0), {}))
    text += finding.sentence + '\n';
  return text;
}

double number_after(const std::string& text, const std::string& words) {
  INFO(text);
  REQUIRE(text.find(words) != std::string::npos);
  return std::stod(text.substr(text.find(words) + words.size()));
}

}  // namespace

TEST_CASE("a comparison is the same under any coding, order of levels, unit and logarithm") {
  const std::string coding = GENERATE("treatment", "sum", "helmert", "equal_prior");
  const Table table =
      GENERATE(two_by_two(), derive(with_levels(two_by_two(), "condition", {"B", "A"}), "rt", "rt / 1000"));
  for (const auto& [family, response] : {std::pair{"lognormal", "rt"}, {"normal", "log10(rt)"}}) {
    const std::string text =
        sentences_of(fit_to(family, std::string(response) + " ~ condition * load", table, coding));
    CHECK_THAT(text, mentions("slower for condition B than for condition A, 95% CI"));
    // The posterior SDs are 2.4 and 3.7 points, which leaves the medians a Monte Carlo error below 0.1.
    CHECK_THAT(number_after(text, "Averaged over load, responses were "),
               WithinAbs(100 * std::expm1(0.4), 0.5));
    CHECK_THAT(number_after(text, "For load high, responses were "), WithinAbs(100 * std::expm1(0.5), 0.7));
  }
}

TEST_CASE("a covariate gets the same sentence from derive as from the formula") {
  const Table table = two_by_two();
  for (const std::string definition : {"log(age)", "age / 7 - 3"}) {
    const Fit fit = fit_to("lognormal", "rt ~ I(" + definition + ")", table);
    const std::string expected = sentences_of(fit);
    CHECK_THAT(expected, mentions(definition == "log(age)" ? "age = 55" : "an increase of 10 in age"));
    // The same columns and seed give the same draws.
    CHECK(sentences_of(fit_to("lognormal", "rt ~ age", derive(table, "age", definition))) == expected);
    CHECK(sentences_of(fit_to("lognormal", "rt ~ z", derive(table, "z", definition))) == expected);
  }
}

TEST_CASE("a covariate is compared at the same values in counts as in single trials") {
  const Table counts{{"x", {1, 2, 3, 4, 30, 60}}, {"n", {2, 60, 60, 60, 1, 1}}, {"k", {1, 20, 30, 40, 1, 1}}};
  std::vector<Index> rows;
  std::vector<double> hits;
  for (Index row = 0; row < counts.rows(); ++row) {
    for (int trial = 0; trial < counts["n"].numbers()[row]; ++trial) {
      rows.push_back(row);
      hits.push_back(trial < counts["k"].numbers()[row] ? 1 : 0);
    }
  }
  for (const auto& [term, words] :
       {std::pair{"scale(x)", "an increase of 1 in x,"}, {"log(x)", "for x = 4 as for x = 2,"}}) {
    CHECK_THAT(sentences_of(fit_to("binomial", "k | trials(n) ~ " + std::string(term), counts)),
               mentions(words));
    CHECK_THAT(
        sentences_of(fit_to("bernoulli", "k ~ " + std::string(term), counts.take(rows).with({"k", hits}))),
        mentions(words));
  }
}

TEST_CASE("responses, families, units and claims are put in a reader's words") {
  const Table table = derive(two_by_two(), "errors", "2000 - rt");
  CHECK_THAT(sentences_of(fit_to("lognormal", "errors ~ condition", table)),
             mentions("The typical value of errors was") && mentions("higher for condition A"));
  const Fit fit = fit_to("normal", "I(1000 / rt) ~ condition", table);
  CHECK_THAT(sentences_of(fit), mentions("The expected 1000/rt was"));
  CHECK_THAT(detail::finding_of(hypothesis(fit.draws(), "conditionB>=0"), 4000), mentions("conditionB >= 0"));
  CHECK(detail::family_words({"shifted_lognormal"}) == "shifted lognormal family");
  CHECK(
      detail::family_words(
          {.name = "psychometric", .curve = "weibull", .constants = {{"falling", 1}, {"alternatives", 2}}}) ==
      "psychometric family (with a falling Weibull curve and 2 alternatives)");
  const Scale logs = scale_of(parse_expression("log10(x)"));
  CHECK(detail::stated_unit(logs, {}) == "in units of log10 x");
  CHECK(detail::stated_unit({.units = to_text(logs)}, {}) == "in units of log10 x");
  CHECK(detail::stated_unit({.units = "x"}, {}).empty());
  CHECK(detail::has_end_rounded_to(0, 0.3, {0.003, 0.58}));
  CHECK_FALSE(detail::has_end_rounded_to(0, 0.3, {0.03, 0.58}));
}

TEST_CASE("an interaction is a difference of differences, and no percentage") {
  const std::string text = sentences_of(fit_to("lognormal", "rt ~ condition * load", two_by_two(), "sum"));
  const std::size_t start = text.find("In the interaction");
  REQUIRE(start != std::string::npos);
  const std::string sentence = text.substr(start, text.find(", 95% CI", start) - start);
  CHECK_THAT(sentence, !mentions("%") && mentions("higher for load high than for load low"));
  CHECK_THAT(number_after(sentence, "condition B minus condition A was "), WithinAbs(0.2, 0.005));
}

TEST_CASE("odds ratios and slopes are those of the coefficients") {
  const Fit fit = fit_to("bernoulli", "hit ~ condition + age", two_by_two(), "sum");
  const std::string text = sentences_of(fit);
  const auto words = [](const Quantity& x) {
    return detail::estimate_words(median(x), equal_tailed_interval(x, 0.95));
  };
  const auto odds = words(exp(-2 * fit["condition1"])), slope = words(exp(10 * fit["age"]));
  CHECK_THAT(text, mentions("were " + odds.estimate +
                            " times as high for condition B as for condition A, 95% CI " + odds.interval));
  CHECK_THAT(text, mentions("multiplied by " + slope.estimate + " for an increase of 10 in age, 95% CI " +
                            slope.interval));
}

TEST_CASE("a model that suits its data gets the green box, with its findings in it") {
  const Report report = make_report(fit_to("lognormal", "rt ~ condition * load", two_by_two()));
  INFO(opening(report));
  CHECK(report.chapters[0].title == "The draws can be trusted");
  CHECK_THAT(opening(report), mentions("% slower for condition B than for condition A"));
}

TEST_CASE("a prior at odds with the data takes the green box away") {
  const Report report =
      make_report(fit_to("lognormal", "rt ~ 0 + Intercept + condition * load", two_by_two(), "treatment",
                         {prior(coefficient("conditionB"), normal(0.2, 0.03))}));
  CHECK_THAT(opening(report),
             mentions("conflict between the priors and the data") && mentions("condition (B vs A)"));
  CHECK_THAT(to_html(report), mentions("verdict warning"));
}

TEST_CASE("paragraphs and tables hold no raw name, and report every test with its reference") {
  const auto questions =
      parse_json(R"([{"ask": "rope", "percent": 5}, {"ask": "hypothesis", "claims": "b_conditionB > 0"},
      {"ask": "evidence", "test": "conditionB:loadlow"}, {"ask": "means", "by": ["condition", "load"]},
      {"ask": "evidence", "test": "load:condition"},
      {"ask": "means", "by": ["condition", "load"], "pairs": true, "interaction": true}])",
                 "questions")
          .as_list();
  const Fit fit = fit_to("lognormal", "rt ~ condition * load + (1 + condition | person)", two_by_two(),
                         "treatment", {prior(coefficients(), normal(0, 1))});
  const Report report = make_report(fit, {.questions = questions});
  const std::string text = prose(report, "Methods and results");
  std::string tables;
  for (const Chapter& chapter : report.chapters) {
    for (const Section& section : chapter.sections) {
      if (chapter.title == "Questions") CHECK(section.title.size() > std::string("Question 1: ").size());
      for (const Sheet* shown : detail::sheets_in_section(section)) {
        Sheet sheet = *shown;
        CHECK_FALSE(sheet.title.empty());
        sheet.warnings.clear();
        tables += to_markdown(sheet);
      }
    }
  }
  for (const char* raw :
       {"b_", "b\\_", "sd_", "sd\\_", "cor_", "cor\\_", "conditionB", "...", "Est.Error", "l-95%"}) {
    CHECK_THAT(tables, !mentions(raw));
    CHECK_THAT(text, !mentions(raw));
  }
  CHECK_THAT(tables, mentions("| condition | load | Median | 95% HDI |") &&
                         mentions("condition (B vs A) × load (low vs high)"));
  CHECK_THAT(text, mentions("(A minus B) × (high minus low)"));
  CHECK_THAT(text, mentions("(ROPE; Kruschke, 2018)") && mentions("practical equivalence was") &&
                       mentions("Kruschke, J. K."));
  CHECK_THAT(text,
             mentions("Savage-Dickey Bayes factor") && mentions("Dickey, J. M.") && !mentions("Klugkist"));
}

TEST_CASE("a term's label says what its coding compares") {
  const Table table =
      derive(two_by_two(), "third", "ifelse(age < 30, 'young', ifelse(age < 45, 'mid', 'old'))");
  const auto label = [&](const std::string& formula, const std::string& coding, std::size_t column) {
    const Design design =
        AnyModel(family_from({"normal"}), formula, table, {}, {.contrasts = {{"third", coding}}}).design();
    return detail::column_label(design, design.coefficients().at(column));
  };
  CHECK(label("rt ~ third", "contr.treatment", 2) == "third (young vs mid)");
  CHECK(label("rt ~ third", "sum", 2) == "third (old vs mean)");
  CHECK(label("rt ~ third", "successive", 2) == "third (young vs old)");
  CHECK(label("rt ~ third", "polynomial", 2) == "third (quadratic)");
  CHECK(label("rt ~ 0 + third", "sum", 1) == "third (old)");
  CHECK(label("rt ~ third / log(age)", "treatment", 3) == "third (mid) × log(age)");
}

TEST_CASE("each named figure is drawn, or refused for a reason") {
  const Fit fit = fit_to("lognormal", "rt ~ condition + (1 + condition | person)", two_by_two());
  const ReportOptions options{.questions = parse_json(R"([{"ask": "check"}])", "questions").as_list(),
                              .units = {{"rt", "ms"}}};
  for (const auto& row : figure_names().rows) {
    const std::string name = std::get<std::string>(row[0]);
    INFO(name);
    if (name.ends_with("curves")) {
      CHECK_THROWS_WITH(figure_named(fit, name), mentions("psychometric"));
    } else if (name == "forest" || name == "smooths" || name == "states" || name == "decision-check") {
      CHECK_THROWS_AS(figure_named(fit, name), Error);
    } else if (name != "question-N") {
      CHECK_FALSE(figure_named(fit, name).facets.empty());
    }
  }
  CHECK_THAT(figure_named(fit, "coefficients", {}, options).svg(),
             mentions("condition (B vs A)") && mentions("log ms"));
  CHECK(figure_named(fit, "question-1-2", {}, options).title == "Simulated rt");
  CHECK_THROWS_WITH(figure_named(fit, "question-2", {}, options), mentions("has 1 question"));
  CHECK_THROWS_WITH(figure_named(fit, "tarce"), mentions("did you mean \"trace\""));
  CHECK_THROWS_WITH(figure_named(fit, "priors", {.by = {"condition"}}), mentions("takes no \"by\""));
}
