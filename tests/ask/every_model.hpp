// A small model of each family of the catalogue, and one with each response term and each kind of term.
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/model.hpp"
#include "support/experiment.hpp"
#include "support/learners.hpp"

inline lindley::Table with_columns(lindley::Table table,
                                   const std::vector<std::pair<std::string, std::string>>& columns) {
  for (const auto& [name, expression] : columns) table = derive(table, name, expression);
  return table;
}

// With whichever options the family takes.
inline lindley::AnyFamily family_named(const std::string& name) {
  using lindley::FamilySpec;
  const FamilySpec typed{.name = name,
                         .parameters = {{"mu", "identity"}, {"sigma", "log"}},
                         .log_density = "normal_lpdf(y, mu, sigma)"};
  for (const FamilySpec& spec : {FamilySpec{.name = name, .bounds = {0, 100}},
                                 FamilySpec{.name = name, .curve = "logistic"}, FamilySpec{.name = name}}) {
    try {
      return family_from(spec);
    } catch (const lindley::Error&) {
      continue;
    }
  }
  return family_from(typed);
}

// Four people take turns, in two conditions at six stimuli. Every kind of response follows from one latent y.
inline lindley::Table balanced_trials() {
  lindley::Rng rng(5);
  std::vector<double> subj, second, x, y, noise;
  for (int row = 0; row < 48; ++row) {
    subj.push_back(row % 4);
    second.push_back(row / 4 % 2);
    x.push_back(std::floor(row / 8.0) - 2.5);
    y.push_back(0.4 * second.back() + 0.1 * subj.back() - 0.3 + 0.8 * rng.normal());
    noise.push_back(rng.normal());
  }
  return with_columns({{"subj", subj}, {"second", second}, {"x", x}, {"y", y}, {"noise", noise}},
                      {{"cond", "ifelse(second == 1, 'b', 'a')"},
                       {"rt", "0.2 + exp(0.4 * y - 1)"},
                       {"gated", "rt * (noise > -0.8)"},
                       {"hit", "ifelse(y + noise + x > 0, 1, 0)"},
                       {"side", "ifelse(x > 0, 1, 0)"},
                       {"n", "5"},
                       {"k", "round(5 * plogis(y + x / 2))"},
                       {"count", "floor(exp(y + 0.6))"},
                       {"rating", "pmin(pmax(round(y + 2), 1), 3)"},
                       {"angle", "y / 2"},
                       {"lure", "2"},
                       {"share", "plogis(y)"},
                       {"floored", "share * (noise > -0.8)"},
                       {"bounded", "ifelse(noise > 1, 1, floored)"},
                       {"slider", "100 * bounded"}});
}

// The response of that table which suits the family's traits.
inline std::string left_side_for(const lindley::AnyFamily& family) {
  using Response = lindley::AnyFamily::Response;
  const bool has_zeros = family.has_point_mass(0);
  if (family.has_decisions())
    return family.has_categories() ? "rating | dec(hit) + vreal(side)" : "rt | dec(hit)";
  if (family.has_categories()) return "rating";
  if (family.counts_successes()) return family.response == Response::binary ? "hit" : "k | trials(n)";
  if (family.is_discrete()) return "count";
  if (family.support.upper == std::numbers::pi) return family.takes_columns ? "angle | vreal(lure)" : "angle";
  if (family.support.upper == 1)
    return family.has_point_mass(1) ? "bounded" : (has_zeros ? "floored" : "share");
  if (family.support.upper == 100) return "slider";
  return family.support.lower < 0 ? "y" : (has_zeros ? "gated" : "rt");
}

// The condition and the person change the first parameter, or all those that share the main formula.
inline lindley::AnyModel model_of_family(const std::string& name) {
  using namespace lindley;
  const AnyFamily family = family_named(name);
  const std::string left = left_side_for(family), terms = " ~ cond + (1 | subj)";
  const AnyModel model(
      family,
      family.has_stimulus ? Formulas{left + " ~ x", family.formula_names[0] + terms} : Formulas(left + terms),
      balanced_trials());
  std::vector<Prior> priors;
  for (const Predictor& predictor : model.design().predictors()) {
    if (!predictor.shares_main && &predictor != &model.design().predictors().front()) continue;
    const std::string whose = predictor.is_main ? "" : predictor.name;
    priors.insert(priors.end(), {prior(coefficient("condb").of(whose), normal(0, 0.5)),
                                 prior(sd().of(whose), normal(0, 0.3))});
  }
  return model.with_priors(priors);
}

