# Priors as brms states them, and as the entries of an analysis file.

prior_fields <- c("class", "coef", "group", "resp", "dpar", "nlpar")

own_set_prior <- function(prior, class = "b", coef = "", group = "", resp = "", dpar = "", nlpar = "", lb = NA,
                          ub = NA, ...) {
  as_priors(data.frame(prior, class, coef, group, resp, dpar, nlpar, lb, ub, ...))
}

set_prior <- unless_brms("set_prior", own_set_prior)

prior_string <- unless_brms("prior_string", own_set_prior)

prior <- unless_brms("prior", function(prior, ...) {
  written <- as.list(match.call())[-1]
  do.call(own_set_prior, lapply(written, function(word) if (is.character(word)) word else expression_text(word)))
})

prior_bound <- function(bound) {
  if (is.numeric(bound)) return(bound)
  tryCatch(as.numeric(bound), warning = function(warning) refuse("a prior's bound is a number, not ", bound))
}

# Of a row of brms's table. Where brms lists a parameter and leaves it alone, there is none.
prior_entry <- function(row) {
  entry <- Filter(function(value) !is.na(value) && !identical(value, ""), row)
  if (is.null(entry$prior) && (identical(row$source, "default") || !any(c("lb", "ub") %in% names(entry)))) return(NULL)
  entry$prior <- row$prior
  for (bound in intersect(c("lb", "ub"), names(entry))) entry[[bound]] <- prior_bound(entry[[bound]])
  entry[setdiff(names(entry), c("source", "tag"))]
}

as_priors <- function(prior) {
  entries <- if (is.data.frame(prior)) {
    without_nulls(lapply(seq_len(nrow(prior)), function(row) prior_entry(lapply(prior, `[[`, row))))
  } else if (is.character(prior)) {
    as.list(unname(prior))
  } else if (is.list(prior) && is.character(prior[["prior"]])) {
    list(prior)
  } else if (is.list(prior) || is.null(prior)) {
    do.call(c, lapply(unname(unclass(prior)), function(part) unclass(as_priors(part))))
  } else {
    refuse("state priors with prior() or set_prior()")
  }
  structure(as.list(entries), class = "lindleyprior")
}

c.lindleyprior <- function(...) as_priors(list(...))

`+.lindleyprior` <- function(e1, e2) c(e1, e2)

print.lindleyprior <- function(x, ...) {
  for (entry in x) {
    fields <- entry[setdiff(names(entry), "prior")]
    cat(entry[[1]], sprintf("%s = %s", names(fields), unlist(fields)), sep = "  ")
    cat("\n")
  }
  invisible(x)
}

# What a prior selects.
prior_target <- function(entry) {
  if (is.character(entry)) return(entry)
  entry$class <- entry$class %||% "b"
  paste(vapply(prior_fields, function(field) entry[[field]] %||% "", ""), collapse = "\n")
}

get_prior <- unless_brms("get_prior", function(formula, data, ...) {
  prior_summary_of(lindley(formula, data, ..., sample_prior = "only"))
})
