// The sweep's further families, combinators and terms, most as a change to a basic blueprint.
#pragma once

#include <cmath>
#include <string>

#include "blueprints.hpp"
#include "lindley/family/catalogue.hpp"

namespace trust {

inline constexpr Index most_dear_rows = 600;

inline Blueprint named(Blueprint blueprint, const std::string& name) {
  blueprint.family.name = name;
  return blueprint;
}

inline Blueprint with_one_formula(Blueprint blueprint) {
  blueprint.modelled.resize(1);
  return blueprint;
}

inline Blueprint plain_normal(Rng& rng) { return with_one_formula(continuous(rng, "normal")); }

inline Blueprint waiting_time(Rng& rng, const std::string& name) {
  Blueprint blueprint = skewed(rng, name);
  const double mean = std::exp(blueprint.modelled[0].value);
  double& shape = blueprint.scalars["shape"];
  if (name == "weibull") shape = std::sqrt(shape);
  if (name.ends_with("inverse_gaussian")) shape *= mean;
  blueprint.scalars["ndt"] = mean * log_uniform(rng, 0.1, 2);
  return blueprint;
}

inline Blueprint skew_normal(Rng& rng, const std::string& name) {
  Blueprint blueprint = continuous(rng, name);
  blueprint.scalars["alpha"] = 4 * rng.normal();
  return blueprint;
}

inline Blueprint share(Rng& rng, const std::string& name) {
  return {.family = {name},
          .response = Blueprint::Response::share,
          .modelled = {{"mu", 0.5 * rng.normal(), 0.3, true}},
          .scalars = {{"phi", log_uniform(rng, 5, 60)}}};
}

inline Blueprint overdispersed(Rng& rng, const std::string& name) {
  Blueprint blueprint = named(accuracy(rng, "binomial"), name);
  blueprint.scalars["phi"] = log_uniform(rng, 2, 50);
  return blueprint;
}

inline Blueprint angle(Rng& rng, const std::string& name) {
  const double memory = between(rng, 0.5, 0.95);
  Blueprint blueprint{.family = {name},
                      .response = Blueprint::Response::angle,
                      .modelled = {{"mu", 0.1 * rng.normal(), 0.1, true}},
                      .scalars = {{"kappa", log_uniform(rng, 2, 40)},
                                  {"memory", memory},
                                  {"swap", between(rng, 0.02, 0.4)},
                                  {"theta1", memory},
                                  {"theta2", 1 - memory}}};
  if (name == "swap_mixture") blueprint.left = "y | vreal(2.5 * sin(7 * z))";
  return blueprint;
}

inline Blueprint inflated(Rng& rng, const std::string& name) {
  Blueprint blueprint = name.ends_with("poisson") || name.ends_with("negbinomial") ? counts(rng, name)
                        : name.ends_with("binomial")                               ? overdispersed(rng, name)
                        : name.ends_with("beta")                                   ? share(rng, name)
                        : name.ends_with("gamma")                                  ? skewed(rng, name)
                                                                                   : continuous(rng, name);
  for (const char* chance : {"zi", "hu", "zoi", "coi"})
    blueprint.scalars[chance] = log_uniform(rng, 0.01, 0.6);
  blueprint.least_rows = 8;
  return blueprint;
}

inline Blueprint choice(Rng& rng, const std::string& name) {
  return {.family = {.name = name, .constants = {{"categories", 3 + rng.below(2)}}},
          .response = Blueprint::Response::category,
          .modelled = {{"mu", 0.5 * rng.normal(), 0.5, true}},
          .merges = true};
}

inline Blueprint sequential_rating(Rng& rng, const std::string& name) {
  Blueprint blueprint = rating(rng, name);
  if (name == "acat") blueprint.family.link = "logit";
  return blueprint;
}

inline Blueprint metacognition(Rng& rng, const std::string& name) {
  return {.family = {.name = name, .constants = {{"categories", 3}}},
          .response = Blueprint::Response::category,
          .modelled = {{"mu", between(rng, -0.6, 0.2), 0.15, true}},
          .scalars = {{"dprime", between(rng, 0.7, 2.5)},
                      {"criterion", 0.3 * rng.normal()},
                      {"below", between(rng, 0.3, 1)},
                      {"above", between(rng, 0.3, 1)}},
          .merges = true,
          .left = "y | dec(choice) + vreal(late)",
          .least_rows = 20};
}

inline Blueprint accumulation(Rng& rng, const std::string& name) {
  const double drift = name == "wiener" ? 1.5 * rng.normal()
                       : name == "lba"  ? between(rng, 1, 3)
                                        : between(rng, 0, 1);
  return {.family = {name},
          .response = Blueprint::Response::positive,
          .modelled = {{"mu", drift, name == "wiener" || name == "lba" ? 0.4 : 0.15, true}},
          .scalars = {{"bs", between(rng, 0.8, 2.5)},
                      {"ndt", between(rng, 0.1, 0.5)},
                      {"bias", between(rng, 0.35, 0.65)},
                      {"sigma", between(rng, 0.3, 0.9)},
                      {"start", between(rng, 0.3, 1)},
                      {"gap", between(rng, 0.3, 1)}},
          .noise = 0.15,
          .left = "y | dec(choice)",
          .least_rows = 20,
          .most_rows = most_dear_rows};
}

inline Blueprint with_contaminants(Rng& rng, const std::string& name) {
  Blueprint blueprint = named(with_one_formula(continuous(rng, "lognormal")), name);
  const double guessed = log_uniform(rng, 0.005, 0.2);
  blueprint.family.bounds = {0, 6 * std::exp(blueprint.modelled[0].value)};
  blueprint.scalars.insert({{"theta1", 1 - guessed}, {"theta2", guessed}});
  blueprint.merges = false;
  return blueprint;
}

inline Blueprint learning(Rng& rng, const std::string& /*name*/) {
  return {.family = {"bernoulli"},
          .response = Blueprint::Response::binary,
          .modelled = {{"rate", between(rng, -2, 0.5), 0.4, true, normal(-1, 1.5)},
                       {"gain", between(rng, 0.5, 2), 0.3, chance(rng, 0.5), normal(1, 1)}},
          .curve = "exp(gain) * (q1 - q0)",
          .state = {.by = {"subject"},
                    .order = "trial",
                    .start = {{"q0", "0.5"}, {"q1", "0.5"}},
                    .update = {{"q0", "q0 + (1 - y) * inv_logit(rate) * (reward - q0)"},
                               {"q1", "q1 + y * inv_logit(rate) * (reward - q1)"}},
                    .feedback = {{"reward", "bernoulli(0.3 + 0.4 * y)"}}},
          .least_rows = 10};
}

// se() or weights().
inline Blueprint weighted(Rng& rng, const std::string& name) {
  Blueprint blueprint = plain_normal(rng);
  const std::string spread = "exp(z / 2)", noise = std::to_string(blueprint.noise);
  blueprint.left = name == "se()" ? "y | se(" + noise + " * " + spread + ")" : "y | weights(" + spread + ")";
  return blueprint;
}

// cens() or trunc(), at quantiles of the simulated times.
inline Blueprint limited(Rng& rng, const std::string& name) {
  Blueprint blueprint = chance(rng, 0.5) ? waiting_time(rng, "weibull") : continuous(rng, "lognormal");
  const std::string low = "quantile(y, " + std::to_string(between(rng, 0, 0.15)) + ")",
                    high = "quantile(y, " + std::to_string(between(rng, 0.6, 0.99)) + ")";
  Blueprint::Observed& observed = blueprint.observed = {{{"low", low}, {"high", high}}, "", "y ~"};
  if (name == "cens()") {
    observed.columns.insert(observed.columns.end(),
                            {{"side", "(y > high) - (y < low)"}, {"y", "pmin(pmax(y, low), high)"}});
    observed.fitted = "y | cens(side) ~";
  } else {
    observed.filter = "y > low & y < high";
    observed.fitted = "y | trunc(lb = low, ub = high) ~";
  }
  blueprint.least_rows = 12;
  return blueprint;
}

inline Blueprint rating_with(Rng& rng, const std::string& name) {
  Blueprint blueprint = sequential_rating(rng, name == "cs()" ? "acat" : "cumulative");
  blueprint.observed = {.simulated = "y ~ cond"};
  if (name == "disc") {
    blueprint.observed = {.formulas = {"disc ~ 0 + late"}};
  } else if (name == "gaps") {
    blueprint.observed = {.formulas = {"gaps ~ 0 + (1 | subject)"}};
    blueprint.least_participants = 2;
  } else {
    blueprint.observed.fitted = name == "cs()" ? "y ~ cs(cond)" : "y | thres(gr = late) ~ cond";
  }
  blueprint.least_rows = 20;
  return blueprint;
}

// The name is the term.
inline Blueprint with_term(Rng& rng, const std::string& name) {
  const bool is_serial = name.starts_with("ar(");
  Blueprint blueprint = is_serial || chance(rng, 0.6) ? plain_normal(rng) : counts(rng, "poisson");
  blueprint.terms = " + " + name;
  blueprint.may_cross = !is_serial;  // the reference sampler moves one level at a time
  blueprint.scalars.insert({{"ar", between(rng, -0.5, 0.95)}, {"simo", 1.0 / 3}});
  blueprint.merges = false;
  blueprint.least_rows = 20;
  return blueprint;
}

// me() or mi().
inline Blueprint with_latent_covariate(Rng& rng, const std::string& name) {
  Blueprint blueprint = name == "mi()" ? plain_normal(rng) : with_term(rng, "z");
  blueprint.terms = " + z";
  blueprint.merges = false;
  blueprint.least_rows = 20;
  const std::string error = std::to_string(log_uniform(rng, 0.1, 1));
  blueprint.observed = {{{"se", error}, {"z", "z + se * error"}}, "", " + z", " + me(z, se)"};
  if (name == "mi()")
    blueprint.observed = {
        {{"z", "ifelse(rank(error) <= n() / 5, NA, z)"}}, "", " + z", " + mi(z)", {"z | mi() ~ 1"}};
  blueprint.most_rows = most_dear_rows;
  return blueprint;
}

// The name is the grouping.
inline Blueprint with_grouping(Rng& rng, const std::string& name) {
  Blueprint blueprint = chance(rng, 0.5) ? plain_normal(rng) : accuracy(rng, "bernoulli");
  blueprint.grouping = name;
  blueprint.scalars["df"] = log_uniform(rng, 2, 30);
  blueprint.least_participants = 4;
  return blueprint;
}

inline Blueprint two_responses(Rng& rng, const std::string& /*name*/) {
  Blueprint blueprint = plain_normal(rng);
  blueprint.left = "mvbind(y, w)";
  blueprint.bar = " | p | ";
  blueprint.scalars["rescor"] = between(rng, -0.9, 0.9);
  blueprint.least_rows = 8;
  return blueprint;
}

}  // namespace trust
