// A saved fit with the title and the questions that a command should take up.
#pragma once

#include <filesystem>

#include "lindley/ask/questions.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/fit_file.hpp"

namespace cli {

// The fit's own agenda, or that of the analysis file if one is named (--analysis).
inline lindley::SavedFit load_with_agenda(const std::filesystem::path& fit,
                                          const std::filesystem::path& analysis, int threads) {
  lindley::SavedFit saved = lindley::load_fit_and_agenda(fit, {.threads = threads});
  if (!analysis.empty()) {
    saved.agenda = lindley::agenda_of(lindley::read_analysis(analysis));
    lindley::check_questions(saved.fit.model(), saved.agenda.questions);
  }
  return saved;
}

}  // namespace cli
