// s(): a penalised smooth of one covariate.
//
// Its straight part is a coefficient, and its wiggly functions are effects that share one SD. With `by` a
// factor, each level has such a smooth; with `by` a number, the smooth multiplies it. s(x, g, bs = "fs")
// gives each level of g a curve: all its functions are effects of g.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/terms/group_term.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

inline Arguments smooth_arguments(const Expression& call) {
  Arguments given(call, {"x", "group", "k", "by", "bs", "m"}, 1);
  const std::string basis = given.word("bs", "tp");
  if (basis == "re")
    throw Error(to_text(call) + " is a group term; write (1 | " + to_text(*given["x"]) + ")");
  if (basis != "tp" && basis != "fs")
    throw Error(to_text(call) + R"(: only bs = "tp" and "fs" are supported)");
  if (given["group"].has_value() != (basis == "fs") || (given["group"] && given["by"])) {
    throw Error(to_text(call) +
                " is not supported; a smooth has one covariate, and a curve for each group is " +
                R"(s(x, group, bs = "fs"))");
  }
  if (given.number("m", 2) != 2) throw Error(to_text(call) + ": only m = 2 is supported");
  return given;
}

struct SmoothTerm final : Term {
  std::size_t position = 0;  // among the groupings
  std::vector<ColumnRecipe> recipes;

  void code(RowCoder& coder, DesignRows& rows) const override {
    DesignRows::Group& group = rows.groups[position];
    group.level.assign(rows.size, 0);
    group.z.resize(rows.size, std::ssize(recipes));
    coder.fill(recipes, group.z);
  }
};

class SmoothLearner {
 public:
  void learn(const Expression& call, int predictor, GroupingLearner& groupings, TermLearning& learning) {
    const Arguments given = smooth_arguments(call);
    std::vector<TermColumn> multipliers(1);
    if (given["by"]) multipliers = learning.maker.plain_columns(*given["by"]);
    // A constant is left to the intercept, or to the factor's own term.
    const bool centred = !given["group"] && (!given["by"] || multipliers.size() > 1);
    const Index size = given.whole_number("k", 10, 3, 100);
    const std::vector<ColumnPart> parts = learning.maker.spline_parts(
        call, *given["x"],
        [&](std::span<const double> x) { return thin_plate_spline(call, x, size, centred); });

    for (const TermColumn& multiplier : multipliers) {
      const std::string stem = "s" + variable_name(*given["x"]) +
                               (given["group"] ? variable_name(*given["group"]) : multiplier.name) + "_";
      const auto column_of = [&](Index function, const std::string& number, DesignColumn::Kind kind) {
        TermColumn column{
            {.predictor = predictor, .name = stem + number, .term = to_text(call), .kind = kind},
            multiplier.recipe};
        column.recipe.push_back(parts[function]);
        column.variables = {{.name = column.term, .columns = columns_in(learning.table, call)}};
        if (column.is_penalised()) column.alias = column.term;
        return column;
      };
      std::vector<TermColumn> effects;
      for (Index j = 0; j < size - 2; ++j) {
        effects.push_back(column_of(j, "1[" + std::to_string(j + 1) + "]", DesignColumn::Kind::penalised));
        effects.back().shares_sd = j > 0;
      }
      for (Index j = 0; j < (centred ? 1 : 2); ++j) {
        if (given["group"]) {
          effects.push_back(column_of(size - 2 + j, std::to_string(j + 2), DesignColumn::Kind::penalised));
        } else {
          learning.add_coefficient(
              column_of(size - 2 + j, std::to_string(j + 1), DesignColumn::Kind::smooth));
        }
      }
      if (!given["group"]) smooths_.push_back(effects);
      if (given["group"])
        groupings.add({.factors = {*given["group"]}, .correlated = false}, effects, learning);
    }
  }

  // After the factors.
  void add_groupings(TermLearning& learning) {
    DesignPlan& plan = learning.plan;
    for (std::vector<TermColumn>& effects : smooths_) {
      const auto term = std::make_shared<SmoothTerm>();
      term->position = plan.groupings.size();
      const std::string name = plan.name_of(effects.front());
      Grouping grouping{
          .name = name.substr(0, name.rfind('[')), .levels = {""}, .kind = Grouping::Kind::smooth};
      for (TermColumn& effect : effects) {
        grouping.blocks.push_back({static_cast<int>(grouping.effects.size()), 1});
        term->recipes.push_back(std::move(effect.recipe));
        grouping.effects.push_back(effect);
      }
      plan.groupings.push_back(std::move(grouping));
      plan.terms.push_back(term);
    }
  }

 private:
  std::vector<std::vector<TermColumn>> smooths_;
};

}  // namespace lindley::detail
