// The lindley program: runs one command, and turns what goes wrong into a message and an exit status.
#include <cerrno>
#include <iostream>
#include <new>
#include <system_error>

#include "lindley/core/files.hpp"
#include "output.hpp"
#include "parser.hpp"
#include "process.hpp"
#include "supervisor.hpp"

namespace {

using cli::Status;

Status run(int count, const char* const* arguments) {
  const auto fail = [](Status status, const std::string& message) {
    std::cout.exceptions(std::ios::goodbit);
    cli::tell(message);
    return status;
  };
  try {
    std::cout.exceptions(std::ios::badbit);
    cli::Command* command = cli::parse(count, arguments);
    const Status status = command != nullptr ? command->run() : Status::success;
    std::cout.flush();
    return status;
  } catch (const lindley::Cancelled&) {
    fail(Status::unexpected, "cancelled");
    cli::end_by_received_signal();
  } catch (const lindley::WriteError& error) {
    return fail(Status::cannot_write, error.what());
  } catch (const lindley::Error& error) {
    return fail(Status::bad_input, error.what());
  } catch (const std::ios::failure&) {
    return fail(Status::cannot_write, "cannot write the output: " + std::generic_category().message(errno));
  } catch (const std::bad_alloc&) {
    return fail(Status::unexpected, "out of memory; ask for fewer draws");
  } catch (const std::exception& error) {
    return fail(Status::unexpected, std::string("unexpected failure: ") + error.what());
  }
}

}  // namespace

int main(int count, char** arguments) {
  return cli::run_process(count, arguments, [](int words, const char* const* in_utf8) {
    std::ios::sync_with_stdio(false);
    return static_cast<int>(run(words, in_utf8));
  });
}
