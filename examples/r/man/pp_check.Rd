\name{pp_check}
\alias{pp_check}
\alias{loo}
\alias{plot.lindleyfit}
\title{Check a fit}
\description{
\code{plot()} shows each variable's draws and chains. \code{pp_check()} sets simulated data beside the observed, with
bayesplot. \code{loo()} gives the program's cross-validation, which refits where Pareto k is high. For importance
weights, use \code{loo::loo(log_lik(fit), save_psis = TRUE)}.
}
\usage{
\method{plot}{lindleyfit}(x, variable = NULL, regex = FALSE, nvariables = 5,
     ask = interactive(), ...)
pp_check(object, type = "dens_overlay", ndraws = NULL, group = NULL, x = NULL,
         resp = NULL, re_formula = NULL, draw_ids = NULL, ...)
loo(x, ..., cores = NULL, reloo = NULL, moment_match = NULL)
}
\arguments{
\item{object, x}{A fit. For \code{pp_check()}, \code{x} names a column for the horizontal axis.}
\item{variable, regex}{As for \code{\link{as_draws}}; by default all but the group effects.}
\item{nvariables, ask}{How many go on a page, and whether to wait before the next.}
\item{type}{The name of one of bayesplot's checks, without its \code{ppc_}.}
\item{group}{A column of the model.}
\item{ndraws, resp, re_formula, draw_ids}{As for \code{\link{posterior_predict}}.}
\item{cores}{By default all.}
\item{reloo, moment_match}{Ignored.}
\item{\dots}{Passed to the plot. For \code{loo()}, further fits, or the keys of \code{\link{ask_loo}}.}
}
\value{
\code{pp_check()} gives a ggplot. \code{loo()} gives an object for \code{loo::loo_compare()}; of several fits, a list
with their \code{loos} and \code{diffs}.
}
