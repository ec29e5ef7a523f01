#pragma once

#include "lindley/detail/table/sharing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/table/column_values.hpp"
#include "lindley/detail/table/id_numbers.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

class Withholder {
 public:
  Withholder(const Table& table, std::span<const std::string> groupings) : table_(table) {
    for (const std::string& name : groupings) groupings_.push_back(lower_case(name));
  }

  [[nodiscard]] bool is_id(const std::string& column) const {
    return has_name(groupings_, lower_case(column)) || is_named_like_an_id(column);
  }

  // Whether anything was withheld.
  bool withhold_in_filter(Expression& node) const {
    Progress progress{.is_filter = true, .may_exclude = true};
    withhold_numbers(node, progress);
    withhold(node, progress);
    return progress.withheld > 0;
  }

  // False unless it is sure to give what it gave for the rows that are left. The columns that are `stale` no
  // longer hold what it saw.
  bool withhold_in_derivation(Expression& node, std::vector<std::string> stale) const {
    Progress progress{.may_exclude = can_blank(node), .stale = std::move(stale)};
    withhold_numbers(node, progress);
    withhold(node, progress);
    return progress.is_faithful;
  }

  // Frozen summaries keep the groups that still have rows. False if that cannot be told.
  bool prune(Expression& node) const {
    for (Expression& argument : node.arguments) {
      if (!prune(argument)) return false;
    }
    if (!node.frozen) return true;
    const std::vector<std::string> names = names_in(node);
    if (!node.arguments.empty() &&
        std::ranges::all_of(names, [this](const std::string& name) { return table_.has(name); })) {
      keep_present_groups(node);
    } else if (std::ranges::any_of(names, [this](const std::string& name) { return is_id(name); }) ||
               std::ranges::any_of(node.frozen->keys, [](const Values& key) {
                 return std::max(std::ssize(key.levels),
                                 std::ssize(groups_of({&key, 1}, key.numbers.size()))) > most_conditions;
               })) {
      return false;
    }
    if (gives_lost_id(node)) return false;
    if (node.text.find('"') != std::string::npos ||
        node.text.find_first_of("0123456789") != std::string::npos)
      node.text = node.text.substr(0, node.text.find('(')) + "(...)";
    return true;
  }

 private:
  static constexpr Index most_conditions = 8;

  struct Progress {
    bool is_filter = false;
    bool may_exclude = false;  // so a column of which nothing is known may name people
    std::vector<std::string> stale{};
    int withheld = 0;
    bool is_faithful = true;
  };

  [[nodiscard]] bool is_surely_id(const std::string& column) const {
    return has_name(groupings_, lower_case(column)) || is_named_as_an_id(column);
  }

  static bool can_blank(const Expression& node) {
    return (node.kind == Expression::Kind::number && node.text == "NA") ||
           std::ranges::any_of(node.arguments, can_blank);
  }

  [[nodiscard]] bool has_many_labels(const std::string& column, bool if_unknown) const {
    bool is_known = false;
    for (const RowOrigin::Filter& filter : table_.origin().filters) {
      const RowOrigin::LevelCount* count = filter.levels_of(column);
      if (count != nullptr && count->before > most_conditions) return true;
      is_known = is_known || count != nullptr;
    }
    return !is_known &&
           (table_.has(column) ? std::ssize(table_[column].cells().labels.levels) > most_conditions
                               : if_unknown);
  }

  // Groups are compared with no text, and neither are the numbers that an order compares.
  [[nodiscard]] bool names_people(const Expression& node, const Progress& progress) const {
    if (node.frozen || node.keyword == "by" ||
        (node.is_comparison() && node.text != "==" && node.text != "!="))
      return false;
    if (node.kind == Expression::Kind::name)
      return is_id(node.text) || has_many_labels(node.text, progress.may_exclude);
    return std::ranges::any_of(node.arguments,
                               [&](const Expression& part) { return names_people(part, progress); });
  }

  // The id of `id == "7"` or `tolower(id) %in% c("a", "b")`.
  [[nodiscard]] const std::string* compared_id(const Expression& node) const {
    if (!tests_equality(node)) return nullptr;
    for (const Expression& side : node.arguments) {
      const Expression* inner = &side;
      while (inner->arguments.size() == 1 && inner->keyword != "by") inner = inner->arguments.data();
      if (inner->kind == Expression::Kind::name && inner->keyword != "by" && is_id(inner->text))
        return &inner->text;
    }
    return nullptr;
  }

