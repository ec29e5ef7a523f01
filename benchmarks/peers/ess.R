# Prints, as JSON, the least bulk and tail ESS of a population parameter in each run, of any sampler.
# Usage: Rscript ess.R RUN...; a run is a CSV file with a column .chain, or a folder of chain-N.csv files.

# Stan's, brms's and rstanarm's names of all else: the sampler's columns, group effects and other forms of a parameter.
not_population <- paste0("__$|^\\.|^(z|zs|s|r|L|Cor|Ymi|Yl)_|^(lprior|Intercept|centred|Lrescor|Rescor|err)",
                         "|^(aux_unscaled|mean_PPD)$|^(gamma|rho|zeta|tau)\\.")

read_run <- function(run) {
  read <- \(file) read.csv(file, comment.char = "#", check.names = FALSE, colClasses = "numeric")
  if (!dir.exists(run)) return(with(list(draws = read(run)), split(draws, draws$.chain)))
  lapply(Sys.glob(file.path(run, "chain-*.csv")), read)
}

measure <- function(run) {
  chains <- read_run(run)
  variables <- grep(not_population, names(chains[[1]]), value = TRUE, invert = TRUE)
  if ("theta_L.1" %in% variables) variables <- variables[!startsWith(variables, "b.")]  # rstanarm's group effects
  draws <- sapply(variables, \(name) sapply(chains, \(chain) chain[[name]]), simplify = FALSE)
  # One that the model fixes is the same in all draws of a run in which others moved.
  if (any(moved <- vapply(draws, \(x) any(x != x[1]), NA))) draws <- draws[moved]
  # A parameter that never moved has no ESS.
  least <- \(ess) min(replace(ess, is.na(ess), 0))
  list(bulk = least(vapply(draws, posterior::ess_bulk, 0)),
       tail = least(vapply(draws, posterior::ess_tail, 0)),
       divergences = sum(unlist(lapply(chains, \(chain) chain$divergent__))),
       means = lapply(draws, mean))
}

cat(jsonlite::toJSON(lapply(commandArgs(trailingOnly = TRUE), measure), auto_unbox = TRUE, digits = 6))
