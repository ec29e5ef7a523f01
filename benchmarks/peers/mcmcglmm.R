# Runs MCMCglmm, with its own parameter-expanded priors. Prints the warm-up, the draws and their CPU seconds.
# Usage: Rscript mcmcglmm.R CASE OUTPUT CAP

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))
source(file.path(here, "design.R"))

arguments <- commandArgs(trailingOnly = TRUE)
case <- read_case(arguments[1])
if (!is_linear_mixed(case, c("se", "mvbind"))) skip("not a linear mixed model")
suppressPackageStartupMessages(library(MCMCglmm))

data <- cbind(case$data, Intercept = 1)
outcome <- all.vars(case$formula[[1]][[2]])
errors <- if ("se" %in% calls_in(case)) data[[outcome[2]]]
responses <- if (is.null(errors)) outcome else outcome[1]
if (case$family == "lognormal") data[responses] <- log(data[responses])
several <- length(responses) > 1
terms <- summands(case$formula[[1]][[3]])
fixed <- deparse1(Reduce(\(a, b) call("+", a, b), Filter(Negate(is_group_term), terms)) %||% 1)
if (several) fixed <- paste0("0 + trait + trait:(", fixed, ")")

random <- character()
priors <- list()
for (term in Filter(is_group_term, terms)) {
  size <- if (several) length(responses) else ncol(columns_of(term[[2]], data))
  effects <- if (several) "trait" else deparse1(term[[2]])
  if (!several && !startsWith(effects, "0")) effects <- paste("1 +", effects)
  # A nested grouping is one for each of its depths.
  for (columns in Reduce(c, all.vars(term[[3]]), accumulate = TRUE, simplify = FALSE)) {
    group <- paste0("group", length(random))
    data[[group]] <- interaction(data[columns], drop = TRUE)
    random <- c(random, sprintf("%s(%s):%s", if (term[[1]] == "||") "idh" else "us", effects, group))
    priors[[group]] <- list(V = diag(size), nu = size, alpha.mu = rep(0, size),
                            alpha.V = diag(size) * var(data[[responses[1]]]))
  }
}
residual <- if (is.null(errors)) list(V = diag(length(responses)), nu = 0.002) else list(V = 1e-8, fix = 1)

run <- function(iterations) {
  MCMCglmm(as.formula(sprintf(if (several) "cbind(%s) ~ %s" else "%s ~ %s", toString(responses), fixed)),
           reformulate(random), if (several) ~ us(trait):units else ~ units, rep("gaussian", length(responses)),
           mev = if (!is.null(errors)) errors^2, data = data, prior = list(R = residual, G = priors),
           nitt = iterations, burnin = iterations * 3 / 13, thin = 1, verbose = FALSE, DIC = FALSE)
}

# Its default is 3,000 + 10,000 iterations. Fewer must do if those would pass the cap.
set.seed(1)
invisible(run(13))  # loads code
each <- max(cpu_seconds(run(39)) - cpu_seconds(run(13)), 1e-3) / 26
iterations <- 13 * max(2, min(1000, floor(as.numeric(arguments[3]) / each / 13)))
seconds <- cpu_seconds(fit <- run(iterations))
draws <- cbind(fit$Sol, fit$VCV)
write.csv(draws[, apply(draws, 2, var) > 0], arguments[2], row.names = FALSE)
cat(iterations - nrow(draws), nrow(draws), seconds, "\n")
