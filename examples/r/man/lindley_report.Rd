\name{lindley_report}
\alias{lindley_report}
\alias{lindley_figure}
\title{The report and its figures}
\description{Writes one HTML file about a fit, or draws one of its figures as SVG.}
\usage{
lindley_report(fit, path, export = NULL, ...)
lindley_figure(fit, name = NULL, path = NULL, ...)
}
\arguments{
\item{fit}{From \code{\link{lindley}}.}
\item{path}{Where to write it.}
\item{export}{A folder for each table and figure of the report.}
\item{name}{Of the figure. Without one, the names are listed.}
\item{\dots}{The options of \code{lindley report} or \code{lindley plot}, such as \code{title},
  \code{unit = list(rt = "ms")} or \code{variables}.}
}
\value{The report's path; or the figure, which shows in the viewer and in HTML documents.}
