# Simulated studies. Their arguments are those of lindley() and the keys of a study file.

study_file <- function(folder, formula, family, prior, seed, ...) {
  arguments <- without_nulls(list(formula = as_formulas(formula), family = family, prior = prior, ...))
  if (is.character(arguments[["data"]])) arguments$data <- absolute_path(arguments$data)
  write_keys(c(analysis_keys(arguments), list(seed = seed)), folder, "study.json")
}

lindley_study <- function(formula, ..., family = "normal", prior = NULL, seed = NULL, file = NULL, figure = FALSE) {
  family <- family_as_written(family, substitute(family), parent.frame())
  in_scratch_folder(function(folder) {
    options <- as_options(list(out = if (!is.null(file)) absolute_path(file), figure = if (figure) "study.svg"))
    study <- study_file(folder, formula, family, prior, seed, ...)
    tables <- run_for_tables(c("study", study, options, as_binary), folder)
    if (figure) {
      svg <- readLines(file.path(folder, "study.svg"), encoding = "UTF-8", warn = FALSE)
      tables$figures <- list(svg = paste(svg, collapse = "\n"))
    }
    as_answer(tables)
  })
}

lindley_simulate <- function(formula, ..., family = "normal", prior = NULL, seed = NULL) {
  family <- family_as_written(family, substitute(family), parent.frame())
  in_scratch_folder(function(folder) {
    tables <- run_for_tables(c("simulate", study_file(folder, formula, family, prior, seed, ...), as_binary), folder)
    structure(without_about(tables$data), truth = stats::setNames(tables$truth$value, tables$truth$name))
  })
}
