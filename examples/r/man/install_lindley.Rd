\name{install_lindley}
\alias{install_lindley}
\alias{lindley_program}
\title{Build or find the program}
\description{
\code{install_lindley()} builds the program for this processor, and keeps it in \code{tools::R_user_dir("lindley")}.
That takes some minutes, and needs CMake, a C++20 compiler and the libraries that lindley's README lists.

\code{lindley_program()} finds the one that the environment variable \code{LINDLEY_PROGRAM} names, or else the one that
was installed, or else the one on the path.
}
\usage{
install_lindley(source = NULL, ref = NULL, cores = 2,
                cmake_arguments = character())
lindley_program()
}
\arguments{
\item{source}{The folder or the git URL of lindley's source. Without one, the program that \code{LINDLEY_PROGRAM}
  names is copied; failing that, the repository from which remotes installed this package is built.}
\item{ref}{A branch, a tag or a commit.}
\item{cores}{Compilers to run at once. Each takes over a gigabyte.}
\item{cmake_arguments}{Such as \code{"-DCMAKE_PREFIX_PATH=/opt/homebrew"}.}
}
\value{The program's path.}
