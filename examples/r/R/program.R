# Finds the program and runs it, never through a shell.

program_name <- function() if (.Platform$OS.type == "windows") "lindley.exe" else "lindley"

installed_program <- function() file.path(tools::R_user_dir("lindley", "data"), "bin", program_name())

lindley_program <- function() {
  named <- Sys.getenv("LINDLEY_PROGRAM")
  if (nzchar(named) && !utils::file_test("-f", named)) refuse("LINDLEY_PROGRAM names ", named, ", which is no file")
  found <- Find(file.exists, c(named, installed_program())) %||% Sys.which("lindley")
  if (!nzchar(found)) {
    refuse("the lindley program was not found; run install_lindley(), put it on the path, or set LINDLEY_PROGRAM")
  }
  normalizePath(found)
}

refuse <- function(..., class = "lindley_bad_input") {
  stop(errorCondition(paste0(...), class = c(class, "lindley_error")))
}

caution <- function(sentences, class = NULL) {
  warning(warningCondition(paste(sentences, collapse = "\n"), class = c(class, "lindley_warning")))
}

# The program runs in another folder.
absolute_path <- function(path) {
  path <- path.expand(path)
  ifelse(grepl("^([A-Za-z]:)?[/\\\\]", path), path, file.path(getwd(), path))
}

# Calls `work` with a new folder, which is then removed.
in_scratch_folder <- function(work) {
  folder <- tempfile("lindley", tempdir(check = TRUE))
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  work(folder)
}

# `show` takes the lines "progress: 40% Sampling". Quick work shows nothing, and a log gets a line for each tenth.
progress_display <- function(wanted) {
  start <- Sys.time()
  shown <- NULL
  show <- function(line) {
    if (!wanted || difftime(Sys.time(), start, units = "secs") < 0.5) return()
    text <- sub("^progress: ", "", line)
    step <- if (interactive()) text else sub("[0-9]%", "", text)
    if (identical(step, shown)) return()
    shown <<- step
    if (interactive()) message("\r", format(text, width = 20), appendLF = FALSE) else message(text)
  }
  clear <- function() if (interactive() && !is.null(shown)) message("\r", strrep(" ", 20), "\r", appendLF = FALSE)
  list(show = show, clear = clear)
}

# The files that this package wrote mean nothing to its user.
in_users_words <- function(lines) {
  gsub("^lindley: |(analysis|question|study)\\.json(, line [0-9]+)?[,:] ", "", lines)
}

# The standard output goes to the file "output".
start_program <- function(arguments, folder) {
  # Some versions of processx draw random numbers, which would shift those of the user's simulation.
  state <- globalenv()$.Random.seed
  on.exit(if (!is.null(state)) list2env(list(.Random.seed = state), globalenv()))
  process$new(
    lindley_program(), as_utf8(arguments),
    wd = folder, stdout = file.path(folder, "output"), stderr = "|", encoding = "UTF-8",
    env = c("current", LINDLEY_PROGRESS = "lines"), windows_hide_window = TRUE
  )
}

# An interrupt or an error here ends the program.
run_program <- function(arguments, folder, progress = getOption("lindley.progress", TRUE)) {
  child <- start_program(arguments, folder)
  display <- progress_display(progress)
  on.exit({
    child$kill()
    display$clear()
  })
  messages <- character()
  while (child$is_incomplete_error()) {
    child$poll_io(200)
    for (line in child$read_error_lines()) {
      if (startsWith(line, "progress: ")) display$show(line) else messages <- c(messages, in_users_words(line))
    }
  }
  child$wait()
  status <- child$get_exit_status()
  if (!status %in% c(0, 3)) {
    # The design's problems come before the error.
    reasons <- grep("^(warning|failure): ", messages, value = TRUE, invert = TRUE)
    if (length(reasons) == 0) reasons <- paste("the program ended with status", status)
    class <- switch(as.character(status), "2" = "lindley_bad_input", "4" = "lindley_write_error")
    refuse(paste(reasons, collapse = "\n"), class = class)
  }
  list(failed = status == 3, messages = messages)
}

warn_of <- function(run, warnings = NULL) {
  if (run$failed) {
    caution(c(utils::tail(run$messages, 1), warnings), "lindley_failed_fit")
  } else if (length(warnings) > 0) {
    caution(warnings)
  }
}

# The tables that a command prints. Their warnings become R's; or a summary's problems, and its dropped rows.
run_for_tables <- function(arguments, folder, matrices = character(), ...) {
  run <- run_program(arguments, folder, ...)
  tables <- read_table_file(file.path(folder, "output"), matrices)
  problems <- tables$problems
  grave <- paste(problems$finding, problems$advice)[problems$severity != "note" | problems$kind == "dropped_rows"]
  warn_of(run, if (length(grave) > 0) grave else unique(unlist(lapply(tables, function(x) about(x)$warnings))))
  tables
}

as_binary <- "--format=binary"
