# What a fit says of itself.

print.lindleyfit <- function(x, ...) {
  if (!has_draws(x)) cat("A model with only its prior:", fit_formulas(x), "", sep = "\n")
  print_tables(x$summary)
  invisible(x)
}

# As the program's own terminal shows them, if they are short.
print_tables <- function(tables) {
  if (is.null(tables$text)) print(lapply(tables, without_about)) else cat(tables$text$text)
}

summary.lindleyfit <- function(object, prob = 0.95, robust = FALSE, ...) {
  options <- as_options(list(level = if (prob != 0.95) prob, robust = robust, ...))
  tables <- object$summary
  if (length(options) > 0) {
    tables <- in_scratch_folder(function(folder) {
      run_for_tables(c("summary", fit_file(object, folder), options, as_binary), folder)
    })
  }
  groups <- with_headings(tables$groups)
  grouping <- sub("^[a-z]+_(.*?)__.*", "\\1", rownames(groups), perl = TRUE)
  structure(list(
    fixed = with_headings(tables$coefficients, "^b_"),
    random = if (!is.null(groups)) split(groups, grouping),
    spec_pars = with_headings(tables$family_parameters),
    problems = without_about(tables$problems),
    tables = tables
  ), class = "summary.lindleyfit")
}

# In the shape of brms's summary.
with_headings <- function(table, prefix = "^$") {
  if (is.null(table)) return(NULL)
  headings <- about(table)$headings
  shown <- stats::setNames(table[seq_along(headings)], headings)[-1]
  rownames(shown) <- sub(prefix, "", table$name)
  shown
}

print.summary.lindleyfit <- function(x, ...) {
  print_tables(x$tables)
  invisible(x)
}

as.data.frame.summary.lindleyfit <- function(x, ...) variable_rows(x$tables)

variable_rows <- function(tables) {
  of_variables <- Filter(function(table) "rhat" %in% names(table), tables)
  without_about(do.call(rbind, c(unname(of_variables), make.row.names = FALSE)))
}

prior_summary_of <- function(object, ...) {
  in_scratch_folder(function(folder) {
    as_answer(run_for_tables(c("priors", fit_or_analysis_file(object, folder), as_binary), folder))
  })
}

prior_summary <- generic_of("rstantools", "prior_summary", prior_summary_of)

fit_formulas <- function(fit) {
  if (is.null(fit$arguments)) return(strsplit(fit$summary$main$formula, "; ", fixed = TRUE)[[1]])
  formula_keys(fit$arguments$formula, fit$arguments$family)$formula
}

formula.lindleyfit <- function(x, ...) stats::as.formula(fit_formulas(x)[1], globalenv())

nobs.lindleyfit <- function(object, ...) described(object)$sizes$rows

model.frame.lindleyfit <- function(formula, ...) described(formula, "data")$data
