# Formulas as brms builds them, and as the keys of an analysis file. The program judges their text.
#
# A "lindleyformula" has `rescor` and a list of `responses`. Each of those has its `formula`, `further` formulas,
# `fixed` parameters and perhaps a `family`. A nonlinear formula has the attribute "nl".

# Without its environment, which saveRDS() would store with the fit.
plain_formula <- function(formula) {
  if (!is.character(formula) && !inherits(formula, "formula")) refuse("expected a formula, such as rt ~ condition")
  if (!is.null(attr(formula, "autocor"))) refuse("write the autocorrelation as a term of the formula")
  if (isFALSE(attr(formula, "center"))) refuse("in place of center = FALSE, write 0 + Intercept in the formula")
  if (isFALSE(attr(formula, "cmc"))) refuse("in place of cmc = FALSE, use a column of 0 and 1 for each contrast")
  if (!is.character(formula)) environment(formula) <- globalenv()
  formula
}

with_parts <- function(response, parts) {
  parts <- unlist(parts)
  is_fixed <- vapply(parts, is.numeric, NA)
  for (position in which(!is_fixed)) {
    part <- parts[[position]]
    name <- names(parts)[position] %||% ""
    if (is.character(part) && !grepl("~", part)) refuse(name, " cannot be set equal to another parameter")
    if (inherits(part, "formula") && length(part) == 2) part[2:3] <- list(as.name(name), part[[2]])
    response$further <- c(response$further, list(plain_formula(part)))
  }
  response$fixed <- c(response$fixed, as.list(parts[is_fixed]))
  response
}

as_formulas <- function(formula) {
  if (inherits(formula, "lindleyformula")) return(formula)
  responses <- if (inherits(formula, "mvbrmsformula")) {
    lapply(unname(formula$forms), function(form) as_formulas(form)$responses[[1]])
  } else if (inherits(formula, "brmsformula")) {
    response <- list(formula = plain_formula(formula$formula), family = if (!is.null(formula$family)) {
      as_family(formula$family)
    })
    list(with_parts(with_parts(response, formula$pforms), formula$pfix))
  } else {
    all <- if (inherits(formula, "formula")) list(formula) else as.list(formula)
    list(with_parts(list(formula = plain_formula(all[[1]])), all[-1]))
  }
  rescor <- if (inherits(formula, "mvbrmsformula")) formula$rescor
  structure(list(responses = responses, rescor = rescor), class = "lindleyformula")
}

bf <- unless_brms("bf", function(formula, ..., flist = NULL, family = NULL, nl = NULL) {
  family <- family_as_written(family, substitute(family), parent.frame())
  result <- as_formulas(formula) + c(list(...), flist)
  if (!is.null(family)) result <- result + as_family(family)
  if (!is.null(nl)) attr(result$responses[[1]]$formula, "nl") <- nl
  result
})

mvbf <- unless_brms("mvbf", function(..., flist = NULL, rescor = NULL) {
  result <- Reduce(`+`, lapply(c(list(...), flist), as_formulas))
  result$rescor <- rescor %||% result$rescor
  result
})

lf <- unless_brms("lf", function(..., flist = NULL, resp = NULL) structure(c(list(...), flist), resp = resp))

nlf <- unless_brms("nlf", function(formula, ..., flist = NULL, resp = NULL) {
  structure(c(list(structure(formula, nl = TRUE), ...), flist), resp = resp)
})

set_rescor <- unless_brms("set_rescor", function(rescor = TRUE) structure(rescor, class = "setrescor"))

# As brms spells it: "logrt" for log(rt) | cens(late).
response_name <- function(response) {
  left <- stats::as.formula(response$formula)[[2]]
  gsub("[^[:alnum:]]", "", expression_text(if (is_call_of(left, "|")) left[[2]] else left))
}

chosen_response <- function(responses, resp) {
  if (length(responses) == 1) return(1)
  position <- match(gsub("[^[:alnum:]]", "", resp %||% ""), vapply(responses, response_name, ""))
  if (is.na(position)) refuse("say with resp which response this formula belongs to")
  position
}

