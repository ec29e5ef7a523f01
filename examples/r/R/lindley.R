# From brm()'s arguments to an analysis file, and from that to a fit.
#
# A fit holds the `bytes` of its fit file, so that saveRDS() keeps it whole; a model without a fit has none.

# They say how Stan is to be compiled and run, or what it is to keep.
stan_arguments <- c(
  "backend", "drop_unused_levels", "file_refit", "future", "normalize", "open_progress", "recompile",
  "save_all_pars", "save_pars", "stan_model_args", "thin", "threads"
)

lindley <- function(formula, data, family = "normal", prior = NULL, ..., chains = NULL, iter = NULL, warmup = NULL,
                    draws = NULL, seed = NULL, cores = getOption("mc.cores"), control = NULL, init = NULL,
                    sample_prior = "no", file = NULL, refresh = NULL, silent = 1) {
  family <- family_as_written(family, substitute(family), parent.frame())
  if (is.character(data)) data <- absolute_path(data) else if (!is.data.frame(data)) data <- as.data.frame(data)
  arguments <- without_nulls(list(
    formula = as_formulas(formula), data = data, family = as_families(family), prior = as_priors(prior), ...,
    chains = chains, iter = iter, warmup = warmup, draws = draws, seed = seed, cores = cores, control = control,
    init = init, sample_prior = sample_prior
  ))
  model <- new_fit(arguments)
  if (identical(sample_prior, "only")) {
    model$summary <- in_scratch_folder(function(folder) {
      run_for_tables(c("priors", analysis_file(model, folder), as_binary), folder)
    })
    return(model)
  }
  progress <- getOption("lindley.progress", TRUE) && silent < 2 && !isTRUE(refresh == 0)
  in_scratch_folder(function(folder) {
    path <- if (is.null(file)) file.path(folder, "model.fit") else absolute_path(sub("(\\.fit)?$", ".fit", file))
    command <- c("fit", analysis_file(model, folder), as_options(list(out = path, cache = !is.null(file))), as_binary)
    with_draws(model, run_for_tables(command, folder, progress = progress), path)
  })
}

new_fit <- function(arguments = NULL) {
  structure(list(arguments = arguments, data = arguments$data), class = "lindleyfit")
}

with_draws <- function(fit, summary, path) {
  fit$summary <- summary
  fit$bytes <- readBin(path, "raw", file.size(path))
  fit
}

has_draws <- function(fit) !is.null(fit$bytes)

sampler_keys <- function(chains = NULL, iter = NULL, warmup = NULL, draws = NULL, seed = NULL, cores = NULL,
                         control = NULL, init = NULL, sampler = NULL) {
  if (!is.null(iter) && !is.null(draws)) refuse("give iter or draws, not both")
  # In brms, iter includes the warm-up.
  if (is.null(draws) && !is.null(iter %||% warmup)) draws <- (iter %||% 2000) - (warmup %||% (iter %/% 2))
  if (isTRUE(draws < 1)) refuse("no draws are left: iter must be larger than warmup")
  # Stan's starting values are for Stan's parameters, and lindley finds its own.
  if (!is.list(init) || is.null(names(init))) init <- NULL
  keys <- list(chains = chains, warmup = warmup, draws = draws, seed = seed, threads = cores, init = init)
  keys <- c(without_nulls(keys), control, sampler)
  if (length(keys) > 0) keys
}

