% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_compare}
\alias{ask_compare}
\title{Compare models by Bayes factors and probabilities, or by cross-validation}
\description{Asks the question \code{compare}. Defaults are in parentheses.}
\usage{
ask_compare(fit, ..., models = NULL, name = NULL, prior_odds = NULL,
            reference = NULL, loo = FALSE, group = NULL, resp = NULL,
            refits = NULL, target_mcse = NULL, method = NULL, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{models}{A list. Variants to fit: \{"null": \{"drop": "x"\}\}}
\item{name}{Of the first model}
\item{prior_odds}{A weight for each model (equal)}
\item{reference}{Bayes factors are against this model (the best)}
\item{loo}{Compare by cross-validation instead}
\item{group}{Leave out its levels, not rows or sequences}
\item{resp}{The response, in a model of several (all)}
\item{refits}{At most this many, where Pareto k is too high (100)}
\item{target_mcse}{Work on until the Monte Carlo error is this small}
\item{method}{warp3, normal or importance (automatic)}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
