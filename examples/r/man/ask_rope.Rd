% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_rope}
\alias{ask_rope}
\title{Judge effects against a region of practical equivalence}
\description{Asks the question \code{rope}. Defaults are in parentheses.}
\usage{
ask_rope(fit, effect = NULL, ..., low = NULL, high = NULL, percent = NULL,
         cohens_d = NULL, sd = NULL, sd_within = NULL, measurement_error = NULL,
         multiple = NULL, log_response = FALSE, parameter = NULL, resp = NULL,
         min_ess = NULL, desired_width = NULL, current_size = NULL,
         level = NULL, prior = FALSE, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{effect}{A variable or an expression (every coefficient)}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{low}{The ROPE's lower bound, or -inf}
\item{high}{The ROPE's upper bound, or inf}
\item{percent}{Or a ROPE of this percentage either way, for effects on a log scale}
\item{cohens_d}{Or a ROPE of this many SDs either way}
\item{sd}{The SD for Cohen's d}
\item{sd_within}{Or the response's SD, pooled within this factor's levels}
\item{measurement_error}{Or a ROPE of a multiple of this error either way}
\item{multiple}{That multiple (1.5)}
\item{log_response}{The response column holds logarithms}
\item{parameter}{Only the coefficients of this parameter}
\item{resp}{The response, in a model of several (all)}
\item{min_ess}{For the check of the ESS (1000)}
\item{desired_width}{Also the sample size for an HDI of this width}
\item{current_size}{The present size (the first grouping's levels)}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
