# Builds the program, and keeps it among the user's data.

install_lindley <- function(source = NULL, ref = NULL, cores = 2, cmake_arguments = character()) {
  ready <- Sys.getenv("LINDLEY_PROGRAM")
  in_scratch_folder(function(folder) {
    if (is.null(source) && nzchar(ready)) return(keep_program(lindley_program()))
    keep_program(build_program(source_folder(source, ref, folder), file.path(folder, "build"), cores, cmake_arguments))
  })
  message("The program is now ", installed_program())
  invisible(installed_program())
}

run_tool <- function(tool, arguments) {
  if (!nzchar(Sys.which(tool))) refuse("building the program needs ", tool, ", which is not on the path")
  result <- processx::run(Sys.which(tool), arguments, echo = TRUE, error_on_status = FALSE)
  if (!isTRUE(result$status == 0)) refuse(tool, " failed; its messages are above", class = "lindley_build_error")
}

# By default, the commit from which this package was installed.
source_folder <- function(source, ref, folder) {
  if (is.null(source)) {
    origin <- utils::packageDescription("lindley")
    on_github <- identical(origin$RemoteType, "github")
    source <- if (on_github) paste("https://github.com", origin$RemoteUsername, origin$RemoteRepo, sep = "/")
    source <- source %||% origin$RemoteUrl %||% refuse("give the folder or the git URL of lindley's source")
    ref <- ref %||% origin$RemoteSha
  }
  if (is.null(ref) && file.exists(file.path(source, "CMakeLists.txt"))) return(normalizePath(source))
  clone <- file.path(folder, "source")
  run_tool("git", c("clone", "--quiet", "--", path.expand(source), clone))
  if (!is.null(ref)) run_tool("git", c("-C", clone, "checkout", "--quiet", ref, "--"))
  clone
}

build_program <- function(source, build, cores, cmake_arguments) {
  settings <- c("CMAKE_BUILD_TYPE=Release", "CMAKE_UNITY_BUILD=ON", "CMAKE_UNITY_BUILD_BATCH_SIZE=0",
                "LINDLEY_BUILD_TESTS=OFF")
  run_tool("cmake", c("-S", source, "-B", build, paste0("-D", settings), cmake_arguments))
  run_tool("cmake", c("--build", build, "--config", "Release", "--target", "lindley-cli", "--parallel", cores))
  Find(file.exists, file.path(build, "examples", "cli", c(".", "Release"), program_name()))
}

# A launcher comes with its builds for each kind of processor.
keep_program <- function(program) {
  target <- installed_program()
  if (file.exists(target) && normalizePath(target) == normalizePath(program)) return()
  libexec <- file.path(dirname(dirname(target)), "libexec")
  builds <- file.path(dirname(dirname(program)), "libexec", "lindley")
  for (folder in c(dirname(target), libexec)) dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  copied <- file.copy(program, target, overwrite = TRUE) &&
    (!dir.exists(builds) || file.copy(builds, libexec, recursive = TRUE))
  if (!copied) refuse("cannot write ", target, class = "lindley_write_error")
}
