// A report's tables and figures as files of their own, for a manuscript.
#pragma once

#include <filesystem>

#include "lindley/core/config.hpp"
#include "lindley/report/document.hpp"

namespace lindley {

// Each table as Markdown, LaTeX and CSV, and each figure as SVG with its data as CSV, numbered as on the
// page: `table-03-priors.tex`. The folder is made if it is missing; other files in it are left alone.
LINDLEY_INLINE void export_report(const Report& report, const std::filesystem::path& folder);

namespace detail {

// Throws a WriteError if it can't.
LINDLEY_INLINE void make_export_folder(const std::filesystem::path& folder);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/report_folder.ipp"
#endif
