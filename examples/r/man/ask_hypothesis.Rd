% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_hypothesis}
\alias{ask_hypothesis}
\title{The probabilities of claims, and derived quantities}
\description{Asks the question \code{hypothesis}. Defaults are in parentheses.}
\usage{
ask_hypothesis(fit, claims = NULL, ..., derive = NULL, hdi = FALSE,
               level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{claims}{Such as "a > 0", "a = b" or "a > b > 0"}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{derive}{A named list. A quantity to summarise, which claims may use}
\item{hdi}{HDIs, not equal-tailed intervals}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
