# Turns a case into design matrices and a prior for each parameter, named as in brms.

# The most specific of the case's priors that selects a parameter.
prior_for <- function(case, class, parameter = NULL, group = NULL, coef = NULL) {
  selects <- function(prior) {
    (prior$class %||% "b") == class && identical(prior$nlpar %||% prior$dpar, parameter) &&
      (is.null(prior$group) || identical(prior$group, group)) &&
      (is.null(prior$coef) || identical(prior$coef, coef))
  }
  found <- Filter(selects, case$priors)
  if (length(found) == 0) skip("class ", class, " is left to a default prior")
  specificity <- vapply(found, \(prior) 2 * length(prior$coef) + length(prior$group), 0)
  prior <- found[[which.max(specificity)]]
  if (!is.null(prior$ub)) skip("upper bounds are not translated")
  call <- str2lang(prior$prior)
  list(kind = as.character(call[[1]]), arguments = I(vapply(as.list(call)[-1], eval, 0)),
       lower = prior$lb, on_variance = identical(prior$on, "variance"))
}

columns_of <- function(terms, data) {
  columns <- model.matrix(as.formula(call("~", terms)), cbind(data, Intercept = 1))
  colnames(columns) <- sub("(Intercept)", "Intercept", colnames(columns), fixed = TRUE)
  columns
}

# The terms of a sum, without their parentheses.
summands <- function(terms) {
  if (is.call(terms) && terms[[1]] == "(") return(summands(terms[[2]]))
  if (is.call(terms) && terms[[1]] == "+") return(c(summands(terms[[2]]), summands(terms[[3]])))
  list(terms)
}

is_group_term <- function(term) is.call(term) && as.character(term[[1]]) %in% c("|", "||")

qualified <- function(parameter, names) if (is.null(parameter)) names else paste0(parameter, "_", names)

group_design <- function(term, case, parameter) {
  group <- deparse(term[[3]])
  if (!group %in% names(case$data)) skip("the grouping ", group, " is not a column")
  z <- columns_of(term[[2]], case$data)
  correlated <- term[[1]] == "|" && ncol(z) > 1
  list(name = group, effects = I(qualified(parameter, colnames(z))), z = z,
       level = as.integer(factor(case$data[[group]])),
       priors = lapply(colnames(z), \(coef) prior_for(case, "sd", parameter, group, coef)),
       lkj = if (correlated) prior_for(case, "cor", group = group)$arguments[[1]])
}

# `parameter` is that of a nonlinear curve, or NULL for the mean.
predictor_design <- function(formula, case, parameter = NULL) {
  terms <- summands(formula[[3]])
  population <- Reduce(\(a, b) call("+", a, b), Filter(Negate(is_group_term), terms)) %||% 1
  x <- columns_of(population, case$data)
  centred <- is.null(parameter) && attr(x, "assign")[1] == 0
  priors <- lapply(colnames(x), \(coef) {
    class <- if (centred && coef == "Intercept") "Intercept" else "b"
    prior_for(case, class, parameter, coef = coef)
  })
  # The first coefficient's prior is on the predictor at these values of the other columns.
  centre <- unname(c(0, colMeans(x)[-1] * centred))
  list(name = parameter %||% "mu", coefficients = I(qualified(parameter, colnames(x))), x = x,
       centre = I(centre), priors = priors,
       groups = lapply(Filter(is_group_term, terms), group_design, case, parameter))
}

design_of <- function(case) {
  main <- case$formula[[1]]
  if (!case$nonlinear && !is_mixed(case, case$family)) skip("its terms or responses are not translated")
  outcome <- all.vars(main[[2]])
  design <- list(family = case$family, link = case$link, bounds = case$bounds, y = case$data[[outcome[1]]],
                 trials = if (length(outcome) > 1) case$data[[outcome[2]]])
  if (case$nonlinear) {
    design$curve <- deparse1(main[[3]])
    design$covariates <- as.list(case$data[intersect(all.vars(main[[3]]), names(case$data))])
    design$predictors <- lapply(case$formula[-1], \(f) predictor_design(f, case, deparse(f[[2]])))
  } else {
    design$curve <- "mu"
    design$predictors <- list(predictor_design(main, case))
  }
  classes <- switch(case$family, normal = , lognormal = "sigma", ordered_beta = c("phi", "cutpoints"),
                    binomial = character(), skip("the family ", case$family, " is not translated"))
  design$priors <- sapply(classes, prior_for, case = case, simplify = FALSE)
  design
}
