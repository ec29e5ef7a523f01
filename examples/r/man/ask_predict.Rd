% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_predict}
\alias{ask_predict}
\title{Predict for the fitted rows, new rows or a grid}
\description{Asks the question \code{predict}. Defaults are in parentheses.}
\usage{
ask_predict(fit, ..., outcome = NULL, resp = NULL, at = NULL, per_trial = FALSE,
            data = NULL, allow_new_levels = FALSE, target = NULL,
            target_of = NULL, level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{outcome}{mean, median, observation, link, probability, level(0.75), a parameter, or an expression in them (mean)}
\item{resp}{The response, in a model of several}
\item{at}{A named list. Values of a covariate, or levels of a factor}
\item{per_trial}{Proportions, not counts}
\item{data}{New rows, in place of the fitted ones}
\item{allow_new_levels}{Draw effects afresh for ids that were not fitted}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
