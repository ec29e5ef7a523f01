# The program's cross-validation, as an object of the loo package.

# The program refits where Pareto k is high, so brms's remedies for that have nothing left to do.
loo_of <- function(x, ..., cores = NULL, reloo = NULL, moment_match = NULL) {
  arguments <- list(x, ...)
  is_fit <- vapply(arguments, inherits, NA, "lindleyfit")
  names <- names_as_written(substitute(list(x, ...)))[is_fit]
  keys <- c(arguments[!is_fit], list(pointwise = TRUE, threads = cores))
  loos <- Map(loo_object, arguments[is_fit], names, list(keys))
  if (length(loos) == 1) return(loos[[1]])
  require_package("loo")
  names(loos) <- names
  list(loos = loos, diffs = loo::loo_compare(loos))
}

loo <- generic_of("loo", "loo", loo_of)

loo_object <- function(fit, name, keys) {
  answer <- ask_with(fit, "loo", keys)
  each <- answer_tables(answer)$pointwise
  estimates <- rbind(
    elpd_loo = c(Estimate = answer$elpd_loo, SE = answer$se),
    p_loo = c(answer$p_loo, NA),
    looic = c(-2 * answer$elpd_loo, 2 * answer$se)
  )
  pointwise <- cbind(elpd_loo = each$elpd_loo, looic = -2 * each$elpd_loo, influence_pareto_k = each$pareto_k)
  diagnostics <- list(pareto_k = each$pareto_k, n_eff = rep(NA_real_, nrow(each)))
  structure(
    list(estimates = estimates, pointwise = pointwise, diagnostics = diagnostics, finding = attr(answer, "finding")),
    dims = c(ndraws_of(fit), nrow(each)), model_name = name,
    class = c("lindleyloo", "psis_loo", "importance_sampling_loo", "loo")
  )
}

print.lindleyloo <- function(x, digits = 1, ...) {
  print(round(x$estimates, digits), na.print = "")
  writeLines(c("", strwrap(x$finding)))
  invisible(x)
}
