#pragma once

#include "lindley/sampler/custom_model.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/error.hpp"

namespace lindley {

LINDLEY_INLINE CustomModel::CustomModel(const std::vector<Unknown>& unknowns,
                                        std::function<double(const Values&, const Slopes&)> with_gradient)
    : space_(unknowns), with_gradient_(std::move(with_gradient)) {}

LINDLEY_INLINE CustomModel::CustomModel(
    const std::vector<Unknown>& unknowns,
    std::function<Differentiated(const ByName<const Differentiated>&)> generic)
    : space_(unknowns), generic_(std::move(generic)) {
  if (names().size() > 2000) {
    throw Error("automatic gradients serve up to 2,000 values, and this model has " +
                std::to_string(names().size()) + "; supply the gradient");
  }
}

LINDLEY_INLINE double CustomModel::differentiate(Scratch& scratch) const {
  const Index size = scratch.values.size();
  scratch.duals.assign(scratch.values.data(), scratch.values.data() + size);
  Differentiated result;
  for (Index first = 0; first < size; first += Differentiated::size) {
    const Index count = std::min<Index>(Differentiated::size, size - first);
    for (Index i = 0; i < count; ++i) scratch.duals[first + i].partials[i] = 1;
    result = generic_({space_, scratch.duals.data()});
    for (Index i = 0; i < count; ++i) {
      scratch.slopes[first + i] = result.partials[i];
      scratch.duals[first + i].partials[i] = 0;
    }
  }
  return result.value;
}

LINDLEY_INLINE double CustomModel::log_density(const Vector& position, Vector& gradient,
                                               Scratch& scratch) const {
  const double log_jacobian = space_.constrain(position, scratch.values);
  scratch.slopes = Vector::Zero(scratch.values.size());
  const double value = generic_
                           ? differentiate(scratch)
                           : with_gradient_({space_, scratch.values.data()}, {space_, scratch.slopes.data()});
  gradient.resize(dimension());
  space_.pull_back(position, scratch.values, scratch.slopes, gradient);
  return value + log_jacobian;
}

LINDLEY_INLINE Vector CustomModel::constrain(const Vector& position) const {
  Vector values;
  space_.constrain(position, values);
  return values;
}

LINDLEY_INLINE Matrix CustomModel::unconstrain(const Draws& draws) const {
  std::vector<const double*> columns;
  columns.reserve(names().size());
  for (const std::string& name : names()) columns.push_back(&draws.values()(0, draws.position(name)));
  Matrix positions(draws.size(), dimension());
  Vector values(std::ssize(columns));
  for (Index draw = 0; draw < draws.size(); ++draw) {
    for (Index i = 0; i < values.size(); ++i) values[i] = columns[i][draw];
    const Vector position = space_.unconstrain(values);
    for (Index i = 0; i < position.size(); ++i) positions(draw, i) = position[i];
  }
  return positions;
}

LINDLEY_INLINE Vector CustomModel::partial_position(const std::map<std::string, double>& values) const {
  return space_.unconstrain(space_.values_by_name(values));
}

}  // namespace lindley
