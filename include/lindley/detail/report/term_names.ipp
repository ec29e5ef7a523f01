#pragma once

#include "lindley/detail/report/term_names.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/document_texts.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley::detail {

LINDLEY_INLINE ContrastCoding coding_of_factor(const Design& design, const DataVariable& factor) {
  ContrastCoding coding;
  for (const auto& [key, stated] : design.options().contrasts) {
    if (mentions_column(lower_case(key), lower_case(factor.name))) coding = stated;
  }
  if (!coding.matrix.empty()) return coding;
  const std::map<std::string, std::string> own_names{{"", "treatment"},
                                                     {"contr.treatment", "treatment"},
                                                     {"contr.sum", "sum"},
                                                     {"contr.helmert", "helmert"},
                                                     {"contr.sdif", "successive"},
                                                     {"contr.poly", "polynomial"},
                                                     {"contr.equalprior", "equal_prior"}};
  return own_names.contains(coding.name) ? own_names.at(coding.name) : coding.name;
}

inline bool is_special_part(const TermVariable& part) {
  return part.name.starts_with("mo(") || part.name.starts_with("mi(") || part.name.starts_with("me(");
}

// mo(age) gives the column moage.
inline std::string spelling_in_column(const TermVariable& part) {
  return is_special_part(part) ? part.name.substr(0, 2) : part.name;
}

// What a column's name adds to each part of its term: "B" and "" for `conditionB:age`.
inline std::optional<std::vector<std::string>> suffixes_of_column(const DesignColumn& column) {
  const std::vector<TermVariable>& parts = column.variables;
  std::vector<std::string> suffixes;
  std::string_view rest = column.name;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string start = spelling_in_column(parts[i]);
    const std::size_t end =
        i + 1 < parts.size() ? rest.find(":" + spelling_in_column(parts[i + 1]), start.size()) : rest.size();
    if (!rest.starts_with(start) || end == std::string_view::npos) return std::nullopt;
    suffixes.emplace_back(rest.substr(start.size(), end - start.size()));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return suffixes;
}

inline std::string contrast_label(const ContrastCoding& coding, const std::vector<std::string>& levels,
                                  const std::string& suffix) {
  const std::size_t k = find_name(contrast_matrix(coding, levels).suffixes, suffix);
  if (k + 1 >= levels.size() || !coding.columns.empty()) return suffix;
  if (coding.name == "treatment") return levels[k + 1] + " vs " + levels[0];
  if (coding.name == "successive") return levels[k + 1] + " vs " + levels[k];
  if (coding.name == "sum") return levels[k] + " vs mean";
  const std::vector<std::string> trends{"linear", "quadratic", "cubic"};
  if (coding.name == "polynomial") return k < trends.size() ? trends[k] : "degree " + std::to_string(k + 1);
  if (levels.size() > 2) return "contrast " + suffix;
  const Matrix codes = contrast_matrix(coding, levels).values;
  const std::size_t higher = codes(1, 0) > codes(0, 0) ? 1 : 0;
  const bool is_difference = std::abs(std::abs(codes(1, 0) - codes(0, 0)) - 1) < 1e-12;
  return levels[higher] + " vs " + levels[1 - higher] + (is_difference ? "" : ", scaled");
}

inline std::string part_label(const Design& design, const TermVariable& part, const std::string& suffix) {
  if (is_special_part(part))
    return part.columns.front() + (part.name.starts_with("mo(")
                                       ? " (average step)"
                                       : (part.name.starts_with("me(") ? " (true value)" : ""));
  if (suffix.empty()) return part.name;
  const bool is_factor = part.columns.size() == 1 &&
                         (part.name == part.columns[0] || part.name.ends_with("factor" + part.columns[0]) ||
                          part.name.ends_with("factor(" + part.columns[0] + ")"));
  if (!is_factor || part.coding == TermVariable::Coding::number) return part.name + " (" + suffix + ")";
  const DataVariable& factor = variable_named(design, part.columns[0]);
  const bool is_level = part.coding == TermVariable::Coding::indicator || factor.levels.size() < 2;
  return factor.name + " (" +
         (is_level ? suffix : contrast_label(coding_of_factor(design, factor), factor.levels, suffix)) + ")";
}

// A smooth with `by` has one for each level, which only its column's name tells.
inline std::string smooth_label(const DesignColumn& column) {
  const bool is_alone = column.variables.front().columns.size() == 1;
  return column.term + (is_alone ? "" : " [" + column.name.substr(0, column.name.find('[')) + "]");
}