struct ModelKind {
  std::string family;
  lindley::Formulas formulas;
  std::string words;  // which its methods must have

  [[nodiscard]] lindley::AnyModel model() const {
    using namespace lindley;
    if (family.empty()) return learning_model(learners(4, 14));
    const Table table = with_columns(balanced_trials(), {{"se", "0.3 + 0.1 * subj"},
                                                         {"w", "1 + (x > 0)"},
                                                         {"late", "rt > 0.7"},
                                                         {"lab", "ifelse(subj < 2, 'north', 'south')"},
                                                         {"trial", "2 * x + second"},
                                                         {"dose", "floor((x + 2.5) / 2)"},
                                                         {"m", "x + noise / 2"},
                                                         {"gappy", "ifelse(noise > 1.2, NA, m)"}});
    return {family == "two" ? families(LogNormal{}, Bernoulli{}) : family_from({family}), formulas, table};
  }
};

inline std::vector<ModelKind> model_kinds() {
  return {
      {"normal", "y | se(se) ~ cond + (1 | subj)", "known standard error, se"},
      {"lognormal", "rt | weights(w) ~ cond + (1 | subj)", "multiplied by its weight, w"},
      {"weibull", "rt | cens(late) ~ cond + (1 | subj)", "on the right)"},
      {"lognormal", "rt | trunc(lb = 0.2, ub = 3) ~ cond + (1 | subj)",
       "truncated below at 0.2 and above at 3"},
      {"binomial", "cbind(k, count + 1) ~ cond + (1 | subj)", "counts the successes"},
      {"zero_inflated_poisson",
       {"count ~ cond + (1 | subj)", "zi ~ cond"},
       "zi is the probability of an extra zero"},
      {"cumulative",
       {"rating ~ cond + (1 | subj)", "disc ~ 0 + second"},
       "disc is the reciprocal of the latent SD"},
      {"cumulative", "rating | thres(gr = lab) ~ cond + (1 | subj)",
       "Each level of lab had cutpoints of its own"},
      {"acat", "rating ~ cs(cond) + (1 | subj)", "an effect of their own at each cutpoint"},
      {"multinomial", "cbind(k, count, hit) ~ cond + (1 | subj)", "the reference category"},
      {"mixture(normal, normal)", "y ~ cond", "kept in increasing order"},
      {"mixture(von_mises, uniform)",
       {"angle ~ 0", "theta1 ~ cond + (1 | subj)"},
       "a response from the von Mises component"},
      {"normal", "y ~ mo(dose) + cond + (1 | subj)", "The effect of dose was monotonic"},
      {"normal", "y ~ cond + s(m, k = 5, by = cond) + (1 | subj)", "penalised thin-plate spline"},
      {"normal", "y ~ cond + s(m, k = 4) + s(m, subj, bs = 'fs', k = 4)", "varied across participants"},
      {"normal", "y ~ cond + bs(m, df = 4) + (1 | gr(subj, by = lab))", "SDs of their own in each group"},
      {"student", "y ~ cond + ns(m, 2) + (1 | gr(subj, dist = 'student'))", "by a Student t distribution"},
      {"normal", "y ~ cond + ar(trial, subj) + (1 | subj)",
       "order 1 within each subj, in the order of trial"},
      {"normal", "y ~ me(m, se) + cond + (1 | subj)", "the true ones were parameters"},
      {"normal", {"y ~ mi(gappy) + cond + (1 | subj)", "gappy | mi() ~ x"}, "missing at random"},
      {"normal", "mvbind(y, k, gappy) ~ cond + (1 | p | subj)", "residuals could correlate"},
      {"two", {"rt ~ cond + (1 | p | subj)", "hit ~ x + (1 | p | subj)"}, "the responses were independent"},
      {"", "a delta rule", "After each trial, q0 became"}};
}
