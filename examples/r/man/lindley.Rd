\name{lindley}
\alias{lindley}
\alias{update.lindleyfit}
\alias{extend_fit}
\alias{save_fit}
\alias{load_fit}
\title{Fit a Bayesian model}
\description{
\code{lindley()} takes the arguments of \code{brms::brm()}, and has the lindley program fit the model.
\code{update()} fits it again with changes, and \code{extend_fit()} adds draws with no new warm-up.
\code{save_fit()} and \code{load_fit()} exchange fits with the program and with Python.
}
\usage{
lindley(formula, data, family = "normal", prior = NULL, ..., chains = NULL,
        iter = NULL, warmup = NULL, draws = NULL, seed = NULL,
        cores = getOption("mc.cores"), control = NULL, init = NULL,
        sample_prior = "no", file = NULL, refresh = NULL, silent = 1)

\method{update}{lindleyfit}(object, formula. = NULL, newdata = NULL,
       family = NULL, prior = NULL, ...)

extend_fit(fit, draws)
save_fit(fit, path)
load_fit(path)
}
\arguments{
\item{formula}{A formula, one from \code{\link{bf}}, or the text of one or more.}
\item{data, newdata}{A data frame, or the path of a data file. Factors keep their levels and contrasts.}
\item{family}{A name, a family of this package, of stats or of brms, or a list with one for each response.}
\item{prior}{From \code{\link{prior}}. A parameter without one has a default that suits the data's scale.
  In \code{update()}, old priors stay unless they are replaced or their parameters have gone.}
\item{\dots}{Any key of an analysis file, such as \code{filter} or \code{state}; a named list is an object.
  Arguments that concern only Stan, such as \code{backend}, \code{save_pars} and \code{thin}, are ignored.}
\item{chains}{By default 4.}
\item{iter, warmup, draws}{Of each chain. \code{iter} includes the warm-up, and \code{draws} does not.
  By default there are 1000 draws, after a warm-up that suits the model.}
\item{seed}{It alone decides the draws; by default 1.}
\item{cores}{By default all.}
\item{control}{Further settings of the sampler: \code{adapt_delta}, \code{max_treedepth}, \code{target_ess}.}
\item{init}{Starting values, as a named list. Stan's forms of them are ignored.}
\item{sample_prior}{With \code{"only"}, nothing is fitted, and all draws and answers come from the prior.}
\item{file}{A fit file, which is reused if nothing has changed.}
\item{refresh, silent}{\code{refresh = 0} or \code{silent = 2} hides the progress, as does
  \code{options(lindley.progress = FALSE)}.}
\item{object, fit}{A fit.}
\item{formula.}{The changed formula, such as \code{. ~ . - age}.}
\item{path}{Of a fit file.}
}
\value{
A fit, which \code{saveRDS()} keeps whole. It holds all of \code{data}; a fit file holds only what the model uses.

Errors have the class \code{lindley_error}, and \code{lindley_bad_input} or \code{lindley_write_error} where those
apply. Warnings have the class \code{lindley_warning}. A fit that failed its checks warns whenever it is used, with
the class \code{lindley_failed_fit}.
}
\seealso{\code{\link{fixef}}, \code{\link{posterior_epred}}, \code{\link{pp_check}}, \code{\link{ask}}}
\examples{
if (!inherits(try(lindley_program(), silent = TRUE), "try-error")) {
  fit <- lindley(extra ~ group + (1 | ID), sleep, prior = prior(normal(0, 2)))
  print(fit)
  print(ask_hypothesis(fit, "group2 > 0"))
}
}