LINDLEY_INLINE std::string column_label(const Design& design, const DesignColumn& column) {
  if (column.is_penalised()) return smooth_label(column);
  if (column.kind == DesignColumn::Kind::smooth) return "straight part of " + smooth_label(column);
  if (!column.alias.empty() && column.name.starts_with(column.alias) && column.name != column.alias) {
    DesignColumn plain = column;
    plain.name = std::exchange(plain.alias, {});
    // What follows is "[2]" in cs(), and ":groupb" in gr(by = ).
    const std::string rest = column.name.substr(plain.name.size() + 1);
    return column_label(design, plain) +
           (rest.ends_with(']') ? " at cutpoint " + rest.substr(0, rest.size() - 1) : " in " + rest);
  }
  const auto suffixes = suffixes_of_column(column);
  if (!suffixes || suffixes->empty()) return column.name;
  std::vector<std::string> parts;
  for (const TermVariable& part : column.variables)
    parts.push_back(part_label(design, part, (*suffixes)[parts.size()]));
  return joined(parts, " × ");
}

inline std::string owner_of_column(const Design& design, const DesignColumn& column) {
  const Predictor& predictor = design.predictors()[column.predictor];
  const std::string owner = predictor.is_main || predictor.threshold > 0
                                ? response_design(design, predictor.response).response_key()
                                : predictor_title(design, column.predictor);
  return owner.empty() ? "" : (column.baseline ? " of " : " on ") + owner;
}

LINDLEY_INLINE std::string column_phrase(const Design& design, const DesignColumn& column) {
  const std::string label = column_label(design, column);
  const std::string owner = owner_of_column(design, column);
  const std::string intercept = "Intercept";
  if (column.baseline)
    return "the intercept" + owner +
           (label.starts_with(intercept) ? label.substr(intercept.size()) : " for " + label);
  if (column.is_penalised() || column.kind == DesignColumn::Kind::smooth)
    return "the " + (column.is_penalised() ? "wiggles of " + label : label) + owner;
  return "the effect of " + label + owner;
}

inline bool continues_a_name(std::string_view text, std::size_t at) {
  if (at >= text.size()) return false;
  const char c = text[at];
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<signed char>(c) < 0;
}

LINDLEY_INLINE void ReadableNames::add(const std::string& name, const std::string& label,
                                       std::string phrase) {
  if (!phrase.empty()) phrases_[name] = std::move(phrase);
  if (label == name) return;
  lengths_.insert(name.size());
  labels_.try_emplace(name, label);
}

LINDLEY_INLINE void ReadableNames::add_grouping(const Design& design, Index grouping) {
  const Grouping& group = design.groupings()[grouping];
  if (group.kind == Grouping::Kind::latent) return;
  const std::string across = group.is_factor() ? " across " + group.name : "",
                    in_words = group.is_factor() ? " across " + noun_of_levels(design, group.name) : "";
  std::vector<std::string> labels, phrases;
  for (const DesignColumn& effect : group.effects) {
    const Index e = std::ssize(labels);
    labels.push_back(column_label(design, effect) + owner_of_column(design, effect));
    phrases.push_back(column_phrase(design, effect));
    add(design.sd_name(grouping, e), "SD of " + labels[e] + across, "the SD of " + phrases[e] + in_words);
    if (effect.is_penalised()) continue;
    add(design.predictors()[effect.predictor].prefix + effect.name, labels[e]);
    for (Index first = 0; first < e; ++first) {
      add(design.cor_name(grouping, first, e),
          "correlation of " + labels[first] + " with " + labels[e] + across,
          "the correlation of " + phrases[first] + " with " + phrases[e] + in_words);
    }
    for (Index level = 0; level < std::ssize(group.levels); ++level)
      add(design.effect_name(grouping, level, e),
          "deviation of " + group.name + " " + group.levels[level] + " in " + labels[e]);
  }
  add("cor_" + group.name, "correlations" + across);
}

// `place` counts from 1 within a series.
inline std::string label_of_term_parameter(const Design& design, const ModelParameter& parameter,
                                           const std::string& place) {
  using Use = ModelParameter::Use;
  if (parameter.use == Use::autoregression) {
    const std::string& response = response_design(design, static_cast<int>(parameter.owner)).response_key();
    return "autoregressive coefficient" + (response.empty() ? "" : " of " + response) + " at lag " +
           parameter.targets.front().coef;
  }
  if (parameter.use == Use::steps) {
    const DesignColumn& column =
        design.coefficients()[design.monotonic_effects()[parameter.owner].coefficient];
    return "share of step " + place + " in " + column.term + owner_of_column(design, column);
  }
  if (parameter.use == Use::degrees)
    return "degrees of freedom across " + design.groupings()[parameter.owner].name;
  return (parameter.use == Use::latent_mean ? "mean of the true " : "SD of the true ") +
         design.latents()[parameter.owner].name;
}

