\name{lindley_study}
\alias{lindley_study}
\alias{lindley_simulate}
\title{Simulated studies}
\description{Simulates and fits many data sets, for power, precision, recovery or calibration; or simulates one.}
\usage{
lindley_study(formula, ..., family = "normal", prior = NULL, seed = NULL,
              file = NULL, figure = FALSE)
lindley_simulate(formula, ..., family = "normal", prior = NULL, seed = NULL)
}
\arguments{
\item{formula, family, prior}{As for \code{\link{lindley}}.}
\item{\dots}{The keys of a study file: \code{design} or \code{data}, \code{truth}, \code{questions} and
  \code{replicates}. A pilot in \code{truth} may be a fit. Also the sampler's settings, as for \code{\link{lindley}}.}
\item{seed}{It alone decides the results; by default 1.}
\item{file}{Keeps each replicate, so that a study which was stopped goes on from there.}
\item{figure}{Also draw the rates, for \code{\link{answer_figures}}.}
}
\value{
A study is an answer, as \code{\link{ask}} describes, whose \code{replicate_table} has each replicate's measures.
Simulated data have the true value of each variable in the attribute \code{truth}.
}
