# Prints, as JSON, the least bulk and tail ESS of a population parameter in each run, of any sampler.
# Usage: Rscript ess.R RUN...; a run is a CSV file with a column .chain, or a folder of chain-N.csv files.

# Stan's and brms's names of all else: the sampler's columns, group effects and other forms of a parameter.
not_population <- "__$|^\\.|^(z|r|L|Cor)_|^(lprior|Intercept|centred)"

read_run <- function(run) {
  read <- \(file) read.csv(file, comment.char = "#", check.names = FALSE, colClasses = "numeric")
  if (!dir.exists(run)) return(with(list(draws = read(run)), split(draws, draws$.chain)))
  lapply(Sys.glob(file.path(run, "chain-*.csv")), read)
}

measure <- function(run) {
  chains <- read_run(run)
  variables <- grep(not_population, names(chains[[1]]), value = TRUE, invert = TRUE)
  draws <- sapply(variables, \(name) sapply(chains, \(chain) chain[[name]]), simplify = FALSE)
  # A parameter that never moved has no ESS.
  least <- \(ess) min(replace(ess, is.na(ess), 0))
  list(bulk = least(vapply(draws, posterior::ess_bulk, 0)),
       tail = least(vapply(draws, posterior::ess_tail, 0)),
       divergences = sum(unlist(lapply(chains, \(chain) chain$divergent__))),
       means = lapply(draws, mean))
}

cat(jsonlite::toJSON(lapply(commandArgs(trailingOnly = TRUE), measure), auto_unbox = TRUE, digits = 6))
