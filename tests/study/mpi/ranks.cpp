// Run by mpiexec: the ranks must agree with one thread, take up a file, and all hear of any trouble.
#include <iostream>
#include <new>
#include <string>
#include <utility>

#include "../../support/scratch_folder.hpp"
#include "../small_study.hpp"
#include "lindley/study/mpi.hpp"

using namespace lindley;

namespace {

int failures = 0;
bool next_send_fails = false;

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
  counted.replicate = [&](Index condition, Rng rng, const StopToken& stop) {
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
      starved.replicate = [](Index, Rng, const StopToken&) -> ReplicateResult { throw std::bad_alloc(); };
    check(refusal(starved, {}).starts_with("rank " + std::to_string(troubled)),
          "trouble on one rank reaches all");
  }

  next_send_fails = rank == 1;
  check(refusal(study, {}).starts_with("rank 1: MPI_Send failed"),
        "a result that was not sent is not lost quietly");
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  check(refusal(study, {.communicator = MPI_COMM_NULL}).starts_with("MPI_Comm_dup failed"),
        "a communicator that is none is refused");
}

}  // namespace

// Stands before MPI's own, as its profiling interface allows.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names
int MPI_Send(const void* items, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
  return std::exchange(next_send_fails, false) ? MPI_ERR_OTHER
                                               : PMPI_Send(items, count, type, to, tag, ranks);
}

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
