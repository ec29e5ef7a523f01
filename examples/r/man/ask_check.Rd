% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_check}
\alias{ask_check}
\title{Posterior predictive checks of a fit, or the prior predictions of an analysis file}
\description{Asks the question \code{check}. Defaults are in parentheses.}
\usage{
ask_check(fit, statistics = NULL, ..., scale_ends = FALSE, outside = NULL,
          quantiles = NULL, by = NULL, binned = NULL, bins = NULL,
          participants = FALSE, grouping = NULL, draws = NULL, outcome = NULL,
          resp = NULL, target = NULL, target_of = NULL, level = NULL,
          prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{statistics}{mean, sd, median, min, max, quantile(0.9), proportion, or "mean(y < 200)"}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{scale_ends}{The shares at the two ends of the scale}
\item{outside}{The share outside this range}
\item{quantiles}{Of each decision's times (0.1, 0.3, 0.5, 0.7, 0.9)}
\item{by}{For each combination of these}
\item{binned}{For bins of this}
\item{bins}{Their number (10)}
\item{participants}{For each participant}
\item{grouping}{Of the participants (the first)}
\item{draws}{Data sets to simulate (one for each draw)}
\item{outcome}{mean, median, observation, link, probability, level(0.75), a parameter, or an expression in them (observation)}
\item{resp}{The response, in a model of several (each)}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
