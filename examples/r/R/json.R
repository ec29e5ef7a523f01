# R values as the program's JSON and as its options.

`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value

without_nulls <- function(values) Filter(Negate(is.null), values)

# The fewest digits that give the number back, since the program may take it for a label such as 0.1.
number_text <- function(numbers) {
  short <- sprintf("%.15g", as.double(numbers))
  ifelse(as.double(short) == numbers, short, sprintf("%.17g", as.double(numbers)))
}

json_string <- function(texts) {
  texts <- gsub("([\\\\\"])", "\\\\\\1", as_utf8(texts))
  if (any(grepl("[\001-\037]", texts))) {
    for (code in 1:31) texts <- gsub(intToUtf8(code), sprintf("\\u%04x", code), texts, fixed = TRUE)
  }
  sprintf("\"%s\"", texts)
}

json_list <- function(items) paste0("[", paste(items, collapse = ", "), "]")

json_values <- function(values) {
  texts <- rep("null", length(values))
  known <- !is.na(values)
  values <- values[known]
  texts[known] <- if (is.logical(values)) {
    tolower(values)
  } else if (is.numeric(values)) {
    ifelse(is.finite(values), number_text(values), ifelse(values > 0, "\"inf\"", "\"-inf\""))
  } else {
    json_string(as.character(values))
  }
  texts
}

# A data frame or a fit becomes a file in `folder`, and its name takes its place.
as_plain_value <- function(value, folder) {
  if (inherits(value, c("brmsprior", "lindleyprior"))) return(unclass(as_priors(value)))
  if (inherits(value, "lindleyfit")) return(fit_file(value, folder))
  if (is.language(value)) return(expression_text(value))
  if (is.matrix(value)) return(lapply(seq_len(nrow(value)), function(row) I(value[row, ])))
  if (!is.data.frame(value)) return(value)
  path <- tempfile("data", folder, ".table")
  write_table_file(value, path)
  basename(path)
}

# A named list is an object. A vector of one value is that value, unless it is in I().
to_json <- function(value, folder) {
  value <- as_plain_value(value, folder)
  if (is.null(value)) return("null")
  if (is.atomic(value)) {
    return(if (length(value) == 1 && !inherits(value, "AsIs")) json_values(value) else json_list(json_values(value)))
  }
  if (!is.list(value)) refuse("a ", class(value)[1], " cannot be passed to the program")
  items <- vapply(value, to_json, "", folder = folder)
  if (is.null(names(value))) return(json_list(items))
  paste0("{", paste(sprintf("%s: %s", json_string(names(value)), items), collapse = ", "), "}")
}

# Gives the file's name.
write_keys <- function(keys, folder, name) {
  keys <- without_nulls(keys)
  require_names(keys)
  text <- if (length(keys) == 0) "{}" else to_json(keys, folder)
  writeBin(charToRaw(as_utf8(text)), file.path(folder, name))
  name
}

require_names <- function(values) {
  if (sum(nzchar(names(values))) < length(values)) refuse("give each further argument by its name")
}

# list(level = 0.9, hdi = TRUE, unit = list(rt = "ms")) gives --level=0.9 --hdi --unit=rt=ms.
as_options <- function(values) {
  values <- Filter(function(value) length(value) > 0 && !isFALSE(value), values)
  require_names(values)
  words <- Map(function(name, value) {
    if (isTRUE(value)) return(name)
    if (is.list(value)) value <- paste0(names(value), "=", unlist(value))
    paste0(name, "=", if (is.numeric(value)) number_text(value) else as.character(value))
  }, sprintf("--%s", chartr("_", "-", names(values))), values)
  as.character(unlist(words, use.names = FALSE))
}

expression_text <- function(expression) {
  paste(trimws(deparse(expression, width.cutoff = 500, backtick = TRUE, control = NULL)), collapse = " ")
}
