# emmeans gets the program's draws for each row of its grid, so it needs to know nothing of the model's terms.

columns_with_role <- function(fit, roles) {
  columns <- described(fit)$columns
  columns$name[columns$role %in% roles]
}

sum_of <- function(terms) if (length(terms) == 0) 1 else Reduce(function(sum, term) call("+", sum, term), terms)

response_expression <- function(fit, resp) {
  name <- response_of(fit, resp)$name
  if (name %in% names(stats::model.frame(fit))) as.name(name) else str2lang(name)
}

recover_data_of <- function(object, data = NULL, resp = NULL, dpar = NULL, nlpar = NULL, re_formula = NA, ...) {
  targets <- target_keys(object, re_formula)
  groupings <- columns_with_role(object, "grouping")
  if (length(targets) > 0) groupings <- intersect(groupings, unlist(strsplit(names(targets$target_of) %||% "", ":")))
  data <- data %||% stats::model.frame(object)
  for (name in intersect(c(columns_with_role(object, "factor"), groupings), names(data))) {
    if (!is.logical(data[[name]])) data[[name]] <- factor(data[[name]])
  }
  right <- sum_of(lapply(c(columns_with_role(object, c("factor", "numeric")), groupings), as.name))
  # emmeans reads a transformation from the response, which says nothing of any other parameter.
  left <- if (is.null(dpar %||% nlpar)) response_expression(object, resp) else as.name(dpar %||% nlpar)
  terms <- stats::terms(stats::as.formula(call("~", right), baseenv()))
  emmeans::recover_data(call("lindley", call("~", left, right)), terms, na.action = NULL, data = data)
}

link_of <- function(fit, resp, dpar) {
  response <- response_of(fit, resp)
  parameters <- described(fit)$parameters
  parameters <- parameters[(parameters[["response"]] %||% response$name) == response$name, ]
  link <- if (!is.null(dpar)) parameters$link[parameters$name == dpar] else if (!response$has_categories) response$link
  known <- length(link) == 1 && !inherits(try(stats::make.link(link), silent = TRUE), "try-error")
  if (known) list(family = if (link %in% c("logit", "probit", "cloglog")) "binomial" else response$family, link = link)
}

emm_basis_of <- function(object, trms, xlev, grid, resp = NULL, dpar = NULL, nlpar = NULL, re_formula = NA,
                         epred = FALSE, target = NULL, ...) {
  rows <- stats::model.frame(object)
  for (name in intersect(names(grid), names(rows))) {
    if (is.numeric(rows[[name]]) && is.factor(grid[[name]])) grid[[name]] <- as.numeric(as.character(grid[[name]]))
  }
  draws_of <- if (epred) posterior_epred_of else posterior_linpred_of
  values <- draws_of(
    object,
    newdata = grid, re_formula = if (is.null(target)) re_formula, resp = resp, dpar = dpar, nlpar = nlpar,
    target = target
  )
  misc <- if (!is.matrix(values)) list(ylevs = list(category = dimnames(values)[[3]])) else list()
  if (!epred && is.null(nlpar)) misc <- emmeans::.std.link.labels(link_of(object, resp, dpar), misc)
  values <- matrix(values, nrow(values))
  list(
    X = diag(ncol(values)), bhat = colMeans(values), nbasis = matrix(NA), V = stats::cov(values),
    dffun = function(k, dfargs) Inf, dfargs = list(), misc = misc, post.beta = values
  )
}
