// The models whose calibration is checked: briefly by the tests, and at length by a benchmark.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/study/simulator.hpp"

namespace calibration_cases {

using namespace lindley;

struct Case {
  std::string name;
  AnyModel model;
};

struct Logistic {
  std::string name = "logistic";
  std::array<FamilyParameter, 2> parameters{{{"mu"}, {"s", Link::log}}};

  static auto log_density(auto y, auto mu, auto s) {
    return (mu - y) / s - log(s) - 2 * log1p_exp((mu - y) / s);
  }
  static double mean(double mu, double /*s*/) { return mu; }
  static double simulate(Rng& rng, double mu, double s) { return mu + s * logit(rng.uniform()); }
};

inline AnyModel planned(const ModelPlan& plan, const Experiment& experiment) {
  return detail::planned_model(plan, trials_of(experiment));
}

inline std::vector<Prior> unit_priors(const std::vector<Prior>& more = {}) {
  std::vector<Prior> priors{prior(coefficients(), normal(0, 0.5)), prior(sd(), normal(0, 0.5))};
  priors.insert(priors.end(), more.begin(), more.end());
  return priors;
}

inline Experiment two_conditions(int participants, int trials) {
  return {.participants = participants, .trials = trials, .within = {{"cond", {"a", "b"}}, {"n", {6}}}};
}

inline Prior own(const char* name, Distribution distribution) {
  return prior(family_parameter(name), std::move(distribution));
}

inline Prior usual_sigma() { return prior(sigma(), lognormal(-0.7, 0.3)); }
inline Prior centred_at(double mean, double spread) { return prior(intercept(), normal(mean, spread)); }

inline std::vector<Case> family_cases() {
  const Prior centre = centred_at(0, 0.7), width = usual_sigma();
  std::vector<Case> cases;
  const auto add = [&](const FamilySpec& spec, const std::vector<Prior>& priors,
                       const std::string& left = "y") {
    cases.push_back({spec.name + (spec.link.empty() ? "" : " " + spec.link),
                     planned({family_from(spec), {left + " ~ cond + (1 | subject)"}, unit_priors(priors)},
                             two_conditions(6, 4))});
  };
  add({"normal"}, {centre, width});
  add({"lognormal"}, {centre, width});
  add({"student"}, {centre, width, own("nu", gamma(4, 0.5))});
  add({"shifted_lognormal"}, {centre, width, own("ndt", uniform(0, 1))});
  add({"exgaussian"}, {centre, width, own("beta", lognormal(-0.5, 0.3))});
  add({"gamma"}, {centre, own("shape", lognormal(1, 0.7))});
  add({"poisson"}, {centre});
  add({"negbinomial"}, {centre, own("shape", lognormal(1, 0.5))});
  add({.name = "ordered_beta", .bounds = {0, 100}},
      {centre, own("phi", lognormal(2.5, 0.3)), prior(cutpoints(), dirichlet({2, 8, 2}))});
  for (const char* link : {"logit", "probit", "cloglog"}) {
    add({"bernoulli", link}, {centre});
    add({"binomial", link}, {centre}, "y | trials(n)");
    add({.name = "cumulative", .link = link, .constants = {{"categories", 4}}}, {});
  }
  for (const auto& [name, left] : {std::pair{"bernoulli", "y"}, {"binomial", "y | trials(n)"}}) {
    cases.push_back({std::string(name) + " identity", planned({family_from({name, "identity"}),
                                                               {std::string(left) + " ~ 0 + cond"},
                                                               {prior(coefficients(), beta(2, 2))}},
                                                              two_conditions(6, 4))});
  }
  cases.push_back({"own family", planned({erase_family<Logistic>(),
                                          {"y ~ cond + (1 | subject)"},
                                          unit_priors({centre, own("s", lognormal(-0.7, 0.3))})},
                                         two_conditions(6, 4))});
  return cases;
}

inline std::vector<Case> psychometric_cases() {
  std::vector<Case> cases;
  const auto add = [&](const std::string& curve, const std::map<std::string, double>& constants) {
    const bool logged = curve == "weibull";
    std::vector<Prior> priors{prior(coefficients().of("alpha"), normal(logged ? 1 : 3, logged ? 0.2 : 0.5)),
                              prior(coefficients().of("beta"), normal(logged ? 1 : 0, 0.3)),
                              prior(sd().of("alpha"), normal(0, logged ? 0.2 : 0.5))};
    if (!constants.contains("lapse")) priors.push_back(prior(coefficients().of("lambda"), normal(-3, 0.5)));
    if (constants.contains("model_guess"))
      priors.push_back(prior(coefficients().of("gamma"), normal(-2, 0.5)));
    cases.push_back({"psychometric " + curve,
                     planned({family_from({.name = "psychometric", .curve = curve, .constants = constants}),
                              {"y | trials(n) ~ level", "alpha ~ 1 + (1 | subject)"},
                              priors},
                             {.participants = 6, .within = {{"level", {1, 2, 3, 4, 6}}, {"n", {10}}}})});
  };
  add("normal", {});
  add("logistic", {{"lapse", 0.04}});
  add("gumbel", {{"model_guess", 1}});
  add("weibull", {{"alternatives", 2}});
  return cases;
}

inline std::vector<Case> structure_cases() {
  const Prior centre = centred_at(0, 0.7), width = usual_sigma();
  const Experiment crossed{.participants = 6, .items = 6, .counterbalanced = {{"cond", {"a", "b"}}}};
  const std::string slopes = "y ~ cond + (1 + cond | subject) + (1 | item)";
  std::vector<Case> cases;
  for (const Method method : {Method::collapsed, Method::partly_collapsed, Method::transported}) {
    cases.push_back({"crossed " + method_name(method), planned({.formulas = {slopes},
                                                                .priors = unit_priors({centre, width}),
                                                                .options = {.method = method}},
                                                               crossed)});
  }
  cases.push_back(
      {"crossed bernoulli", planned({erase_family<Bernoulli>(), {slopes}, unit_priors({centre})}, crossed)});
  cases.push_back({"bounded and heavy-tailed priors",
                   planned({.formulas = {"y ~ cond + x + (1 | subject)"},
                            .priors = {centre, width, prior(coefficient("condb"), normal(0, 0.5), {.lb = 0}),
                                       prior(coefficient("x"), student_t(4, 0, 0.3)),
                                       prior(sd(), inv_gamma(3, 0.7), {.on_variance = true})}},
                           {.participants = 6,
                            .trials = 2,
                            .within = {{"cond", {"a", "b"}}},
                            .covariates = {{"x", normal(2, 1), Covariate::Unit::trial}}})});
  cases.push_back({"distributional",
                   planned({.formulas = {"y ~ cond + (1 | p | subject)", "sigma ~ cond + (1 | p | subject)"},
                            .priors = unit_priors({centre, prior(intercept().of("sigma"), normal(-0.7, 0.3)),
                                                   prior(coefficients().of("sigma"), normal(0, 0.3)),
                                                   prior(sd().of("sigma"), normal(0, 0.3))})},
                           two_conditions(6, 5))});
  cases.push_back(
      {"nonlinear",
       planned({.formulas = {"y ~ a * exp(-exp(r) * t)", "a ~ 1 + (1 | subject)", "r ~ 1"},
                .priors = {prior(coefficients().of("a"), normal(5, 1)), prior(sd().of("a"), normal(0, 0.5)),
                           prior(coefficients().of("r"), normal(-1, 0.3)), width}},
               {.participants = 6, .within = {{"t", {0, 1, 2, 4, 8}}}})});
  return cases;
}

inline std::vector<Case> further_family_cases() {
  const Prior centre = centred_at(0, 0.7), shape = own("shape", lognormal(1, 0.4)),
              phi = own("phi", lognormal(2, 0.3)), ndt = own("ndt", uniform(0.1, 0.4)),
              kappa = own("kappa", lognormal(2, 0.3)), zi = own("zi", beta(3, 9)), hu = own("hu", beta(3, 9)),
              steps = prior(cutpoints(), normal(0, 1));
  Experiment experiment = two_conditions(4, 2);
  experiment.within.push_back({"old", {0, 1}});
  std::vector<Case> cases;
  const auto add = [&](const FamilySpec& spec, std::vector<Prior> priors, const std::string& left = "y") {
    priors.insert(priors.end(), {prior(coefficients(), normal(0, 0.3)), prior(sd(), normal(0, 0.3))});
    cases.push_back({spec.name + (spec.constants.contains("drift_variability") ? " with sv" : ""),
                     planned({family_from(spec), {left + " ~ cond + (1 | subject)"}, priors}, experiment)});
  };
  add({"weibull"}, {centre, shape});
  add({"exponential"}, {centre});
  add({"inverse_gaussian"}, {centre, shape});
  add({"shifted_inverse_gaussian"}, {centre, shape, ndt});
  add({"skew_normal"}, {centre, usual_sigma(), own("alpha", normal(2, 1))});
  add({"beta"}, {centre, phi});
  add({"beta_binomial"}, {centre, phi}, "y | trials(n)");
  add({"geometric"}, {centre});
  add({"von_mises"}, {centred_at(0, 0.3), kappa});
  add({"swap_mixture"}, {centred_at(0, 0.1), kappa, own("memory", beta(16, 3)), own("swap", beta(3, 12))},
      "y | vreal(4 * old - 2)");
  for (const char* name : {"acat", "sratio", "cratio"})
    add({.name = name, .link = name[0] == 'c' ? "cloglog" : "logit", .constants = {{"categories", 3}}},
        {steps});
  add({.name = "categorical", .constants = {{"categories", 3}}}, {centre});
  std::vector<Prior> observer{centred_at(0, 0.2), own("dprime", normal(1.5, 0.3)),
                              own("criterion", normal(0, 0.3))};
  for (const char* name : {"below1", "below2", "above1", "above2"})
    observer.push_back(own(name, lognormal(-0.5, 0.3)));
  add({.name = "meta_d", .constants = {{"categories", 3}}}, observer, "y | dec(choice) + vreal(old)");

  add({"zero_inflated_poisson"}, {centre, zi});
  add({"zero_inflated_negbinomial"}, {centre, shape, zi});
  add({"zero_inflated_binomial"}, {centre, zi}, "y | trials(n)");
  add({"zero_inflated_beta_binomial"}, {centre, phi, zi}, "y | trials(n)");
  add({"zero_inflated_beta"}, {centre, phi, zi});
  add({"hurdle_poisson"}, {centre, hu});
  add({"hurdle_negbinomial"}, {centre, shape, hu});
  add({"hurdle_gamma"}, {centre, shape, hu});
  add({"hurdle_lognormal"}, {centre, usual_sigma(), hu});
  add({"zero_one_inflated_beta"}, {centre, phi, own("zoi", beta(3, 9)), own("coi", beta(4, 4))});

  const std::string timed = "y | dec(choice)";
  const Prior bs = own("bs", lognormal(0.4, 0.2)), bias = own("bias", beta(20, 20));
  add({"wiener"}, {centre, bs, ndt, bias}, timed);
  add({.name = "wiener", .constants = {{"drift_variability", 1}}},
      {centre, bs, ndt, bias, own("sv", lognormal(0, 0.3))}, timed);
  add({"racing_diffusion"}, {centred_at(0.7, 0.3), bs, ndt}, timed);
  add({"lba"},
      {centred_at(2, 0.5), own("start", lognormal(-0.7, 0.2)), own("gap", lognormal(-0.5, 0.2)), ndt}, timed);
  experiment.labels = {{"choice", {"red", "green", "blue"}}};
  add({"lognormal_race"}, {centred_at(0.5, 0.3), usual_sigma(), ndt}, timed);
  return cases;
}

inline std::vector<Case> composed_family_cases() {
  const Experiment experiment = two_conditions(4, 4);
  const Prior slope = prior(coefficients(), normal(0, 0.3));
  const FamilySpec density{.name = "custom",
                           .parameters = {{"mu", "identity"}, {"s", "log"}},
                           .log_density = "(mu - y) / s - log(s) - 2 * log1p_exp((mu - y) / s)"},
      tree{.name = "custom",
           .parameters = {{"d", "logit"}, {"g", "logit"}},
           .probabilities = {{"sure", "d"}, {"yes", "(1 - d) * g"}, {"no", "(1 - d) * (1 - g)"}}};
  return {
      {"mixture in order", planned({family_from({"mixture(normal, normal)"}),
                                    {"y ~ 1"},
                                    {centred_at(0, 1), own("sigma1", lognormal(-0.5, 0.2)),
                                     own("sigma2", lognormal(-0.5, 0.2)), own("theta", dirichlet({6, 6}))}},
                                   experiment)},
      {"mixture with guesses",
       planned({family_from({"mixture(von_mises, uniform)"}),
                {"y ~ 0", "theta1 ~ 1 + (1 | subject)"},
                {own("kappa1", lognormal(2, 0.3)), prior(intercept().of("theta1"), normal(1, 0.5)),
                 prior(sd().of("theta1"), normal(0, 0.5))}},
               experiment)},
      {"typed density",
       planned(
           {family_from(density), {"y ~ cond"}, {centred_at(0, 0.7), slope, own("s", lognormal(-0.7, 0.3))}},
           experiment)},
      {"typed tree",
       planned({family_from(tree), {"y ~ cond"}, {centred_at(0, 0.7), slope, own("g", beta(4, 4))}},
               experiment)}};
}

// Four participants in two groups, with eight trials each. The response y gives the limits of cens().
inline Table term_rows() {
  Table rows = trials_of({.participants = 4,
                          .trials = 8,
                          .between = {{"group", {"p", "q"}}},
                          .covariates = {{"x", normal(0, 1), Covariate::Unit::trial}}});
  for (const auto& [name, expression] : {std::pair{"cond", "ifelse(trial > 4, 'b', 'a')"},
                                         {"late", "as.numeric(trial > 4)"},
                                         {"dose", "floor((trial + 1) / 2)"},
                                         {"n", "6 + 0 * trial"},
                                         {"se", "0.2 + trial / 20"},
                                         {"kept", "as.numeric(trial != subject)"},
                                         {"code", "ifelse(trial < 3, -1, ifelse(trial < 6, 1, 2))"},
                                         {"y", "0.5 + trial / 10"},
                                         {"gappy", "ifelse(trial == subject, NA, x)"}})
    rows = derive(rows, name, expression);
  return rows;
}

inline std::vector<Case> term_cases() {
  const Table rows = term_rows();
  const Prior centre = centred_at(0, 0.7), width = usual_sigma(),
              slope = prior(coefficients(), normal(0, 0.5)), spread = prior(sd(), normal(0, 0.5)),
              wiggle = own("sds", normal(0, 0.5));
  const FamilySpec rating{.name = "cumulative", .link = "probit", .constants = {{"categories", 4}}};
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const FamilySpec& spec, const Formulas& formulas,
                       const std::vector<Prior>& priors) {
    cases.push_back({name, detail::planned_model({family_from(spec), formulas.texts, priors}, rows)});
  };
  add("se()", {"normal"}, "z | se(se) ~ x + (1 | subject)", unit_priors({centre}));
  add("se() and sigma", {"student"}, "z | se(se, sigma = TRUE) ~ x",
      {centre, slope, width, own("nu", gamma(4, 0.5))});
  // Other weights give a posterior that no simulation implies.
  add("weights()", {"lognormal"}, "z | weights(kept) ~ x + (1 | subject)", unit_priors({centre, width}));
  add("trunc()", {"lognormal"}, "z | trunc(lb = 0.5, ub = 2) ~ cond + (1 | subject)",
      unit_priors({centred_at(0, 0.3), width}));
  add("cbind()", {"binomial"}, "cbind(z, n - z) ~ x", {centre, slope});
  cases.push_back(
      {"cens()", AnyModel(family_from({"weibull"}), "y | cens(code, y + 0.5) ~ x + (1 | subject)", rows,
                          unit_priors({centred_at(0, 0.3), own("shape", lognormal(1, 0.3))}))});

