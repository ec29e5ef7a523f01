#pragma once

#include "lindley/ask/inquiry.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/wording/phrases.hpp"

namespace lindley::detail {

// Harmless values of every variable. The prior's own draws would not do: it may be flat, or wild.
inline Draws stand_in_draws(const AnyModel& model) {
  const Variables& variables = model.variables();
  Rng rng(1);
  Matrix values(16, std::ssize(variables.names));
  for (double& value : values.reshaped()) value = 1e-6 * (1 + rng.uniform());
  // Values between 0 and 1 suit all but degrees of freedom, and rising ones suit cutpoints. A shift must stay
  // below the data, and only small correlations are sure to make a matrix.
  const Index scalars = variables.population - variables.scalars;
  for (Index i = 0; i < scalars; ++i) {
    const ModelParameter& parameter = model.priors().parameter_of(i);
    auto column = values.col(variables.scalars + i);
    if (parameter.role == FamilyParameter::Role::share) {
      column.setConstant(1 / static_cast<double>(model.priors().series_of(i)->count));
    } else if (parameter.limit == infinity && parameter.role != FamilyParameter::Role::correlation) {
      column.array() += static_cast<double>(i + 1) / static_cast<double>(scalars + 2) +
                        (parameter.link == Link::log_minus_one ? 2 : 0);
    }
  }
  return {variables.names, std::move(values), 1};
}

LINDLEY_INLINE Inquiry::Inquiry(const JsonValue& question, const AnyModel& model, const Fit* fit, Stage stage,
                                const AnswerOptions& options)
    : question_(question), model_(model), fit_(fit), stage_(stage), options_(options) {}

LINDLEY_INLINE const JsonValue* Inquiry::find(const std::string& key) {
  read_.insert(key);
  return question_.find(key);
}

LINDLEY_INLINE const JsonValue& Inquiry::at(const std::string& key) {
  read_.insert(key);
  return question_.at(key);
}

LINDLEY_INLINE bool Inquiry::flag(const std::string& key) { return has(key) && at(key).as_flag(); }

LINDLEY_INLINE double Inquiry::number(const std::string& key, double otherwise) {
  return has(key) ? at(key).as_number() : otherwise;
}

LINDLEY_INLINE int Inquiry::whole(const std::string& key, int otherwise) {
  return has(key) ? at(key).as_int() : otherwise;
}

LINDLEY_INLINE std::vector<double> Inquiry::numbers(const std::string& key) {
  std::vector<double> values;
  if (!has(key)) return values;
  for (const JsonValue& item : at(key).as_one_or_list()) values.push_back(item.as_number());
  return values;
}

LINDLEY_INLINE std::string Inquiry::text(const std::string& key, const std::string& otherwise) {
  return has(key) ? at(key).as_label() : otherwise;
}

LINDLEY_INLINE std::vector<std::string> Inquiry::texts(const std::string& key) {
  return has(key) ? at(key).as_texts() : std::vector<std::string>();
}

LINDLEY_INLINE std::uint64_t Inquiry::seed() { return has("seed") ? at("seed").as_seed() : options_.seed; }

LINDLEY_INLINE const ModelDraws& Inquiry::source() {
  if (source_) return *source_;
  if (flag("prior") || stage_ == Stage::prior) {
    PriorDrawOptions drawing{.seed = seed()};
    if (is_rehearsal()) drawing.draws = 16;
    return source_.emplace(prior_draws(model_, drawing));
  }
  return source_.emplace(model_, is_rehearsal() ? stand_in_draws(model_) : fit_->draws());
}

LINDLEY_INLINE const ModelDraws& Inquiry::response() {
  return response_ ? *response_ : response_.emplace(source().response(text("resp")));
}

LINDLEY_INLINE void Inquiry::for_each_response(const std::function<void(const ModelDraws&)>& answer) {
  if (has("resp") || model_.responses().empty()) return answer(response());
  for (const ModelDraws& one : draws_of_each_response(source())) {
    const std::size_t first = answer_.sheets.size();
    lead_ = "for " + one.design().response_name() + ", ";
    answer(one);
    for (Sheet& sheet : std::span(answer_.sheets).subspan(first))
      sheet.key += "_" + one.design().response_key();
  }
  lead_.clear();
}

LINDLEY_INLINE void Inquiry::refuse_unread_keys() const {
  for (const JsonValue& member : question_.items) {
    if (member.kind != JsonValue::Kind::null && !read_.contains(member.key))
      member.refuse("this has no effect with the rest of the question; leave it out");
  }
}

LINDLEY_INLINE const Fit* Inquiry::fit_to_work_on() const {
  if (stage_ == Stage::prior) throw Error("this question needs a fit; the prior alone can't answer it");
  refuse_unread_keys();
  return fit_;
}

LINDLEY_INLINE void Inquiry::draw(const std::function<Figure()>& plot) {
  if (!options_.figures || is_rehearsal()) return;
  try {
    answer_.figures.push_back(plot());
  } catch (const Error& error) {
    answer_.sheets.back().notes.push_back(std::string("A figure is left out: ") + error.what() + ".");
  }
}

LINDLEY_INLINE void Inquiry::say(std::string sentence) {
  sentence.insert(0, lead_);
  if (source_ && source_->is_prior()) sentence.insert(0, "under the prior alone, ");
  add_sentence(answer_.sentence, as_sentence(std::move(sentence)));
}

LINDLEY_INLINE Answer Inquiry::finish() {
  refuse_unread_keys();
  answer_.kind = text("ask");
  answer_.title = text("title", answer_.sheets.empty() ? "" : answer_.sheets.front().title);
  if (is_rehearsal()) return answer_;
  if (source_ && source_->is_prior()) {
    const std::string note = origin_notes(*source_).front();
    std::vector<std::string>& notes = answer_.sheets.front().notes;
    if (!std::count(notes.begin(), notes.end(), note)) notes.insert(notes.begin(), note);
  } else if (fit_ != nullptr && fit_->failed()) {
    const auto has_warnings = [](const Sheet& sheet) { return !sheet.warnings.empty(); };
    if (std::ranges::none_of(answer_.sheets, has_warnings))
      answer_.sheets.front().warnings = fit_->draws().warnings();
    say("the fit failed its checks, so this may be wrong");
  }
  return std::move(answer_);
}

LINDLEY_INLINE QuestionKeys all_keys(std::initializer_list<QuestionKeys> lists) {
  QuestionKeys keys;
  for (const QuestionKeys& list : lists) keys.insert(keys.end(), list.begin(), list.end());
  return keys;
}

}  // namespace lindley::detail
