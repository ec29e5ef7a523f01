% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_decide}
\alias{ask_decide}
\title{Choose among actions by their expected utility}
\description{Asks the question \code{decide}. Defaults are in parentheses.}
\usage{
ask_decide(fit, effect = NULL, ..., actions = NULL, constants = NULL,
           low = NULL, high = NULL, percent = NULL, cohens_d = NULL, sd = NULL,
           sd_within = NULL, measurement_error = NULL, multiple = NULL,
           log_response = FALSE, resp = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{effect}{The effect, which utilities call x}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{actions}{A named list. Actions, in place of the three that a ROPE gives}
\item{constants}{A named list. Of those three: error_cost, undecided_cost, ...}
\item{low}{The ROPE's lower bound, or -inf}
\item{high}{The ROPE's upper bound, or inf}
\item{percent}{Or a ROPE of this percentage either way, for effects on a log scale}
\item{cohens_d}{Or a ROPE of this many SDs either way}
\item{sd}{The SD for Cohen's d}
\item{sd_within}{Or the response's SD, pooled within this factor's levels}
\item{measurement_error}{Or a ROPE of a multiple of this error either way}
\item{multiple}{That multiple (1.5)}
\item{log_response}{The response column holds logarithms}
\item{resp}{The response, in a model of several (all)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
