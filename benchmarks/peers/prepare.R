# Writes what a peer needs to sample a case: data.json, and for brms its model.stan.
# Usage: Rscript prepare.R brms|numpyro|rstanarm|marginal CASE FOLDER

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))
source(file.path(here, "design.R"))

write_data <- function(data, folder) {
  jsonlite::write_json(data, file.path(folder, "data.json"), auto_unbox = TRUE, digits = NA, null = "null")
}

brms_formula <- function(case) {
  known <- c(normal = "gaussian", gamma = "Gamma", inverse_gaussian = "inverse.gaussian", beta = "Beta")
  families <- lapply(case$family, \(name) {
    link <- case$link %||% if (name %in% c("gamma", "inverse_gaussian")) "log"
    tryCatch(brmsfamily(if (name %in% names(known)) known[[name]] else name, link = link),
             error = \(error) skip("brms has no family ", name))
  })
  is_response <- vapply(case$formula, \(formula) all.vars(formula[[2]])[1] %in% names(case$data), NA)
  parts <- Map(\(main, family) bf(main, flist = case$formula[!is_response], nl = case$nonlinear) + family,
               case$formula[is_response], families)
  formula <- Reduce(`+`, parts)
  if (is.mvbrmsformula(formula)) formula + set_rescor(isTRUE(case$rescor)) else formula
}

# brms's random starts put a non-decision time above the fastest response.
write_wiener_starts <- function(code, data, folder) {
  if (!any(grepl("real Intercept_ndt", code))) return()
  deviations <- grep("^N_[0-9]+$", names(data), value = TRUE)
  zeros <- lapply(deviations, \(name) matrix(0, data[[sub("N", "M", name)]], data[[name]]))
  starts <- c(list(Intercept_ndt = log(min(data$Y) / 2)), setNames(zeros, sub("N", "z", deviations)))
  cmdstanr::write_stan_json(starts, file.path(folder, "starts.json"))
}

prepare_brms <- function(case, folder) {
  if (any(vapply(case$priors, \(prior) !is.null(prior$on), NA))) skip("brms has no priors on variances")
  suppressPackageStartupMessages(library(brms))
  formula <- brms_formula(case)
  priors <- do.call(c, lapply(case$priors, \(prior) do.call(set_prior, prior[names(prior) != "source"])))
  code <- stancode(formula, case$data, prior = priors, backend = "cmdstanr")
  writeLines(code, file.path(folder, "model.stan"))
  data <- standata(formula, case$data, prior = priors)
  cmdstanr::write_stan_json(unclass(data), file.path(folder, "data.json"))
  write_wiener_starts(code, data, folder)
}

prepare_rstanarm <- function(case, folder) invisible(glmer_arguments(case))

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
match.fun(paste0("prepare_", arguments[1]))(read_case(arguments[2]), arguments[3])
