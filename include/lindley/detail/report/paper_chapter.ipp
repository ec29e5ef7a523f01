#pragma once

#include "lindley/detail/report/paper_chapter.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "lindley/detail/report/method_words.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/model/summary.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<const Sheet*> sheets_in_section(const Section& section) {
  std::vector<const Sheet*> all;
  for (const Content& content : section.contents) {
    if (const auto* sheets = std::get_if<std::vector<Sheet>>(&content.value)) {
      for (const Sheet& sheet : *sheets) all.push_back(&sheet);
    }
  }
  return all;
}

// A section without a finding adds nothing to the results, so the methods don't announce its tests.
inline bool reports_table(const Chapter& chapter, std::string_view key_start) {
  return std::ranges::any_of(chapter.sections, [&](const Section& section) {
    return !section.finding.empty() &&
           std::ranges::any_of(sheets_in_section(section),
                               [&](const Sheet* sheet) { return sheet->key.starts_with(key_start); });
  });
}

// By the keys of their tables, so that they cover a caller's sections as well as questions.
inline std::string methods_of_questions(const Chapter& questions) {
  const std::vector<std::pair<std::string_view, std::string>> methods{
      {"rope",
       "We judged practical significance by comparing highest-density intervals (HDIs) with a region of "
       "practical equivalence (ROPE; " +
           citation(Work::rope) + ")."},
      {"actions", "We compared actions by their posterior expected utility."},
      {"savage_dickey", "Bayes factors for point hypotheses are Savage-Dickey density ratios (" +
                            citation(Work::savage_dickey) + ")."},
      {"models", "We compared models by their marginal likelihoods, estimated by Monte Carlo."},
      {"bayes_factor",
       "Bayes factors between models are ratios of marginal likelihoods, which we estimated by Monte Carlo "
       "and give with their Monte Carlo standard errors (MCSEs)."},
      {"terms",
       "We tested each term by a Bayes factor against the model that the results name, and give its Monte "
       "Carlo standard error (MCSE)."},
      {"order_constraint", "Bayes factors for inequalities use the encompassing prior (" +
                               citation(Work::encompassing_prior) + ")."},
      {"loo",
       "We estimated predictive accuracy as the expected log predictive density (ELPD) in leave-one-out "
       "cross-validation (" +
           citation(Work::loo) + ")."},
      {"r_squared", "Explained variance is the Bayesian R-squared (" + citation(Work::r_squared) + ")."},
      {"sensitivity",
       "We fitted the model again under other priors, to see how far the results depend on them."}};
  std::string text;
  for (const auto& [key, sentence] : methods) {
    if (reports_table(questions, key)) add_sentence(text, sentence);
  }
  return text;
}

inline std::string chapter_sentences(const Chapter& chapter, std::string Section::*which) {
  std::string paragraph;
  for (const Section& section : chapter.sections) add_sentence(paragraph, section.*which);
  return paragraph;
}

inline Section still_to_write(const AnyModel& model, const Chapter& questions) {
  std::string text =
      "Readers also need what no program knows: what the columns' names stand for, why these priors were "
      "chosen, and when the exclusions and hypotheses were decided.";
  if (reports_table(questions, "rope")) {
    add_sentence(text,
                 "For a ROPE, say what justifies its bounds, what they mean on the response's own scale, and "
                 "whether they were set before the data were seen.");
  }
  const auto has_source = [](const PriorTable::Row& row) {
    return !row.prior.is_default && has_own_source(row.prior);
  };
  if (std::ranges::any_of(prior_table(model).rows, has_source))
    add_sentence(text, "Add the sources of the priors to the references.");
  return {.title = "Still to write", .contents = {text}};
}

LINDLEY_INLINE Chapter paper_paragraphs(bool fit_failed, const ReportChapters& chapters) {
  Section methods{.title = "Methods"}, results{.title = "Results"}, references{.title = "References"};
  std::string everything;
  const auto add = [&](Section& section, const std::vector<std::string>& parts) {
    std::string paragraph;
    for (const std::string& part : parts) add_sentence(paragraph, part);
    everything += paragraph;
    if (!paragraph.empty()) section.contents.emplace_back(std::move(paragraph));
  };
  const auto method = [](const Chapter& chapter) { return chapter_sentences(chapter, &Section::method); };
  add(methods, {method(chapters.data), method(chapters.model)});
  add(methods, {method(chapters.priors)});
  add(methods, {method(chapters.checks)});
  add(methods,
      {method(chapters.estimates), methods_of_questions(chapters.questions), method(chapters.questions)});
  add(results, {fit_failed ? "The fit failed its checks, so the numbers that follow may be wrong." : "",
                chapter_sentences(chapters.checks, &Section::finding)});
  for (const Chapter* chapter : {&chapters.estimates, &chapters.questions}) {
    for (const Section& section : chapter->sections) add(results, {section.finding});
  }
  for (std::string& reference : references_cited_in(everything))
    references.contents.emplace_back(std::move(reference));
  return {"Methods and results", {std::move(methods), std::move(results), std::move(references)}};
}

LINDLEY_INLINE Chapter paper_chapter(const Fit& fit, const ReportChapters& chapters) {
  Chapter chapter = paper_paragraphs(fit.failed(), chapters);
  chapter.sections.push_back(still_to_write(fit.model(), chapters.questions));
  return chapter;
}

}  // namespace lindley::detail