  [[nodiscard]] const std::vector<std::string>& present_values(const Column& column) const {
    const auto [entry, is_new] = present_.try_emplace(column.name());
    if (is_new) entry->second = without_unused_levels(column.as_labels().cells().labels).levels;
    return entry->second;
  }

  // Not so a separator, a value that the table holds, or a part of all of a column's values, such as "sub-".
  [[nodiscard]] bool is_secret(const std::string& text) const {
    if (text.find_first_not_of(" _-.,:;/|") == std::string::npos || is_stand_in(text)) return false;
    return std::ranges::none_of(table_.columns(), [&](const Column& column) {
      if (column.is_numeric() && !is_id(column.name())) return false;
      const std::vector<std::string>& values = present_values(column);
      const auto has_it = [&](const std::string& value) { return value.find(text) != std::string::npos; };
      return has_name(values, text) || (std::ssize(values) > 2 && std::ranges::all_of(values, has_it));
    });
  }

  [[nodiscard]] bool is_lost_id(const std::string& text, const std::string& id) const {
    return !text.empty() && !is_stand_in(text) &&
           (!table_.has(id) || !has_name(present_values(table_[id]), text));
  }

  [[nodiscard]] bool is_lost_id(double number, const std::string& id) const {
    const auto is_it = [number](const std::string& value) { return parse_number(value) == number; };
    return !table_.has(id) || std::ranges::none_of(present_values(table_[id]), is_it);
  }

  // A number, or a range with such an end.
  [[nodiscard]] bool spells_lost_id(const Expression& node, const std::string& id) const {
    return is_written_number(node) ? is_lost_id(node.number, id)
                                   : std::ranges::any_of(node.arguments, [&](const Expression& end) {
                                       return spells_lost_id(end, id);
                                     });
  }

  // A frozen summary such as max(subj) is somebody's id.
  [[nodiscard]] bool gives_lost_id(const Expression& node) const {
    const std::size_t open = node.text.find('(');
    if (!has_name(std::vector<std::string>{"min", "max", "median", "first", "last"},
                  node.text.substr(0, open)))
      return false;
    const std::string id = node.text.substr(open + 1, node.text.find_first_of(",)") - open - 1);
    const Values& values = node.frozen->values;
    return is_surely_id(id) && std::ranges::any_of(values.numbers, [&](double value) {
             return !std::isnan(value) &&
                    (values.type == Values::Type::label
                         ? is_lost_id(values.levels[static_cast<std::size_t>(value)], id)
                         : is_lost_id(value, id));
           });
  }

  static bool is_stand_in(const std::string& text) {
    return text == "(withheld)" || text.starts_with("withheld ");
  }

  // Those of a derivation must differ, as levels do, and must be valid as patterns.
  static std::string stand_in(Progress& progress) {
    ++progress.withheld;
    return progress.is_filter ? "(withheld)" : "withheld " + std::to_string(progress.withheld);
  }

  // In an argument that names no column, or in the value of a case.
  void withhold_constants(Expression& node, const std::string* id, Progress& progress) const {
    using Kind = Expression::Kind;
    if (node.frozen || (!node.is_call("~") && !names_in(node).empty())) return;
    if (node.kind == Kind::label && (id != nullptr ? is_lost_id(node.text, *id) : is_secret(node.text)))
      node.text = stand_in(progress);
    for (Expression& part : node.arguments)
      withhold_constants(part, node.is_call("c") ? id : nullptr, progress);
  }

