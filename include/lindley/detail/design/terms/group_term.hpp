// The effects that vary by one grouping, whichever formulas they are in, and the level of each row.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/group_levels.hpp"
#include "lindley/detail/design/term.hpp"
#include "lindley/detail/design/terms/fixed_term.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline constexpr Index max_group_effects = 200;  // of one grouping

struct GroupingTerm final : Term {
  std::size_t position = 0;  // among the groupings
  std::vector<Expression> factors;
  std::vector<std::string> keys;      // as in GroupLevels
  std::vector<ColumnRecipe> recipes;  // for each effect

  void code(RowCoder& coder, DesignRows& rows) const override {
    const Grouping& grouping = coder.plan.groupings[position];
    const bool ignored = has_name(coder.options.ignored, grouping.name),
               unseen = has_name(coder.options.unseen, grouping.name);
    if (ignored && unseen) throw Error(grouping.name + " cannot be both ignored and unseen");
    DesignRows::Group& group = rows.groups[position];
    if (ignored || unseen) {
      group.level.assign(rows.size, unseen ? static_cast<int>(keys.size()) : 0);
      if (unseen) group.new_levels = {"new"};
    } else if (group.level.empty()) {
      group = matched_levels(grouping, coder.table, coder.options.allow_new_levels);
    }
    group.z.resize(rows.size, std::ssize(recipes));
    if (ignored) group.z.setZero();
    if (!ignored) coder.fill(recipes, group.z);
  }

  [[nodiscard]] DesignRows::Group matched_levels(const Grouping& grouping, const Table& table,
                                                 bool allow_new_levels) const {
    GroupLevels found = group_levels(factors, table);
    const std::vector<std::string> names = level_names(found.keys);
    const DistinctTexts known(keys);

    DesignRows::Group group{.level = std::move(found.of_rows)};
    std::vector<int> positions;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (const int position = known.find(found.keys[i]); position != DistinctTexts::absent) {
        positions.push_back(position);
      } else if (allow_new_levels) {
        positions.push_back(static_cast<int>(known.size() + group.new_levels.size()));
        group.new_levels.push_back(names[i]);
      } else {
        const auto row = std::find(group.level.begin(), group.level.end(), static_cast<int>(i));
        throw Error(table.place(row - group.level.begin()) + ": " + grouping.name + " had no level " +
                    in_quotes(names[i]) + " in the fitted rows, and new levels were not allowed" +
                    suggestion(names[i], grouping.levels));
      }
    }
    for (int& level : group.level) level = positions[static_cast<std::size_t>(level)];
    return group;
  }
};

// Gathers the group terms of all formulas by grouping and, within one, by correlation matrix.
class GroupingLearner {
 public:
  void learn(const GroupTerm& written, int predictor, TermLearning& learning) {
    std::vector<TermColumn> columns = learning.maker.columns_of(written.effects, predictor);
    const int threshold = learning.plan.predictors[predictor].threshold;
    for (TermColumn& column : columns) {
      if (threshold > 0) name_for_threshold(column, threshold);
    }
    if (!written.by) return add(written, std::move(columns), learning);

    // Each level of the factor gets effects of its own, which are zero in the rows of the others.
    for (const TermColumn& indicator : indicators_between_groups(written, learning)) {
      GroupTerm own = written;
      if (!own.tie.empty()) own.tie += ":" + indicator.name;
      std::vector<TermColumn> own_columns = columns;
      for (TermColumn& column : own_columns) {
        column.alias = column.name;
        column.name += ":" + indicator.name;
        column.recipe.push_back(indicator.recipe.front());
      }
      add(own, std::move(own_columns), learning);
    }
  }

  void add(const GroupTerm& written, std::vector<TermColumn> columns, TermLearning& learning) {
    GroupingTerm& term = term_of(written.factors, learning);
    Grouping& grouping = learning.plan.groupings[term.position];
    if (!grouping.effects.empty() && grouping.is_student != written.is_student)
      throw Error("all the terms of " + grouping.name + " need the same dist in gr()");
    grouping.is_student = written.is_student;
    if (std::ssize(grouping.effects) + std::ssize(columns) > max_group_effects) {
      throw Error("more than " + std::to_string(max_group_effects) + " effects vary by " + grouping.name +
                  ", which is the limit");
    }
    std::vector<Grouping::Block>& blocks = grouping.blocks;
    std::size_t block = blocks.size();
    if (!written.tie.empty()) {
      const auto [tied, tied_block] = ties_.try_emplace(written.tie, term.position, block).first->second;
      if (tied != term.position) {
        throw Error("|" + written.tie + "| ties effects of " + learning.plan.grouping_names[tied] +
                    " to effects of " + grouping.name + "; only those of one grouping can be correlated");
      }
      block = tied_block;
    }
    for (TermColumn& column : columns) {
      if (block == blocks.size()) blocks.push_back({static_cast<int>(grouping.effects.size()), 0});
      const int place = blocks[block].first + blocks[block].size++;
      for (Grouping::Block& later : std::span(blocks).subspan(block + 1)) ++later.first;
      term.recipes.insert(term.recipes.begin() + place, std::move(column.recipe));
      grouping.effects.insert(grouping.effects.begin() + place, column);
      if (!written.correlated) ++block;
    }
  }

 private:
  static std::vector<TermColumn> indicators_between_groups(const GroupTerm& written, TermLearning& learning) {
    const Expression factor{.kind = Expression::Kind::call, .text = "factor", .arguments = {*written.by}};
    const bool is_numeric = variable_column(*written.by, learning.table).is_numeric();
    std::vector<TermColumn> indicators = learning.maker.plain_columns(is_numeric ? factor : *written.by);
    const std::vector<int>& codes = learning.maker.values[indicators.front().recipe.front().variable].codes;
    const GroupLevels groups = group_levels(written.factors, learning.table);
    std::vector<int> of_group(groups.keys.size(), -1);
    for (std::size_t row = 0; row < codes.size(); ++row) {
      const int before = std::exchange(of_group[groups.of_rows[row]], codes[row]);
      if (before < 0 || before == codes[row]) continue;
      throw Error(learning.table.place(static_cast<Index>(row)) + ": gr(by = " + to_text(*written.by) +
                  ") needs one level for each group, but " +
                  in_quotes(level_names(groups.keys)[groups.of_rows[row]]) + " has several");
    }
    return indicators;
  }

  GroupingTerm& term_of(const std::vector<Expression>& factors, TermLearning& learning) {
    std::vector<std::string> names = mapped(factors, variable_name);
    const std::string name = joined(names, ":");
    std::ranges::sort(names);
    std::shared_ptr<GroupingTerm>& term = terms_[names];
    if (term) return *term;

    DesignPlan& plan = learning.plan;
    plan.terms.push_back(term = std::make_shared<GroupingTerm>());
    term->position = plan.groupings.size();
    for (const Expression& factor : factors)
      term->factors.push_back(frozen(factor, learning.table, plan.learnt));
    GroupLevels found = group_levels(term->factors, learning.table);
    term->keys = plan.learnt.keep("groups of " + name, found.keys);
    plan.groupings.push_back({.name = name, .levels = level_names(term->keys)});
    plan.grouping_names.push_back(name);
    learning.rows.groups.emplace_back();
    if (term->keys == found.keys) learning.rows.groups.back().level = std::move(found.of_rows);
    return *term;
  }

  std::map<std::vector<std::string>, std::shared_ptr<GroupingTerm>> terms_;  // by sorted factors: a:b is b:a
  std::map<std::string, std::pair<std::size_t, std::size_t>> ties_;          // their grouping and block
};

}  // namespace lindley::detail
