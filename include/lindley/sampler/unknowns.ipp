#pragma once

#include "lindley/sampler/unknowns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/transforms.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/correlation.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

LINDLEY_INLINE Unknown Unknown::real(std::string name, std::optional<Index> size) {
  return interval(std::move(name), -infinity, infinity, size);
}

LINDLEY_INLINE Unknown Unknown::positive(std::string name, std::optional<Index> size) {
  return interval(std::move(name), 0, infinity, size);
}

LINDLEY_INLINE Unknown Unknown::interval(std::string name, double lower, double upper,
                                         std::optional<Index> size) {
  return {std::move(name), Kind::bounded, size, lower, upper};
}

LINDLEY_INLINE Unknown Unknown::ordered(std::string name, Index size) {
  return {std::move(name), Kind::ordered, size};
}

LINDLEY_INLINE Unknown Unknown::simplex(std::string name, Index size) {
  return {std::move(name), Kind::simplex, size};
}

LINDLEY_INLINE Unknown Unknown::correlation(std::string name, Index size) {
  return {std::move(name), Kind::correlation, size};
}

namespace detail {

// Each constraint has three maps: to its values, back for the gradient, and the inverse.

// An ordered vector is a run of bounded values, each the lower bound of the next.
inline double lower_bound_in(const Unknown& unknown, const double* values, Index i) {
  return unknown.kind == Unknown::Kind::ordered && i > 0 ? values[i - 1] : unknown.lower;
}

inline double constrain_bounded(const Unknown& unknown, std::span<const double> free, double* values) {
  double log_jacobian = 0;
  for (Index i = 0; i < std::ssize(free); ++i) {
    const Bounded bounded = constrain(free[i], lower_bound_in(unknown, values, i), unknown.upper);
    values[i] = bounded.value;
    log_jacobian += bounded.log_jacobian;
  }
  return log_jacobian;
}

inline void pull_back_bounded(const Unknown& unknown, std::span<const double> free, const double* values,
                              const double* slopes, double* gradient) {
  double slope = 0;
  for (Index i = std::ssize(free) - 1; i >= 0; --i) {
    slope = slopes[i] + (unknown.kind == Unknown::Kind::ordered ? slope : 0);
    const Bounded bounded = constrain(free[i], lower_bound_in(unknown, values, i), unknown.upper);
    gradient[i] = slope * bounded.derivative + bounded.log_jacobian_derivative;
  }
}

inline void unconstrain_bounded(const Unknown& unknown, const double* values, std::span<double> free) {
  for (Index i = 0; i < std::ssize(free); ++i) {
    free[i] = unconstrain(values[i], lower_bound_in(unknown, values, i), unknown.upper);
  }
}

// Each free number is the log ratio of a value to the last. The Jacobian is the product of all the values.
inline double constrain_simplex(std::span<const double> free, double* values) {
  const Index last = std::ssize(free);
  const double largest = std::max(0.0, *std::max_element(free.begin(), free.end()));
  double total = 0;
  for (Index i = 0; i <= last; ++i) total += values[i] = std::exp((i < last ? free[i] : 0) - largest);
  for (Index i = 0; i <= last; ++i) values[i] /= total;
  return std::accumulate(free.begin(), free.end(), 0.0) -
         static_cast<double>(last + 1) * (largest + std::log(total));
}

inline void pull_back_simplex(Index size, const double* values, const double* slopes, double* gradient) {
  const double shared = std::inner_product(values, values + size, slopes, static_cast<double>(size));
  for (Index i = 0; i + 1 < size; ++i) gradient[i] = values[i] * (slopes[i] - shared) + 1;
}

inline void unconstrain_simplex(const double* values, std::span<double> free) {
  const Index last = std::ssize(free);
  if (!(std::abs(std::accumulate(values, values + last + 1, -1.0)) < 1e-6)) return;
  for (Index i = 0; i < last; ++i) free[i] = std::log(values[i]) - std::log(values[last]);
}

inline Matrix symmetric_from_pairs(Index size, const double* pairs, double diagonal) {
  Matrix matrix = Matrix::Constant(size, size, diagonal);
  for (Index row = 1; row < size; ++row) {
    for (Index column = 0; column < row; ++column) matrix(row, column) = matrix(column, row) = *pairs++;
  }
  return matrix;
}

inline double constrain_correlations(Index size, std::span<const double> free, double* values) {
  Matrix factor = Matrix::Zero(size, size);
  const double log_jacobian = correlation_factor(free, 1, factor);
  const Matrix matrix = matrix_product(factor, factor.transpose());
  for (Index row = 1; row < size; ++row) values = std::copy_n(&matrix(0, row), row, values);
  return log_jacobian;
}

inline void pull_back_correlations(Index size, std::span<const double> free, const double* slopes,
                                   double* gradient) {
  Matrix factor = Matrix::Zero(size, size);
  correlation_factor(free, 1, factor);
  correlation_gradient(factor, matrix_product(symmetric_from_pairs(size, slopes, 0), factor), 1,
                       {gradient, free.size()});
}

inline void unconstrain_correlations(Index size, const double* values, std::span<double> free) {
  Matrix factor = symmetric_from_pairs(size, values, 1);
  if (cholesky_in_place(factor)) free_correlations(factor, free);
}

inline void check_unknown(const Unknown& unknown) {
  const auto require = [&](bool holds, const std::string& need) {
    if (!holds) throw Error("the parameter " + in_quotes(unknown.name) + " needs " + need);
  };
  require(!unknown.name.empty() && unknown.name.find('[') == std::string::npos, "a name, without brackets");
  require(unknown.lower < unknown.upper, "a lower bound below its upper one");
  const bool bounded = unknown.kind == Unknown::Kind::bounded;
  require(bounded || (unknown.lower == -infinity && unknown.upper == infinity), "no bounds");
  const Index least = bounded || unknown.kind == Unknown::Kind::ordered ? 1 : 2;
  const Index most = unknown.kind == Unknown::Kind::correlation ? 1000 : 1'000'000;
  const Index size = unknown.size.value_or(1);
  require(size >= least && size <= most,
          "a size from " + std::to_string(least) + " to " + std::to_string(most));
}

inline void append_value_names(const Unknown& unknown, std::vector<std::string>& names) {
  if (!unknown.size) return names.push_back(unknown.name);
  for (Index row = 1; row <= *unknown.size; ++row) {
    const std::string opening = unknown.name + "[" + std::to_string(row);
    if (unknown.kind != Unknown::Kind::correlation) {
      names.push_back(opening + "]");
      continue;
    }
    for (Index column = 1; column < row; ++column)
      names.push_back(opening + "," + std::to_string(column) + "]");
  }
}

inline std::string constraint_text(const Unknown& unknown) {
  switch (unknown.kind) {
    case Unknown::Kind::ordered:
      return "all be given, and increase";
    case Unknown::Kind::simplex:
      return "all be given, be positive and sum to 1";
    case Unknown::Kind::correlation:
      return "all be given, and form a positive definite matrix";
    default:
      return "lie strictly between " + exact_text(unknown.lower) + " and " + exact_text(unknown.upper);
  }
}

LINDLEY_INLINE UnknownSpace::UnknownSpace(const std::vector<Unknown>& unknowns) {
  if (unknowns.empty()) throw Error("a model needs at least one parameter");
  for (const Unknown& unknown : unknowns) {
    check_unknown(unknown);
    if (std::find(block_names_.begin(), block_names_.end(), unknown.name) != block_names_.end()) {
      throw Error("two parameters are named " + in_quotes(unknown.name));
    }
    const Index first = std::ssize(names_);
    append_value_names(unknown, names_);
    const Index values = std::ssize(names_) - first;
    blocks_.push_back(
        {unknown, first, values, dimension_, values - (unknown.kind == Unknown::Kind::simplex ? 1 : 0)});
    block_names_.push_back(unknown.name);
    dimension_ += blocks_.back().free;
  }
}

LINDLEY_INLINE void UnknownSpace::refuse_name(std::string_view name) const {
  throw Error("no parameter " + in_quotes(name) + suggestion(name, block_names_));
}

LINDLEY_INLINE double UnknownSpace::constrain(const Vector& position, Vector& values) const {
  if (position.size() != dimension_) throw Error("a position needs " + counted(dimension_, "value"));
  values.resize(std::ssize(names_));
  double log_jacobian = 0;
  for (const Block& block : blocks_) {
    const std::span<const double> free(&position[block.first_free], block.free);
    double* out = &values[block.first_value];
    switch (block.unknown.kind) {
      case Unknown::Kind::simplex:
        log_jacobian += constrain_simplex(free, out);
        break;
      case Unknown::Kind::correlation:
        log_jacobian += constrain_correlations(block.unknown.size.value_or(0), free, out);
        break;
      default:
        log_jacobian += constrain_bounded(block.unknown, free, out);
    }
  }
  return log_jacobian;
}

LINDLEY_INLINE void UnknownSpace::pull_back(const Vector& position, const Vector& values,
                                            const Vector& slopes, Vector& gradient) const {
  for (const Block& block : blocks_) {
    const std::span<const double> free(&position[block.first_free], block.free);
    const double* value = &values[block.first_value];
    const double* slope = &slopes[block.first_value];
    double* out = &gradient[block.first_free];
    switch (block.unknown.kind) {
      case Unknown::Kind::simplex:
        pull_back_simplex(block.values, value, slope, out);
        break;
      case Unknown::Kind::correlation:
        pull_back_correlations(block.unknown.size.value_or(0), free, slope, out);
        break;
      default:
        pull_back_bounded(block.unknown, free, value, slope, out);
    }
  }
}

LINDLEY_INLINE Vector UnknownSpace::unconstrain(const Vector& values) const {
  Vector position = Vector::Constant(dimension_, not_a_number);
  for (const Block& block : blocks_) {
    const std::span<double> free(&position[block.first_free], block.free);
    const double* value = &values[block.first_value];
    const auto given = std::count_if(value, value + block.values, [](double x) { return !std::isnan(x); });
    if (given == 0) continue;
    switch (block.unknown.kind) {
      case Unknown::Kind::simplex:
        unconstrain_simplex(value, free);
        break;
      case Unknown::Kind::correlation:
        unconstrain_correlations(block.unknown.size.value_or(0), value, free);
        break;
      default:
        unconstrain_bounded(block.unknown, value, free);
    }
    const auto found = std::count_if(free.begin(), free.end(), [](double x) { return std::isfinite(x); });
    if (found != (block.unknown.kind == Unknown::Kind::bounded ? given : block.free)) {
      throw Error("the values of " + in_quotes(block.unknown.name) + " must " +
                  constraint_text(block.unknown));
    }
  }
  return position;
}

LINDLEY_INLINE Vector UnknownSpace::values_by_name(const std::map<std::string, double>& given) const {
  Vector values = Vector::Constant(std::ssize(names_), not_a_number);
  // A vector's name sorts before its elements' names, which therefore override it.
  for (const auto& [name, value] : given) {
    if (name.find('[') == std::string::npos) {
      std::fill_n(&values[block(name).first_value], block(name).values, value);
    } else {
      values[position_of(name, names_, "parameter")] = value;
    }
  }
  return values;
}

LINDLEY_INLINE void refuse_as_scalar(const UnknownSpace::Block& block) {
  throw Error(in_quotes(block.unknown.name) + " is not a scalar; read it with `vector`");
}

LINDLEY_INLINE std::optional<Index> correlation_position(const UnknownSpace::Block& block, Index row,
                                                         Index column) {
  if (row < column) std::swap(row, column);
  if (block.unknown.kind != Unknown::Kind::correlation || column < 0 || row >= block.unknown.size) {
    throw Error(in_quotes(block.unknown.name) + " has no correlation at row " + std::to_string(row) +
                ", column " + std::to_string(column) + ", counting from 0");
  }
  if (row == column) return std::nullopt;
  return block.first_value + correlation_count(row) + column;
}

}  // namespace detail
}  // namespace lindley
