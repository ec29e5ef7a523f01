// The exceptions that the library throws, and help in wording them.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "lindley/core/config.hpp"

namespace lindley {

// Something that the caller can put right. The message names the place and the likely fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A quantity is NaN or infinite in some draws. With other draws, the same request might succeed.
class UndefinedDraws : public Error {
 public:
  using Error::Error;
};

// The caller asked running work to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

namespace detail {

// The end of a message about an unknown name: `; did you mean "condB"?`, or a list of the choices.
LINDLEY_INLINE std::string suggestion(std::string_view name, std::span<const std::string> choices);

// The position of `name`, or an Error such as `no column "condb"; did you mean "condB"?`.
LINDLEY_INLINE Index position_of(std::string_view name, std::span<const std::string> choices,
                                 std::string_view kind);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/core/error.ipp"
#endif
