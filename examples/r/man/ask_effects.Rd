% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_effects}
\alias{ask_effects}
\title{Each participant's effects, their shrinkage, and those of a new participant}
\description{Asks the question \code{effects}. Defaults are in parentheses.}
\usage{
ask_effects(fit, effects = NULL, ..., grouping = NULL, totals = FALSE,
            new = FALSE, shrinkage = FALSE, resp = NULL, equal_tailed = FALSE,
            hypothesis = NULL, low = NULL, high = NULL, percent = NULL,
            cohens_d = NULL, sd = NULL, sd_within = NULL,
            measurement_error = NULL, multiple = NULL, log_response = FALSE,
            level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{effects}{Intercept, conditionB, ... (all)}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{grouping}{Whose effects (the first grouping)}
\item{totals}{Add the coefficients to the deviations}
\item{new}{The total effects of a level yet to be seen}
\item{shrinkage}{Against the estimates without pooling}
\item{resp}{The response, in a model of several (all)}
\item{equal_tailed}{Equal-tailed intervals, not HDIs}
\item{hypothesis}{Claims about the results, by their names: "`B - A` > 0"}
\item{low}{The ROPE's lower bound, or -inf}
\item{high}{The ROPE's upper bound, or inf}
\item{percent}{Or a ROPE of this percentage either way, for effects on a log scale}
\item{cohens_d}{Or a ROPE of this many SDs either way}
\item{sd}{The SD for Cohen's d}
\item{sd_within}{Or the response's SD, pooled within this factor's levels}
\item{measurement_error}{Or a ROPE of a multiple of this error either way}
\item{multiple}{That multiple (1.5)}
\item{log_response}{The response column holds logarithms}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
