# Fits again with some arguments changed.

updated_formula <- function(old, new) {
  if (!inherits(new, "formula")) return(as_formulas(new))
  if (length(old$responses) > 1) refuse("give all the formulas of a model of several responses, with bf()")
  main <- old$responses[[1]]$formula
  nonlinear <- is_nonlinear(main)
  # update() would expand a curve as though it were a list of terms.
  if (nonlinear && "." %in% all.vars(new)) refuse("give the whole of a nonlinear formula")
  if (!nonlinear) new <- stats::update(stats::as.formula(main), new)
  old$responses[[1]]$formula <- structure(plain_formula(new), nl = nonlinear)
  old
}

# As in brms, an old prior goes if its parameter has gone. The program says which those are.
applicable_priors <- function(priors, arguments) {
  applies <- function(some) {
    arguments[c("prior", "sample_prior")] <- list(some, "only")
    tryCatch(is.list(suppressWarnings(do.call(lindley, arguments))), lindley_bad_input = function(error) FALSE)
  }
  if (applies(priors) || !applies(list())) return(priors)
  Filter(function(one) applies(list(one)), priors)
}

update.lindleyfit <- function(object, formula. = NULL, newdata = NULL, family = NULL, # nolint: object_name_linter.
                              prior = NULL, ...) {
  arguments <- object$arguments %||% refuse("a fit from a file cannot be updated; call lindley()")
  family <- family_as_written(family, substitute(family), parent.frame())
  changes <- list(...)
  require_names(changes)
  if (any(c("iter", "draws") %in% names(changes))) arguments[c("iter", "draws", "warmup")] <- NULL
  arguments[names(changes)] <- changes
  if (!is.null(newdata)) arguments$data <- newdata
  if (!is.null(family)) {
    arguments$family <- family
    for (position in seq_along(arguments$formula$responses)) arguments$formula$responses[[position]]$family <- NULL
  }
  if (!is.null(formula.)) arguments$formula <- updated_formula(arguments$formula, formula.)

  prior <- as_priors(prior)
  old <- Filter(function(one) !prior_target(one) %in% lapply(prior, prior_target), unclass(arguments$prior))
  if (!is.null(formula.) || !is.null(family)) old <- applicable_priors(old, arguments)
  arguments$prior <- c(prior, old)
  do.call(lindley, arguments)
}
