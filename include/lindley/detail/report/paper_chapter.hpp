// The last chapter of a report: the paragraphs of a paper, with their references.
#pragma once

#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

struct ReportChapters {
  Chapter data{}, model{}, priors{}, estimates{}, checks{"Checks"}, questions{};
};

LINDLEY_INLINE Chapter paper_chapter(const Fit& fit, const ReportChapters& chapters);
// For any fit. It lacks the section on what is still to write.
LINDLEY_INLINE Chapter paper_paragraphs(bool fit_failed, const ReportChapters& chapters);

LINDLEY_INLINE std::vector<const Sheet*> sheets_in_section(const Section& section);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/paper_chapter.ipp"
#endif
