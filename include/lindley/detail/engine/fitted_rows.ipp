#pragma once

#include "lindley/detail/engine/fitted_rows.hpp"

#include "lindley/detail/engine/cells/response_rows.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

LINDLEY_INLINE FittedRows::FittedRows(const AnyModel& model)
    : FittedRows(model, model.design().data(), model.design().rows()) {}

LINDLEY_INLINE FittedRows::FittedRows(AnyModel model, const Table& table, DesignRows rows)
    : model_(std::move(model)),
      rows_(std::make_shared<const DesignRows>(std::move(rows))),
      observations_(observations(*rows_)),
      parameters_(model_),
      curve_data_(model_.curve_data(*rows_)) {
  const Design& design = model_.design();
  if (!design.has_state() && design.autoregressive_order() == 0) return;
  const DesignPlan& plan = design.plan();
  const Partition<int> sequences =
      sequences_of(plan.state ? plan.state->sequences : plan.autoregression->series, table);
  previous_ = previous_rows(sequences);
  std::vector<int> places(previous_.size());
  for (const int row : sequences.members) places[row] = previous_[row] < 0 ? 0 : places[previous_[row]] + 1;
  trials_ = partition_by(places, std::ranges::max(places) + 1);
  if (!plan.state) return;
  for (const Predictor& predictor : design.predictors())
    state_names_.push_back(predictor.nonlinear ? predictor.name : "");
  state_names_.resize(model_.wiring().inputs - model_.wiring().states);
  append_all(state_names_, plan.state->names);
  append_all(state_names_, plan.state->input_names());
  state_inputs_ = state_inputs(*plan.state, table, *rows_);
}

LINDLEY_INLINE Vector FittedRows::state_values(const Expression& expression, std::span<const int> trial,
                                               const Matrix& columns, Rng* rng) const {
  const auto find = [&](const std::string& name) -> std::optional<Values> {
    if (name.starts_with(StatePlan::uniform))
      return Values{.numbers = mapped(trial, [&](int) { return rng->uniform(); })};
    if (name.starts_with(StatePlan::normal))
      return Values{.numbers = mapped(trial, [&](int) { return rng->normal(); })};
    const auto c = static_cast<Index>(find_name(state_names_, name));
    if (c == std::ssize(state_names_)) return std::nullopt;
    const double* const column = c < inputs_.cols() ? &inputs_(0, c) : &columns(0, c - inputs_.cols());
    return Values{.numbers = mapped(trial, [column](int row) { return column[row]; })};
  };
  const std::vector<double> values = evaluate(expression, {.find = find}).numbers;
  return values.size() == trial.size() ? copy_of(values)
                                       : Vector::Constant(std::ssize(trial), values.front());
}

inline Matrix rows_of_matrix(const Matrix& matrix, std::span<const int> rows) {
  Matrix result(std::ssize(rows), matrix.cols());
  for (Index i = 0; i < result.rows() && result.cols() > 0; ++i) result.row(i) = matrix.row(rows[i]);
  return result;
}

LINDLEY_INLINE void FittedRows::simulate_trial(std::span<const int> trial, std::vector<Observation>& rows,
                                               Rng& rng) {
  const Matrix inputs = rows_of_matrix(inputs_, trial);
  const std::vector<Observation> before = mapped(trial, [&](int row) { return rows[row]; });
  std::vector<Observation> after(before.size());
  model_.likelihood().simulate_rows({before, parameters_(inputs, rows_of_matrix(curve_data_, trial))}, rng,
                                    after.data());
  for (std::size_t i = 0; i < trial.size(); ++i) rows[trial[i]] = after[i];
  if (!model_.design().has_state()) return;
  for (const int row : trial) {
    simulated_inputs_(row, StatePlan::response) = rows[row].response;
    simulated_inputs_(row, StatePlan::decision) = rows[row].decision;
  }
  for (const auto& [input, expression] : model_.design().plan().state->feedback) {
    const Vector values = state_values(expression, trial, simulated_inputs_, &rng);
    for (Index i = 0; i < values.size(); ++i)
      simulated_inputs_(trial[i], static_cast<Index>(input)) = values[i];
  }
}

