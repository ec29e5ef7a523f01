\name{bf}
\alias{bf}
\alias{lf}
\alias{nlf}
\alias{mvbf}
\alias{set_rescor}
\alias{lindley_family}
\alias{mixture}
\title{Formulas and families, as in brms}
\description{
These combine with \code{+}, and with a family. While brms is attached they call its functions, whose results
\code{\link{lindley}} takes too. See also the \link{families}.
}
\usage{
bf(formula, ..., flist = NULL, family = NULL, nl = NULL)
lf(..., flist = NULL, resp = NULL)
nlf(formula, ..., flist = NULL, resp = NULL)
mvbf(..., flist = NULL, rescor = NULL)
set_rescor(rescor = TRUE)

lindley_family(family, link = NULL, ...)
mixture(..., flist = NULL, nmix = 1, order = NULL)
}
\arguments{
\item{formula}{The main formula; for \code{nlf()}, the curve that defines a parameter.}
\item{\dots, flist}{Formulas of further parameters, or their fixed values, such as \code{bias = 0.5}.
  For \code{mvbf()}, each response's formula. For \code{mixture()}, its components.
  For \code{lindley_family()}, the family's further keys in an analysis file.}
\item{family}{Of this response; for \code{lindley_family()}, a name.}
\item{nl}{Whether the main formula is a nonlinear curve.}
\item{resp}{The response that the parameters belong to, if there are several.}
\item{rescor}{Whether the responses' residuals correlate.}
\item{link}{By default the family's usual one.}
\item{nmix}{How often each component is repeated.}
\item{order}{Ignored: components that could swap are always ordered.}
}
\value{An argument for \code{\link{lindley}}.}
\examples{
bf(rt ~ condition + (1 | subject), sigma ~ condition) + lognormal()
bf(y ~ a * exp(-b * t), a + b ~ 1, nl = TRUE)
}
