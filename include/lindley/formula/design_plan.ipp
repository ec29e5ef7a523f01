#pragma once

#include "lindley/formula/design_plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"
#include "lindley/formula/group_levels.hpp"

namespace lindley::detail {

inline DesignColumn design_column(const TermColumn& column, int predictor) {
  return {.predictor = predictor, .name = column.name, .term = column.term, .baseline = column.baseline};
}

// Gathers group terms by grouping and, within one, by correlation matrix.
class GroupingCollector {
 public:
  void add(const GroupTerm& term, int predictor, std::vector<TermColumn> columns) {
    const std::size_t position = position_of_grouping(term.factors);
    std::vector<Block>& blocks = collected_[position].blocks;
    std::size_t block = blocks.size();
    if (!term.tie.empty()) {
      const auto [owner, tied_block] = ties_.try_emplace(term.tie, position, block).first->second;
      if (owner != position) {
        throw Error("|" + term.tie + "| ties effects of " + collected_[owner].name + " to effects of " +
                    collected_[position].name + "; only those of one grouping can be correlated");
      }
      block = tied_block;
    }
    for (TermColumn& column : columns) {
      if (block == blocks.size()) blocks.emplace_back();
      blocks[block].emplace_back(design_column(column, predictor), std::move(column.recipe));
      if (!term.correlated) ++block;
    }
    collected_[position].effects += std::ssize(columns);
    if (collected_[position].effects > max_group_effects) {
      throw Error("more than " + std::to_string(max_group_effects) + " effects vary by " +
                  collected_[position].name + ", which is the limit");
    }
  }

  std::vector<DesignRows::Group> finish(const Table& table, DesignPlan& plan) {
    std::vector<DesignRows::Group> groups;
    for (Collected& collected : collected_) {
      Grouping& grouping = plan.groupings.emplace_back(Grouping{.name = collected.name});
      GroupingPlan& details = plan.grouping_plans.emplace_back();
      for (const Expression& factor : collected.factors) details.factors.push_back(frozen(factor, table));
      GroupLevels levels = group_levels(details.factors, table);
      grouping.levels = level_names(levels.keys);
      details.keys = std::move(levels.keys);
      groups.push_back({.level = std::move(levels.of_rows)});
      for (Block& block : collected.blocks) {
        grouping.blocks.push_back(
            {static_cast<int>(grouping.effects.size()), static_cast<int>(block.size())});
        for (auto& [effect, recipe] : block) {
          grouping.effects.push_back(std::move(effect));
          details.recipes.push_back(std::move(recipe));
        }
      }
    }
    return groups;
  }

 private:
  using Block = std::vector<std::pair<DesignColumn, ColumnRecipe>>;
  struct Collected {
    std::string name{};
    std::vector<Expression> factors{};
    std::vector<Block> blocks{};
    Index effects = 0;
  };

  // a:b and b:a are one grouping.
  std::size_t position_of_grouping(const std::vector<Expression>& factors) {
    std::vector<std::string> names;
    names.reserve(factors.size());
    for (const Expression& factor : factors) names.push_back(variable_name(factor));
    const std::string name = joined(names, ":");
    std::sort(names.begin(), names.end());
    const auto [entry, is_new] = positions_.try_emplace(joined(names, "\n"), collected_.size());
    if (is_new) collected_.push_back({.name = name, .factors = factors});
    return entry->second;
  }

