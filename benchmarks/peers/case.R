# Reads an analysis file for the peers, and ends a script whose peer can't fit it.

# The driver takes this status to mean that the peer doesn't apply, and the output to be the reason.
skip <- function(...) {
  cat(..., "\n", sep = "")
  quit(status = 3)
}

read_case <- function(path) {
  case <- jsonlite::read_json(path)
  known <- c("data", "family", "link", "bounds", "nonlinear", "formula", "priors", "rescor", "sampler")
  unknown <- setdiff(names(case), known)
  if (length(unknown) > 0) skip("the key ", unknown[1], " is not translated")
  if (!is.character(case$data)) skip("the data are not one CSV file")
  data <- read.csv(file.path(dirname(path), case$data), stringsAsFactors = TRUE, na.strings = c("", "NA"))
  case$family <- unlist(case$family)
  case$formula <- lapply(case$formula, as.formula, env = globalenv())
  case$data <- data[intersect(unlist(lapply(case$formula, all.vars)), names(data))]
  if (!"mi" %in% calls_in(case)) case$data <- na.omit(case$data)
  case$nonlinear <- isTRUE(case$nonlinear)
  if (identical(case$family, "bernoulli")) as_counts(case) else case
}

calls_in <- function(case) {
  unlist(lapply(case$formula, \(formula) setdiff(all.names(formula), all.vars(formula))))
}

# Pools identical trials, which leaves the posterior alone and is much quicker for the peers.
as_counts <- function(case) {
  response <- case$formula[[1]][[2]]
  counts <- data.frame(successes = as.numeric(eval(response, case$data)), pooled = 1)
  case$data <- aggregate(counts, case$data[setdiff(names(case$data), all.vars(response))], sum)
  case$formula[[1]][[2]] <- quote(successes | trials(pooled))
  case$family <- "binomial"
  case
}

# Whether it has one family and formula, with no terms beyond lme4's and these.
is_mixed <- function(case, families, more = NULL) {
  plain <- c("~", "+", "-", "*", ":", "/", "(", "|", "||", "trials", more)
  length(case$family) == 1 && case$family %in% families && length(case$formula) == 1 && is.null(case$link) &&
    all(calls_in(case) %in% plain)
}

is_linear_mixed <- function(case, more = NULL) is_mixed(case, c("normal", "lognormal"), more)

# The arguments that lme4, glmmTMB and rstanarm share.
glmer_arguments <- function(case) {
  families <- list(normal = gaussian, lognormal = gaussian, binomial = binomial, poisson = poisson)
  if (!is_mixed(case, names(families))) skip("not a generalised linear mixed model")
  formula <- case$formula[[1]]
  response <- formula[[2]]
  if (case$family == "lognormal") formula[[2]] <- call("log", response)
  if (case$family == "binomial") {
    formula[[2]] <- call("cbind", response[[2]], call("-", response[[3]][[2]], response[[2]]))
  }
  list(formula = formula, data = cbind(case$data, Intercept = 1), family = families[[case$family]]())
}

cpu_seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])
