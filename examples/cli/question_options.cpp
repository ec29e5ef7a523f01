#include "question_options.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/text/text.hpp"

namespace cli {
namespace {

namespace detail = lindley::detail;
using lindley::JsonValue;
using Form = lindley::QuestionKey::Form;

// A number keeps its spelling, since it may turn out to be a label such as 007.
JsonValue number_or_text(const std::string& word, const std::string& place) {
  const auto kind = detail::parse_number(word) ? JsonValue::Kind::number : JsonValue::Kind::text;
  return {.kind = kind, .spelling = word, .place = place};
}

void add_split_at_commas(JsonValue& list, const std::string& text) {
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    list.items.push_back(number_or_text(text.substr(start, end - start), list.place));
    start = end + 1;
  }
}

JsonValue named_values(const std::vector<std::string>& words, const lindley::QuestionKey& key,
                       const std::string& place) {
  JsonValue object{.kind = JsonValue::Kind::object, .place = place};
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos)
      object.refuse("write " + key.value + ", not " + detail::in_quotes(word));
    const std::string name = word.substr(0, equals), text = word.substr(equals + 1);
    if (object.find(name) != nullptr) object.refuse(detail::in_quotes(name) + " is given twice");
    JsonValue list{.kind = JsonValue::Kind::list, .place = (place + " ").append(name)};
    if (key.form == Form::named_values) add_split_at_commas(list, text);
    object.add(name, key.form == Form::named_values ? list : number_or_text(text, list.place));
  }
  return object;
}

JsonValue value_of_words(const std::vector<std::string>& words, const lindley::QuestionKey& key,
                         const std::string& place) {
  if (key.form == Form::texts) return JsonValue::texts(words);
  if (key.form != Form::numbers) return named_values(words, key, place);
  JsonValue list{.kind = JsonValue::Kind::list, .place = place};
  for (const std::string& word : words) add_split_at_commas(list, word);
  return list;
}

JsonValue value_of_word(const std::string& word, Form form, const std::string& place) {
  if (form == Form::json) return lindley::parse_json(word, place);
  return form == Form::number ? number_or_text(word, place) : JsonValue::text(word);
}

}  // namespace

JsonValue keys_in_file(const Path& path) {
  if (path.empty()) return JsonValue::object();
  JsonValue keys =
      lindley::parse_json(detail::read_whole_file(path, lindley::most_json_bytes), path.string());
  static_cast<void>(keys.as_object());
  return keys;
}

QuestionOptions::QuestionOptions(const lindley::QuestionKind& kind)
    : kind_(kind.name), positional_(kind.subject) {
  for (const lindley::QuestionKey& key : kind.keys) arguments_.push_back({key});
}

std::string QuestionOptions::spelling_of(const lindley::QuestionKey& key) const {
  if (key.name == positional_) return key.value;
  std::string spelling = "--" + key.name;
  std::replace(spelling.begin(), spelling.end(), '_', '-');
  return spelling;
}

std::vector<Option> QuestionOptions::options() {
  std::vector<Option> options;
  for (Argument& argument : arguments_) {
    const lindley::QuestionKey& key = argument.key;
    Option::Target target = &argument.words;
    if (key.form == Form::flag) target = &argument.flag;
    if (key.form == Form::number || key.form == Form::text || key.form == Form::json) target = &argument.word;
    options.push_back({spelling_of(key), key.name == positional_ ? "" : key.value, key.help, target});
  }
  options.push_back({"--question", "FILE", "Take keys from this JSON object too", &file_});
  return options;
}

JsonValue QuestionOptions::question() const {
  JsonValue question = keys_in_file(file_);
  if (question.find("ask") == nullptr) question.add("ask", JsonValue::text(kind_));
  if (question.at("ask").as_text() != kind_) question.at("ask").refuse("this command asks " + kind_);
  for (const auto& [key, flag, word, words] : arguments_) {
    if (!flag && word.empty() && words.empty()) continue;
    const std::string place = spelling_of(key);
    if (const JsonValue* other = question.find(key.name)) other->refuse("this is also given as " + place);
    JsonValue value = JsonValue::flag(true);
    if (!flag)
      value = words.empty() ? value_of_word(word, key.form, place) : value_of_words(words, key, place);
    value.place = place;
    question.add(key.name, std::move(value));
  }
  return question;
}

}  // namespace cli
