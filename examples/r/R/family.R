# Families, as the keys of an analysis file. The program judges their names and options.

lindley_family <- function(family, link = NULL, ...) {
  structure(without_nulls(list(family = family, link = link, ...)), class = "lindleyfamily")
}

family_function <- function(name, function_name = name) {
  force(name)
  unless_brms(function_name, function(link = NULL, ...) {
    # As in stats, a link needs no quotes.
    written <- substitute(link)
    if (is.name(written) && !is.character(get0(as.character(written), parent.frame()))) link <- as.character(written)
    lindley_family(name, link, ...)
  })
}

own_mixture <- function(..., flist = NULL, nmix = 1, order = NULL) {
  components <- c(list(...), flist)
  mixture_of(rep(components, rep_len(nmix, length(components))))
}

mixture <- unless_brms("mixture", own_mixture)

# The components' options, such as bounds, belong to the whole.
mixture_of <- function(components) {
  components <- lapply(unname(components), function(one) unclass(as_family(one)))
  names <- vapply(components, function(one) paste0(one$family, sprintf("(%s)", one[["link"]])), "")
  options <- do.call(c, lapply(components, function(one) one[setdiff(names(one), c("family", "link"))]))
  options <- options[!duplicated(Map(list, names(options), options))]
  do.call(lindley_family, c(sprintf("mixture(%s)", toString(names)), options))
}

# Only what differs from the family's defaults is passed on, so that the program refuses only that.
from_brms_family <- function(family) {
  if (inherits(family, "mixfamily")) return(mixture_of(family$mix))
  if (inherits(family, "customfamily")) refuse("a custom family of brms is written in Stan, which lindley cannot run")
  require_package("brms")
  usual <- brms::brmsfamily(family$family)
  settings <- unclass(family)[grep("^(link|link_.*|threshold|refcat)$", names(family))]
  changed <- settings[!mapply(identical, settings, unclass(usual)[names(settings)])]
  do.call(lindley_family, c(family$family, changed))
}

from_stats_family <- function(family) {
  usual <- c(gaussian = "identity", binomial = "logit", poisson = "log")
  lindley_family(family$family, if (!family$link %in% usual[family$family]) family$link)
}

as_family <- function(family) {
  if (is.function(family)) family <- family()
  if (inherits(family, "lindleyfamily")) return(family)
  if (inherits(family, "brmsfamily")) return(from_brms_family(family))
  if (inherits(family, "family")) return(from_stats_family(family))
  if (is.character(family) && length(family) %in% 1:2) return(do.call(lindley_family, as.list(unname(family))))
  refuse("a family is a name, such as \"lognormal\", or a call, such as bernoulli(\"probit\")")
}

as_families <- function(family) lapply(if (is.list(family) && !is.object(family)) family else list(family), as_family)

# The program may know families for which neither this package nor brms has a function. So if `family` cannot be
# evaluated, the unknown names in it are taken for such families.
family_as_written <- function(family, written, frame) {
  tryCatch(family, error = function(error) {
    names <- all.names(written)
    unknown <- Filter(function(name) !exists(name, frame), names)
    if (length(unknown) == 0 && !"mixture" %in% names) stop(error)
    eval(written, c(sapply(unknown, family_function, simplify = FALSE), mixture = own_mixture), frame)
  })
}

# Among several families, one that has options is an object.
family_keys <- function(families) {
  families <- lapply(unname(families), unclass)
  if (length(unique(families)) == 1) return(families[[1]])
  list(family = lapply(families, function(one) if (length(one) == 1) one$family else one))
}
