# Writes what a peer needs to sample a case: data.json, and for brms its model.stan.
# Usage: Rscript prepare.R brms|numpyro|marginal CASE FOLDER

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))
source(file.path(here, "design.R"))

write_data <- function(data, folder) {
  jsonlite::write_json(data, file.path(folder, "data.json"), auto_unbox = TRUE, digits = NA, null = "null")
}

prepare_brms <- function(case, folder) {
  if (case$family == "ordered_beta") skip("brms has no ordered beta")
  if (any(vapply(case$priors, \(prior) !is.null(prior$on), NA))) skip("brms has no priors on variances")
  suppressPackageStartupMessages(library(brms))
  family <- brmsfamily(if (case$family == "normal") "gaussian" else case$family, link = case$link)
  formula <- bf(case$formula[[1]], flist = case$formula[-1], nl = case$nonlinear, family = family)
  priors <- do.call(c, lapply(case$priors, \(prior) do.call(set_prior, prior)))
  code <- stancode(formula, case$data, prior = priors, backend = "cmdstanr")
  writeLines(code, file.path(folder, "model.stan"))
  data <- standata(formula, case$data, prior = priors)
  cmdstanr::write_stan_json(unclass(data), file.path(folder, "data.json"))
}

prepare_numpyro <- function(case, folder) write_data(design_of(case), folder)

prepare_marginal <- function(case, folder) {
  if (!is_linear_mixed(case)) skip("not a linear mixed model")
  groups <- Filter(is_group_term, summands(case$formula[[1]][[3]]))
  if (length(groups) != 1) skip("more than one grouping")
  design <- design_of(case)
  predictor <- design$predictors[[1]]
  group <- predictor$groups[[1]]
  if (!is.null(group$lkj) || !identical(group$effects, predictor$coefficients)) {
    skip("not every coefficient varies independently")
  }
  scales <- c(group$priors, list(design$priors$sigma))
  field <- \(priors, read) I(unlist(lapply(priors, read)))
  if (any(field(predictor$priors, \(p) p$kind) != "normal", field(scales, \(p) p$kind) != "inv_gamma",
          length(field(scales, \(p) p$lower %||% numeric())) > 0)) {
    skip("the priors are not normal and inverse gamma")
  }

  y <- if (case$family == "lognormal") log(design$y) else design$y
  fits <- unname(lapply(split(seq_along(y), group$level), \(i) lm.fit(predictor$x[i, , drop = FALSE], y[i])))
  if (any(vapply(fits, \(fit) fit$rank, 0) < ncol(predictor$x))) skip("a participant lacks a condition")
  write_data(list(
    J = length(fits), K = ncol(predictor$x),
    estimate = lapply(fits, \(fit) I(unname(fit$coefficients))),
    unscaled_covariance = lapply(fits, \(fit) chol2inv(qr.R(fit$qr))),
    residual_squares = sum(vapply(fits, \(fit) sum(fit$residuals^2), 0)),
    residual_df = sum(vapply(fits, \(fit) fit$df.residual, 0)),
    centre = predictor$centre,
    prior_mean = field(predictor$priors, \(p) p$arguments[1]),
    prior_sd = field(predictor$priors, \(p) p$arguments[2]),
    lower_bound = lapply(predictor$priors, \(p) p$lower %||% "-Inf"),
    prior_shape = field(scales, \(p) p$arguments[1]),
    prior_scale = field(scales, \(p) p$arguments[2]),
    prior_power = field(scales, \(p) 1 + p$on_variance)
  ), folder)
}

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) != 3) stop("usage: Rscript prepare.R brms|numpyro|marginal CASE FOLDER")
prepare <- list(brms = prepare_brms, numpyro = prepare_numpyro, marginal = prepare_marginal)[[arguments[1]]]
prepare(read_case(arguments[2]), arguments[3])
