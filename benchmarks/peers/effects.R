# Times posterior, emmeans, marginaleffects and brms on the reading cases, in CPU seconds. See ../effects.cpp.
# Usage: Rscript effects.R CASES_FOLDER CACHE_FOLDER

suppressPackageStartupMessages({
  library(brms)
  library(emmeans)
  library(marginaleffects)
})

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) != 2) stop("usage: Rscript effects.R CASES_FOLDER CACHE_FOLDER")
cases <- arguments[1]
cache <- arguments[2]
dir.create(cache, showWarnings = FALSE, recursive = TRUE)

fit_case <- function(name) {
  case <- jsonlite::read_json(file.path(cases, paste0(name, ".json")))
  data <- read.csv(file.path(cases, case$data), stringsAsFactors = TRUE)
  priors <- do.call(c, lapply(case$priors, function(prior) do.call(set_prior, prior)))
  brm(as.formula(case$formula), data, prior = priors, chains = 4, iter = 2000, seed = 1,
      backend = "cmdstanr", refresh = 0, silent = 2, file = file.path(cache, name))
}

# The median of five calls, after one that loads and compiles whatever the call needs.
cpu_seconds <- function(call) {
  call()
  median(replicate(5, sum(system.time(call())[c("user.self", "sys.self")])))
}

for (name in c("reading2", "reading3")) {
  fit <- fit_case(name)
  draws <- as_draws_array(fit)
  calls <- list(
    "summarise_draws" = function() posterior::summarise_draws(draws),
    "emmeans + pairs" = function() {
      means <- emmeans(fit, ~condition)
      list(summary(means), summary(pairs(means)))
    },
    "avg_comparisons" = function() avg_comparisons(fit, variables = list(condition = "pairwise")),
    "posterior_predict" = function() posterior_predict(fit)
  )
  for (call in names(calls)) cat(sprintf("%-9s %-18s %9.4f s\n", name, call, cpu_seconds(calls[[call]])))
}
