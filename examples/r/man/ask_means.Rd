% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_means}
\alias{ask_means}
\title{Marginal means and slopes over a grid, and their contrasts}
\description{Asks the question \code{means}. Defaults are in parentheses.}
\usage{
ask_means(fit, by = NULL, ..., slope = NULL, outcome = NULL, resp = NULL,
          at = NULL, weights = NULL, target = NULL, target_of = NULL,
          pairs = FALSE, contrast = NULL, reference = NULL, custom = NULL,
          within = NULL, interaction = FALSE, reverse = FALSE, ratio = FALSE,
          equal_tailed = FALSE, hypothesis = NULL, low = NULL, high = NULL,
          percent = NULL, cohens_d = NULL, sd = NULL, sd_within = NULL,
          measurement_error = NULL, multiple = NULL, log_response = FALSE,
          level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{by}{A mean for each combination of these}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{slope}{Slopes in this, not means}
\item{outcome}{mean, median, observation, link, probability, level(0.75), a parameter, or an expression in them (link)}
\item{resp}{The response, in a model of several}
\item{at}{A named list. Values of a covariate, or levels of a factor}
\item{weights}{Of the other factors' levels: equal or proportional (equal)}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
\item{pairs}{All pairwise contrasts}
\item{contrast}{pairwise, reference or consecutive}
\item{reference}{Contrasts against this level}
\item{custom}{A named list. A contrast with these weights}
\item{within}{Simple effects: contrasts within each level of these}
\item{interaction}{Contrasts of contrasts}
\item{reverse}{Turn each contrast round}
\item{ratio}{Ratios, not differences}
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
