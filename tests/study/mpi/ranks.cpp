// Run by mpiexec: the ranks must agree with one thread, take up a file, and all hear of any trouble.
#include <iostream>
#include <new>
#include <string>

#include "../../support/scratch_folder.hpp"
#include "../small_study.hpp"
#include "lindley/study/mpi.hpp"

using namespace lindley;

namespace {

int failures = 0;

void check(bool holds, const std::string& claim) {
  if (holds) return;
  ++failures;
  std::cerr << "FAILED: " << claim << '\n';
}

std::string refusal(const Study& study, const MpiStudyOptions& options) {
  try {
    run_study_on_ranks(study, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

void run_checks(int rank) {
  const ScratchFolder folder;
  const MpiStudyOptions options{.file = folder / "results"};
  const Study study = small_study();
  const StudyResults alone = run_study(study, {.threads = 1});
  int calls = 0;
  Study counted = study;
  counted.replicate = [&](Index condition, Rng rng, const std::stop_token& stop) {
    ++calls;
    return study.replicate(condition, rng, stop);
  };
  check(run_study_on_ranks(counted) == alone, "two ranks give the results of one thread");
  check(calls == 10, "each rank does half");

  calls = 0;
  run_study(study, {.threads = 1, .file = options.file, .shard = {1, 2}});
  check(run_study_on_ranks(counted, options) == alone, "ranks finish a shard's file");
  check(calls == 5, "they do only what is missing");
  if (rank == 0) check(merge_results(study, {options.file}) == alone, "the file holds every result");

  check(refusal(small_study(2), options).find("differs in its seed") != std::string::npos,
        "another study's file is refused");
  check(refusal(small_study(1 + rank), {}).starts_with("rank 1"), "ranks with different studies are refused");
  for (const int troubled : {0, 1}) {
    Study starved = study;
    if (rank == troubled)
      starved.replicate = [](Index, Rng, const std::stop_token&) -> ReplicateResult {
        throw std::bad_alloc();
      };
    check(refusal(starved, {}).starts_with("rank " + std::to_string(troubled)),
          "trouble on one rank reaches all");
  }
}

}  // namespace

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    run_checks(rank);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return failures == 0 ? 0 : 1;
}
