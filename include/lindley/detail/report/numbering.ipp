#pragma once

#include "lindley/detail/report/numbering.hpp"

#include <algorithm>
#include <locale>
#include <map>
#include <utility>

#include "lindley/data/csv.hpp"
#include "lindley/detail/stored/fit_record.hpp"
#include "lindley/detail/table/sharing.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/io/agenda.hpp"
#include "lindley/predict/grid.hpp"

namespace lindley::detail {

inline bool quotes_a_level(const Expression& expression, const DataVariable& id) {
  return (expression.kind == Expression::Kind::label && has_name(id.levels, expression.text)) ||
         std::ranges::any_of(expression.arguments,
                             [&](const Expression& part) { return quotes_a_level(part, id); });
}

inline void require_numberable(const Design& design, const DataVariable& id) {
  if (id.levels.empty())
    throw Error("the model takes " + in_quotes(id.name) + " as a number, so it can't be numbered as an id");
  for (const std::string& formula : design.formulas()) {
    if (!quotes_a_level(parse_expression(formula), id)) continue;
    throw Error("a formula quotes a level of " + in_quotes(id.name) +
                ", which numbering would not hide; derive a column for it instead");
  }
}

LINDLEY_INLINE std::vector<std::string> id_columns_of(const Design& design, bool groupings,
                                                      const std::vector<std::string>& named) {
  std::vector<std::string> columns = named;
  for (const DataVariable& variable : design.variables()) {
    const bool is_grouping =
        variable.role == DataVariable::Role::grouping || has_name(design.grouping_names(), variable.name);
    if (groupings && is_grouping) columns.push_back(variable.name);
  }
  const auto is_factor = [](const DataVariable& variable) { return !variable.levels.empty(); };
  if (columns.empty() && std::ranges::any_of(design.variables(), is_factor))
    throw Error("the model has no grouping, so name the column that holds the participants' ids");
  for (const std::string& column : columns) require_numberable(design, variable_named(design, column));
  return columns;
}

LINDLEY_INLINE void require_numberable_rows(const Design& design, const std::vector<JsonValue>& questions,
                                            const std::vector<std::string>& columns) {
  for (const RowOrigin::Derivation& step : design.data().origin().derivations) {
    const auto is_id = [&](const std::string& name) { return has_name(columns, name); };
    if (!is_id(step.column) && !std::ranges::any_of(names_in(step.expression), is_id)) continue;
    for (const JsonValue& question : questions) {
      if (const JsonValue* data = question.find("data"))
        data->refuse("new rows can't be numbered, since " + in_quotes(step.column) +
                     " is derived with the ids; leave this question out of a numbered report");
    }
  }
}

class IdNumbers {
 public:
  IdNumbers(const Design& design, const std::vector<std::string>& columns) {
    for (const std::string& column : columns) {
      const DataVariable& id = variable_named(design, column);
      numbers_.try_emplace(id.name);
      for (const std::string& level : id.levels) number_of(id.name, level);
    }
  }

  Table numbered(const Table& table) {
    std::vector<Column> columns = table.columns();
    for (Column& column : columns) {
      if (!numbers_.contains(column.name())) continue;
      Factor factor = without_unused_levels(column.factor());
      for (std::string& level : factor.levels) level = number_of(column.name(), level);
      column = {column.name(), std::move(factor)};
    }
    RowOrigin origin = table.origin();
    for (std::string& note : origin.notes) {
      for (const std::string& file : origin.files) {
        if (file.empty()) continue;
        replace_everywhere(note, file, "a data file");
        replace_everywhere(note, without_folders(file), "a data file");
      }
    }
    // Lines mean nothing without their files.
    if (origin.files.size() > 1) origin.lines.clear();
    origin.files.clear();
    origin.file.clear();
    return {std::move(columns), std::move(origin)};
  }

