\name{prior}
\alias{prior}
\alias{set_prior}
\alias{prior_string}
\alias{get_prior}
\alias{prior_summary}
\title{Priors, as in brms}
\description{
\code{prior()} needs no quotes. Priors combine with \code{c()} or \code{+}. While brms is attached, all but
\code{prior_summary()} call its functions.

\code{get_prior()} lists a model's priors before it is fitted, and \code{prior_summary()} afterwards.
}
\usage{
prior(prior, ...)
set_prior(prior, class = "b", coef = "", group = "", resp = "", dpar = "",
          nlpar = "", lb = NA, ub = NA, ...)
prior_string(prior, class = "b", coef = "", group = "", resp = "", dpar = "",
             nlpar = "", lb = NA, ub = NA, ...)

get_prior(formula, data, ...)
prior_summary(object, ...)
}
\arguments{
\item{prior}{A distribution, such as \code{normal(0, 1)}.}
\item{class, coef, group, resp, dpar, nlpar}{The parameters that it is for.}
\item{lb, ub}{Its bounds.}
\item{\dots}{For \code{prior()}, the arguments of \code{set_prior()}. For that, \code{on = "variance"}.
  For \code{get_prior()}, the arguments of \code{\link{lindley}}.}
\item{formula, data}{As for \code{\link{lindley}}.}
\item{object}{A fit.}
}
\value{Priors for \code{\link{lindley}}, or a data frame with a row for each parameter.}
\examples{
prior(normal(0, 0.5), class = b) + prior(exponential(1), class = sd, group = subject)
}
