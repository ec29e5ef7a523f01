#pragma once

#include "lindley/report/report.hpp"

#include <functional>
#include <utility>
#include <variant>

#include "lindley/ask/questions.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/check_chapters.hpp"
#include "lindley/detail/report/document_texts.hpp"
#include "lindley/detail/report/estimates_chapter.hpp"
#include "lindley/detail/report/export_folder.hpp"
#include "lindley/detail/report/method_words.hpp"
#include "lindley/detail/report/model_chapters.hpp"
#include "lindley/detail/report/model_checks.hpp"
#include "lindley/detail/report/numbering.hpp"
#include "lindley/detail/report/paper_chapter.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/report/verdict.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/model/summary.hpp"
#include "lindley/report/html.hpp"
#include "lindley/report/report_folder.hpp"

namespace lindley {
namespace detail {

inline Section question_section(const JsonValue& question, const Answer& answer, std::size_t number) {
  std::string title = answer.title.empty() ? kind_of_question(question, false).summary : answer.title;
  Section section{.title = "Question " + std::to_string(number) + ": " + title, .finding = answer.sentence};
  if (question.find("priors") != nullptr || question.find("scales") != nullptr)
    section.method = "The Bayes factors of the terms used priors on standardised effects (" +
                     citation(Work::standardised_priors) + ").";
  std::vector<Sheet> sheets = answer.sheets;
  for (Sheet& sheet : sheets) {
    if (!sheet.title.empty()) continue;
    sheet.title = &sheet == sheets.data() || sheet.key.empty() ? title : capitalised(sheet.key);
    if (sheet.title != title) replace_everywhere(sheet.title, "_", " ");
  }
  section.contents.emplace_back(sheets);
  section.contents.insert(section.contents.end(), answer.figures.begin(), answer.figures.end());
  return section;
}

inline Chapter questions_chapter(const Fit& fit, const ReportOptions& options, const ReadableNames& names) {
  Chapter chapter{"Questions"};
  for (const Answer& answer : answer_questions(fit, options.questions, {.threads = options.threads})) {
    const std::size_t before = chapter.sections.size();
    chapter.sections.push_back(question_section(options.questions[before], answer, before + 1));
    names.translate(chapter.sections.back(), true);
  }
  for (const Section& own : options.sections) names.translate(chapter.sections.emplace_back(own), false);
  return chapter;
}

// Warnings beyond the fit's own, such as those of a refit, would otherwise lie far below a green verdict.
inline std::vector<Problem> problems_of_sections(const Fit& fit, const ReportChapters& chapters) {
  const Warnings& own = fit.draws().warnings();
  std::vector<std::string> doubtful;
  for (const Chapter* chapter : {&chapters.estimates, &chapters.checks, &chapters.questions}) {
    for (const Section& section : chapter->sections) {
      Warnings warnings = own;
      for (const Sheet* sheet : sheets_in_section(section)) merge_warnings(warnings, sheet->warnings);
      if (warnings.size() > own.size())
        doubtful.push_back(in_quotes(section.title.empty() ? chapter->title : section.title));
    }
  }
  if (doubtful.empty()) return {};
  return {{Severity::warning, "results", "There are further warnings under " + in_a_series(doubtful) + ".",
           "Read them before using those results."}};
}

struct ReportParts {
  ReportChapters chapters{};
  std::vector<Finding> findings{};
  std::vector<Problem> problems{};
};

// The pieces are independent, and much of each runs on one thread.
inline ReportParts report_parts(const Fit& fit, const ReportOptions& options) {
  const AnyModel& model = fit.model();
  const ReadableNames names(model);
  ReportChapters chapters{.model = model_chapter(model)};
  EstimatesChapter estimates;
  const std::vector<ModelDraws> responses = draws_of_each_response(fit);
  std::vector<ModelCheck> checks(2 +
                                 2 * responses.size());  // convergence, two for each response, and the priors
  std::vector<std::function<void()>> pieces{
      [&] { chapters.questions = questions_chapter(fit, options, names); },
      [&] { estimates = estimates_chapter(fit, options); },
      [&] { checks.front() = {convergence_section(fit)}; },
      [&] { checks.back() = check_of_priors(fit, options); }};
  for (std::size_t r = 0; r < responses.size(); ++r) {
    if (responses[r].design().is_grouped())
      pieces.emplace_back([&, r] { checks[2 + 2 * r] = check_of_participants(responses[r], options); });
    pieces.emplace_back([&, r] {
      checks[1 + 2 * r] = check_of_whole_sample(responses[r], options);
      if (r > 0) checks[1 + 2 * r].section.method.clear();
    });
  }
  pieces.emplace_back([&] { chapters.priors = priors_chapter(model); });
  pieces.emplace_back([&] { chapters.data = data_chapter(model); });
  parallel_for(std::ssize(pieces), options.threads, [&](Index piece, int /*member*/) { pieces[piece](); });
  chapters.estimates = std::move(estimates.chapter);
  names.translate(checks[0].section.finding);
  std::vector<Problem> problems = fit.problems();
  for (ModelCheck& check : checks) {
    problems.insert(problems.end(), check.problems.begin(), check.problems.end());
    if (!check.section.contents.empty()) chapters.checks.sections.push_back(std::move(check.section));
  }
  for (Chapter* chapter : {&chapters.priors, &chapters.estimates, &chapters.checks}) {
    for (Section& section : chapter->sections) names.translate(section, false);
  }
  for (Problem& problem : problems_of_sections(fit, chapters)) problems.push_back(std::move(problem));
  return {std::move(chapters), std::move(estimates.findings), gravest_first(problems)};
}

inline void name_report_units(Report& report, const std::map<std::string, std::string>& units) {
  for (Chapter& chapter : report.chapters) {
    for (Section& section : chapter.sections) {
      for (Content& content : section.contents) {
        if (auto* figure = std::get_if<Figure>(&content.value))
          *figure = with_units(std::move(*figure), units);
      }
    }
  }
}

// Messages name a row by its file's path, and a folder's name may tell who or where.
inline void drop_folder_names(Report& report, const Design& design, const std::vector<JsonValue>& questions) {
  std::vector<std::string> paths = design.data().origin().files;
  for (const JsonValue& question : questions) {
    const JsonValue* data = question.find("data");
    if (data != nullptr) paths.push_back(data->items.empty() ? data->spelling : data->at("file").spelling);
  }
  std::erase_if(paths, [](const std::string& path) { return without_folders(path) == path; });
  edit_texts(report, [&](std::string& text) {
    if (text.find_first_of("/\\") == std::string::npos) return;
    for (const std::string& path : paths) replace_everywhere(text, path, without_folders(path));
  });
}

inline Report report_of(const Fit& fit, const ReportOptions& options) {
  const Design& design = fit.model().design();
  auto [parts, findings, problems] = report_parts(fit, options);
  Chapter verdict = verdict_chapter(problems, findings, parts.questions);
  Chapter paper = paper_chapter(fit, parts);
  for (Chapter* chapter : {&parts.estimates, &parts.questions}) {
    for (Section& section : chapter->sections) {
      if (!section.finding.empty()) section.contents.emplace(section.contents.begin(), section.finding);
    }
  }
  Report report{
      .title = options.title.empty() ? "A Bayesian analysis of " + responses_phrase(design) : options.title,
      .subtitle =
          "A model of the " + family_words(fit.model().family().spec) + " for " + sample_phrase(design),
      .problems = std::move(problems)};
  for (Chapter* chapter : {&verdict, &parts.data, &parts.model, &parts.priors, &parts.estimates,
                           &parts.checks, &parts.questions, &paper}) {
    if (!chapter->sections.empty()) report.chapters.push_back(std::move(*chapter));
  }
  name_report_units(report, options.units);
  drop_folder_names(report, design, options.questions);
  return report;
}

}  // namespace detail

LINDLEY_INLINE void check_report_options(const AnyModel& model, const ReportOptions& options) {
  detail::require_interval_level(options.level);
  static_cast<void>(detail::thread_count(options.threads));
  for (const auto& [column, unit] : options.units) {
    static_cast<void>(detail::position_of(column, model.design().data().names(), "column of the model"));
  }
  if (detail::numbers_ids(options)) {
    detail::require_numberable_rows(
        model.design(), options.questions,
        detail::id_columns_of(model.design(), options.number_participants, options.id_columns));
  }
  check_questions(model, options.questions);
}

LINDLEY_INLINE Report make_report(const Fit& fit, const ReportOptions& options) {
  check_report_options(fit.model(), options);
  const detail::ShownFit shown = detail::as_shown(fit, options);
  return detail::report_of(shown.fit, shown.options);
}

LINDLEY_INLINE Report write_report(const Fit& fit, const std::filesystem::path& path,
                                   const ReportOptions& options, const std::filesystem::path& exports) {
  check_writable(path);
  if (!exports.empty()) detail::make_export_folder(exports);
  Report report = make_report(fit, options);
  write_file(path, to_html(report));
  if (!exports.empty()) export_report(report, exports);
  return report;
}

LINDLEY_INLINE bool rests_on_failed_fit(const Report& report) {
  for (const Chapter& chapter : report.chapters) {
    for (const Section& section : chapter.sections) {
      for (const Content& content : section.contents) {
        const auto* sheets = std::get_if<std::vector<Sheet>>(&content.value);
        if (sheets != nullptr && rests_on_failed_fit(*sheets)) return true;
      }
    }
  }
  return false;
}

}  // namespace lindley
