% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_evidence}
\alias{ask_evidence}
\title{The marginal likelihood, or Bayes factors for terms, a value or an order}
\description{Asks the question \code{evidence}. Defaults are in parentheses.}
\usage{
ask_evidence(fit, ..., terms = FALSE, inclusion = FALSE, priors = NULL,
             scales = NULL, test = NULL, value = NULL, density = NULL,
             order = NULL, for_every = NULL, drop = NULL,
             keep_variation = FALSE, only_variation = FALSE, drop_group = NULL,
             drop_parameter = NULL, drop_resp = NULL, repeats = NULL,
             target_mcse = NULL, method = NULL, seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{terms}{A table of Bayes factors, with a row for each term}
\item{inclusion}{Also their inclusion Bayes factors}
\item{priors}{Standardised ones for that table: JASP, BayesFactor, wide or ultrawide}
\item{scales}{A named list. Or their scales, for fixed, random and covariates}
\item{test}{Savage-Dickey for a term, an SD, a correlation, "a = b" or "a & b"}
\item{value}{The value that is tested (0)}
\item{density}{conditional or evidence_ratio (automatic)}
\item{order}{The Bayes factor for "a > b > 0"}
\item{for_every}{The order must hold at each of its levels}
\item{drop}{The Bayes factor against the model without these terms}
\item{keep_variation}{Keep their variation between groups, as R's update does}
\item{only_variation}{Drop only that variation}
\item{drop_group}{Drop the variation only in this grouping}
\item{drop_parameter}{Drop from this parameter's formula (the main one)}
\item{drop_resp}{Drop from this response's formula (each that has the term)}
\item{repeats}{Also fit afresh this often, to see the spread}
\item{target_mcse}{Work on until the Monte Carlo error is this small}
\item{method}{warp3, normal or importance (automatic)}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
