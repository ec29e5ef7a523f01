% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_states}
\alias{ask_states}
\title{The states of a learning model before each trial}
\description{Asks the question \code{states}. Defaults are in parentheses.}
\usage{
ask_states(fit, states = NULL, ..., resp = NULL, target = NULL,
           target_of = NULL, level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{states}{States, or expressions in them (each state)}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{resp}{The response, in a model of several}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
