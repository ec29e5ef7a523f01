#pragma once

#include "lindley/formula/design.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/design/problems.hpp"
#include "lindley/detail/design/response_plan.hpp"
#include "lindley/detail/design/rows.hpp"
#include "lindley/detail/design/terms/latent_term.hpp"
#include "lindley/detail/design/used_columns.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::vector<std::string> data_variable_names(std::span<const DataVariable> variables) {
  return mapped(variables, &DataVariable::name);
}

// The rows that have all of these columns.
inline std::vector<Index> rows_with(const Table& table, std::span<const std::string> names) {
  const auto columns = mapped(names, [&](const std::string& name) { return &table[name]; });
  return positions_where(table.rows(), [&](Index row) {
    return std::ranges::none_of(columns, [row](const Column* column) { return column->is_missing(row); });
  });
}

// A missed trial changes what a learner knows at every later one.
inline void refuse_missed_trials(const Table& table, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const Column& column = table[name];
    for (Index row = 0; row < table.rows(); ++row) {
      if (!column.is_missing(row)) continue;
      throw Error(table.place(row) + ": " + in_quotes(name) +
                  " is missing, and later trials depend on this one. " +
                  R"(If a missed trial changes no state, give the state "missed": "skip")");
    }
  }
}

// Those with every predictor and some response. Each of `responses` learns which columns it observes.
inline CompleteRows usable_rows(std::span<const ModelFormula> formulas, const Table& table, DesignPlan& whole,
                                std::span<const std::shared_ptr<DesignPlan>> responses) {
  std::vector<std::string> needed, others;
  for (std::size_t r = 0; r < formulas.size(); ++r) {
    const UsedColumns used(formulas[r], table, *responses[r]);
    if (formulas.size() > 1) append_new(others, UsedColumns(formulas[r], table, whole).optional);
    append_new(needed, used.predictors);
    append_new(formulas.size() == 1 ? needed : others, used.observed);
    append_new(others, used.optional);
    responses[r]->observed_columns = used.observed;
  }
  std::vector<std::string> names = data_variable_names(whole.data_variables);
  append_new(names, needed);
  append_new(names, others);
  if (table.has(row_number_column)) names.push_back(row_number_column);
  const State& state = whole.options.state;
  if (!state.empty() && !state.skips_missed) refuse_missed_trials(table, needed);
  CompleteRows complete = complete_rows(table.select(names), needed);
  if (formulas.size() == 1) return complete;

  std::vector<bool> has_some(complete.table.rows());
  for (const auto& response : responses) {
    for (const Index row : rows_with(complete.table, response->observed_columns)) has_some[row] = true;
  }
  const std::vector<Index> kept =
      positions_where(complete.table.rows(), [&](Index row) { return has_some[row]; });
  if (const Index lost = complete.table.rows() - std::ssize(kept); lost > 0) {
    complete.dropped += complete.by_column["every response"] = lost;
    complete.table = complete.table.take(kept);
  }
  return complete;
}

inline Table with_row_numbers(const Table& table) {
  if (table.has(row_number_column)) return table;
  return table.with(
      {row_number_column, mapped(all_positions(table.rows()), [](Index row) { return row + 1; })});
}

// How `with_response` writes one of its columns.
inline std::vector<ResponseCoding> simulated_codings(const Design& design) {
  std::vector<ResponseCoding> codings;
  for (const Design& response : design.each_response()) {
    const DesignPlan& plan = response.plan();
    codings.push_back(plan.response);
    for (const AdditionCoding& coding : plan.additions) {
      if (is_simulated(coding.addition)) codings.push_back(coding);
    }
    for (const auto& feedback : plan.options.state.feedback) codings.push_back({.name = feedback.first});
  }
  for (const LatentVariable& latent : design.latents()) {
    if (latent.has_own_prior) codings.push_back({.name = latent.name});
  }
  return codings;
}