  add("disc", rating, {"z ~ late + (1 | subject)", "disc ~ 0 + late"},
      unit_priors({prior(coefficients().of("disc"), normal(0, 0.3))}));
  add("thres(gr)", rating, "z | thres(gr = cond) ~ x", {slope});
  add("gaps", rating, {"z ~ x", "gaps ~ 0 + (1 | subject)"},
      {slope, prior(sd().of("gap1"), normal(0, 0.3)), prior(sd().of("gap2"), normal(0, 0.3))});
  add("cs()", {.name = "acat", .constants = {{"categories", 3}}}, "z ~ x + cs(cond)",
      {slope, prior(cutpoints(), normal(0, 1))});

  add("mo()", {"normal"}, "z ~ mo(dose) + (1 | subject)", unit_priors({centre, width}));
  add("mo() of counts", {"poisson"}, "z ~ mo(dose)", {centre, prior(coefficients(), normal(0.3, 0.2))});
  add("s()", {"normal"}, "z ~ s(x, k = 5)", {centre, slope, width, wiggle});
  add("s() by participant", {"bernoulli"}, "z ~ s(x, subject, bs = 'fs', k = 4)", {centre, wiggle});
  add("bs() and ns()", {"normal"}, "z ~ bs(x, df = 4) + ns(trial, 2)", {centre, slope, width});
  add("ar()", {"normal"}, "z ~ x + ar(trial, subject, p = 2) + (1 | subject)",
      unit_priors({centre, width, own("ar", normal(0.1, 0.25))}));
  add("me()", {"normal"}, "z ~ me(x, se)",
      {centre, slope, width, own("meanme", normal(0, 0.5)), own("sdme", lognormal(0, 0.2))});
  add("gr(by)", {"normal"}, "z ~ x + (1 | gr(subject, by = group))", unit_priors({centre, width}));
  add("Student t effects", {"normal"}, "z ~ x + (1 | gr(subject, dist = 'student'))",
      unit_priors({centre, width, own("df", gamma(8, 2))}));

