// What the questions that fit further models share.
#pragma once

#include <string>
#include <vector>

#include "lindley/ask/inquiry.hpp"
#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/evidence/refits.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/evidence/loo.hpp"
#include "lindley/formula/drop_term.hpp"
#include "lindley/io/analysis_parts.hpp"

namespace lindley::detail {

struct DroppedTerms {
  std::vector<std::string> terms{};
  DropOptions options{};
};

inline QuestionKeys precision_keys() {
  return {{"target_mcse", KeyForm::number, "X", "Work on until the Monte Carlo error is this small"},
          {"method", KeyForm::text, "NAME", "warp3, normal or importance (automatic)"},
          seed_key()};
}

inline EvidenceOptions read_evidence_options(Inquiry& inquiry) {
  const EvidenceOptions options{.method = evidence_method_named(inquiry.text("method", "automatic")),
                                .target_mcse = inquiry.number("target_mcse", 0),
                                .seed = inquiry.seed(),
                                .threads = inquiry.threads()};
  require_valid(options);
  return options;
}

inline QuestionKeys drop_keys() {
  return {{"drop", KeyForm::texts, "TERM", "The Bayes factor against the model without these terms"},
          {"keep_variation", KeyForm::flag, "", "Keep their variation between groups, as R's update does"},
          {"only_variation", KeyForm::flag, "", "Drop only that variation"},
          {"drop_group", KeyForm::text, "GROUPING", "Drop the variation only in this grouping"},
          {"drop_parameter", KeyForm::text, "NAME", "Drop from this parameter's formula (the main one)"},
          {"drop_resp", KeyForm::text, "NAME", "Drop from this response's formula (each that has the term)"}};
}

inline DroppedTerms read_dropped_terms(Inquiry& inquiry) {
  if (!inquiry.has("drop")) return {};
  DroppedTerms dropped{
      inquiry.texts("drop"),
      {inquiry.flag("only_variation"), inquiry.text("drop_group"), inquiry.text("drop_parameter"),
       inquiry.flag("keep_variation"), inquiry.text("drop_resp")}};
  if (dropped.terms.empty()) inquiry.at("drop").refuse("name a term");
  return dropped;
}

// "The nested model is y ~ 1."
inline std::string formula_note(const std::string& subject, const AnyModel& model) {
  return subject + " is " + joined(model.design().formulas(), "; ") + ".";
}

inline std::vector<Prior> priors_from_json(const JsonValue& one_or_list) {
  return mapped(one_or_list.as_one_or_list(), prior_from_json);
}

inline std::string unless_reliable(bool reliable) {
  return reliable ? "" : ", but this estimate is not reliable";
}

inline QuestionKeys loo_keys() {
  return {{"group", KeyForm::text, "GROUPING", "Leave out its levels, not rows or sequences"},
          response_name_key("all"),
          {"refits", KeyForm::number, "N", "At most this many, where Pareto k is too high (100)"}};
}

inline LooOptions read_loo_options(Inquiry& inquiry) {
  LooOptions options{inquiry.text("group"), inquiry.threads()};
  options.resp = inquiry.text("resp");
  options.refits = inquiry.whole("refits", options.refits);
  if (options.refits < 0) inquiry.at("refits").refuse("give 0 or more");
  return options;
}

}  // namespace lindley::detail
