// Signals, links and numbered streams, which Windows lacks.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "lindley/core/files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("a signal in the middle of a write leaves the earlier file and no other") {
  const ScratchFolder folder;
  const auto path = folder.write("result", "earlier");
  const int signal = GENERATE(SIGINT, SIGKILL);
  const pid_t writer = fork();
  if (writer == 0) {
    std::signal(SIGINT, SIG_DFL);
    write_file(path, [signal](std::ostream& stream) {
      stream << "half" << std::flush;
      std::raise(signal);
    });
    _exit(0);
  }
  int status = 0;
  waitpid(writer, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
  CHECK(folder.read("result") == "earlier");
#ifdef __linux__
  CHECK(folder.names() == std::set<std::string>{"result"});
#endif
}

TEST_CASE("a write follows a link and keeps a file's permissions") {
  const ScratchFolder folder;
  const auto private_file = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(folder.write("result", "earlier"), private_file);
  std::filesystem::create_symlink("result", folder / "link");
  write_file(folder / "link", "later");
  CHECK(folder.read("result") == "later");
  CHECK(std::filesystem::status(folder / "result").permissions() == private_file);
}

TEST_CASE("a path to an open stream adds to the file behind it") {
  const ScratchFolder folder;
  const int log = open(folder.write("log", "earlier\n").c_str(), O_WRONLY | O_APPEND);
  std::filesystem::create_symlink("/dev/fd/" + std::to_string(log), folder / "link");
  write_file("/dev/fd/" + std::to_string(log), "later\n");
  write_file(folder / "link", "last\n");
  close(log);
  CHECK(folder.read("log") == "earlier\nlater\nlast\n");
}
