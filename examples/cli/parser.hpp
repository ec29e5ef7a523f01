// Reads the command line.
#pragma once

#include "command.hpp"

namespace cli {

// The command that was asked for, with its arguments set; or none, after showing the help or the version.
Command* parse(int count, const char* const* arguments);

}  // namespace cli
