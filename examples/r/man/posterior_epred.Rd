\name{posterior_epred}
\alias{posterior_epred}
\alias{posterior_linpred}
\alias{posterior_predict}
\alias{log_lik}
\alias{fitted.lindleyfit}
\alias{predict.lindleyfit}
\title{Draws of predictions}
\description{
Of the expected response, the linear predictor, new observations, and each row's log likelihood.
\code{fitted()} and \code{predict()} summarise the first three. emmeans and marginaleffects take \code{re_formula},
\code{resp}, \code{dpar}, \code{nlpar} and \code{target} too, and emmeans takes \code{epred = TRUE}.
}
\usage{
posterior_epred(object, newdata = NULL, re_formula = NULL, resp = NULL,
                dpar = NULL, nlpar = NULL, ndraws = NULL, draw_ids = NULL, ...)
posterior_linpred(object, transform = FALSE, newdata = NULL, re_formula = NULL,
                  resp = NULL, dpar = NULL, nlpar = NULL, ndraws = NULL,
                  draw_ids = NULL, ...)
posterior_predict(object, newdata = NULL, re_formula = NULL, resp = NULL,
                  ndraws = NULL, draw_ids = NULL, seed = sample.int(1e9, 1), ...)
log_lik(object, newdata = NULL, re_formula = NULL, resp = NULL, ndraws = NULL,
        draw_ids = NULL, ...)

\method{fitted}{lindleyfit}(object, newdata = NULL, scale = c("response", "linear"),
       summary = TRUE, robust = FALSE, probs = c(0.025, 0.975), ...)
\method{predict}{lindleyfit}(object, newdata = NULL, summary = TRUE, robust = FALSE,
        probs = c(0.025, 0.975), ...)
}
\arguments{
\item{object}{A fit.}
\item{newdata}{By default the fitted rows.}
\item{re_formula}{\code{NULL} keeps all group effects and \code{NA} none. A formula keeps the groupings that it
  names, each with all its effects.}
\item{resp}{One or more of several responses.}
\item{dpar, nlpar}{Predict this parameter instead.}
\item{ndraws, draw_ids}{This many evenly spaced draws, or these.}
\item{transform}{Undo the link.}
\item{seed}{By default \code{set.seed()} decides it.}
\item{scale}{Of the expected response, or of the linear predictor.}
\item{summary, robust, probs}{As for \code{\link{fixef}}.}
\item{\dots}{\code{allow_new_levels}, \code{per_trial}, \code{target} and \code{target_of}, as for
  \code{\link{ask_predict}}. With \code{target = "population"} the group effects are averaged over.}
}
\value{A matrix of draws by rows. Categories, or several responses, make a third dimension.}
