# Plots of draws, and what bayesplot asks of a fit.

plot.lindleyfit <- function(x, variable = NULL, regex = FALSE, nvariables = 5, ask = interactive(), ...) {
  values <- if (is.null(variable)) by_chain(draws_matrix(x, "draws"), x) else as.array(x, variable, regex)
  names <- dimnames(values)$variable
  old <- graphics::par(
    mfrow = c(min(nvariables, length(names)), 2), mar = c(2, 2.5, 2, 0.5), ask = ask && length(names) > nvariables
  )
  on.exit(graphics::par(old))
  for (name in names) {
    graphics::hist(values[, , name], breaks = 40, main = name, xlab = "", ylab = "", yaxt = "n", border = NA)
    graphics::matplot(values[, , name], type = "l", lty = 1, main = name, xlab = "", ylab = "", ...)
  }
  invisible(x)
}

pp_check_of <- function(object, type = "dens_overlay", ndraws = NULL, group = NULL, x = NULL, resp = NULL,
                        re_formula = NULL, draw_ids = NULL, ...) {
  require_package("bayesplot")
  if (!paste0("ppc_", type) %in% bayesplot::available_ppc()) refuse("bayesplot has no check of the type \"", type, "\"")
  # The other types show each simulated data set.
  if (!grepl("stat|avg|intervals|ribbon|bars|rootogram|pit", type)) ndraws <- ndraws %||% min(10, ndraws_of(object))
  y <- described(object, "observed")$observed[[response_of(object, resp)$name]]
  yrep <- posterior_predict_of(object, re_formula = re_formula, resp = resp, ndraws = ndraws, draw_ids = draw_ids)
  # A row may lack one of several responses.
  known <- !is.na(y)
  if (ncol(yrep) == length(y)) yrep <- yrep[, known, drop = FALSE]
  column <- function(name) {
    rows <- stats::model.frame(object)
    if (is.character(name) && length(name) == 1) rows[[chosen_names(names(rows), name, "column")]][known] else name
  }
  arguments <- list(y = y[known], yrep = yrep, group = column(group), x = column(x))
  do.call(getExportedValue("bayesplot", paste0("ppc_", type)), c(without_nulls(arguments), list(...)))
}

pp_check <- generic_of("bayesplot", "pp_check", pp_check_of)

sampler_statistics <- function(fit) {
  values <- by_chain(draws_matrix(fit, "sampler"), fit)
  names <- dimnames(values)$variable
  data.frame(
    Chain = c(slice.index(values, 2)), Iteration = c(slice.index(values, 1)),
    Parameter = factor(names, names)[c(slice.index(values, 3))], Value = c(values)
  )
}

nuts_params_of <- function(object, pars = NULL, ...) {
  all <- sampler_statistics(object)
  droplevels(all[all$Parameter %in% (pars %||% setdiff(all$Parameter, "lp__")), ])
}

log_posterior_of <- function(object, ...) nuts_params_of(object, "lp__")[c("Chain", "Iteration", "Value")]

rhat_of <- function(object, ...) {
  rows <- variable_rows(object$summary)
  stats::setNames(rows$rhat, rows$name)
}

neff_ratio_of <- function(object, ...) {
  rows <- variable_rows(object$summary)
  stats::setNames(pmin(rows$ess_bulk, rows$ess_tail) / ndraws_of(object), rows$name)
}
