// It forks, which Windows cannot.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "lindley/study/run.hpp"
#include "study/small_study.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("a study that is killed half-way does only the rest, with the same results") {
  std::atomic<int> calls = 0;
  const Study study = counting(small_study(), calls);
  const ScratchFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    const auto die_half_way = [](Index done, Index total) {
      if (2 * done == total) kill(getpid(), SIGKILL);
    };
    run_study(study, {.threads = 2, .file = folder / "results", .progress = die_half_way});
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  const StudyResults resumed = run_study(study, {.file = folder / "results"});
  CHECK(calls == 10);
  CHECK(resumed == run_study(study));
}
