# Reads an analysis file for the peers, and ends a script whose peer can't fit it.

# The driver takes this status to mean that the peer doesn't apply, and the output to be the reason.
skip <- function(...) {
  cat(..., "\n", sep = "")
  quit(status = 3)
}

read_case <- function(path) {
  case <- jsonlite::read_json(path)
  known <- c("data", "family", "link", "bounds", "nonlinear", "formula", "priors")
  unknown <- setdiff(names(case), known)
  if (length(unknown) > 0) skip("the key ", unknown[1], " is not translated")
  if (!is.character(case$data)) skip("the data are not one CSV file")
  data <- read.csv(file.path(dirname(path), case$data), stringsAsFactors = TRUE, na.strings = c("", "NA"))
  case$formula <- lapply(case$formula, as.formula, env = globalenv())
  case$data <- na.omit(data[intersect(unlist(lapply(case$formula, all.vars)), names(data))])
  case$nonlinear <- isTRUE(case$nonlinear)
  if (case$family == "bernoulli") as_counts(case) else case
}

# Pools identical trials, which leaves the posterior alone and is much quicker for the peers.
as_counts <- function(case) {
  response <- case$formula[[1]][[2]]
  counts <- cbind(case$data[as.character(response)], pooled = 1)
  case$data <- aggregate(counts, case$data[setdiff(names(case$data), as.character(response))], sum)
  case$formula[[1]][[2]] <- bquote(.(response) | trials(pooled))
  case$family <- "binomial"
  case
}

is_linear_mixed <- function(case) {
  case$family %in% c("normal", "lognormal") && length(case$formula) == 1 && is.null(case$link)
}
