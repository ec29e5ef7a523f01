# bayestestR's functions work on a data frame of the parameters' draws, chosen as they are from a fit of brms.

get_parameters_of <- function(x, effects = "fixed", component = "conditional", parameters = NULL, ...) {
  effects <- match.arg(effects, c("fixed", "random", "all", "full"))
  values <- draws_matrix(x, c("draws", if (effects != "fixed") "effects"))
  names <- colnames(values)
  is_random <- grepl("^(sd|cor|r)_", names)
  is_fixed <- if (component == "conditional") grepl(coefficient_prefix, names) else !is_random
  chosen <- (is_fixed & effects != "random") | (is_random & effects != "fixed")
  if (!is.null(parameters)) chosen <- chosen & grepl(paste(parameters, collapse = "|"), names)
  if (!any(chosen)) refuse("no parameter of the fit is among those asked for")
  as.data.frame(values[, chosen, drop = FALSE])
}

# A data frame's default ROPE would know nothing of the response's scale.
with_default_rope <- function(call, method, fit) {
  for (name in intersect(c("range", "rope_range", "threshold"), names(formals(method)))) {
    if (!identical(call[[name]] %||% "default", "default")) next
    range <- bayestestR::rope_range(fit)
    call[[name]] <- if (name == "threshold") range[2] else range
  }
  call
}

on_parameters <- function(generic, fit, written, ..., effects = "fixed", component = "conditional",
                          parameters = NULL) {
  method <- utils::getS3method(generic, "data.frame", envir = asNamespace("bayestestR"))
  call <- with_default_rope(match.call(method, as.call(list(method, quote(draws), ...))), method, fit)
  result <- eval(call, list(draws = get_parameters_of(fit, effects, component, parameters)))
  # The plots of the see package look the fit up by this name, and must not take it for a data frame.
  class(result) <- sub("^see_equivalence_test_df$", "see_equivalence_test", class(result))
  attr(result, "object_name") <- if (is.name(written)) as.character(written)
  result
}

bayestestr_method <- function(x, ...) on_parameters(.Generic, x, substitute(x), ...)

describe_posterior_of <- function(posterior, ..., diagnostic = c("ESS", "Rhat")) {
  result <- on_parameters("describe_posterior", posterior, substitute(posterior), ...)
  if (!has_draws(posterior) || is.null(diagnostic)) return(result)
  rows <- variable_rows(posterior$summary)
  rows <- rows[match(result$Parameter, rows$name), ]
  result[c("Rhat", "ESS")] <- rows[c("rhat", "ess_bulk")]
  result
}

utils::globalVariables(".Generic")
