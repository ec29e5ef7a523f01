% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_loo}
\alias{ask_loo}
\title{Cross-validate by leaving out each row or participant, and R-squared}
\description{Asks the question \code{loo}. Defaults are in parentheses.}
\usage{
ask_loo(fit, ..., group = NULL, resp = NULL, refits = NULL, pointwise = FALSE,
        r_squared = FALSE, level = NULL, target = NULL, target_of = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{group}{Leave out its levels, not rows or sequences}
\item{resp}{The response, in a model of several (all)}
\item{refits}{At most this many, where Pareto k is too high (100)}
\item{pointwise}{Also a line for each}
\item{r_squared}{Also Bayesian R-squared}
\item{level}{The probability of its interval (0.95)}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
}
\value{A data frame, as \code{\link{ask}} describes.}