inline void check_names_differ(const Design& design) {
  DistinctTexts names;
  std::vector<std::string> origins;  // of those
  const auto claim = [&](const std::string& name, const DesignColumn& column, const char* if_repeated) {
    const std::string origin = "the term " + column.term + " of " +
                               design.predictors()[static_cast<std::size_t>(column.predictor)].name;
    const auto [earlier, is_new] = names.add(name);
    if (is_new) return origins.push_back(origin);
    if (origins[earlier] == origin) throw Error(name + " comes twice from " + origin + if_repeated);
    throw Error(name + " would name a column of both " + origins[earlier] + " and " + origin +
                "; rename a column or a level");
  };
  for (Index c = 0; c < std::ssize(design.coefficients()); ++c)
    claim(design.coefficient_name(c), design.coefficients()[c],
          "; rename a level or a column of its contrasts");
  for (Index g = 0; g < std::ssize(design.groupings()); ++g) {
    for (Index e = 0; e < std::ssize(design.groupings()[g].effects); ++e) {
      if (design.groupings()[g].effects[e].shares_sd) continue;
      claim(design.sd_name(g, e), design.groupings()[g].effects[e],
            "; an effect can be in one group term only, and (x | g) includes the intercept unless it is (0 + "
            "x | g)");
    }
  }
}

inline void read_sources_instead(const Table& sources, DesignPlan& plan) {
  const auto behind = [&](const std::string& name) {
    std::vector<std::string> names{name};
    if (plan.definitions.contains(name)) names = columns_in(sources, plan.definitions.at(name));
    for (std::string& each : names) each = sources[each].name();
    return names;
  };
  const auto redirect = [&](std::vector<DesignColumn>& columns) {
    for (DesignColumn& column : columns) {
      for (TermVariable& variable : column.variables) {
        for (const std::string& name : std::exchange(variable.columns, {})) {
          for (std::string& source : behind(name)) variable.columns.push_back(std::move(source));
        }
      }
    }
  };
  redirect(plan.coefficients);
  for (Grouping& grouping : plan.groupings) redirect(grouping.effects);
  std::erase_if(plan.data_variables,
                [&](const DataVariable& variable) { return plan.definitions.contains(variable.name); });
  for (const auto& definition : plan.definitions) {
    for (const std::string& name : behind(definition.first)) {
      if (!has_name(data_variable_names(plan.data_variables), name))
        plan.data_variables.push_back({.name = name});
      if (sources[name].is_numeric()) plan.numeric_columns.push_back(name);
    }
  }
}

}  // namespace detail

LINDLEY_INLINE Design::Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                              DesignOptions options, detail::Learnt learnt)
    : Design(std::move(formulas), table, family, std::move(options), std::move(learnt), true) {}

LINDLEY_INLINE Design Design::planned(std::vector<std::string> formulas, const Table& table,
                                      const AnyFamily& family, DesignOptions options) {
  return {std::move(formulas), table, family, std::move(options), {}, false};
}

LINDLEY_INLINE Design::Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                              DesignOptions options, detail::Learnt learnt, bool has_response) {
  using detail::DesignPlan;
  const std::vector<detail::ModelFormula> written =
      detail::model_formulas(formulas, table, family, options, has_response);
  const std::vector<detail::LatentFormula> latents = detail::latent_formulas(written);
  const auto plan = std::make_shared<DesignPlan>(DesignPlan{.formulas = std::move(formulas),
                                                            .options = std::move(options),
                                                            .is_planned = !has_response,
                                                            .learnt = std::move(learnt)});
  const bool several = written.size() > 1;
  const auto plans = detail::mapped(written, [&](const detail::ModelFormula& one) {
    return several ? std::make_shared<DesignPlan>(
                         DesignPlan{one.texts, plan->options, one.key, false, false, !has_response})
                   : plan;
  });

  Table source = latents.empty() ? table : detail::with_row_numbers(table);
  if (has_response && !several)
    source = detail::with_counts_as_rows(detail::two_sided_formula(plan->formulas.front()).arguments[0],
                                         family, source);
  CompleteRows complete = detail::usable_rows(written, source, *plan, plans);
  data_ = std::move(complete.table);
  dropped_ = {complete.dropped, std::move(complete.by_column)};
  if (data_.rows() == 0) {
    throw Error(dropped_.total == 0 ? "the table has no rows"
                                    : "no row is complete. " + detail::dropped_rows_note(dropped_).finding);
  }

  std::vector<detail::ParameterFormula> predictors;
  for (int r = 0; r < std::ssize(written); ++r) {
    const Table own = several ? data_.take(detail::rows_with(data_, plans[r]->observed_columns)) : data_;
    if (own.rows() == 0) throw Error("no complete row has the response " + to_text(written[r].response));
    std::swap(plan->learnt, plans[r]->learnt);
    detail::append_all(predictors, detail::learn_response_plan(written[r], r, own, *plans[r]));
    std::swap(plan->learnt, plans[r]->learnt);
  }
  learn_rows(plan, detail::learn_terms(predictors, latents, data_, *plan));
  if (!several) return;

  // Each response learns the same levels and codings from the same rows, and then keeps its own rows.
  for (int r = 0; r < std::ssize(written); ++r) {
    plans[r]->learnt = plan->learnt;
    std::erase_if(plans[r]->learnt.numbers,
                  [](const auto& kept) { return kept.first.starts_with("means and spreads"); });
    const auto own = detail::filtered(predictors, [r](const Predictor& one) { return one.response == r; });
    Design response;
    response.data_ = data_;
    response.learn_rows(plans[r], detail::learn_terms(own, latents, data_, *plans[r]));
    responses_.push_back(std::move(response));
  }
  *this = with_data(data_);
}

