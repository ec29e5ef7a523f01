// The report of a user's own model: its checks, estimates and cross-validation.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lindley/report/document.hpp"
#include "lindley/sampler/custom_model.hpp"

namespace lindley {

struct CustomReportOptions {
  std::string title{};
  std::vector<Section> sections{};  // the caller's own, after the checks
  double level = 0.95;              // of the intervals
  int refits = 10;                  // as for `loo`
  int threads = 0;
};

LINDLEY_INLINE Report make_report(const CustomFit& fit, const CustomReportOptions& options = {});

// One HTML file. If `exports` names a folder, the tables and figures also go there, as by `export_report`.
LINDLEY_INLINE Report write_report(const CustomFit& fit, const std::filesystem::path& path,
                                   const CustomReportOptions& options = {},
                                   const std::filesystem::path& exports = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/custom_report.ipp"
#endif
