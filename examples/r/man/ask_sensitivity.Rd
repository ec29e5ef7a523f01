% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_sensitivity}
\alias{ask_sensitivity}
\title{How much the priors matter: by power-scaling, or by refits under others}
\description{Asks the question \code{sensitivity}. Defaults are in parentheses.}
\usage{
ask_sensitivity(fit, estimates = NULL, ..., threshold = NULL, try = NULL,
                class = NULL, coef = NULL, group = NULL, dpar = NULL,
                nlpar = NULL, resp = NULL, lb = NULL, ub = NULL, on = NULL,
                scenarios = NULL, grid = NULL, test = NULL, log_ml = FALSE,
                level = NULL, drop = NULL, keep_variation = FALSE,
                only_variation = FALSE, drop_group = NULL,
                drop_parameter = NULL, drop_resp = NULL, low = NULL,
                high = NULL, percent = NULL, cohens_d = NULL, sd = NULL,
                sd_within = NULL, measurement_error = NULL, multiple = NULL,
                log_response = FALSE, target_mcse = NULL, method = NULL,
                seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{estimates}{Variables or expressions to follow}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{threshold}{Of power-scaling (0.05)}
\item{try}{Refit with each of these as the prior of ...}
\item{class}{... this class (b),}
\item{coef}{... coefficient,}
\item{group}{... grouping,}
\item{dpar}{... parameter of the family,}
\item{nlpar}{... parameter of the curve,}
\item{resp}{... or response}
\item{lb}{Their lower bound}
\item{ub}{Their upper bound}
\item{on}{They are on the sd or the variance (sd)}
\item{scenarios}{A list. Refit with each of \{"name": [PRIOR, ...], ...\}}
\item{grid}{A list. Refit with one prior from each of [[PRIOR, ...], ...]}
\item{test}{Savage-Dickey for each refit}
\item{log_ml}{The marginal likelihood of each refit}
\item{level}{The probability of the intervals (0.95)}
\item{drop}{The Bayes factor against the model without these terms}
\item{keep_variation}{Keep their variation between groups, as R's update does}
\item{only_variation}{Drop only that variation}
\item{drop_group}{Drop the variation only in this grouping}
\item{drop_parameter}{Drop from this parameter's formula (the main one)}
\item{drop_resp}{Drop from this response's formula (each that has the term)}
\item{low}{The ROPE's lower bound, or -inf}
\item{high}{The ROPE's upper bound, or inf}
\item{percent}{Or a ROPE of this percentage either way, for effects on a log scale}
\item{cohens_d}{Or a ROPE of this many SDs either way}
\item{sd}{The SD for Cohen's d}
\item{sd_within}{Or the response's SD, pooled within this factor's levels}
\item{measurement_error}{Or a ROPE of a multiple of this error either way}
\item{multiple}{That multiple (1.5)}
\item{log_response}{The response column holds logarithms}
\item{target_mcse}{Work on until the Monte Carlo error is this small}
\item{method}{warp3, normal or importance (automatic)}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
