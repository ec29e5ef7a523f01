#pragma once

#include "lindley/detail/engine/cells/response_rows.hpp"

#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

LINDLEY_INLINE DesignRows correlated_responses(const Design& design) {
  DesignRows rows{.size = design.rows().size};
  rows.columns.setConstant(std::ssize(design.responses()), rows.size, not_a_number);
  for (Index r = 0; r < rows.columns.rows(); ++r) {
    const Design& response = design.responses()[r];
    for (Index i = 0; i < response.rows().size; ++i)
      rows.columns(r, response.rows_in_whole()[i]) = response.rows().response[i];
  }
  return rows;
}

inline void add_earlier_residuals(const AnyModel& model, Index response, ResponseRows& rows) {
  const Design& design = rows.owner.design();
  const std::vector<int> previous =
      previous_rows(sequences_of(design.plan().autoregression->series, design.data()));
  const bool logged = rows.owner.likelihood().weighted_gaussian() == Likelihood::Gaussian::log_response;
  const int order = design.autoregressive_order(), mu = rows.wiring.sources.front();
  const auto first_weight =
      static_cast<int>(model.priors().scalar_for(ModelParameter::Use::autoregression, response));
  std::vector<std::string> parameters{"mu"}, columns;
  rows.wiring.curve_inputs = {mu};
  Expression mean = name_expression("mu");
  Matrix earlier = Matrix::Zero(design.rows().size, order);
  std::vector<int> lagged = all_positions(static_cast<int>(previous.size()));
  for (int lag = 0; lag < order; ++lag) {
    InputSource source{.predictor = rows.inputs[mu].predictor,
                       .rows = std::vector<int>(model.design().rows().size, -1)};
    for (std::size_t i = 0; i < lagged.size(); ++i) {
      if (lagged[i] < 0 || (lagged[i] = previous[lagged[i]]) < 0) continue;
      const double y = design.rows().response[lagged[i]];
      source.rows[rows.rows[i]] = rows.rows[lagged[i]];
      earlier(static_cast<Index>(i), lag) = logged ? std::log(y) : y;
    }
    const std::string number = std::to_string(lag);
    append_all(rows.inputs, std::array{std::move(source), InputSource{.scalar = first_weight + lag}});
    append_all(rows.wiring.curve_inputs, std::array{rows.wiring.inputs, rows.wiring.inputs + 1});
    append_all(parameters, std::array{"mu" + number, "ar" + number});
    rows.wiring.inputs += 2;
    const Expression residual =
        binary_call("-", name_expression(columns.emplace_back("y" + number)), name_expression("mu" + number));
    mean = binary_call("+", std::move(mean), binary_call("*", name_expression("ar" + number), residual));
  }
  rows.wiring.sources.front() = AnyModel::Wiring::from_curve;
  rows.curve_data = tape_data(rows.wiring.curve.emplace(mean, parameters, columns), columns, earlier);
}

// Each row then has two inputs for all the cutpoints, however many they are.
inline void keep_own_cutpoints(const AnyModel& model, ResponseRows& rows) {
  const Likelihood& likelihood = rows.owner.likelihood();
  if (rows.observations.empty() || !likelihood.first_cutpoint_of(rows.observations.front())) return;
  const auto spared = static_cast<int>(
      std::ranges::count(likelihood.parameters(), FamilyParameter::Role::cutpoint, &FamilyParameter::role) -
      2);
  rows.wiring.sources.resize(rows.wiring.sources.size() - spared);
  rows.inputs.resize(rows.inputs.size() - spared);
  rows.wiring.inputs -= spared;
  std::vector<int> shifts(model.design().rows().size);
  for (std::size_t i = 0; i < rows.rows.size(); ++i)
    shifts[rows.rows[i]] = *likelihood.first_cutpoint_of(rows.observations[i]);
  for (InputSource& input : std::span(rows.inputs).last(2)) input.shifts = shifts;
}

inline ResponseRows observed_rows(const AnyModel& model, const AnyModel& response, Index position) {
  const Design& design = response.design();
  ResponseRows rows{response,
                    response.wiring(),
                    input_sources(model, response),
                    all_positions(static_cast<int>(design.rows().size)),
                    observations(design.rows()),
                    response.curve_data(design.rows())};
  for (int& row : rows.rows)
    row = model.responses().empty() ? row : static_cast<int>(design.rows_in_whole()[row]);
  keep_own_cutpoints(model, rows);
  if (design.autoregressive_order() > 0) add_earlier_residuals(model, position, rows);
  return rows;
}

// Those of a latent variable's formula that lack their response: it is the origin of their latent value.
inline ResponseRows imputed_rows(const AnyModel& model, std::size_t latent) {
  const Design& design = model.design();
  const AnyModel& response =
      model.responses()[design.predictors()[design.latents()[latent].uses.back().predictor].response];
  ResponseRows rows{response, response.wiring(), input_sources(model, response)};
  for (const LatentValue& value : design.latent_values(latent)) {
    if (value.is_missing) rows.rows.push_back(value.row);
  }
  if (rows.rows.empty()) return rows;
  DesignRows own =
      response.design().rows_for(design.data().take(mapped(rows.rows, [](int row) -> Index { return row; })));
  own.response.setConstant(own.size, design.latents()[latent].mean);
  rows.kept = std::make_shared<const DesignRows>(std::move(own));
  rows.observations = observations(*rows.kept);
  return rows;
}

LINDLEY_INLINE std::vector<ResponseRows> response_rows(const AnyModel& model) {
  const Design& design = model.design();
  if (model.has_rescor()) {
    const auto kept = std::make_shared<const DesignRows>(correlated_responses(design));
    return {{model,
             model.wiring(),
             input_sources(model, model),
             all_positions(static_cast<int>(kept->size)),
             observations(*kept),
             {},
             kept}};
  }
  std::vector<ResponseRows> all;
  for (const AnyModel& response : model.each_response())
    all.push_back(observed_rows(model, response, std::ssize(all)));
  for (std::size_t v = 0; v < design.latents().size() && !model.responses().empty(); ++v) {
    if (design.latents()[v].has_own_prior) continue;
    if (ResponseRows rows = imputed_rows(model, v); !rows.rows.empty()) all.push_back(std::move(rows));
  }
  return all;
}

}  // namespace lindley::detail
