% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_forest}
\alias{ask_forest}
\title{The true effect of each study in a meta-analysis, the pooled effect, and that of a new study}
\description{Asks the question \code{forest}. Defaults are in parentheses.}
\usage{
ask_forest(fit, ..., resp = NULL, level = NULL, prior = FALSE, seed = NULL)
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