  std::vector<Collected> collected_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> ties_;  // the grouping and the block
};

inline void plan_coefficients(const ParameterFormula& parameter, ColumnMaker& maker, DesignPlan& plan) {
  const Terms& terms = parameter.linear.population;
  std::vector<TermColumn> columns = maker.columns_of(terms);
  const bool implicit_intercept = terms.intercept == Terms::Intercept::implicit;
  const bool has_cutpoints = plan.ordinal && parameter.is_main;
  if (has_cutpoints) {
    if (!implicit_intercept) {
      throw Error("in an ordinal model the cutpoints are the intercept, so the formula cannot remove it");
    }
    columns.erase(columns.begin());
  }
  for (TermColumn& column : columns) {
    plan.coefficients.push_back(design_column(column, static_cast<int>(plan.predictors.size())));
    plan.recipes.push_back(std::move(column.recipe));
  }
  if (std::ssize(plan.coefficients) > max_coefficients) {
    throw Error("the model has more than " + std::to_string(max_coefficients) + " coefficients, the limit");
  }
  plan.predictors.push_back({.name = parameter.name,
                             .prefix = parameter.is_main ? "" : parameter.name + "_",
                             .nonlinear = parameter.nonlinear,
                             .centred = implicit_intercept && !parameter.nonlinear && !has_cutpoints});
}

inline void check_contrasts_are_used(const DesignPlan& plan) {
  std::vector<std::string> factors;
  for (const Variable& variable : plan.variables) {
    if (variable.is_factor()) factors.push_back(variable.name);
  }
  for (const auto& entry : plan.options.contrasts) {
    const std::string& key = entry.first;
    const auto is_it = [&](const Variable& v) { return v.is_factor() && names_variable(key, v.expression); };
    if (std::any_of(plan.variables.begin(), plan.variables.end(), is_it)) continue;
    throw Error("there are contrasts for " + in_quotes(key) + ", which is no factor in the formulas" +
                suggestion(key, factors));
  }
}

LINDLEY_INLINE RowSources plan_columns(const ModelFormula& formula, const Table& table, DesignPlan& plan) {
  ColumnMaker maker(table, plan.options.contrasts);
  GroupingCollector collector;
  for (const ParameterFormula& parameter : formula.parameters) {
    const int predictor = static_cast<int>(plan.predictors.size());
    plan_coefficients(parameter, maker, plan);
    plan.offsets.emplace_back();
    for (const Expression& offset : parameter.linear.offsets)
      plan.offsets.back().push_back(frozen(offset, table));
    for (const GroupTerm& term : parameter.linear.groups) {
      collector.add(term, predictor, maker.columns_of(term.effects));
    }
  }
  plan.variables = std::move(maker.variables);
  check_contrasts_are_used(plan);
  return {std::move(maker.values), collector.finish(table, plan)};
}

// Measures one predictor's columns, after a column of ones if there is one. Gives their positions too.
inline std::pair<Collinearity, std::vector<Index>> measure_predictor(const Matrix& values, int predictor,
                                                                     const Vector& ones,
                                                                     std::vector<DesignColumn>& columns) {
  std::vector<const double*> data;
  std::vector<Index> positions;
  if (ones.size() > 0) data.push_back(ones.data());
  Index next = std::ssize(data);
  for (Index j = 0; j < values.cols(); ++j) {
    if (columns[static_cast<std::size_t>(j)].predictor != predictor) continue;
    data.push_back(values.col(j).data());
    positions.push_back(j);
  }
  Collinearity found = collinearity(data, values.rows());
  for (const Index j : positions) {
    if (!std::isfinite(found.means[next] + found.sizes[next])) {
      throw Error("the term " + columns[static_cast<std::size_t>(j)].term +
                  " is too large to square; rescale it");
    }
    columns[static_cast<std::size_t>(j)].mean = found.means[next];
    columns[static_cast<std::size_t>(j)].spread = found.spreads[next++];
  }
  return {std::move(found), std::move(positions)};
}

LINDLEY_INLINE void measure_columns(const DesignRows& rows, DesignPlan& plan) {
  plan.column_sizes.resize(rows.x.cols());
  for (int predictor = 0; predictor < std::ssize(plan.predictors); ++predictor) {
    const bool has_cutpoints =
        plan.ordinal && plan.predictors[static_cast<std::size_t>(predictor)].prefix.empty();
    const Vector ones = Vector::Ones(has_cutpoints ? rows.size : 0);
    const auto [found, positions] = measure_predictor(rows.x, predictor, ones, plan.coefficients);
    const Index count = std::ssize(positions);
    if (count > 0) plan.column_sizes.segment(positions.front(), count) = found.sizes.tail(count);
    for (const Alias& alias : found.aliases) {
      Vector weights = Vector::Zero(rows.x.cols());
      weights.segment(positions.front(), count) = alias.null_weights.tail(count);
      plan.aliases.push_back(
          {positions.front() + alias.column - (has_cutpoints ? 1 : 0), std::move(weights)});
    }
    for (std::size_t g = 0; g < rows.groups.size(); ++g) {
      measure_predictor(rows.groups[g].z, predictor, Vector(), plan.groupings[g].effects);
    }
  }
}

LINDLEY_INLINE void check_design_size(const DesignPlan& plan, Index rows) {
  Index columns = std::ssize(plan.coefficients) + std::ssize(plan.covariates);
  for (const Grouping& grouping : plan.groupings) columns += std::ssize(grouping.effects);
  if (rows * columns <= max_design_numbers) return;
  throw Error("a design of " + counted(rows, "row") + " and " + counted(columns, "column") +
              " has more than " + std::to_string(max_design_numbers) +
              " numbers, the limit; use fewer rows or terms");
}

}  // namespace lindley::detail
