\name{fixef}
\alias{fixef}
\alias{ranef}
\alias{coef.lindleyfit}
\alias{summary.lindleyfit}
\alias{as_draws}
\alias{as_draws_array}
\alias{as_draws_df}
\alias{as_draws_matrix}
\title{A fit's estimates and draws}
\description{
These give what they give for a fit of brms. \code{coef()} adds the coefficients to each grouping's effects.
\code{as.matrix()}, \code{as.array()} and \code{as.data.frame()} give the draws without the posterior package, and
take \code{variable} and \code{regex} too. \code{model.frame()} gives the rows that were fitted.
}
\usage{
\method{summary}{lindleyfit}(object, prob = 0.95, robust = FALSE, ...)
fixef(object, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975),
      pars = NULL, ...)
ranef(object, summary = TRUE, robust = FALSE, probs = c(0.025, 0.975),
      pars = NULL, groups = NULL, ...)
\method{coef}{lindleyfit}(object, summary = TRUE, robust = FALSE,
     probs = c(0.025, 0.975), ...)

as_draws(x, variable = NULL, regex = FALSE, ...)
as_draws_array(x, variable = NULL, regex = FALSE, ...)
as_draws_df(x, variable = NULL, regex = FALSE, ...)
as_draws_matrix(x, variable = NULL, regex = FALSE, ...)
}
\arguments{
\item{object, x}{A fit.}
\item{prob}{The probability of the intervals.}
\item{summary}{With \code{FALSE}, the draws.}
\item{robust}{Medians and MADs, not means and SDs.}
\item{probs}{Of the quantiles.}
\item{pars, groups, variable}{Only these coefficients or effects, groupings, or variables.}
\item{regex}{Whether \code{variable} holds regular expressions.}
\item{\dots}{For \code{summary()}, \code{hdi = TRUE}, or \code{all = TRUE} to add the group effects.}
}
\value{
A summary has the data frames \code{fixed}, \code{random}, \code{spec_pars} and \code{problems}, and
\code{as.data.frame()} gives all its variables. The others give matrices, lists of arrays, or posterior's draws.
}
