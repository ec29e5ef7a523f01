// What a model's formulas make of a table: its coefficients, its group effects and their columns.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/problem.hpp"
#include "lindley/data/table.hpp"
#include "lindley/detail/design/learnt.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/family/family.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley {

namespace detail {
struct DesignPlan;
}

// Immutable and cheap to copy. `Design(d.formulas(), d.data(), family, d.options())` gives `d` again.
class Design {
 public:
  // The first formula is the main one; each later one models a parameter of the family or of the curve, or
  // starts another response.
  // `learnt`, from another design, takes the place of what the terms would learn from this table.
  LINDLEY_INLINE Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                        DesignOptions options = {}, detail::Learnt learnt = {});

  // For a study that has no responses yet: `rows().response` is empty until `with_response`.
  [[nodiscard]] LINDLEY_INLINE static Design planned(std::vector<std::string> formulas, const Table& table,
                                                     const AnyFamily& family, DesignOptions options = {});

  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& formulas() const;
  [[nodiscard]] LINDLEY_INLINE const DesignOptions& options() const;

  // First mu or the parameters of a nonlinear curve, then the family's others that have formulas.
  [[nodiscard]] LINDLEY_INLINE const std::vector<Predictor>& predictors() const;
  [[nodiscard]] LINDLEY_INLINE std::optional<std::size_t> predictor_of(std::string_view parameter) const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<DesignColumn>& coefficients() const;  // by predictor
  [[nodiscard]] LINDLEY_INLINE const std::vector<Grouping>& groupings() const;
  // Of the first groupings, which are the factors.
  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& grouping_names() const;
  [[nodiscard]] std::span<const Grouping> factors() const {
    return {groupings().data(), grouping_names().size()};
  }
  [[nodiscard]] bool is_grouped() const { return !factors().empty(); }
  // Of the grouping with this name; none if there is no such grouping.
  [[nodiscard]] LINDLEY_INLINE std::vector<DesignColumn> effects_of(std::string_view grouping) const;
  [[nodiscard]] LINDLEY_INLINE std::vector<DesignColumn> columns() const;  // coefficients, then all effects
  [[nodiscard]] LINDLEY_INLINE const detail::Learnt& learnt() const;

  [[nodiscard]] LINDLEY_INLINE const std::vector<MonotonicEffect>& monotonic_effects() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<LatentVariable>& latents() const;
  [[nodiscard]] LINDLEY_INLINE std::vector<LatentValue> latent_values(std::size_t latent) const;

  // Empty for one response. Otherwise the design of each, on the rows that have it, and with the same names
  // for its parameters. The whole then has the predictors and terms of all, and nothing else of any response.
  [[nodiscard]] const std::vector<Design>& responses() const { return responses_; }
  [[nodiscard]] std::vector<Design> each_response() const {
    return responses_.empty() ? std::vector{*this} : responses_;
  }
  // Of one response among several: what names call it, and the rows of the whole that are its own.
  [[nodiscard]] LINDLEY_INLINE const std::string& response_key() const;
  [[nodiscard]] const std::vector<Index>& rows_in_whole() const { return *rows_in_whole_; }

  [[nodiscard]] LINDLEY_INLINE const FamilyUse& family_use() const;
  [[nodiscard]] LINDLEY_INLINE bool has_state() const;
  [[nodiscard]] LINDLEY_INLINE int autoregressive_order() const;  // 0 without ar()
  // Whether a row's likelihood depends on the rows before it, through either of those.
  [[nodiscard]] LINDLEY_INLINE bool is_sequential() const;
  [[nodiscard]] const detail::DesignPlan& plan() const { return *plan_; }

  // The right side of the main formula where it is no linear formula: a nonlinear curve, or the stimulus.
  [[nodiscard]] LINDLEY_INLINE const std::optional<Expression>& curve() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& covariates() const;  // its names that are data

  [[nodiscard]] LINDLEY_INLINE const std::string& response_name() const;  // "rt", "log(rt)"
  [[nodiscard]] LINDLEY_INLINE const Expression& response() const;        // with the numbers of any scale()
  // Empty for numbers. Otherwise the labels of 0 and 1, or of the categories from 1 up.
  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& response_labels() const;
  [[nodiscard]] LINDLEY_INLINE bool is_ordinal() const;  // cutpoints then take the place of mu's intercept
  [[nodiscard]] LINDLEY_INLINE const std::vector<DataVariable>& variables() const;

  [[nodiscard]] const Table& data() const { return data_; }  // the rows and columns used
  [[nodiscard]] const DesignRows& rows() const { return *rows_; }
  [[nodiscard]] const DroppedRows& dropped() const { return dropped_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

  // Names as in brms: b_alpha_age, sd_subj__Intercept, cor_subj__Intercept__x, r_subj__alpha[3,Intercept].
  [[nodiscard]] LINDLEY_INLINE std::string coefficient_name(Index coefficient) const;
  [[nodiscard]] LINDLEY_INLINE std::string sd_name(Index grouping, Index effect) const;
  [[nodiscard]] LINDLEY_INLINE std::string cor_name(Index grouping, Index first, Index second) const;
  [[nodiscard]] LINDLEY_INLINE std::string effect_name(Index grouping, Index level, Index effect) const;

  // Other rows under the levels, contrasts and scalings of these. Without responses, trials default to 1.
  [[nodiscard]] LINDLEY_INLINE DesignRows rows_for(const Table& table,
                                                   const NewRowsOptions& options = {}) const;

  // One for each row; all 1 if the model or the table has none.
  [[nodiscard]] LINDLEY_INLINE Vector trials_of(const Table& table) const;

  // Whether the data inform this weighted sum of coefficients, such as a row of `x` or a difference of two.
  // Where columns are aliased, some sums rest on the prior alone.
  [[nodiscard]] LINDLEY_INLINE bool is_estimable(const Vector& weights) const;

  // The columns that a simulation gives anew: each response, with any decision or censoring; then a state's
  // feedback; then the covariates in me().
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> simulated_columns() const;
  // The same rows with other responses, on the scale of `rows().response`. `values` holds the first of those
  // columns or more, one after another, with NaN where a row lacks one of several responses.
  [[nodiscard]] LINDLEY_INLINE Design with_response(const Vector& values) const;
  // Some of these rows. The columns, levels and scalings stay as they are, also those left without a row.
  [[nodiscard]] LINDLEY_INLINE Design with_rows(std::span<const Index> rows) const;

  // The same design as a function of the columns from which some of its own were derived. `sources` are its
  // rows with those columns in place of the defined ones; new rows, grids and slopes are then in them too.
  [[nodiscard]] LINDLEY_INLINE Design with_definitions(ColumnDefinitions definitions, Table sources) const;
  [[nodiscard]] LINDLEY_INLINE const ColumnDefinitions& definitions() const;

  // For a design rebuilt from `data()`, which no longer holds the rows that were dropped.
  [[nodiscard]] LINDLEY_INLINE Design with_dropped(DroppedRows dropped) const;

 private:
  LINDLEY_INLINE Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                        DesignOptions options, detail::Learnt learnt, bool has_response);
  Design() = default;
  LINDLEY_INLINE void learn_rows(const std::shared_ptr<detail::DesignPlan>& plan, DesignRows rows);
  [[nodiscard]] LINDLEY_INLINE Design with_data(Table data) const;
  LINDLEY_INLINE void list_problems();

  std::shared_ptr<const detail::DesignPlan> plan_;
  std::shared_ptr<const DesignRows> rows_;
  Table data_;
  DroppedRows dropped_;
  std::vector<Problem> problems_;
  std::vector<Design> responses_;
  std::shared_ptr<const std::vector<Index>> rows_in_whole_;
};

// The rows as a likelihood takes them. A response that they lack is NaN.
LINDLEY_INLINE std::vector<Observation> observations(const DesignRows& rows);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/design.ipp"
#endif