  // From the outside in, so that a chain of comparisons stays whole.
  void withhold_numbers(Expression& node, Progress& progress) const {
    if (node.frozen) return;
    const auto replace = [&](Expression& number) {
      number = {.kind = Expression::Kind::label, .text = stand_in(progress), .keyword = number.keyword};
    };
    // The limit of `participant_age >= 18` is no id.
    const auto holds_ids = [&](const std::string& column) {
      return tests_equality(node) ? is_id(column) : is_surely_id(column);
    };
    const std::string* id = sets_numbers_beside_columns(node) ? id_among_arguments(node, holds_ids) : nullptr;
    if (id != nullptr) {
      const Expression before = node;
      std::vector<Expression*> numbers;
      gather_numbers_beside_columns(node, numbers);
      std::erase_if(numbers, [&](const Expression* number) { return !spells_lost_id(*number, *id); });
      for (Expression* number : numbers) replace(*number);
      if (!progress.is_filter && !numbers.empty() && !keep_results(node, before, progress.stale))
        progress.is_faithful = false;
    }
    if (progress.is_filter && is_long_as_an_id(node) && is_secret(exact_text(node.number))) replace(node);
    for (Expression& argument : node.arguments) withhold_numbers(argument, progress);
  }

  // A text belongs to the innermost call that names a column, and is withheld if that call names people.
  void withhold(Expression& node, Progress& progress) const {
    const bool is_personal = names_people(node, progress) && !node.is_call("~");
    for (Expression& argument : node.arguments) withhold(argument, progress);
    // Only with its pattern can sub("_day1", "", id) give new rows their ids.
    const bool strips = !progress.is_filter && (node.is_call("sub") || node.is_call("gsub")) &&
                        node.arguments.size() > 2 && node.arguments[1].kind == Expression::Kind::label &&
                        node.arguments[1].text.empty();
    if (!is_personal || strips) return;
    const Expression before = node;
    const int earlier = progress.withheld;
    for (Expression& argument : node.arguments) {
      withhold_constants(argument, compared_id(before), progress);
      if (node.is_call("recode") && argument.keyword != ".default" && is_secret(argument.keyword))
        argument.keyword = stand_in(progress);
    }
    if (!progress.is_filter && progress.withheld > earlier && !keep_results(node, before, progress.stale))
      progress.is_faithful = false;
  }

  // If the rows that are left needed a text, as in startsWith(id, "c"), the call looks up what it gave for
  // them.
  bool keep_results(Expression& node, const Expression& before, std::span<const std::string> stale) const
      try {
    const std::vector<std::string> names = names_in(before);
    if (std::ranges::any_of(names,
                            [&](const std::string& name) { return has_name(stale, lower_case(name)); }))
      return false;
    const Scope scope = scope_of_table(table_, false);
    const Values wanted = as_key(evaluate(before, scope));
    const auto is_right = [&] {
      const Values given = as_key(evaluate(node, scope));
      LabelPool pool;
      return given.type == wanted.type &&
             std::ranges::equal(pool.positions(given), pool.positions(wanted), [](double a, double b) {
               return a == b || (std::isnan(a) && std::isnan(b));
             });
    };
    try {
      if (is_right()) return true;
    } catch (const Error&) {  // a stand-in is no number to order or cut by
    }
    if (std::ranges::any_of(
            names, [&](const std::string& name) { return table_[name].is_numeric() && !is_id(name); }))
      return false;
    KeyedGroups known = scope.group(names).value_or(KeyedGroups());
    for (Values& key : known.keys) key = without_unused_labels(std::move(key));
    node = {.kind = Expression::Kind::call,
            .text = before.text + "(...)",
            .keyword = before.keyword,
            .frozen = std::make_shared<const GroupValues>(
                GroupValues{known.keys, without_unused_labels(values_at(wanted, known.groups.first_rows))})};
    for (const std::string& name : names)
      node.arguments.push_back({.kind = Expression::Kind::name, .text = name});
    return is_right();
  } catch (const Error&) {  // the table lacks a column that the call needs
    return false;
  }

  static Values without_unused_labels(Values values) {
    if (values.type != Values::Type::label) return values;
    Factor factor{.levels = std::move(values.levels)};
    for (const double code : values.numbers)
      factor.codes.push_back(std::isnan(code) ? Factor::missing : static_cast<int>(code));
    factor = without_unused_levels(std::move(factor));
    values.levels = std::move(factor.levels);
    for (std::size_t i = 0; i < factor.codes.size(); ++i)
      values.numbers[i] = factor.codes[i] < 0 ? not_a_number : factor.codes[i];
    return values;
  }

