#pragma once

#include "lindley/detail/engine/simulation.hpp"

#include "lindley/core/error.hpp"
#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

inline bool reads_response(const Design& reader, const Design& response) {
  const auto is_read = [&](const std::string& name) {
    return std::ranges::count(reader.variables(), name, &DataVariable::name) > 0;
  };
  if (reader.response_key() == response.response_key() ||
      std::ranges::none_of(names_in(response.response()), is_read))
    return false;
  if (response.response().kind == Expression::Kind::name) return true;
  throw Error("the response " + response.response_name() +
              " predicts another, so to be simulated it needs a column of its own");
}

inline std::vector<std::size_t> simulation_order(const Design& design) {
  const std::vector<Design> responses = design.each_response();
  std::vector<std::size_t> order, waiting = all_positions(responses.size());
  while (!waiting.empty()) {
    const auto next = std::ranges::find_if(waiting, [&](std::size_t r) {
      return std::ranges::none_of(
          waiting, [&](std::size_t other) { return reads_response(responses[r], responses[other]); });
    });
    if (next == waiting.end())
      throw Error("the responses predict each other in a circle, so they cannot be simulated");
    order.push_back(*next);
    waiting.erase(next);
  }
  return order;
}

class ColumnSimulator {
 public:
  ColumnSimulator(const AnyModel& model, std::span<const double> draw, Rng& rng)
      : draw(draw.begin(), draw.end()),
        model_(model),
        design_(model.design()),
        rng_(rng),
        data_(design_.data()) {}

  Matrix run() {
    const std::vector<std::string> names = design_.simulated_columns();
    Matrix columns = Matrix::Constant(data_.rows(), std::ssize(names), not_a_number);
    Index column =
        columns.cols() - std::ranges::count(design_.latents(), true, &LatentVariable::has_own_prior);
    for (std::size_t v = 0; v < design_.latents().size(); ++v) {
      if (design_.latents()[v].has_own_prior) columns.col(column++) = measure(v);
    }
    if (model_.has_rescor()) draw_residuals();
    const std::vector<AnyModel> responses = model_.each_response();
    for (const std::size_t r : simulation_order(design_)) {
      const Design& own = responses[r].design();
      const Matrix values = simulate(responses[r], static_cast<Index>(r));
      const auto first = static_cast<Index>(find_name(names, own.response_name()));
      for (Index i = 0; i < values.rows(); ++i)
        columns.row(model_.responses().empty() ? i : own.rows_in_whole()[i]).segment(first, values.cols()) =
            values.row(i);
      if (model_.responses().empty()) continue;
      data_ = data_.with(response_column(own.plan().response, columns.col(first)));
      impute(r);
    }
    return columns;
  }

