#pragma once

#include "lindley/detail/predict/row_inputs.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/predict/effect_spread.hpp"

namespace lindley::detail {

LINDLEY_INLINE RowInputs::RowInputs(ModelDraws source, std::optional<DesignRows> rows,
                                    std::vector<For> targets, std::vector<bool> used, const Rng& rng,
                                    Context context)
    : source_(std::move(source)),
      rows_(rows ? std::make_shared<const DesignRows>(std::move(*rows)) : nullptr),
      targets_(std::move(targets)),
      used_(std::move(used)),
      rng_(rng),
      ones_(Vector::Ones(source_.draws().size())),
      factors_(targets_.size()),
      varying_degrees_(targets_.size()) {
  if (context.history) sequences_.emplace(source_, std::move(*context.history), this->rows());
  for (Index g = 0; g < std::ssize(targets_); ++g) {
    const bool fitted = targets_[g] == For::these && this->rows().groups[g].new_levels.empty();
    if (!fitted && targets_[g] != For::typical) factors_[g] = effect_factors(source_, g);
  }
  for (PredictorColumn column : predictor_columns(source_.design(), this->rows())) {
    const For target = column.grouping < 0 ? For::these : targets_[column.grouping];
    if (!used_[column.predictor] || target == For::typical) continue;
    const bool is_latent =
        column.grouping >= 0 && source_.design().groupings()[column.grouping].kind == Grouping::Kind::latent;
    if (is_latent && column.multiplier < 0 && !context.scores_responses) continue;
    if (target == For::population) {
      column.levels = nullptr;
      varying_.push_back(column.predictor);
      varying_degrees_[column.grouping] = effect_degrees(source_, column.grouping);
    }
    (target == For::population ? averaged_ : summed_).push_back(column);
  }
  std::sort(varying_.begin(), varying_.end());
  varying_.erase(std::unique(varying_.begin(), varying_.end()), varying_.end());
}

LINDLEY_INLINE bool RowInputs::has_new_levels() const {
  for (std::size_t g = 0; g < targets_.size(); ++g) {
    if (targets_[g] != For::population && factors_[g].size() > 0) return true;
  }
  return false;
}

LINDLEY_INLINE RowGroups RowInputs::classes() const {
  std::vector<PredictorColumn> columns = summed_;
  columns.insert(columns.end(), averaged_.begin(), averaged_.end());
  return rows_alike(columns, rows().size);
}

LINDLEY_INLINE Vector RowInputs::coefficient_weights(Index row) const {
  Vector weights(rows().x.cols());
  for (Index c = 0; c < weights.size(); ++c) {
    weights[c] = used_[source_.design().coefficients()[c].predictor] ? rows().x(row, c) : 0;
  }
  return weights;
}

LINDLEY_INLINE std::vector<bool> RowInputs::resting_on_prior() const {
  const Design& design = source_.design();
  const Index columns = rows().x.cols();
  bool aliased = false;
  for (Index c = 0; c < columns; ++c) aliased = aliased || !design.is_estimable(Vector::Unit(columns, c));
  std::vector<bool> resting(aliased && !source_.is_prior() ? rows().size : 0);
  for (Index row = 0; row < std::ssize(resting); ++row) {
    resting[row] = !design.is_estimable(coefficient_weights(row));
  }
  return resting;
}

LINDLEY_INLINE RowInputs::Scratch RowInputs::scratch() const {
  const AnyModel& model = source_.model();
  const Matrix& values = source_.draws().values();
  Scratch scratch{Matrix::Zero(values.rows(), model.wiring().inputs),
                  std::vector<Scratch::NewLevel>(targets_.size())};
  const Index predictors = std::ssize(model.design().predictors());
  for (Index s = 0; s < model.wiring().scalars(predictors); ++s) {
    if (!used_[predictors + s]) continue;
    const Link link = model.priors().parameter_of(s).link;
    for (Index draw = 0; draw < values.rows(); ++draw) {
      scratch.inputs(draw, predictors + s) = to_link_scale(link, values(draw, model.variables().scalars + s));
    }
  }
  return scratch;
}

LINDLEY_INLINE RowInputs::ManyDraws RowInputs::fitted_draws(const PredictorColumn& column, int level) const {
  if (column.described == nullptr) return {ones_.data(), ones_.size()};
  return {source_.draws().values().col(variable_of(source_.model().variables(), column, level)).data(),
          ones_.size()};
}

LINDLEY_INLINE RowInputs::ManyDraws RowInputs::draws_of(const PredictorColumn& column, int level,
                                                        Scratch& scratch) const {
  const Index g = column.grouping;
  const std::vector<Variables::Group>& groups = source_.model().variables().groups;
  if (g < 0 || (targets_[g] == For::these && level < groups[g].levels)) return fitted_draws(column, level);
  // A level's own stream gives all its rows the same effects, with no need to keep those of every level.
  Scratch::NewLevel& last = scratch.new_levels[g];
  if (last.level != level) {
    Rng rng = rng_.stream(g).stream(level);
    last = {level, draw_effects(factors_[g], effect_degrees(source_, g), groups[g].size, rng)};
  }
  return {last.effects.col(column.position).data(), ones_.size()};
}

LINDLEY_INLINE void RowInputs::fill(Index row, Scratch& scratch) const {
  if (!sequences_) return fill_predictors(row, scratch);
  sequences_->fill(
      row, [&](Index other) { fill_predictors(other, scratch); }, scratch.inputs, scratch.position);
}

LINDLEY_INLINE void RowInputs::fill_predictors(Index row, Scratch& scratch) const {
  for (Index p = 0; p < std::ssize(source_.design().predictors()); ++p) {
    if (used_[p]) scratch.inputs.col(p).setZero();
  }
  for (const PredictorColumn& column : summed_) {
    if (column.values[row] == 0) continue;
    auto sums = scratch.inputs.col(column.predictor);
    if (column.multiplier >= 0) {
      sums += column.values[row] * fitted_draws(column, column.levels[row])
                                       .cwiseProduct(source_.draws().values().col(column.multiplier));
      continue;
    }
    add_column<double>(
        column.values, column.levels, [&](int level) { return draws_of(column, level, scratch); }, row, 1,
        &sums);
  }
}

LINDLEY_INLINE Matrix RowInputs::varying_factors(Index row, const Scales& scales) const {
  const Index draws = source_.draws().size(), size = std::ssize(varying_);
  Matrix covariances = Matrix::Zero(draws, triangle_at(size, 0));
  Matrix loadings(draws, size);  // of the varying inputs on one standard normal
  for (Index g = 0; g < std::ssize(targets_); ++g) {
    if (targets_[g] != For::population) continue;
    for (Index k = 0; k < rows().groups[g].z.cols(); ++k) {
      loadings.setZero();
      for (const PredictorColumn& column : averaged_) {
        if (column.grouping != g || column.position < k || column.values[row] == 0) continue;
        loadings.col(std::ranges::find(varying_, column.predictor) - varying_.begin()) +=
            column.values[row] * factors_[g].col(triangle_at(column.position, k));
      }
      if (!scales.empty() && scales[g].size() > 0) loadings.array().colwise() *= scales[g].array();
      for (Index i = 0; i < size; ++i) {
        for (Index j = 0; j <= i; ++j) {
          covariances.col(triangle_at(i, j)) += loadings.col(i).cwiseProduct(loadings.col(j));
        }
      }
    }
  }
  factor_triangles(covariances, size);
  return covariances;
}

LINDLEY_INLINE Vector RowInputs::weighted_sum(int predictor, std::span<const Index> rows,
                                              std::span<const double> weight_of_row, Vector& work) const {
  Vector sum = Vector::Zero(ones_.size());
  for (const PredictorColumn& column : summed_) {
    if (column.predictor != predictor) continue;
    const auto add = [&](int level, double weight) {
      if (weight == 0) return;
      if (column.multiplier < 0) {
        sum += weight * fitted_draws(column, level);
      } else {
        sum += weight *
               fitted_draws(column, level).cwiseProduct(source_.draws().values().col(column.multiplier));
      }
    };
    if (column.levels == nullptr) {
      double total = 0;
      for (const Index row : rows) total += weight_of_row[row] * column.values[row];
      add(0, total);
      continue;
    }
    for (const Index row : rows) work[column.levels[row]] += weight_of_row[row] * column.values[row];
    for (const Index row : rows) add(column.levels[row], std::exchange(work[column.levels[row]], 0));
  }
  return sum;
}

}  // namespace lindley::detail