LINDLEY_INLINE void Design::learn_rows(const std::shared_ptr<detail::DesignPlan>& plan, DesignRows rows) {
  plan_ = plan;
  detail::check_names_differ(*this);
  for (DataVariable& variable : plan->data_variables) {
    if (variable.role == DataVariable::Role::factor || variable.role == DataVariable::Role::grouping)
      variable.levels = detail::without_unused_levels(data_[variable.name].factor()).levels;
  }
  if (plan->key.empty()) detail::code_left_side(*plan, data_, !plan->is_planned, rows);
  detail::measure_columns(rows, *plan);
  plan->problems = detail::design_problems(*plan, rows);
  rows_ = std::make_shared<const DesignRows>(std::move(rows));
  list_problems();
}

LINDLEY_INLINE Design Design::with_data(Table data) const {
  Design result = *this;
  result.data_ = std::move(data);
  DesignRows rows = rows_for(result.data_);
  for (Design& response : result.responses_) {
    std::vector<Index> own = detail::rows_with(result.data_, response.plan_->observed_columns);
    response = response.with_data(result.data_.take(own));
    response.rows_in_whole_ = std::make_shared<const std::vector<Index>>(std::move(own));
    // Only a planned design has no responses at all.
    if (response.rows().response.size() > 0) rows.response.setConstant(rows.size, not_a_number);
  }
  result.rows_ = std::make_shared<const DesignRows>(std::move(rows));
  return result;
}

LINDLEY_INLINE const std::vector<MonotonicEffect>& Design::monotonic_effects() const {
  return plan_->monotonic_effects;
}
LINDLEY_INLINE const std::vector<LatentVariable>& Design::latents() const { return plan_->latents; }
LINDLEY_INLINE std::vector<LatentValue> Design::latent_values(std::size_t latent) const {
  return plan_->latent_terms.at(latent)->values(groupings()[latents()[latent].grouping], data_);
}
LINDLEY_INLINE const std::string& Design::response_key() const { return plan_->key; }
LINDLEY_INLINE const FamilyUse& Design::family_use() const { return plan_->use; }
LINDLEY_INLINE bool Design::has_state() const { return plan_->state.has_value(); }
LINDLEY_INLINE int Design::autoregressive_order() const {
  return plan_->autoregression ? plan_->autoregression->order : 0;
}
LINDLEY_INLINE bool Design::is_sequential() const {
  return has_state() || autoregressive_order() > 0 || std::ranges::any_of(responses_, &Design::is_sequential);
}

