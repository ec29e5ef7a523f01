#pragma once

#include "lindley/io/analysis_file.hpp"

#include <functional>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/analysis_parts.hpp"
#include "lindley/prior/published_priors.hpp"

namespace lindley {
namespace detail {

// A key whose `write` gives null, or an empty text, list or object, is left out of the file.
struct AnalysisKey {
  std::string name;
  std::function<void(const JsonValue&, Analysis&)> read;
  std::function<JsonValue(const Analysis&)> write;
};

inline JsonValue one_text_or_list(const std::vector<std::string>& texts) {
  return texts.size() == 1 ? JsonValue::text(texts.front()) : JsonValue::texts(texts);
}

inline AnalysisKey family_text_key(const std::string& name, std::string FamilySpec::*field) {
  return {name,
          [field](const JsonValue& value, Analysis& analysis) { analysis.family.*field = value.as_text(); },
          [field](const Analysis& analysis) { return JsonValue::text(analysis.family.*field); }};
}

inline AnalysisKey family_constant_key(const std::string& name, bool is_flag = false) {
  return {name,
          [=](const JsonValue& value, Analysis& analysis) {
            analysis.family.constants[name] =
                is_flag ? static_cast<double>(value.as_flag()) : value.as_number();
          },
          [=](const Analysis& analysis) {
            const auto found = analysis.family.constants.find(name);
            if (found == analysis.family.constants.end()) return JsonValue();
            return is_flag ? JsonValue::flag(found->second != 0) : JsonValue::number(found->second);
          }};
}

inline void read_analysis_steps(const JsonValue& value, Analysis& analysis) {
  for (const JsonValue& step : value.as_list()) analysis.steps.push_back(data_step_from_json(step));
}

inline JsonValue analysis_steps_json(const Analysis& analysis) {
  JsonValue result = JsonValue::list();
  for (const DataStep& step : analysis.steps) result.items.push_back(to_json_value(step));
  return result;
}

inline void change_data_paths(Analysis& analysis, const std::function<void(std::filesystem::path&)>& change) {
  for (std::filesystem::path& file : analysis.data.files) change(file);
  for (DataStep& step : analysis.steps) {
    auto* join = std::get_if<JoinStep>(&step);
    if (join == nullptr) continue;
    for (std::filesystem::path& file : join->data.files) change(file);
  }
}

inline void read_analysis_bounds(const JsonValue& value, Analysis& analysis) {
  analysis.family.bounds = value.as_numbers();
  const bool is_typed = !analysis.family.log_density.empty();  // and may have only a lower end
  if (analysis.family.bounds.size() != 2 && !(is_typed && analysis.family.bounds.size() == 1))
    value.refuse("give the two ends of the scale, such as [0, 100]");
}

inline void read_analysis_formulas(const JsonValue& value, Analysis& analysis) {
  analysis.formulas = expressions_from_json(value);
  if (analysis.formulas.empty()) value.refuse(R"(give a formula, such as "rt ~ condition")");
}

inline void read_analysis_priors(const JsonValue& value, Analysis& analysis) {
  for (const JsonValue& item : value.as_one_or_list()) {
    if (item.kind != JsonValue::Kind::text) {
      analysis.priors.push_back(prior_from_json(item));
      continue;
    }
    const std::string name = item.as_text();
    if (name.find('(') != std::string::npos)
      item.refuse(R"(write {"prior": )" + json_string(name) + R"(, "class": "b"})");
    item.blame([&] { published_priors(name); });
    if (!analysis.published_priors.empty()) item.refuse("give only one published set");
    analysis.published_priors = name;
  }
}

inline JsonValue analysis_priors_json(const Analysis& analysis) {
  JsonValue result = JsonValue::list();
  if (!analysis.published_priors.empty()) result.items.push_back(JsonValue::text(analysis.published_priors));
  for (const Prior& prior : analysis.priors) result.items.push_back(to_json_value(prior));
  return result;
}

inline AnalysisKey family_texts_key(const std::string& name, FamilySpec::NamedTexts FamilySpec::*field) {
  return {name,
          [field](const JsonValue& value, Analysis& analysis) {
            analysis.family.*field = named_texts_from_json(value);
          },
          [field](const Analysis& analysis) { return named_texts_json(analysis.family.*field); }};
}

// Those that stand beside "family".
inline std::vector<AnalysisKey> family_keys() {
  return {
      family_text_key("link", &FamilySpec::link),
      family_text_key("curve", &FamilySpec::curve),
      family_constant_key("alternatives"),
      family_constant_key("lapse"),
      family_constant_key("guess"),
      family_constant_key("model_guess", true),
      family_constant_key("falling", true),
      family_constant_key("categories"),
      family_constant_key("overdispersed", true),
      family_constant_key("drift_variability", true),
      family_texts_key("parameters", &FamilySpec::parameters),
      family_text_key("log_density", &FamilySpec::log_density),
      family_texts_key("probabilities", &FamilySpec::probabilities),
      family_constant_key("discrete", true),
      {"bounds", read_analysis_bounds,
       [](const Analysis& from) { return JsonValue::numbers(from.family.bounds); }},
  };
}

inline void write_analysis_keys(const std::vector<AnalysisKey>& keys, const Analysis& analysis,
                                JsonValue& into) {
  for (const AnalysisKey& key : keys) {
    JsonValue value = key.write(analysis);
    if (!value.spelling.empty() || !value.items.empty()) into.add(key.name, std::move(value));
  }
}

// A name, or a list with a name for each response. In place of a name, an object gives "family" and its keys.
inline FamilySpec family_of_response(const JsonValue& value) {
  if (value.kind != JsonValue::Kind::object) return {.name = value.as_text()};
  std::vector<std::string> allowed = mapped(family_keys(), &AnalysisKey::name);
  allowed.emplace_back("family");
  value.allow_keys(allowed);
  Analysis own{.family = {.name = value.at("family").as_text()}};
  for (const AnalysisKey& key : family_keys()) {
    if (const JsonValue* member = value.find(key.name)) key.read(*member, own);
  }
  return own.family;
}

inline void read_analysis_family(const JsonValue& value, Analysis& analysis) {
  const std::vector<FamilySpec> parts = mapped(value.as_one_or_list(), family_of_response);
  if (parts.empty()) value.refuse(R"(give a family, such as "normal")");
  analysis.family = parts.size() == 1 ? parts.front() : FamilySpec{.parts = parts};
}

inline JsonValue analysis_family_json(const Analysis& analysis) {
  if (analysis.family.parts.empty()) return JsonValue::text(analysis.family.name);
  JsonValue list = JsonValue::list();
  for (const FamilySpec& part : analysis.family.parts) {
    JsonValue own = JsonValue::object();
    own.add("family", JsonValue::text(part.name));
    write_analysis_keys(family_keys(), {.family = part}, own);
    list.items.push_back(own.items.size() == 1 ? JsonValue::text(part.name) : std::move(own));
  }
  return list;
}

// In the order in which they are written. A new key needs an entry here and a member of Analysis.
inline std::vector<AnalysisKey> analysis_keys() {
  using Value = const JsonValue&;
  std::vector<AnalysisKey> keys{
      {"title", [](Value value, Analysis& to) { to.title = value.as_text(); },
       [](const Analysis& from) { return JsonValue::text(from.title); }},
      {"data", [](Value value, Analysis& to) { to.data = data_source_from_json(value); },
       [](const Analysis& from) { return to_json_value(from.data); }},
      {"steps", read_analysis_steps, analysis_steps_json},
      {"derive", [](Value value, Analysis& to) { to.derived = named_expressions_from_json(value); },
       [](const Analysis& from) { return named_expressions_json(from.derived); }},
      {"filter", [](Value value, Analysis& to) { to.filters = expressions_from_json(value); },
       [](const Analysis& from) { return one_text_or_list(from.filters); }},
      {"factors", read_analysis_factors, analysis_factors_json},
      {"family", read_analysis_family, analysis_family_json},
      {"nonlinear", [](Value value, Analysis& to) { to.options.nonlinear = value.as_flag(); },
       [](const Analysis& from) { return from.options.nonlinear ? JsonValue::flag(true) : JsonValue(); }},
      {"rescor", [](Value value, Analysis& to) { to.options.rescor = value.as_flag(); },
       [](const Analysis& from) {
         return from.options.rescor ? JsonValue::flag(*from.options.rescor) : JsonValue();
       }},
      {"state", [](Value value, Analysis& to) { to.options.state = state_from_json(value); },
       [](const Analysis& from) { return to_json_value(from.options.state); }},
      {"formula", read_analysis_formulas,
       [](const Analysis& from) { return one_text_or_list(from.formulas); }},
      {"priors", read_analysis_priors, analysis_priors_json},
      {"method",
       [](Value value, Analysis& to) {
         to.options.method = value.blame([name = value.as_text()] { return method_from(name); });
       },
       [](const Analysis& from) {
         return from.options.method == Method::automatic ? JsonValue()
                                                         : JsonValue::text(method_name(from.options.method));
       }},
      {"sampler", [](Value value, Analysis& to) { to.sampler = sampler_options_from_json(value); },
       [](const Analysis& from) { return to_json_value(from.sampler); }},
      {"questions", [](Value value, Analysis& to) { to.questions = value.as_list(); },
       [](const Analysis& from) {
         return JsonValue{.kind = JsonValue::Kind::list, .items = from.questions};
       }},
      {"number_participants", [](Value value, Analysis& to) { to.number_participants = value.as_flag(); },
       [](const Analysis& from) { return from.number_participants ? JsonValue::flag(true) : JsonValue(); }},
      {"id_columns", [](Value value, Analysis& to) { to.id_columns = value.as_texts(); },
       [](const Analysis& from) { return one_text_or_list(from.id_columns); }},
  };
  const std::vector<AnalysisKey> of_family = family_keys();
  keys.insert(std::ranges::find(keys, "family", &AnalysisKey::name) + 1, of_family.begin(), of_family.end());
  return keys;
}

// A setting in the wrong place would otherwise be offered the nearest spelling, which misleads.
inline void refuse_misplaced_settings(const JsonValue& root) {
  for (const char* name : {"chains", "warmup", "draws", "seed", "threads", "adapt_delta", "max_treedepth",
                           "target_ess", "init", "thin_effects"}) {
    if (const JsonValue* member = root.find(name))
      member->refuse(R"(unknown key here; it belongs inside "sampler")");
  }
}

}  // namespace detail

LINDLEY_INLINE Analysis read_analysis(const std::filesystem::path& path) {
  return parse_analysis(detail::read_whole_file(path, most_json_bytes), path);
}

LINDLEY_INLINE Analysis parse_analysis(std::string_view text, const std::filesystem::path& path) {
  const JsonValue root = parse_json(text, path.string());
  detail::refuse_misplaced_settings(root);
  Analysis analysis = detail::analysis_from_json(root, path);
  static_cast<void>(root.at("data"));
  return analysis;
}

LINDLEY_INLINE Analysis read_preparation(const std::filesystem::path& path) {
  JsonValue root = parse_json(detail::read_whole_file(path, most_json_bytes), path.string());
  static_cast<void>(root.at("data"));
  if (root.find("family") == nullptr) root.add("family", JsonValue::text("normal"));
  const bool has_formula = root.find("formula") != nullptr;
  if (!has_formula) root.add("formula", JsonValue::text("y ~ 1"));
  Analysis analysis = detail::analysis_from_json(root, path);
  if (!has_formula) analysis.formulas.clear();
  return analysis;
}

LINDLEY_INLINE Analysis detail::analysis_from_json(const JsonValue& root, const std::filesystem::path& path,
                                                   std::vector<std::string> other_keys) {
  const std::vector<AnalysisKey> keys = analysis_keys();
  for (const AnalysisKey& key : keys) other_keys.push_back(key.name);
  root.allow_keys(other_keys);

  Analysis analysis{.source = path.string()};
  for (const AnalysisKey& key : keys) {
    const bool required = key.name == "family" || key.name == "formula";
    if (const JsonValue* value = required ? &root.at(key.name) : root.find(key.name))
      key.read(*value, analysis);
  }
  root.at("family").blame([&] { family_from(analysis.family); });
  change_data_paths(analysis, [&](std::filesystem::path& file) { file = path.parent_path() / file; });
  return analysis;
}

LINDLEY_INLINE std::string to_json_text(const Analysis& analysis) {
  JsonValue root = JsonValue::object();
  detail::write_analysis_keys(detail::analysis_keys(), analysis, root);
  return to_json_text(root);
}

LINDLEY_INLINE void write_analysis(Analysis analysis, const std::filesystem::path& path) {
  check_writable(path);
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  detail::change_data_paths(analysis, [&](std::filesystem::path& file) {
    if (file.is_relative()) file = std::filesystem::proximate(std::filesystem::absolute(file), folder);
  });
  write_file(path, to_json_text(analysis));
}

}  // namespace lindley
