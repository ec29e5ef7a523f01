# The program's own report and figures.

lindley_report <- function(fit, path, export = NULL, ...) {
  options <- as_options(list(out = absolute_path(path), export = if (!is.null(export)) absolute_path(export), ...))
  in_scratch_folder(function(folder) warn_of(run_program(c("report", fit_file(fit, folder), options), folder)))
  invisible(path)
}

lindley_figure <- function(fit, name = NULL, path = NULL, ...) {
  in_scratch_folder(function(folder) {
    warn_of(run_program(c("plot", fit_file(fit, folder), name, as_options(list(...))), folder))
    text <- readLines(file.path(folder, "output"), encoding = "UTF-8", warn = FALSE)
    if (is.null(name)) return(invisible(writeLines(text)))
    figure <- new_figure(paste(text, collapse = "\n"))
    if (is.null(path)) return(figure)
    writeLines(figure, path, useBytes = TRUE)
    invisible(figure)
  })
}

new_figure <- function(svg) structure(svg, class = "lindleyfigure")

print.lindleyfigure <- function(x, ...) {
  if (!interactive()) {
    cat("A figure in SVG, which writeLines() saves\n")
    return(invisible(x))
  }
  page <- tempfile("figure", fileext = ".html")
  writeLines(c("<!DOCTYPE html><meta charset=\"utf-8\">", x), page, useBytes = TRUE)
  getOption("viewer", utils::browseURL)(page)
  invisible(x)
}

knit_print_of <- function(x, ...) structure(paste0("\n```{=html}\n", x, "\n```\n"), class = "knit_asis")
