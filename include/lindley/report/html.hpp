// A report as one HTML page, with no script and no reference to anything outside it.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/report/document.hpp"

namespace lindley {

// All of the report's strings are taken as text, never as markup.
LINDLEY_INLINE std::string to_html(const Report& report);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/html.ipp"
#endif