# Any argument that is not brm()'s is a key of the analysis file.
analysis_keys <- function(arguments) {
  require_names(arguments)
  of_sampler <- names(arguments) %in% names(formals(sampler_keys))
  keys <- formula_keys(arguments$formula, arguments$family)
  keys$priors <- c(as_priors(list(keys$priors, arguments[["prior"]], arguments[["priors"]])))
  keys$sampler <- do.call(sampler_keys, arguments[of_sampler])
  data <- arguments[["data"]]
  if (is.data.frame(data)) {
    require_plain_columns(data, keys$formula)
    keys$factors <- factor_keys(keys$formula, data)
  }
  for (column in names(arguments[["factors"]])) keys$factors[[column]] <- arguments$factors[[column]]
  if (identical(arguments[["algorithm"]], "sampling")) arguments$algorithm <- NULL
  translated <- c("formula", "family", "prior", "priors", "factors", "sample_prior", names(formals(sampler_keys)))
  c(without_nulls(keys), arguments[!names(arguments) %in% c(translated, stan_arguments)])
}

require_plain_columns <- function(data, formulas) {
  used <- all.vars(tryCatch(str2expression(formulas), error = function(error) NULL))
  for (name in intersect(used, names(data))) {
    if (is.na(column_type(data[[name]]))) refuse("the column \"", name, "\" must have one number or label in each row")
  }
}

# Passing much text is slow, so a long column that no key names goes empty. Steps may use columns without naming them.
without_unused_text <- function(keys) {
  data <- keys[["data"]]
  if (!is.data.frame(data) || nrow(data) < 1e4 || !is.null(keys[["steps"]])) return(data)
  words <- tolower(paste(deparse(keys[names(keys) != "data"]), collapse = ""))
  empty <- structure(rep(NA_integer_, nrow(data)), levels = character(), class = "factor")
  data <- as.data.frame(data)
  for (name in grep("^[A-Za-z0-9_.]+$", names(Filter(is.character, data)), value = TRUE, perl = TRUE)) {
    if (!grepl(tolower(name), words, fixed = TRUE)) data[[name]] <- empty
  }
  data
}

# brms's users often spell out such defaults as link_sigma = "log". The program says which links it has.
without_usual_links <- function(keys, folder) {
  stated <- grep("^link_", names(keys), value = TRUE)
  if (length(stated) == 0) return(keys)
  plain <- keys[!names(keys) %in% c(stated, "priors", "sampler")]
  file <- write_keys(c(plain, list(sampler = list(draws = 1))), folder, "analysis.json")
  parameters <- run_for_tables(c("export", file, "model", "--prior"), folder)$parameters
  links <- stats::setNames(parameters$link, paste0("link_", parameters$name))
  for (key in intersect(stated, names(links))) {
    if (!identical(keys[[key]], links[[key]])) refuse(key, " can only be \"", links[[key]], "\"")
    keys[[key]] <- NULL
  }
  keys
}

analysis_file <- function(fit, folder) {
  keys <- analysis_keys(fit$arguments)
  keys$data <- without_unused_text(keys)
  write_keys(without_usual_links(keys, folder), folder, "analysis.json")
}

# Gives its name.
fit_file <- function(fit, folder) {
  if (!inherits(fit, "lindleyfit")) refuse("expected a fit from lindley(), not a ", class(fit)[1])
  if (!has_draws(fit)) refuse("this needs a fit, and the model has only its prior")
  path <- tempfile("model", folder, ".fit")
  writeBin(fit$bytes, path)
  basename(path)
}

fit_or_analysis_file <- function(fit, folder) {
  if (inherits(fit, "lindleyfit") && !has_draws(fit)) analysis_file(fit, folder) else fit_file(fit, folder)
}

save_fit <- function(fit, path) {
  if (!has_draws(fit)) refuse("the model has not been fitted")
  writeBin(fit$bytes, path)
  invisible(path)
}

load_fit <- function(path) {
  summary <- in_scratch_folder(function(folder) run_for_tables(c("summary", absolute_path(path), as_binary), folder))
  with_draws(new_fit(), summary, path)
}

extend_fit <- function(fit, draws) {
  in_scratch_folder(function(folder) {
    name <- fit_file(fit, folder)
    summary <- run_for_tables(c("extend", name, as_options(list(draws = draws)), as_binary), folder)
    with_draws(fit, summary, file.path(folder, name))
  })
}