`+.lindleyformula` <- function(e1, e2) {
  if (is.function(e2) || inherits(e2, c("family", "lindleyfamily"))) {
    for (position in seq_along(e1$responses)) e1$responses[[position]]$family <- as_family(e2)
  } else if (inherits(e2, "setrescor")) {
    e1$rescor <- as.logical(e2)
  } else if (is.list(e2) && !is.object(e2)) {
    position <- if (length(e2) > 0) chosen_response(e1$responses, attr(e2, "resp")) else 1
    e1$responses[[position]] <- with_parts(e1$responses[[position]], e2)
  } else {
    e2 <- as_formulas(e2)
    e1$responses <- c(e1$responses, e2$responses)
    e1$rescor <- e2$rescor %||% e1$rescor
  }
  e1
}

print.lindleyformula <- function(x, ...) {
  writeLines(unlist(lapply(x$responses, function(one) lapply(c(one$formula, one$further), formula_text))))
  invisible(x)
}

formula_text <- function(formula) if (is.character(formula)) as.vector(formula) else expression_text(formula)

is_nonlinear <- function(formula) isTRUE(attr(formula, "nl"))

is_call_of <- function(expression, names) is.call(expression) && as.character(expression[[1]])[1] %in% names

# A parameter that nlf() defines is replaced by its definition in each curve that names it.
with_definitions_inlined <- function(formulas) {
  for (position in rev(seq_along(formulas)[-1])) {
    definition <- formulas[[position]]
    if (!is_nonlinear(definition)) next
    name <- expression_text(definition[[2]])
    users <- which(vapply(formulas, function(other) is_nonlinear(other) && name %in% all.vars(other[[3]]), NA))
    if (length(users) == 0) next
    meaning <- stats::setNames(list(call("(", definition[[3]])), name)
    for (user in users) formulas[[user]][[3]] <- do.call(substitute, list(formulas[[user]][[3]], meaning))
    formulas[[position]] <- NULL
  }
  formulas
}

response_formulas <- function(response) {
  formulas <- with_definitions_inlined(c(list(response$formula), response$further))
  for (curve in Filter(is_nonlinear, formulas[-1])) {
    # The program would take it for a linear formula, and give it coefficients.
    parameters <- unlist(lapply(formulas[-1], function(other) all.vars(stats::as.formula(other)[[2]])))
    if (!any(all.vars(curve[[3]]) %in% parameters)) refuse(formula_text(curve), " has no parameter with a formula")
  }
  vapply(formulas, formula_text, "")
}

# Each response's formula comes before those of its parameters. A fixed parameter is one with a constant prior.
formula_keys <- function(formulas, family) {
  responses <- formulas$responses
  families <- as_families(family)
  own <- lapply(responses, `[[`, "family")
  if (any(lengths(own) > 0)) families <- Map(`%||%`, own, rep_len(families, length(own)))
  constants <- lapply(responses, function(response) {
    resp <- if (length(responses) > 1) response_name(response)
    constant <- function(name, value) {
      without_nulls(list(prior = sprintf("constant(%s)", number_text(value)), class = name, resp = resp))
    }
    unname(Map(constant, names(response$fixed), response$fixed))
  })
  c(family_keys(families), list(
    formula = unlist(lapply(responses, response_formulas)),
    nonlinear = if (any(vapply(responses, function(response) is_nonlinear(response$formula), NA))) TRUE,
    rescor = formulas$rescor,
    priors = do.call(c, constants)
  ))
}

# The right sides of those formulas that R can parse.
right_sides <- function(texts) {
  sides <- lapply(texts, function(text) tryCatch(str2lang(text)[[3]], error = function(error) NULL))
  without_nulls(sides)
}

# What a right side joins by the operators of formulas. `inside` says which calls to look into.
leaves <- function(side, inside = character()) {
  if (!is_call_of(side, c("+", "-", "*", "/", ":", "^", "%in%", "(", inside))) return(list(side))
  parts <- if (is_call_of(side, c("|", "||"))) list(side[[2]]) else as.list(side)[-1]
  do.call(c, lapply(parts, leaves, inside))
}
