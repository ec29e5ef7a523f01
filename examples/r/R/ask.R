# Questions and their answers. The function of each question is in program_catalogue.R.

ask <- function(fit, question, ...) ask_as_written(fit, question, list(...), substitute(list(fit, ...)))

# The body of each question's function, whose arguments are the keys.
ask_from <- function(frame, question) {
  keys <- c(mget(setdiff(ls(frame), "fit"), frame), eval(quote(list(...)), frame))
  ask_as_written(frame$fit, question, keys, eval(quote(substitute(list(fit, ...))), frame))
}

# The arguments of a call: by their names, or as they were written.
names_as_written <- function(call) {
  written <- as.list(call)[-1]
  texts <- vapply(seq_along(written), function(position) {
    if (is.language(written[[position]])) expression_text(written[[position]]) else paste0("model", position)
  }, "")
  given <- names(written) %||% character(length(texts))
  ifelse(nzchar(given), given, texts)
}

# Further fits among the keys are rivals, which go by the names that they have in the call.
ask_as_written <- function(fit, question, keys, written) {
  is_rival <- vapply(keys, inherits, NA, "lindleyfit")
  if (!any(is_rival)) return(ask_with(fit, question, keys))
  names <- names_as_written(written)
  rivals <- stats::setNames(keys[is_rival], names[-1][utils::tail(is_rival, length(names) - 1)])
  keys <- keys[!is_rival]
  keys$name <- keys[["name"]] %||% names[1]
  ask_with(fit, question, keys, rivals)
}

ask_with <- function(fit, question, keys, rivals = list()) {
  keys <- Filter(function(value) !is.null(value) && !isFALSE(value), keys)
  options <- as_options(c(keys[names(keys) %in% c("threads", "figures", "planned")], list(other_names = names(rivals))))
  keys[c("threads", "figures", "planned")] <- NULL
  if (is.character(keys[["data"]])) keys$data <- absolute_path(keys$data)
  in_scratch_folder(function(folder) {
    file <- fit_or_analysis_file(fit, folder)
    # Standardised priors give their Bayes factors from the data alone.
    if (!has_draws(fit) && !any(c("priors", "scales") %in% names(keys))) keys$prior <- TRUE
    command <- c(question, file, vapply(unname(rivals), fit_file, "", folder), options, as_binary)
    as_answer(run_for_tables(c(command, "--question", write_keys(keys, folder, "question.json")), folder))
  })
}

# The first table, with all the rest in its attributes.
as_answer <- function(tables) {
  results <- tables[setdiff(names(tables), c("finding", "figures", "text"))]
  structure(
    without_about(results[[1]]),
    tables = results, finding = tables$finding$sentence, figures = lapply(tables$figures$svg, new_figure),
    class = c("lindleyanswer", "data.frame")
  )
}

answer_tables <- function(answer) lapply(attr(answer, "tables"), without_about)

answer_figures <- function(answer) attr(answer, "figures")

as.data.frame.lindleyanswer <- function(x, ...) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0), class = "data.frame")
  x
}

# A part of an answer is a plain data frame, of which the finding may not hold.
`[.lindleyanswer` <- function(x, ...) as.data.frame(x)[...]

print.lindleyanswer <- function(x, digits = 4, ...) {
  print(as.data.frame(x), digits = digits, ...)
  tables <- attr(x, "tables")
  for (key in names(tables)[-1]) {
    if (nrow(tables[[key]]) == 0) next
    cat("\nanswer_tables()$", key, "\n", sep = "")
    print(without_about(tables[[key]]), digits = digits, max = 20 * ncol(tables[[key]]))
  }
  remarks <- lapply(tables, function(table) c(about(table)$notes, sprintf("Warning: %s", about(table)$warnings)))
  for (paragraph in c(attr(x, "finding"), unique(unlist(remarks)))) writeLines(c("", strwrap(paragraph)))
  invisible(x)
}
