// The report of every family and every kind of term, and the words that it finds for them.
#include "ask/every_model.hpp"

#include <cmath>
#include <string>

#include "lindley/detail/report/references.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/io/formats.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/report/named_figures.hpp"
#include "lindley/report/report.hpp"
#include "report_text.hpp"

using namespace lindley;

namespace {

Fit short_fit(const AnyModel& model) {
  return sample(model, {.chains = 2, .warmup = 60, .draws = 30, .threads = 1});
}

// Nothing is left out, nothing hidden is shown, and each year that is cited has its reference.
std::string whole_report(const Fit& fit) {
  const Report report = make_report(fit, {.threads = 1});
  std::string text = prose(report), shown;
  for (const Chapter& chapter : report.chapters) {
    for (const Section& section : chapter.sections) {
      shown += section.title + '\n';
      for (const Content& content : section.contents) {
        const auto* figure = std::get_if<Figure>(&content.value);
        if (figure == nullptr) continue;
        for (const Facet& facet : figure->facets)
          shown += facet.title + '\n' + detail::joined(facet.y.levels, "\n");
      }
    }
  }
  CHECK_THAT(text, !mentions("Not shown") && !mentions(" nan") && !mentions("level of s") &&
                       !mentions("levels of z"));
  CHECK_THAT(shown, !mentions("step_") && !mentions("zme_") && !mentions("zmi_") && !mentions("Each sm"));
  std::string methods;
  for (const Content& paragraph : report.chapters.back().sections.front().contents)
    methods += std::get<std::string>(paragraph.value);
  for (const detail::CitedWork& work : detail::cited_works)
    detail::replace_everywhere(methods, std::string(work.citation), "");
  CHECK_THAT(methods, !Catch::Matchers::Matches(R"(.*[a-z.], (19|20)\d\d[);].*)"));
  return text;
}

std::string amount_and_interval(const Quantity& x, const std::string& between, const std::string& sign = {}) {
  const auto words = detail::estimate_words(median(x), equal_tailed_interval(x, 0.95), sign);
  return words.estimate + between + ", 95% CI " + words.interval;
}

// With an odd number of draws, the median of a ratio is the ratio at the median.
Fit odd_fit(const std::string& family, const Formulas& formulas) {
  return sample(
      AnyModel(
          family_from({family}), formulas,
          with_columns(balanced_trials(),
                       {{"answer", "ifelse(rating == 1, 'no', ifelse(rating == 2, 'perhaps', 'yes'))"}})),
      {.chains = 1, .warmup = 100, .draws = 201, .threads = 1});
}

}  // namespace

TEST_CASE("every family has a whole report") {
  const std::string name = GENERATE(from_range(family_names()));
  INFO(name);
  const AnyModel model = model_of_family(name);
  const AnyFamily& family = model.likelihood().traits();
  const std::string text = whole_report(short_fit(model));
  CHECK_THAT(text, mentions("For single participants, ") && mentions("for cond b"));
  if (family.has_decisions() || family.response == AnyFamily::Response::nominal)
    CHECK_THAT(text, !mentions("slower") && !mentions("he typical r") && !mentions("he expected r"));
  if (family.has_decisions() && !family.has_categories())
    CHECK_THAT(text, mentions("quantiles of rt within each decision"));
  if (family.has_stimulus)
    CHECK_THAT(text,
               mentions("lapse / 2 + (1 − lapse) inv_logit(z)") && mentions("just-noticeable difference"));
}

TEST_CASE("every kind of term has a whole report, whose methods explain it") {
  const ModelKind kind = GENERATE(from_range(model_kinds()));
  INFO(kind.formulas.texts.front());
  CHECK_THAT(whole_report(short_fit(kind.model())), mentions(kind.words));
}

TEST_CASE("an effect is worded as what its coefficient is") {
  const auto findings = [](const Fit& fit) { return prose(make_report(fit, {.threads = 1}), "Estimates"); };
  const Fit choice = odd_fit("categorical", "answer ~ y");
  CHECK_THAT(findings(choice),
             mentions("The odds of answer = yes rather than no were multiplied by " +
                      amount_and_interval(exp(choice["b_muyes_y"]), " for an increase of 1 in y")));
  const Fit diffusion = odd_fit("wiener", "rt | dec(hit) ~ x");
  CHECK_THAT(findings(diffusion),
             mentions("The drift rate changed by " +
                      amount_and_interval(diffusion["x"], " for an increase of 1 in x")));
  const Fit counts = odd_fit("zero_inflated_poisson", "count ~ y");
  CHECK_THAT(findings(counts),
             mentions("Apart from the extra zeros, the typical count changed by " +
                      amount_and_interval(100 * (exp(counts["y"]) - 1), " for an increase of 1 in y", "%")));
  CHECK_THAT(findings(odd_fit("lognormal", "rt | trunc(ub = 3) ~ cond")),
             mentions("Before truncation, responses were"));
}

TEST_CASE("the figures that only some models have are drawn by name, or refused") {
  const ModelKind kind = GENERATE(from_range(model_kinds()));
  INFO(kind.formulas.texts.front());
  const Fit fit = sample(kind.model(), {.chains = 1, .warmup = 20, .draws = 10, .threads = 1});
  const Design design = fit.model().design().each_response().front();
  for (const auto& [name, exists] :
       {std::pair{"forest", design.family_use().has_standard_errors},
        {"states", design.has_state()},
        {"smooths", kind.formulas.texts.front().find("s(m,") != std::string::npos},
        {"decision-check", false}}) {
    INFO(name);
    const auto draw = [&, figure = name] {
      return figure_named(fit, figure, {.resp = design.response_key()});
    };
    if (exists) {
      CHECK_FALSE(draw().facets.empty());
    } else {
      CHECK_THROWS_AS(draw(), Error);
    }
  }
}