  // Those of one response, from its formula.
  void impute(std::size_t response) {
    for (std::size_t v = 0; v < design_.latents().size(); ++v) {
      const LatentVariable& latent = design_.latents()[v];
      if (latent.has_own_prior ||
          design_.predictors()[latent.uses.back().predictor].response != static_cast<int>(response))
        continue;
      const std::vector<LatentValue> missing = filtered(design_.latent_values(v), &LatentValue::is_missing);
      if (missing.empty()) continue;
      for (const LatentValue& value : missing) effect(latent, value) = 0;
      const AnyModel& own = model_.responses()[response];
      const Table table =
          data_.take(mapped(missing, [](const LatentValue& value) -> Index { return value.row; }));
      const std::vector<Observation> rows =
          FittedRows(own, table, own.design().rows_for(table)).simulate(draw_of(own), rng_);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        effect(latent, missing[i]) = (rows[i].response - missing[i].origin) / missing[i].scale;
        draw[model_.variables().latents[v] + missing[i].level] = rows[i].response;
      }
    }
  }

  std::vector<double> draw;

 private:
  double& effect(const LatentVariable& latent, const LatentValue& value) {
    return draw[model_.variables().groups[latent.grouping].effect(value.level, 0)];
  }

  [[nodiscard]] std::vector<double> draw_of(const AnyModel& response) const {
    return model_.responses().empty() ? draw
                                      : mapped(model_.places_of(response), [&](Index v) { return draw[v]; });
  }

  // New true values of a covariate in me(), less the draw's errors.
  Vector measure(std::size_t v) {
    const LatentVariable& latent = design_.latents()[v];
    const double* const prior =
        &draw[model_.variables().scalars +
              model_.priors().scalar_for(ModelParameter::Use::latent_mean, static_cast<Index>(v))];
    Vector measured(data_.rows());
    for (const LatentValue& value : design_.latent_values(v))
      measured[value.row] = prior[0] + prior[1] * rng_.normal() - value.scale * effect(latent, value);
    data_ = data_.with(response_column({.name = latent.name}, measured));
    return measured;
  }

  void draw_residuals() {
    const Index count = std::ssize(model_.responses());
    const double* correlation =
        &draw[model_.variables().scalars + 2 * count - std::ssize(design_.predictors())];
    Matrix root = Matrix::Identity(count, count);
    for (Index j = 1; j < count; ++j) {
      for (Index k = 0; k < j; ++k) root(j, k) = *correlation++;
    }
    if (!cholesky_in_place(root))
      throw Error("the residual correlations are not those of a positive definite matrix");
    residuals_.resize(count, data_.rows());
    for (double& z : residuals_.reshaped()) z = rng_.normal();
    residuals_ = matrix_product(root, residuals_);
  }

  // The response, and then what is simulated with it.
  Matrix simulate(const AnyModel& response, Index position) {
    const Design& own = response.design();
    const bool is_as_fitted = model_.responses().empty() && design_.latents().empty();
    const Table table = model_.responses().empty() ? data_ : data_.take(own.rows_in_whole());
    FittedRows rows(response, table, is_as_fitted ? own.rows() : own.rows_for(table));
    if (model_.has_rescor()) {
      const RowBlock block = rows.at(draw_of(response));
      const bool logged = response.likelihood().gaussian() == Likelihood::Gaussian::log_response;
      Matrix values(table.rows(), 1);
      for (Index i = 0; i < values.rows(); ++i) {
        const double y = block.parameters[0][i] +
                         std::exp(block.parameters[1][i]) * residuals_(position, own.rows_in_whole()[i]);
        values(i, 0) = logged ? std::exp(y) : y;
      }
      return values;
    }
    const std::vector<Observation> simulated = rows.simulate(draw_of(response), rng_);
    std::vector<double> values = mapped(simulated, &Observation::response);
    for (const AdditionCoding& coding : own.plan().additions) {
      if (is_simulated(coding.addition)) append_all(values, mapped(simulated, coding.addition.member));
    }
    for (std::size_t f = 0; own.has_state() && f < own.plan().state->feedback.size(); ++f)
      append_all(values,
                 rows.simulated_inputs().col(static_cast<Index>(own.plan().state->feedback[f].input)));
    return Eigen::Map<const Matrix>(values.data(), table.rows(), std::ssize(values) / table.rows());
  }

  const AnyModel& model_;
  const Design& design_;
  Rng& rng_;
  Table data_;  // with all that has been simulated so far
  Matrix residuals_;
};

LINDLEY_INLINE void draw_missing_values(const AnyModel& model, std::span<double> draw, Rng& rng) {
  if (model.responses().empty() || model.design().latents().empty()) return;
  ColumnSimulator simulation(model, draw, rng);
  for (const std::size_t response : simulation_order(model.design())) simulation.impute(response);
  std::ranges::copy(simulation.draw, draw.begin());
}

LINDLEY_INLINE Matrix simulate_columns(const AnyModel& model, std::span<double> draw, Rng& rng) {
  ColumnSimulator simulation(model, draw, rng);
  Matrix columns = simulation.run();
  std::ranges::copy(simulation.draw, draw.begin());
  return columns;
}

}  // namespace lindley::detail
