% Do not edit: written by examples/cli/write_catalogue.py.
\name{families}
\alias{families}
\alias{normal}
\alias{lognormal}
\alias{student}
\alias{shifted_lognormal}
\alias{exgaussian}
\alias{bernoulli}
\alias{negbinomial}
\alias{ordered_beta}
\alias{cumulative}
\alias{psychometric}
\title{The program's families}
\description{Each calls \code{\link{lindley_family}} with its name. R's own, such as \code{gaussian()},
\code{binomial()} and \code{poisson()}, serve too.}
\usage{
normal(link = NULL, ...)
lognormal(link = NULL, ...)
student(link = NULL, ...)
shifted_lognormal(link = NULL, ...)
exgaussian(link = NULL, ...)
bernoulli(link = NULL, ...)
negbinomial(link = NULL, ...)
ordered_beta(link = NULL, ...)
cumulative(link = NULL, ...)
psychometric(link = NULL, ...)
}
\arguments{
\item{link}{Of the parameter that the main formula predicts; by default the family's usual one.}
\item{\dots}{The family's further keys in an analysis file, such as \code{bounds}.}
}
\value{A family for \code{\link{lindley}}.}
