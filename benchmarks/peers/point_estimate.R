# Prints the CPU seconds of a point estimate, with the package's defaults; loading R and the data is left out.
# Usage: Rscript point_estimate.R lme4|glmmTMB CASE CAP

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))

arguments <- commandArgs(trailingOnly = TRUE)
cap <- as.numeric(arguments[3])
model <- glmer_arguments(read_case(arguments[2]))
estimator <- if (arguments[1] == "glmmTMB") glmmTMB::glmmTMB else lme4::glmer
if (arguments[1] == "lme4" && model$family$family == "gaussian") {
  estimator <- \(formula, data, family) lme4::lmer(formula, data)
}
estimate <- function() cpu_seconds(do.call(estimator, model))

setTimeLimit(cpu = cap)
started <- proc.time()
first <- try(estimate())
setTimeLimit()
if (sum((proc.time() - started)[1:2]) > 0.99 * cap) skip("over ", cap, " s")
# A first call also loads code, which matters to a quick fit.
cat(if (as.numeric(first) < 2) median(replicate(3, estimate())) else first, "\n")