LINDLEY_INLINE const std::vector<std::string>& Design::formulas() const { return plan_->formulas; }
LINDLEY_INLINE const DesignOptions& Design::options() const { return plan_->options; }
LINDLEY_INLINE const std::vector<Predictor>& Design::predictors() const { return plan_->predictors; }
LINDLEY_INLINE const std::vector<DesignColumn>& Design::coefficients() const { return plan_->coefficients; }
LINDLEY_INLINE const std::vector<Grouping>& Design::groupings() const { return plan_->groupings; }
LINDLEY_INLINE const std::vector<std::string>& Design::grouping_names() const {
  return plan_->grouping_names;
}
LINDLEY_INLINE const detail::Learnt& Design::learnt() const { return plan_->learnt; }
LINDLEY_INLINE const std::optional<Expression>& Design::curve() const { return plan_->curve; }
LINDLEY_INLINE const std::vector<std::string>& Design::covariates() const { return plan_->covariates; }
LINDLEY_INLINE const std::string& Design::response_name() const { return plan_->response.name; }
LINDLEY_INLINE const std::vector<std::string>& Design::response_labels() const {
  return plan_->response.labels;
}
LINDLEY_INLINE const Expression& Design::response() const { return plan_->response.meaning; }
LINDLEY_INLINE bool Design::is_ordinal() const { return plan_->ordinal; }
LINDLEY_INLINE const std::vector<DataVariable>& Design::variables() const { return plan_->data_variables; }

LINDLEY_INLINE std::vector<DesignColumn> Design::effects_of(std::string_view grouping) const {
  const std::size_t g = detail::find_name(grouping_names(), grouping);
  return g < factors().size() ? groupings()[g].effects : std::vector<DesignColumn>();
}

LINDLEY_INLINE std::vector<DesignColumn> Design::columns() const {
  std::vector<DesignColumn> all = coefficients();
  for (const Grouping& grouping : factors()) detail::append_all(all, grouping.effects);
  return all;
}

LINDLEY_INLINE std::optional<std::size_t> Design::predictor_of(std::string_view parameter) const {
  const auto i = detail::first_in(predictors(), [&](const Predictor& one) { return one.name == parameter; });
  return i < predictors().size() ? std::optional(i) : std::nullopt;
}

LINDLEY_INLINE std::string Design::coefficient_name(Index coefficient) const {
  using Kind = DesignColumn::Kind;
  const DesignColumn& column = coefficients().at(coefficient);
  const std::map<Kind, std::string> classes{{Kind::plain, "b_"},
                                            {Kind::special, "bsp_"},
                                            {Kind::smooth, "bs_"},
                                            {Kind::by_category, "bcs_"},
                                            {Kind::derived, "step_"}};
  return classes.at(column.kind) + plan_->name_of(column);
}

LINDLEY_INLINE std::string Design::sd_name(Index grouping, Index effect) const {
  const Grouping& group = groupings().at(grouping);
  const std::string name = plan_->name_of(group.effects.at(effect));
  if (group.effects[effect].is_penalised())
    return "sds_" + name.substr(0, name.ends_with(']') ? name.rfind('[') : name.size());
  return group.is_factor() ? "sd_" + group.name + "__" + name : "sd_" + group.name;
}

LINDLEY_INLINE std::string Design::cor_name(Index grouping, Index first, Index second) const {
  const Grouping& group = groupings().at(grouping);
  return "cor_" + group.name + "__" + plan_->name_of(group.effects.at(std::min(first, second))) + "__" +
         plan_->name_of(group.effects.at(std::max(first, second)));
}

LINDLEY_INLINE std::string Design::effect_name(Index grouping, Index level, Index effect) const {
  const Grouping& group = groupings().at(grouping);
  const DesignColumn& column = group.effects.at(effect);
  const std::string& label = group.levels.at(static_cast<std::size_t>(level));
  if (group.kind == Grouping::Kind::smooth) return "s_" + plan_->name_of(column);
  if (group.kind == Grouping::Kind::latent) return group.name + "[" + label + "]";
  const std::string& prefix = plan_->prefix_of(column);
  return "r_" + group.name + (prefix.empty() ? "" : "__" + prefix.substr(0, prefix.size() - 1)) + "[" +
         label + "," + column.name + "]";
}

LINDLEY_INLINE DesignRows Design::rows_for(const Table& table, const NewRowsOptions& options) const {
  return detail::new_rows(*plan_, table, options);
}

