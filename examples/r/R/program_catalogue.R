# Do not edit: written by examples/cli/write_catalogue.py.

normal <- family_function("normal")
lognormal <- family_function("lognormal")
student <- family_function("student")
shifted_lognormal <- family_function("shifted_lognormal")
exgaussian <- family_function("exgaussian")
weibull <- family_function("weibull")
exponential <- family_function("exponential")
inverse_gaussian <- family_function("inverse_gaussian")
shifted_inverse_gaussian <- family_function("shifted_inverse_gaussian")
skew_normal <- family_function("skew_normal")
Beta <- family_function("beta", "Beta") # nolint
beta_binomial <- family_function("beta_binomial")
geometric <- family_function("geometric")
von_mises <- family_function("von_mises")
swap_mixture <- family_function("swap_mixture")
wiener <- family_function("wiener")
lognormal_race <- family_function("lognormal_race")
racing_diffusion <- family_function("racing_diffusion")
lba <- family_function("lba")
bernoulli <- family_function("bernoulli")
negbinomial <- family_function("negbinomial")
ordered_beta <- family_function("ordered_beta")
cumulative <- family_function("cumulative")
acat <- family_function("acat")
sratio <- family_function("sratio")
cratio <- family_function("cratio")
categorical <- family_function("categorical")
meta_d <- family_function("meta_d")
psychometric <- family_function("psychometric")
custom <- family_function("custom")
zero_inflated_poisson <- family_function("zero_inflated_poisson")
zero_inflated_negbinomial <- family_function("zero_inflated_negbinomial")
zero_inflated_binomial <- family_function("zero_inflated_binomial")
zero_inflated_beta_binomial <- family_function("zero_inflated_beta_binomial")
zero_inflated_beta <- family_function("zero_inflated_beta")
hurdle_poisson <- family_function("hurdle_poisson")
hurdle_negbinomial <- family_function("hurdle_negbinomial")
hurdle_gamma <- family_function("hurdle_gamma")
hurdle_lognormal <- family_function("hurdle_lognormal")
zero_one_inflated_beta <- family_function("zero_one_inflated_beta")

ask_predict <- function(fit, ..., outcome = NULL, resp = NULL, at = NULL, per_trial = FALSE, data = NULL,
                        allow_new_levels = FALSE, target = NULL, target_of = NULL, level = NULL, prior = FALSE,
                        seed = NULL) {
  ask_from(environment(), "predict")
}

ask_means <- function(fit, by = NULL, ..., slope = NULL, outcome = NULL, resp = NULL, at = NULL, weights = NULL,
                      target = NULL, target_of = NULL, pairs = FALSE, contrast = NULL, reference = NULL,
                      custom = NULL, within = NULL, interaction = FALSE, reverse = FALSE, ratio = FALSE,
                      equal_tailed = FALSE, hypothesis = NULL, low = NULL, high = NULL, percent = NULL,
                      cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL, multiple = NULL,
                      log_response = FALSE, level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "means")
}

ask_averages <- function(fit, variables = NULL, ..., comparison = NULL, step = NULL, slope = NULL, by = NULL,
                         outcome = NULL, resp = NULL, at = NULL, data = NULL, allow_new_levels = FALSE,
                         target = NULL, target_of = NULL, pairs = FALSE, contrast = NULL, reference = NULL,
                         custom = NULL, within = NULL, interaction = FALSE, reverse = FALSE, ratio = FALSE,
                         equal_tailed = FALSE, hypothesis = NULL, low = NULL, high = NULL, percent = NULL,
                         cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL, multiple = NULL,
                         log_response = FALSE, level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "averages")
}

ask_effects <- function(fit, effects = NULL, ..., grouping = NULL, totals = FALSE, new = FALSE, shrinkage = FALSE,
                        resp = NULL, equal_tailed = FALSE, hypothesis = NULL, low = NULL, high = NULL,
                        percent = NULL, cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL,
                        multiple = NULL, log_response = FALSE, level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "effects")
}

