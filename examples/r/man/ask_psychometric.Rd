% Do not edit: written by examples/cli/write_catalogue.py.
\name{ask_psychometric}
\alias{ask_psychometric}
\title{Thresholds, JNDs, slopes, lapse rates and levels on their natural scales}
\description{Asks the question \code{psychometric}. Defaults are in parentheses.}
\usage{
ask_psychometric(fit, by = NULL, ..., proportions = NULL, participants = FALSE,
                 grouping = NULL, equal_tailed = FALSE, at = NULL, resp = NULL,
                 target = NULL, target_of = NULL, level = NULL, prior = FALSE,
                 seed = NULL)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{by}{For each combination of these (every factor)}
\item{\dots}{Further fits or keys, as for \code{\link{ask}}.}
\item{proportions}{Also the stimuli at which the curve reaches these}
\item{participants}{Also for each participant}
\item{grouping}{Of the participants (the first)}
\item{equal_tailed}{Equal-tailed intervals, not HDIs}
\item{at}{A named list. Values of a covariate, or levels of a factor}
\item{resp}{The response, in a model of several}
\item{target}{typical, these, population or new}
\item{target_of}{A named list. Another target for one grouping}
\item{level}{The probability of the intervals (0.95)}
\item{prior}{Ask the prior, not the posterior}
\item{seed}{The seed of whatever is simulated (1)}
}
\value{A data frame, as \code{\link{ask}} describes.}