  void keep_present_groups(Expression& node) const {
    GroupValues known = *node.frozen;
    std::vector<Values> present;
    for (const Expression& key : node.arguments)
      present.push_back(as_key(evaluate(key, scope_of_table(table_, false))));
    std::vector<char> is_present(known.values.numbers.size());
    for (const Index group : match_rows(std::move(present), known.keys).rows) {
      if (group >= 0) is_present[group] = 1;
    }
    const auto kept = positions_where(std::ssize(is_present), [&](Index g) { return is_present[g] != 0; });
    for (Values& key : known.keys) key = without_unused_labels(values_at(key, kept));
    known.values = without_unused_labels(values_at(known.values, kept));
    node.frozen = std::make_shared<const GroupValues>(std::move(known));
  }

  const Table& table_;
  std::vector<std::string> groupings_;
  mutable std::map<std::string, std::vector<std::string>> present_;  // by column
};

// Only those that lead to one of the table's columns.
inline std::vector<RowOrigin::Derivation> shareable_derivations(const Table& table,
                                                                const Withholder& withholder) {
  std::vector<std::string> needed = mapped(table.names(), lower_case);
  std::vector<RowOrigin::Derivation> kept;
  std::vector<std::string> replaced_later;
  const auto& all = table.origin().derivations;
  for (std::size_t i = all.size(); i-- > 0;) {
    const RowOrigin::Derivation* step = &all[i];
    if (!has_name(needed, lower_case(step->column))) continue;
    RowOrigin::Derivation shared = *step;
    std::erase(replaced_later, lower_case(step->column));
    const std::vector<std::string> stale = replaced_later;
    if (step->replaces && !step->expression.is_call("factor") && !step->expression.is_call("as.factor"))
      replaced_later.push_back(lower_case(step->column));
    bool is_safe = false;
    try {
      is_safe =
          withholder.prune(shared.expression) && withholder.withhold_in_derivation(shared.expression, stale);
    } catch (const Error&) {  // a key's column has been replaced since, so its groups can't be found again
    }
    if (!is_safe)
      shared.expression = {.kind = Expression::Kind::call,
                           .text = "a step that needs groups or ids which the fit does not hold",
                           .arguments = {{.kind = Expression::Kind::name, .text = step->column}},
                           .frozen = std::make_shared<const GroupValues>(GroupValues{.keys = {Values()}})};
    if (!is_safe && !step->replaces) continue;
    for (const std::string& name : names_in(shared.expression)) needed.push_back(lower_case(name));
    kept.insert(kept.begin(), std::move(shared));
  }
  return kept;
}

LINDLEY_INLINE Table shareable(const Table& table, std::span<const std::string> groupings,
                               std::span<const std::string> spared) {
  const Withholder withholder(table, groupings);
  std::vector<Column> columns = table.columns();
  for (Column& column : columns) {
    if (column.cells().labels.levels.empty() || (column.cells().declared && !withholder.is_id(column.name())))
      continue;
    ColumnCells cells = column.cells();
    cells.labels = without_unused_levels(std::move(cells.labels), spared);
    if (std::exchange(cells.unsorted, false)) cells.labels = with_sorted_levels(std::move(cells.labels));
    column = {column.name(), std::move(cells)};
  }
  RowOrigin origin = table.origin();
  std::vector<char> has_rows(origin.files.size(), origin.file.empty() ? 1 : 0);
  for (const int file : origin.file) has_rows[file] = 1;
  for (std::size_t file = 0; file < has_rows.size(); ++file)
    origin.files[file] = has_rows[file] != 0 ? without_folders(origin.files[file]) : "";
  for (RowOrigin::Filter& filter : origin.filters) {
    Expression condition = parse_expression(filter.condition);
    if (withholder.withhold_in_filter(condition)) filter.condition = to_text(condition);
    const std::vector<std::string> names = names_in(condition);
    std::erase_if(filter.levels, [&](const RowOrigin::LevelCount& count) {
      return !table.has(count.column) && !is_named_like_an_id(count.column) &&
             !std::ranges::any_of(names, [&](const std::string& name) {
               return lower_case(name) == lower_case(count.column);
             });
    });
  }
  origin.derivations = shareable_derivations(table, withholder);
  return {std::move(columns), std::move(origin)};
}

}  // namespace lindley::detail
