% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_membership}
\alias{ask_membership}
\title{Each row's probability of coming from each component of a mixture}
\description{Asks the question \code{membership}. Defaults are in parentheses.}
\usage{
ask_membership(fit, ..., resp = NULL, level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{resp}{The response, in a model of several}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
