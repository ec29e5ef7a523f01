#pragma once

#include "lindley/io/agenda.hpp"

#include <filesystem>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/csv/files.hpp"

namespace lindley {

LINDLEY_INLINE Agenda agenda_of(const Analysis& analysis) {
  const std::filesystem::path folder = utf8_path(analysis.source).parent_path();
  Agenda agenda{analysis.title, analysis.questions, analysis.number_participants, analysis.id_columns};
  for (JsonValue& question : agenda.questions) {
    for (JsonValue& data : question.items) {
      if (data.key != "data" || data.kind != JsonValue::Kind::text) continue;
      const std::filesystem::path file = utf8_path(std::exchange(data.spelling, {}));
      data.kind = JsonValue::Kind::object;
      data.add("file", JsonValue::text(file.filename().string()));
      data.add("text", JsonValue::text(data.blame(
                           [&] { return detail::read_whole_file(folder / file, most_json_bytes); })));
    }
  }
  if (detail::agenda_text(agenda).size() > most_json_bytes) {
    throw Error(analysis.source + ": the questions and their data are over the limit of " +
                std::to_string(most_json_bytes >> 20) + " MB; predict for so many rows after the fit");
  }
  return agenda;
}

namespace detail {

LINDLEY_INLINE Table question_rows(const JsonValue& data) {
  if (data.kind != JsonValue::Kind::object) return read_data({.files = {utf8_path(data.as_text())}});
  data.allow_keys({"file", "text"});
  return parse_csv(data.at("text").as_text(), {}, data.at("file").as_text());
}

LINDLEY_INLINE std::string agenda_text(const Agenda& agenda) {
  JsonValue root = JsonValue::object();
  root.add("title", JsonValue::text(agenda.title));
  root.add("questions", {.kind = JsonValue::Kind::list, .items = agenda.questions});
  if (agenda.number_participants) root.add("number_participants", JsonValue::flag(true));
  if (!agenda.id_columns.empty()) root.add("id_columns", JsonValue::texts(agenda.id_columns));
  return to_json_text(root);
}

LINDLEY_INLINE Agenda parse_agenda(const std::string& text, const std::string& source) {
  const JsonValue root = parse_json(text, source);
  const JsonValue* ids = root.find("id_columns");
  return {root.at("title").as_text(), root.at("questions").as_list(),
          root.find("number_participants") != nullptr,
          ids != nullptr ? ids->as_texts() : std::vector<std::string>()};
}

}  // namespace detail
}  // namespace lindley