ask_psychometric <- function(fit, by = NULL, ..., proportions = NULL, participants = FALSE, grouping = NULL,
                             equal_tailed = FALSE, at = NULL, resp = NULL, target = NULL, target_of = NULL,
                             level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "psychometric")
}

ask_membership <- function(fit, ..., resp = NULL, level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "membership")
}

ask_states <- function(fit, states = NULL, ..., resp = NULL, target = NULL, target_of = NULL, level = NULL,
                       prior = FALSE, seed = NULL) {
  ask_from(environment(), "states")
}

ask_forest <- function(fit, ..., resp = NULL, level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "forest")
}

ask_hypothesis <- function(fit, claims = NULL, ..., derive = NULL, hdi = FALSE, level = NULL, prior = FALSE,
                           seed = NULL) {
  ask_from(environment(), "hypothesis")
}

ask_rope <- function(fit, effect = NULL, ..., low = NULL, high = NULL, percent = NULL, cohens_d = NULL, sd = NULL,
                     sd_within = NULL, measurement_error = NULL, multiple = NULL, log_response = FALSE,
                     parameter = NULL, resp = NULL, min_ess = NULL, desired_width = NULL, current_size = NULL,
                     level = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "rope")
}

ask_decide <- function(fit, effect = NULL, ..., actions = NULL, constants = NULL, low = NULL, high = NULL,
                       percent = NULL, cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL,
                       multiple = NULL, log_response = FALSE, resp = NULL, prior = FALSE, seed = NULL) {
  ask_from(environment(), "decide")
}

ask_check <- function(fit, statistics = NULL, ..., scale_ends = FALSE, outside = NULL, quantiles = NULL, by = NULL,
                      binned = NULL, bins = NULL, participants = FALSE, grouping = NULL, draws = NULL,
                      outcome = NULL, resp = NULL, target = NULL, target_of = NULL, level = NULL, prior = FALSE,
                      seed = NULL) {
  ask_from(environment(), "check")
}

ask_evidence <- function(fit, ..., terms = FALSE, inclusion = FALSE, priors = NULL, scales = NULL, test = NULL,
                         value = NULL, density = NULL, order = NULL, for_every = NULL, drop = NULL,
                         keep_variation = FALSE, only_variation = FALSE, drop_group = NULL, drop_parameter = NULL,
                         drop_resp = NULL, repeats = NULL, target_mcse = NULL, method = NULL, seed = NULL) {
  ask_from(environment(), "evidence")
}

ask_compare <- function(fit, ..., models = NULL, name = NULL, prior_odds = NULL, reference = NULL, loo = FALSE,
                        group = NULL, resp = NULL, refits = NULL, target_mcse = NULL, method = NULL, seed = NULL) {
  ask_from(environment(), "compare")
}

ask_loo <- function(fit, ..., group = NULL, resp = NULL, refits = NULL, pointwise = FALSE, r_squared = FALSE,
                    level = NULL, target = NULL, target_of = NULL) {
  ask_from(environment(), "loo")
}

ask_sensitivity <- function(fit, estimates = NULL, ..., threshold = NULL, try = NULL, class = NULL, coef = NULL,
                            group = NULL, dpar = NULL, nlpar = NULL, resp = NULL, lb = NULL, ub = NULL, on = NULL,
                            scenarios = NULL, grid = NULL, test = NULL, log_ml = FALSE, level = NULL, drop = NULL,
                            keep_variation = FALSE, only_variation = FALSE, drop_group = NULL,
                            drop_parameter = NULL, drop_resp = NULL, low = NULL, high = NULL, percent = NULL,
                            cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL, multiple = NULL,
                            log_response = FALSE, target_mcse = NULL, method = NULL, seed = NULL) {
  ask_from(environment(), "sensitivity")
}
