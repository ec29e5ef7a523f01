// Any one figure of a fit, by its name, labelled as in the report.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/core/sheet.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/report/report_options.hpp"

namespace lindley {

// Each applies only to some figures, and the others refuse it.
struct FigureChoices {
  std::vector<std::string> variables{};  // of traces, ranks and densities; effects of a grouping; or states
  std::vector<std::string> by{};         // factors
  std::string parameter{};               // whose formula's comparisons to show
  std::string grouping{};
  std::vector<std::string> participants{};  // as the figure labels them
  std::string resp{};                       // the response, in a model of several
};

// `name` is one of `figure_names`, or "question-2" for the first figure of the second of the options'
// questions, and "question-2-3" for its third. The options' title and sections don't matter here.
LINDLEY_INLINE Figure figure_named(const Fit& fit, const std::string& name, const FigureChoices& choices = {},
                                   const ReportOptions& options = {});

// With what each shows, and the choices that it takes.
LINDLEY_INLINE Sheet figure_names();

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/named_figures.ipp"
#endif
