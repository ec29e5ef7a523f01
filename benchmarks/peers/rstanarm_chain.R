# Runs one chain of rstanarm, with its own default priors. It reports progress and draws as CmdStan does.
# Usage: Rscript rstanarm_chain.R CASE OUTPUT SEED WARMUP DRAWS

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "case.R"))

arguments <- commandArgs(trailingOnly = TRUE)
counts <- as.integer(arguments[3:5])
settings <- list(chains = 1, seed = counts[1], warmup = counts[2], iter = counts[2] + counts[3], refresh = 10,
                 adapt_delta = 0.8, sample_file = arguments[2])
invisible(do.call(rstanarm::stan_glmer, c(glmer_arguments(read_case(arguments[1])), settings)))