  add("rescor", {"normal"}, "mvbind(z, w) ~ cond + (1 | p | subject)", unit_priors({centre, width}));
  add("mixed families", {.parts = {{"lognormal"}, {"bernoulli"}}},
      {"z ~ x + (1 | p | subject)", "w ~ cond + (1 | p | subject)"}, unit_priors({centre, width}));
  add("mediation", {.parts = {{"normal"}, {"normal"}}}, {"z ~ m + cond", "m ~ cond"}, {centre, slope, width});
  cases.push_back(
      {"mi()", Model<Normal>({"y ~ mi(gappy)", "gappy | mi() ~ cond"}, rows, {centre, slope, width})});
  add("mi() with errors", {"normal"}, {"z ~ mi(m)", "m | mi(se) ~ 1"}, {centre, slope, width});
  return cases;
}

// A delta rule drives the choice between two options. With `two_rates`, rewards teach faster or slower than
// their absence does.
inline ModelPlan learner(bool two_rates = false) {
  const std::string rate = two_rates ? "inv_logit(rate + bias * (reward - 0.5))" : "inv_logit(rate)";
  ModelPlan plan{erase_family<Bernoulli>(),
                 {"choice ~ exp(gain) * (q1 - q0)", "rate ~ 1 + (1 | subject)", "gain ~ 1"},
                 {prior(coefficients().of("rate"), normal(-1, 0.7)), prior(sd().of("rate"), normal(0, 0.5)),
                  prior(coefficients().of("gain"), normal(1.3, 0.4))},
                 {.state = {.by = {"subject"},
                            .order = "trial",
                            .start = {{"q0", "0.5"}, {"q1", "0.5"}},
                            .update = {{"q0", "q0 + (1 - choice) * " + rate + " * (reward - q0)"},
                                       {"q1", "q1 + choice * " + rate + " * (reward - q1)"}},
                            .feedback = {{"reward", "bernoulli(0.3 + 0.4 * choice)"}}}}};
  if (!two_rates) return plan;
  plan.formulas.emplace_back("bias ~ 1");
  plan.priors.push_back(prior(coefficients().of("bias"), normal(0, 1.5)));
  return plan;
}