LINDLEY_INLINE Vector Design::trials_of(const Table& table) const {
  for (const auto& [addition, values] : detail::addition_values(plan_->additions, table)) {
    if (addition.member == &Observation::trials) return values;
  }
  return Vector::Ones(table.rows());
}

LINDLEY_INLINE bool Design::is_estimable(const Vector& weights) const {
  if (weights.size() != std::ssize(coefficients())) {
    throw Error("expected " + detail::counted(std::ssize(coefficients()), "weight") +
                ", one for each coefficient");
  }
  return std::ranges::all_of(plan_->aliases, [&](const detail::Alias& alias) {
    double magnitude = 0;
    for (Index j = 0; j < weights.size(); ++j)
      magnitude += std::abs(alias.null_weights[j]) * (std::abs(weights[j]) + plan_->column_sizes[j]);
    return std::abs(detail::dot(alias.null_weights, weights)) <= 1e-9 * magnitude;
  });
}

LINDLEY_INLINE std::vector<std::string> Design::simulated_columns() const {
  return detail::mapped(detail::simulated_codings(*this), &detail::ResponseCoding::name);
}

LINDLEY_INLINE Design Design::with_response(const Vector& values) const {
  const std::vector<detail::ResponseCoding> codings = detail::simulated_codings(*this);
  const Index size = rows().size, given = values.size() / size;
  if (given == 0 || given > std::ssize(codings) || given * size != values.size())
    throw Error("expected " + detail::counted(size, "response") + ", not " + std::to_string(values.size()));
  const bool is_alone = codings.size() == 1 && latents().empty();
  Table data = is_alone ? data_.select(detail::data_variable_names(variables())) : data_;
  // The trials of cbind(successes, failures) must not follow the new successes.
  for (const Design& response : each_response()) {
    for (const detail::AdditionCoding& coding : response.plan_->additions) {
      if (coding.addition.member == &Observation::trials &&
          coding.expression.kind == Expression::Kind::call && !data_.has(coding.name) &&
          detail::has_name(names_in(coding.expression), response.response_name()))
        data = data.with(evaluate(data_, coding.expression).renamed(coding.name));
    }
  }
  for (Index c = 0; c < given; ++c) {
    const Column column = detail::response_column(codings[c], values.segment(c * size, size));
    if (column.is_numeric() && responses_.empty()) detail::finite_numbers(column, data_);
    data = data.with(column);
  }
  if (!is_alone) return with_data(std::move(data));
  Design result = *this;
  result.data_ = std::move(data);
  DesignRows changed = rows();
  changed.response = values;
  result.rows_ = std::make_shared<const DesignRows>(std::move(changed));
  return result;
}

LINDLEY_INLINE Design Design::with_rows(std::span<const Index> rows) const {
  return with_data(data_.take(rows));
}

LINDLEY_INLINE const ColumnDefinitions& Design::definitions() const { return plan_->definitions; }

LINDLEY_INLINE Design Design::with_definitions(ColumnDefinitions definitions, Table sources) const {
  const auto plan = std::make_shared<detail::DesignPlan>(*plan_);
  plan->definitions = std::move(definitions);
  detail::read_sources_instead(sources, *plan);
  Design result = *this;
  result.plan_ = plan;
  result.data_ = std::move(sources);
  return result;
}

LINDLEY_INLINE Design Design::with_dropped(DroppedRows dropped) const {
  Design result = *this;
  result.dropped_ = std::move(dropped);
  result.list_problems();
  return result;
}

LINDLEY_INLINE void Design::list_problems() {
  problems_.clear();
  for (const std::string& note : data_.origin().notes)
    problems_.push_back({Problem::Severity::note, "data", note, "Check that this is what you expect."});
  if (dropped_.total > 0) problems_.push_back(detail::dropped_rows_note(dropped_));
  detail::append_all(problems_, plan_->problems);
}

LINDLEY_INLINE std::vector<Observation> observations(const DesignRows& rows) {
  std::vector<Observation> result(static_cast<std::size_t>(rows.size));
  for (Index row = 0; row < rows.size; ++row) result[row] = rows.observation(row);
  return result;
}

}  // namespace lindley
