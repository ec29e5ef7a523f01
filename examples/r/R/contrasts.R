# The contrasts that R would use, as the "factors" of an analysis file.

# NULL for treatment contrasts, which are the program's own default.
coding_of <- function(values) {
  coding <- attr(values, "contrasts") %||% unname(getOption("contrasts")[1 + is.ordered(values)])
  if (identical(coding, "contr.treatment")) return(NULL)
  # These adapt to the levels that are left after rows were dropped.
  schemes <- c("contr.sum", "contr.helmert", "contr.poly")
  if (is.character(coding) && coding %in% schemes) return(list(contrasts = coding))
  if (!is.matrix(coding) && !is.logical(values)) {
    values <- factor(values)
    attr(values, "contrasts") <- coding
  }
  matrix <- stats::contrasts(values)
  list(
    levels = if (is.factor(values)) I(levels(values)),
    contrasts = list(matrix = matrix, columns = colnames(matrix))
  )
}

# NULL for numbers, and for a term that base R doesn't know, such as mo(), which has no contrasts.
term_coding <- function(term, data) {
  # The program also finds a column whose name is in another case.
  names <- all.vars(term)
  positions <- ifelse(names %in% names(data), match(names, names(data)), match(tolower(names), tolower(names(data))))
  columns <- stats::setNames(as.list(data)[positions], names)
  values <- tryCatch(suppressWarnings(eval(term, columns, baseenv())), error = function(error) NULL)
  is_factor <- is.factor(values) || is.character(values) || is.logical(values)
  if (is_factor && length(values) == nrow(data)) coding_of(values)
}

# The program refuses contrasts for what is no factor of a formula, such as a grouping or an ordinal response.
factor_keys <- function(formulas, data) {
  is_special <- function(column) is.ordered(column) || !is.null(attr(column, "contrasts"))
  if (getOption("contrasts")[1] == "contr.treatment" && !any(vapply(data, is_special, NA))) return(NULL)
  terms <- unique(do.call(c, lapply(right_sides(formulas), leaves, inside = c("|", "||", "cs"))))
  factors <- list()
  for (term in Filter(is.language, terms)) {
    coding <- term_coding(term, data)
    if (is.null(coding)) next
    if (is_call_of(term, c("factor", "as.factor"))) term <- term[[2]]
    if (!is.name(term)) {
      refuse("to code ", expression_text(term), " with other contrasts than treatment, make it a column of the data")
    }
    factors[[as.character(term)]] <- coding
  }
  if (length(factors) > 0) factors
}
