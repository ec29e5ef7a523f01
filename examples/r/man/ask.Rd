\name{ask}
\alias{ask}
\alias{answer_tables}
\alias{answer_figures}
\title{Ask a question of a fit}
\description{
Each of the program's questions has a function, such as \code{\link{ask_means}}, \code{\link{ask_hypothesis}},
\code{\link{ask_rope}}, \code{\link{ask_evidence}} and \code{\link{ask_compare}}. \code{ask()} takes any by its name.
}
\usage{
ask(fit, question, ...)
answer_tables(answer)
answer_figures(answer)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{question}{Its name, such as \code{"means"}.}
\item{\dots}{Its keys. \code{data} may be a data frame, and priors may come from \code{\link{prior}}.
  Also \code{threads}, \code{figures = TRUE}, and \code{planned = TRUE} for data that have no responses yet.
  Further fits are compared with the first, under the names that they have in the call.}
\item{answer}{What a question gave.}
}
\value{
A data frame with the answer's first table. Printing it also shows the others, and a sentence that states the
finding, which is \code{attr(answer, "finding")}. \code{answer_tables()} lists all the tables, and
\code{answer_figures()} the figures.
}
