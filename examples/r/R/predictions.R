# Draws of predictions, which the program makes.

group_terms <- function(formulas) {
  bars <- Filter(function(term) is_call_of(term, c("|", "||")), do.call(c, lapply(right_sides(formulas), leaves)))
  effects <- lapply(bars, function(bar) {
    left <- if (is_call_of(bar[[2]], "|")) bar[[2]][[2]] else bar[[2]]
    terms <- stats::terms(stats::as.formula(call("~", left)))
    c(if (attr(terms, "intercept") == 1) "1", attr(terms, "term.labels"))
  })
  lapply(split(effects, vapply(bars, function(bar) expression_text(bar[[3]]), "")), unlist)
}

# brms's re_formula as the program's targets.
target_keys <- function(fit, re_formula) {
  if (is.null(re_formula)) return(list())
  if (!inherits(re_formula, "formula") && !identical(is.na(re_formula), TRUE)) {
    refuse("re_formula is NULL, NA or a formula")
  }
  kept <- if (inherits(re_formula, "formula")) group_terms(paste("y ~", expression_text(rev(re_formula)[[1]])))
  own <- group_terms(fit_formulas(fit))
  for (grouping in names(kept)) {
    if (!setequal(kept[[grouping]], own[[grouping]])) {
      refuse("re_formula must keep all of the model's effects of ", grouping, ", or none")
    }
  }
  list(target = "typical", target_of = if (length(kept) > 0) lapply(kept, function(effects) "these"))
}

# Draws by rows, or by rows by categories. `ndraws` are evenly spaced, so that two calls use the same ones.
predicted <- function(fit, outcome, newdata, re_formula, resp, ndraws, draw_ids, sample_new_levels = NULL, ...) {
  if (is.null(draw_ids) && !is.null(ndraws)) {
    if (!isTRUE(ndraws >= 1 && ndraws <= ndraws_of(fit))) refuse("ndraws is from 1 to ", ndraws_of(fit))
    draw_ids <- round(seq(1, ndraws_of(fit), length.out = ndraws))
  }
  if (!is.null(sample_new_levels) && sample_new_levels != "gaussian") {
    refuse("new levels are always drawn from the fitted distribution, as with sample_new_levels = \"gaussian\"")
  }
  if (!is.null(newdata)) newdata <- as.data.frame(newdata)
  keys <- list(outcome = outcome, data = newdata, resp = resp, draw_ids = draw_ids, ...)
  tables <- exported(fit, "predictions", c(keys, target_keys(fit, re_formula)))
  values <- tables$predictions
  tables$predictions <- NULL
  labels <- tables$categories$label
  attributes(values) <- if (length(labels) == 0) {
    list(dim = dim(values))
  } else {
    list(dim = c(nrow(values), ncol(values) / length(labels), length(labels)), dimnames = list(NULL, NULL, labels))
  }
  values
}

response_of <- function(fit, resp) {
  responses <- described(fit)$responses
  if (is.null(resp) && nrow(responses) == 1) return(responses)
  plain <- function(names) gsub("[^[:alnum:]]", "", names)
  position <- match(plain(resp %||% ""), plain(responses$name))
  if (length(position) != 1 || is.na(position)) refuse("resp is one of ", toString(responses$name))
  responses[position, ]
}

# Several responses make a third dimension. `predict_one` takes a response's name, or NULL for the only one.
for_each_response <- function(fit, resp, predict_one) {
  responses <- described(fit)$responses
  if (nrow(responses) == 1 && (is.null(resp) || !is.null(response_of(fit, resp)))) return(predict_one(NULL))
  resp <- resp %||% responses$name
  if (length(resp) == 1) return(predict_one(resp))
  each <- sapply(resp, predict_one, simplify = FALSE)
  if (!all(vapply(each, is.matrix, NA))) refuse("a response has categories, so ask for one at a time with resp")
  if (length(unique(lengths(each))) > 1) refuse("some rows lack a response, so ask for one at a time with resp")
  array(unlist(each, use.names = FALSE), c(dim(each[[1]]), length(resp)), list(NULL, NULL, resp))
}

posterior_epred_of <- function(object, newdata = NULL, re_formula = NULL, resp = NULL, dpar = NULL, nlpar = NULL,
                               ndraws = NULL, draw_ids = NULL, ...) {
  for_each_response(object, resp, function(one) {
    outcome <- dpar %||% nlpar %||% if (response_of(object, one)$has_categories) "probability" else "mean"
    predicted(object, outcome, newdata, re_formula, one, ndraws, draw_ids, ...)
  })
}

posterior_linpred_of <- function(object, transform = FALSE, newdata = NULL, re_formula = NULL, resp = NULL,
                                 dpar = NULL, nlpar = NULL, ndraws = NULL, draw_ids = NULL, ...) {
  parameter <- dpar %||% nlpar
  for_each_response(object, resp, function(one) {
    link <- if (is.null(parameter)) "link" else sprintf("link(%s)", parameter)
    outcome <- if (transform) parameter %||% response_of(object, one)$parameter else link
    predicted(object, outcome, newdata, re_formula, one, ndraws, draw_ids, ...)
  })
}

# The seed comes from R's generator, so set.seed() decides it.
posterior_predict_of <- function(object, newdata = NULL, re_formula = NULL, resp = NULL, ndraws = NULL,
                                 draw_ids = NULL, seed = sample.int(1e9, 1), ...) {
  for_each_response(object, resp, function(one) {
    own_seed <- seed + sum(match(one, described(object)$responses$name), na.rm = TRUE)
    predicted(object, "observation", newdata, re_formula, one, ndraws, draw_ids, seed = own_seed, ...)
  })
}

log_lik_of <- function(object, newdata = NULL, re_formula = NULL, resp = NULL, ndraws = NULL, draw_ids = NULL, ...) {
  predicted(object, "log_lik", newdata, re_formula, resp, ndraws, draw_ids, ...)
}

posterior_epred <- generic_of("rstantools", "posterior_epred", posterior_epred_of)
posterior_linpred <- generic_of("rstantools", "posterior_linpred", posterior_linpred_of)
posterior_predict <- generic_of("rstantools", "posterior_predict", posterior_predict_of)
log_lik <- generic_of("rstantools", "log_lik", log_lik_of)

fitted.lindleyfit <- function(object, newdata = NULL, scale = c("response", "linear"), summary = TRUE,
                              robust = FALSE, probs = c(0.025, 0.975), ...) {
  draws_of <- if (match.arg(scale) == "response") posterior_epred_of else posterior_linpred_of
  values <- draws_of(object, newdata = newdata, ...)
  if (summary) summary_of_draws(values, robust, probs) else values
}

predict.lindleyfit <- function(object, newdata = NULL, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975), ...) {
  values <- posterior_predict_of(object, newdata, ...)
  if (summary) summary_of_draws(values, robust, probs) else values
}
