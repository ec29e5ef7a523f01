# marginaleffects gets the program's draws for its rows, and learns of the model through insight.

get_predict_of <- function(model, newdata = NULL, type = "response", ...) {
  kinds <- list(response = posterior_epred_of, link = posterior_linpred_of, prediction = posterior_predict_of)
  draws_of <- kinds[[type]] %||% refuse("type is one of ", toString(names(kinds)))
  # The others are marginaleffects' own.
  ours <- c("re_formula", "resp", "dpar", "nlpar", "ndraws", "draw_ids", "allow_new_levels", "sample_new_levels",
            "target", "target_of", "per_trial")
  arguments <- list(...)
  values <- do.call(draws_of, c(list(model, newdata = newdata), arguments[names(arguments) %in% ours]))
  groups <- if (is.matrix(values)) "main_marginaleffect" else factor(dimnames(values)[[3]], dimnames(values)[[3]])
  rows <- ncol(values)
  dim(values) <- c(nrow(values), rows * length(groups))
  result <- data.frame(
    rowid = newdata[["rowid"]] %||% seq_len(rows), group = rep(groups, each = rows),
    estimate = apply(values, 2, stats::median)
  )
  structure(result, posterior_draws = t(values))
}

get_coef_of <- function(model, ...) apply(fixef_of(model, summary = FALSE), 2, stats::median)

# The draws carry the uncertainty. marginaleffects drops the warnings of a prediction, but not those from here.
get_vcov_of <- function(model, ...) {
  if (identical(model$summary$main$checks, "failed")) {
    caution("the fit failed its checks, so these results may be wrong", "lindley_failed_fit")
  }
  NULL
}

get_data_of <- function(x, ...) stats::model.frame(x)

# insight finds the predictors in a formula, and cannot read every one of lindley's. So this one only lists them.
find_formula_of <- function(x, ...) {
  rows <- stats::model.frame(x)
  as_term <- function(name) if (is.numeric(rows[[name]])) call("factor", as.name(name)) else as.name(name)
  terms <- c(lapply(columns_with_role(x, "factor"), as_term), lapply(columns_with_role(x, "numeric"), as.name))
  response <- response_expression(x, described(x)$responses$name[1])
  as_formula <- function(...) stats::as.formula(as.call(list(quote(`~`), ...)), globalenv())
  random <- lapply(columns_with_role(x, "grouping"), function(name) as_formula(call("|", 1, as.name(name))))
  structure(
    c(list(conditional = as_formula(response, sum_of(terms))), if (length(random) > 0) list(random = random)),
    class = c("insight_formula", "list")
  )
}

# On the scale of the coefficients, since bayestestR's default ROPE is a share of its SD.
get_response_of <- function(x, ...) {
  name <- described(x)$responses$name[1]
  stats::model.frame(x)[[name]] %||% described(x, "observed")$observed[[name]]
}

model_info_of <- function(x, ...) {
  response <- described(x)$responses[1, ]
  list(
    family = response$family, link_function = response$link, is_bayesian = TRUE,
    is_mixed = nrow(described(x)$levels) > 0, is_linear = response$link == "identity",
    is_logit = response$link == "logit", is_probit = response$link == "probit"
  )
}