LINDLEY_INLINE void ReadableNames::add_scalar(const AnyModel& model, Index scalar) {
  const ModelParameter& parameter = model.priors().parameter_of(scalar);
  const Priors::Series* series = model.priors().series_of(scalar);
  const std::string place = std::to_string(series == nullptr ? 1 : scalar - series->first + 1);
  const std::string& response = response_design(model.design(), parameter.response).response_key();
  const std::string whose = response.empty() ? "" : " of " + response;
  if (parameter.use != ModelParameter::Use::family) {
    const std::string label = label_of_term_parameter(model.design(), parameter, place);
    add(parameter.variable, label, "the " + label);
  } else if (parameter.role == FamilyParameter::Role::correlation) {
    std::string pair = parameter.name.substr(parameter.name.find("__") + 2);
    replace_everywhere(pair, "__", " with ");
    add(parameter.variable, "residual correlation of " + pair, "the residual correlation of " + pair);
  } else if (model.priors().scalars[scalar].is_cutpoint) {
    const std::string& group = parameter.targets.front().group;
    const bool has_one_series = !group.empty() || parameter.series == 0;
    const std::string label = "cutpoint " + place + whose + (group.empty() ? "" : " for " + group) +
                              (has_one_series ? "" : " in set " + std::to_string(parameter.series + 1));
    add(parameter.variable, label, label);
  } else {
    add(parameter.variable, parameter.name + whose, parameter_phrase(model.response(response), parameter));
  }
}

LINDLEY_INLINE ReadableNames::ReadableNames(const AnyModel& model) {
  const Design& design = model.design();
  for (Index c = 0; c < std::ssize(design.coefficients()); ++c) {
    const DesignColumn& column = design.coefficients()[c];
    if (column.kind == DesignColumn::Kind::derived) continue;
    const std::string label = column_label(design, column) + owner_of_column(design, column);
    add(design.coefficient_name(c), label, column_phrase(design, column));
    add(design.predictors()[column.predictor].prefix + column.name, label);
    if (design.predictors().size() > 1) add(column.name, column_label(design, column));
  }
  for (Index g = 0; g < std::ssize(design.groupings()); ++g) add_grouping(design, g);
  for (Index s = 0; s < std::ssize(model.priors().scalars); ++s) add_scalar(model, s);
  add("claim_meaningful", "claiming a meaningful effect");
  add("claim_negligible", "claiming a negligible effect");
  for (const char* statistic : {"quantile(0.05)", "quantile(0.95)", "mean(y == 0)", "lower_end", "upper_end",
                                "circular_mean", "circular_sd"})
    add(statistic, statistic_words(statistic));
}

LINDLEY_INLINE void ReadableNames::translate(std::string& text) const {
  if (text.find('~') != std::string::npos) return;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (continues_a_name(text, at - 1)) continue;
    for (const std::size_t length : lengths_) {
      if (at + length > text.size() || continues_a_name(text, at + length)) continue;
      const auto found = labels_.find(std::string_view(text).substr(at, length));
      if (found == labels_.end()) continue;
      const std::size_t quotes = at > 0 && text[at - 1] == '`' && text[at + length] == '`' ? 1 : 0;
      text.replace(at - quotes, length + 2 * quotes, found->second);
      at += found->second.size() - quotes - 1;
      break;
    }
  }
}

LINDLEY_INLINE void ReadableNames::translate(Sheet& sheet) const {
  const std::size_t at =
      first_in(sheet.columns, [](const SheetColumn& column) { return column.key == "name"; });
  std::vector<SheetCell> names;
  for (std::size_t i = 0; at < sheet.columns.size() && i < sheet.rows.size(); ++i)
    names.push_back(sheet.rows[i][at]);
  const auto is_text = [](const SheetCell& cell) { return std::holds_alternative<std::string>(cell); };
  if (!names.empty() && sheet.factors.headings.empty() && std::ranges::all_of(names, is_text)) {
    sheet.factors = {{sheet.columns[at].heading.empty() ? "Quantity" : sheet.columns[at].heading}};
    for (const SheetCell& name : names) sheet.factors.labels.push_back({std::get<std::string>(name)});
  }
  Warnings warnings = std::move(sheet.warnings);
  edit_texts(sheet, [&](std::string& text) { translate(text); });
  sheet.warnings = std::move(warnings);
  for (std::size_t i = 0; i < names.size(); ++i) sheet.rows[i][at] = std::move(names[i]);
}

LINDLEY_INLINE void ReadableNames::translate(Figure& figure) const {
  Warnings warnings = std::move(figure.warnings);
  edit_texts(figure, [&](std::string& text) { translate(text); });
  figure.warnings = std::move(warnings);
}

LINDLEY_INLINE void ReadableNames::translate(Section& section, bool with_prose) const {
  if (with_prose) {
    for (std::string* text : {&section.title, &section.method, &section.finding}) translate(*text);
  }
  for (Content& content : section.contents) {
    if (auto* text = std::get_if<std::string>(&content.value); text != nullptr && with_prose)
      translate(*text);
    if (auto* figure = std::get_if<Figure>(&content.value)) translate(*figure);
    if (auto* sheets = std::get_if<std::vector<Sheet>>(&content.value)) {
      for (Sheet& sheet : *sheets) translate(sheet);
    }
  }
}

}  // namespace lindley::detail