LINDLEY_INLINE void FittedRows::run_sequences(std::span<const double> draw, std::vector<Observation>& rows,
                                              Rng* rng) {
  const Design& design = model_.design();
  const int states = model_.wiring().states, order = design.autoregressive_order(),
            mu = model_.wiring().sources.front();
  const Vector means = order > 0 ? Vector(inputs_.col(mu)) : Vector();
  const Index weights =
      model_.variables().scalars + model_.priors().scalar_for(ModelParameter::Use::autoregression, 0);
  const bool logged = model_.likelihood().weighted_gaussian() == Likelihood::Gaussian::log_response;
  if (rng != nullptr) simulated_inputs_ = state_inputs_;
  std::vector<int> earlier;
  for (Index t = 0; t < trials_.size(); ++t) {
    const std::span<const int> trial = trials_[t];
    earlier = mapped(trial, [&](int row) { return t == 0 ? row : previous_[row]; });
    for (int s = 0; s < states; ++s) {
      const StatePlan& plan = *design.plan().state;
      const Vector values = state_values((t == 0 ? plan.starts : plan.updates)[s], earlier,
                                         rng != nullptr ? simulated_inputs_ : state_inputs_, nullptr);
      for (Index i = 0; i < values.size(); ++i) inputs_(trial[i], inputs_.cols() - states + s) = values[i];
    }
    for (const int row : trial) {
      for (int lag = 0, from = previous_[row]; lag < order && from >= 0; ++lag, from = previous_[from])
        inputs_(row, mu) += draw[weights + lag] *
                            ((logged ? std::log(rows[from].response) : rows[from].response) - means[from]);
    }
    if (rng != nullptr) simulate_trial(trial, rows, *rng);
  }
}

LINDLEY_INLINE RowBlock FittedRows::at(std::span<const double> draw) {
  inputs_ = inputs_at(model_, *rows_, draw);
  if (trials_.size() > 0) run_sequences(draw, observations_, nullptr);
  return {observations_, parameters_(inputs_, curve_data_)};
}

LINDLEY_INLINE Vector FittedRows::log_likelihoods(std::span<const double> draw) {
  Vector result(rows_->size);
  model_.likelihood().log_density(at(draw), result.data());
  return result;
}

LINDLEY_INLINE std::vector<Observation> FittedRows::simulate(std::span<const double> draw, Rng& rng) {
  std::vector<Observation> rows = observations_;
  if (trials_.size() == 0) {
    model_.likelihood().simulate_rows(at(draw), rng, rows.data());
    return rows;
  }
  inputs_ = inputs_at(model_, *rows_, draw);
  run_sequences(draw, rows, &rng);
  return rows;
}

LINDLEY_INLINE RowScorer::RowScorer(AnyModel model) : model_(std::move(model)) {
  if (model_.responses().empty()) {
    responses_.emplace_back(model_);
  } else if (model_.has_rescor()) {
    DesignRows rows = model_.design().rows();
    rows.columns = correlated_responses(model_.design()).columns;
    responses_.emplace_back(model_, model_.design().data(), std::move(rows));
  } else {
    for (const AnyModel& response : model_.responses()) {
      responses_.emplace_back(response);
      places_.push_back(model_.places_of(response));
    }
  }
}

LINDLEY_INLINE Vector RowScorer::operator()(std::span<const double> draw) {
  if (places_.empty()) return responses_.front().log_likelihoods(draw);
  Vector result = Vector::Zero(model_.design().rows().size);
  for (std::size_t r = 0; r < responses_.size(); ++r) {
    const Vector own = responses_[r].log_likelihoods(mapped(places_[r], [&](Index v) { return draw[v]; }));
    for (Index i = 0; i < own.size(); ++i)
      result[model_.design().responses()[r].rows_in_whole()[i]] += own[i];
  }
  return result;
}

}  // namespace lindley::detail
