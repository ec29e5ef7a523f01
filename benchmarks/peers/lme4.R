# Prints the CPU seconds of lmer's point estimate, with its defaults; loading R and the data is left out.
# Usage: Rscript lme4.R CASE

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))

case <- read_case(commandArgs(trailingOnly = TRUE)[1])
if (!is_linear_mixed(case)) skip("not a linear mixed model")
suppressPackageStartupMessages(library(lme4))
formula <- case$formula[[1]]
if (case$family == "lognormal") formula[[2]] <- call("log", formula[[2]])

data <- cbind(case$data, Intercept = 1)
cpu_seconds <- function() sum(system.time(lmer(formula, data))[c("user.self", "sys.self")])

# A first call also loads code, which matters to a quick fit.
first <- cpu_seconds()
cat(if (first < 2) median(replicate(3, cpu_seconds())) else first, "\n")