  // The ids under "at", and those of new rows.
  void renumber(JsonValue& question) {
    for (JsonValue& member : question.items) {
      if (member.kind == JsonValue::Kind::null) continue;
      if (member.key == "data") {
        JsonValue rows = JsonValue::object();
        rows.add("file", JsonValue::text("the new rows"));
        rows.add("text", JsonValue::text(to_csv(numbered(question_rows(member)))));
        member.kind = rows.kind;
        member.items = std::move(rows.items);
      }
      for (JsonValue& values : member.items) {
        if (member.key == "at" && numbers_.contains(values.key)) renumber_labels(values.key, values);
      }
    }
  }

 private:
  // An id that was not fitted gets the next number.
  const std::string& number_of(const std::string& column, const std::string& id) {
    std::map<std::string, std::string>& numbers = numbers_.at(column);
    return numbers.try_emplace(id, "#" + std::to_string(numbers.size() + 1)).first->second;
  }

  void renumber_labels(const std::string& column, JsonValue& value) {
    for (JsonValue& item : value.items) renumber_labels(column, item);
    if (value.kind == JsonValue::Kind::list) return;
    value.spelling = number_of(column, value.as_label());
    value.kind = JsonValue::Kind::text;
  }

  std::map<std::string, std::map<std::string, std::string>> numbers_;
};

using NewNames = std::map<std::string, std::string>;

inline NewNames new_column_names(const Design& before, const Design& after) {
  NewNames names;
  const std::vector<DesignColumn> from = before.columns(), to = after.columns();
  for (std::size_t i = 0; i < from.size(); ++i) names[from[i].name] = to.at(i).name;
  return names;
}

inline std::vector<Prior> with_renamed_targets(std::vector<Prior> priors, const NewNames& names) {
  for (Prior& prior : priors) {
    if (const auto found = names.find(prior.target.coef); found != names.end())
      prior.target.coef = found->second;
  }
  return priors;
}

// A new name holds a sign, so within an expression it needs back-quotes.
inline void rename_variables(JsonValue& value, const NewNames& names) {
  for (JsonValue& item : value.items) rename_variables(item, names);
  if (value.kind != JsonValue::Kind::text || value.key == "text") return;
  std::string& text = value.spelling;
  const auto continues_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(text[at], std::locale::classic()) || text[at] == '_');
  };
  for (const auto& [before, after] : names) {
    for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at + 1)) {
      if (continues_name(at - 1) || continues_name(at + before.size())) continue;
      const bool is_bare = text != before && (at == 0 || text[at - 1] != '`');
      text.replace(at, before.size(), is_bare ? "`" + after + "`" : after);
    }
  }
}

LINDLEY_INLINE NumberedFit with_numbered_ids(const Fit& fit, std::vector<JsonValue> questions,
                                             const std::vector<std::string>& columns, int threads) {
  const AnyModel& model = fit.model();
  const Design& before = model.design();
  IdNumbers numbers(before, columns);
  const Design after = Design(before.formulas(), shareable(numbers.numbered(before.data()), columns, {}),
                              model.family(), before.options())
                           .with_dropped(before.dropped());
  NewNames names = new_column_names(before, after);
  const AnyModel numbered =
      model_with_saved_priors(model.family(), after, with_renamed_targets(model.stated_priors(), names),
                              with_renamed_targets(explicit_priors(model.priors()), names), model.method());
  for (std::size_t i = 0; i < model.variables().names.size(); ++i)
    names[model.variables().names[i]] = numbered.variables().names.at(i);
  std::erase_if(names, [](const auto& entry) { return entry.first == entry.second; });
  for (JsonValue& question : questions) {
    numbers.renumber(question);
    rename_variables(question, names);
  }
  Run run = fit.run();
  run.values = fit.draws().values();
  SamplerOptions settings = fit.settings();
  settings.threads = threads;
  return {{numbered, settings, fit.method(), std::move(run)}, std::move(questions)};
}

LINDLEY_INLINE ShownFit as_shown(const Fit& fit, ReportOptions options) {
  if (!numbers_ids(options)) return {fit, std::move(options)};
  const std::vector<std::string> columns =
      id_columns_of(fit.model().design(), options.number_participants, options.id_columns);
  NumberedFit numbered = with_numbered_ids(fit, std::move(options.questions), columns, options.threads);
  options.questions = std::move(numbered.questions);
  return {std::move(numbered.fit), std::move(options)};
}

}  // namespace lindley::detail