inline std::vector<Case> state_cases() {
  ModelPlan diffusion = learner();
  diffusion.family = erase_family<Wiener>();
  diffusion.formulas.front() = "rt | dec(choice) ~ exp(gain) * (q1 - q0)";
  diffusion.priors.insert(diffusion.priors.end(), {own("bs", lognormal(0.4, 0.2)),
                                                   own("ndt", uniform(0.1, 0.4)), own("bias", beta(20, 20))});
  return {{"state", planned(learner(), {.participants = 4, .trials = 20})},
          {"state of a drift", planned(diffusion, {.participants = 4, .trials = 8})}};
}

inline std::vector<Case> joined_cases(std::initializer_list<std::vector<Case>> lists) {
  std::vector<Case> cases;
  for (const std::vector<Case>& more : lists) cases.insert(cases.end(), more.begin(), more.end());
  return cases;
}

inline std::vector<Case> basic_cases() {
  return joined_cases({family_cases(), psychometric_cases(), structure_cases()});
}

// Too many for the tests to give each more than a few replicates.
inline std::vector<Case> further_cases() {
  return joined_cases({further_family_cases(), composed_family_cases(), term_cases(), state_cases()});
}

inline std::vector<Case> all_cases() { return joined_cases({basic_cases(), further_cases()}); }

}  // namespace calibration_cases
