# A fit's draws, in the shapes that brms, posterior and bayesplot give them.

# The tables of `lindley export`.
exported <- function(fit, parts, keys = NULL) {
  in_scratch_folder(function(folder) {
    command <- c("export", fit_or_analysis_file(fit, folder), parts, if (!has_draws(fit)) "--prior")
    if (!is.null(keys)) command <- c(command, "--question", write_keys(keys, folder, "question.json"))
    run_for_tables(command, folder, matrices = c("draws", "effects", "sampler", "predictions"))
  })
}

# Other packages ask many times over, so the description of the latest fit is kept.
latest <- new.env()

described <- function(fit, part = "model") {
  if (!identical(latest$fit, fit)) list2env(list(fit = fit, parts = list()), latest)
  if (is.null(latest$parts[[part]])) {
    tables <- suppressWarnings(exported(fit, part), classes = "lindley_failed_fit")
    latest$parts[[part]] <- lapply(tables, without_about)
  }
  latest$parts[[part]]
}

# Rows are chain after chain.
draws_matrix <- function(fit, parts = c("draws", "effects")) do.call(cbind, unname(exported(fit, parts)))

by_chain <- function(values, fit) {
  chains <- described(fit)$sizes$chains
  array(
    values, c(nrow(values) / chains, chains, ncol(values)),
    list(iteration = NULL, chain = NULL, variable = colnames(values))
  )
}

as.matrix.lindleyfit <- function(x, variable = NULL, regex = FALSE, ...) {
  values <- draws_matrix(x)
  if (is.null(variable)) return(values)
  names <- colnames(values)
  # A name without its brackets stands for all that it has within them.
  chosen <- lapply(variable, function(one) {
    found <- if (regex) grep(one, names) else which(names == one | startsWith(names, paste0(one, "[")))
    if (length(found) == 0) refuse("the fit has no variable \"", one, "\"")
    found
  })
  values[, unique(unlist(chosen)), drop = FALSE]
}

as.array.lindleyfit <- function(x, ...) by_chain(as.matrix(x, ...), x)

as.data.frame.lindleyfit <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint: object_name_linter.
  as.data.frame(as.matrix(x, ...))
}

as_draws_method <- function(format) {
  force(format)
  function(x, variable = NULL, regex = FALSE, ...) {
    require_package("posterior")
    getExportedValue("posterior", format)(posterior::as_draws_array(as.array(x, variable, regex)))
  }
}

as_draws_array_of <- as_draws_method("as_draws_array")
as_draws_df_of <- as_draws_method("as_draws_df")
as_draws_list_of <- as_draws_method("as_draws_list")
as_draws_matrix_of <- as_draws_method("as_draws_matrix")
as_draws_rvars_of <- as_draws_method("as_draws_rvars")

as_draws <- generic_of("posterior", "as_draws", as_draws_array_of)
as_draws_array <- generic_of("posterior", "as_draws_array", as_draws_array_of)
as_draws_df <- generic_of("posterior", "as_draws_df", as_draws_df_of)
as_draws_matrix <- generic_of("posterior", "as_draws_matrix", as_draws_matrix_of)

variables_of <- function(x, ...) colnames(draws_matrix(x))
ndraws_of <- function(x) described(x)$sizes$draws
nchains_of <- function(x) described(x)$sizes$chains

# The first dimension of `values` holds the draws. The second of the result holds the statistics, as in brms.
summary_of_draws <- function(values, robust, probs) {
  statistics <- function(x) {
    centre_and_spread <- if (robust) c(stats::median(x), stats::mad(x)) else c(mean(x), stats::sd(x))
    c(centre_and_spread, stats::quantile(x, probs, names = FALSE))
  }
  others <- seq_along(dim(values))[-1]
  result <- apply(values, others, statistics)
  dimnames(result) <- c(list(c("Estimate", "Est.Error", paste0("Q", 100 * probs))), unname(dimnames(values)[others]))
  aperm(result, c(2, 1, others[-1]))
}

coefficient_prefix <- "^b(s|cs|sp)?_"

coefficients_in <- function(values) {
  values <- values[, grepl(coefficient_prefix, colnames(values)), drop = FALSE]
  colnames(values) <- sub(coefficient_prefix, "", colnames(values))
  values
}

chosen_names <- function(names, wanted, kind) {
  unknown <- setdiff(wanted, names)
  if (length(unknown) > 0) refuse("the fit has no ", kind, " \"", unknown[1], "\"")
  wanted %||% names
}

fixef_of <- function(object, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975), pars = NULL, ...) {
  values <- coefficients_in(draws_matrix(object, "draws"))
  values <- values[, chosen_names(colnames(values), pars, "coefficient"), drop = FALSE]
  if (summary) summary_of_draws(values, robust, probs) else values
}

# For each grouping, an array of draws by levels by effects.
effects_in <- function(values, fit) {
  levels <- described(fit)$levels
  if (nrow(levels) == 0) refuse("the model has no group effects")
  lapply(split(levels, factor(levels$grouping, unique(levels$grouping))), function(own) {
    labels <- list(NULL, unique(own$level), unique(own$effect))
    array(values[, own$variable], c(nrow(values), lengths(labels)[-1]), labels)
  })
}

ranef_of <- function(object, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975), pars = NULL, groups = NULL,
                     ...) {
  effects <- effects_in(draws_matrix(object, "effects"), object)
  effects <- effects[chosen_names(names(effects), groups, "grouping")]
  pars <- chosen_names(unique(unlist(lapply(effects, function(one) dimnames(one)[[3]]))), pars, "effect")
  effects <- lapply(effects, function(one) one[, , dimnames(one)[[3]] %in% pars, drop = FALSE])
  effects <- Filter(length, effects)
  if (summary) lapply(effects, summary_of_draws, robust, probs) else effects
}

fixef <- generic_of("nlme", "fixef", fixef_of)
ranef <- generic_of("nlme", "ranef", ranef_of)

coef.lindleyfit <- function(object, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975), ...) {
  values <- draws_matrix(object)
  fixed <- coefficients_in(values)
  # An ordinal model subtracts a participant's intercept from each threshold.
  thresholds <- grep("^Intercept\\[", colnames(fixed), value = TRUE)
  totals <- lapply(effects_in(values, object), function(effects) {
    own <- dimnames(effects)[[3]]
    names <- union(colnames(fixed), setdiff(own, if (length(thresholds) > 0) "Intercept"))
    total <- array(0, c(dim(effects)[1:2], length(names)), c(dimnames(effects)[1:2], list(names)))
    for (name in colnames(fixed)) total[, , name] <- fixed[, name]
    for (name in intersect(own, names)) total[, , name] <- total[, , name] + effects[, , name]
    for (name in if ("Intercept" %in% own) thresholds) total[, , name] <- total[, , name] - effects[, , "Intercept"]
    total
  })
  if (summary) lapply(totals, summary_of_draws, robust, probs) else totals
}

vcov.lindleyfit <- function(object, ...) stats::cov(fixef_of(object, summary = FALSE))
