% Do not edit: written by examples/cli/write_catalogue.py.
\name{families}
\alias{families}
\alias{normal}
\alias{lognormal}
\alias{student}
\alias{shifted_lognormal}
\alias{exgaussian}
\alias{weibull}
\alias{exponential}
\alias{inverse_gaussian}
\alias{shifted_inverse_gaussian}
\alias{skew_normal}
\alias{Beta}
\alias{beta_binomial}
\alias{geometric}
\alias{von_mises}
\alias{swap_mixture}
\alias{wiener}
\alias{lognormal_race}
\alias{racing_diffusion}
\alias{lba}
\alias{bernoulli}
\alias{negbinomial}
\alias{ordered_beta}
\alias{cumulative}
\alias{acat}
\alias{sratio}
\alias{cratio}
\alias{categorical}
\alias{meta_d}
\alias{psychometric}
\alias{custom}
\alias{zero_inflated_poisson}
\alias{zero_inflated_negbinomial}
\alias{zero_inflated_binomial}
\alias{zero_inflated_beta_binomial}
\alias{zero_inflated_beta}
\alias{hurdle_poisson}
\alias{hurdle_negbinomial}
\alias{hurdle_gamma}
\alias{hurdle_lognormal}
\alias{zero_one_inflated_beta}
\title{The program's families}
\description{Each calls \code{\link{lindley_family}} with its name. R's own, such as \code{gaussian()},
\code{binomial()} and \code{poisson()}, serve too.}
\usage{
normal(link = NULL, ...)
lognormal(link = NULL, ...)
student(link = NULL, ...)
shifted_lognormal(link = NULL, ...)
exgaussian(link = NULL, ...)
weibull(link = NULL, ...)
exponential(link = NULL, ...)
inverse_gaussian(link = NULL, ...)
shifted_inverse_gaussian(link = NULL, ...)
skew_normal(link = NULL, ...)
Beta(link = NULL, ...)
beta_binomial(link = NULL, ...)
geometric(link = NULL, ...)
von_mises(link = NULL, ...)
swap_mixture(link = NULL, ...)
wiener(link = NULL, ...)
lognormal_race(link = NULL, ...)
racing_diffusion(link = NULL, ...)
lba(link = NULL, ...)
bernoulli(link = NULL, ...)
negbinomial(link = NULL, ...)
ordered_beta(link = NULL, ...)
cumulative(link = NULL, ...)
acat(link = NULL, ...)
sratio(link = NULL, ...)
cratio(link = NULL, ...)
categorical(link = NULL, ...)
meta_d(link = NULL, ...)
psychometric(link = NULL, ...)
custom(link = NULL, ...)
zero_inflated_poisson(link = NULL, ...)
zero_inflated_negbinomial(link = NULL, ...)
zero_inflated_binomial(link = NULL, ...)
zero_inflated_beta_binomial(link = NULL, ...)
zero_inflated_beta(link = NULL, ...)
hurdle_poisson(link = NULL, ...)
hurdle_negbinomial(link = NULL, ...)
hurdle_gamma(link = NULL, ...)
hurdle_lognormal(link = NULL, ...)
zero_one_inflated_beta(link = NULL, ...)
}
\arguments{
\item{link}{Of the parameter that the main formula predicts; by default the family's usual one.}
\item{\dots}{The family's further keys in an analysis file, such as \code{bounds}.}
}
\value{A family for \code{\link{lindley}}.}
