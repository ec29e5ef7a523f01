#pragma once

#include "lindley/detail/design/terms/splines.hpp"

#include <Eigen/Householder>
#include <algorithm>
#include <functional>
#include <unsupported/Eigen/Splines>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/eigensystem.hpp"
#include "lindley/detail/linalg/least_squares.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE double CubicPieces::at(Index function, double x, bool slope) const {
  const Index piece = std::upper_bound(knots.begin() + 1, knots.end() - 1, x) - knots.begin() - 1;
  const double width = knots[piece + 1] - knots[piece], place = (x - knots[piece]) / width;
  const double t = is_natural ? std::clamp(place, 0.0, 1.0) : place;
  const double* const c = &coefficients(4 * piece, function);
  const double rise = c[1] + t * (2 * c[2] + 3 * t * c[3]);
  return slope ? rise / width : c[0] + t * (c[1] + t * (c[2] + t * c[3])) + rise * (place - t);
}

// Four values inside a piece give its cubic.
inline CubicPieces cubic_pieces(std::vector<double> knots, bool is_natural,
                                const std::function<Vector(double)>& functions) {
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  const std::array places{0.05, 0.35, 0.65, 0.95};
  Matrix powers(4, 4);
  for (int i = 0; i < 16; ++i) powers(i % 4, i / 4) = std::pow(places[i % 4], i >> 2);
  const Matrix inverse = least_squares(powers, Matrix::Identity(4, 4));
  const Index size = functions(knots.front()).size(), pieces = std::ssize(knots) - 1;
  CubicPieces result{copy_of(knots), Matrix(4 * pieces, size), is_natural};
  Matrix values(4, size);
  for (Index piece = 0; piece < pieces; ++piece) {
    for (int i = 0; i < 4; ++i)
      values.row(i) = functions(std::lerp(knots[piece], knots[piece + 1], places[i]));
    result.coefficients.middleRows(4 * piece, 4) = matrix_product(inverse, values);
  }
  return result;
}

// Orthonormal columns that are orthogonal to the rows of `constraints`, by Householder's reflections as in R.
inline Matrix null_space(Matrix constraints) {
  const Index size = constraints.cols();
  Matrix basis = Matrix::Identity(size, size);
  Vector essential, work(size);
  for (Index i = 0; i < constraints.rows(); ++i) {
    double factor = 0, length = 0;
    const Vector row = constraints.row(i).tail(size - i);
    essential.resize(row.size() - 1);
    row.makeHouseholder(essential, factor, length);
    for (Matrix* matrix : {&constraints, &basis})
      matrix->rightCols(size - i).applyHouseholderOnTheRight(essential, factor, work.data());
  }
  return basis.rightCols(size - constraints.rows());
}

// All B-splines but the first, or a derivative of them.
inline Vector b_splines(const std::vector<double>& knots, int degree, double x, int derivative) {
  using Spline = Eigen::Spline<double, 1>;
  const Spline::KnotVectorType all = copy_of(knots).transpose();
  Vector values = Vector::Zero(all.size() - degree - 1);
  values.segment(Spline::Span(x, degree, all) - degree, degree + 1) =
      Spline::BasisFunctionDerivatives(x, derivative, degree, all).row(derivative).transpose();
  return values.tail(values.size() - 1);
}

// Those that were given, or else `count` at evenly spaced quantiles.
inline std::vector<double> inner_knots(const Arguments& given, const std::vector<double>& sorted, int count) {
  std::vector<double> knots;
  if (const std::optional<Expression>& listed = given["knots"]) {
    for (const Expression& knot : listed->is_call("c") ? listed->arguments : std::vector{*listed})
      knots.push_back(evaluate_constant(knot));
    std::ranges::sort(knots);
    return knots;
  }
  for (int k = 1; k <= count; ++k) {
    const double place = static_cast<double>(sorted.size() - 1) * k / (count + 1);
    const auto below = static_cast<std::size_t>(place);
    knots.push_back(std::lerp(sorted[below], sorted[below + 1], place - std::floor(place)));
  }
  return knots;
}

inline std::vector<double> distinct_values(std::span<const double> x) {
  std::vector<double> values(x.begin(), x.end());
  std::ranges::sort(values);
  const double least_gap = 1e-7 * (values.back() - values.front());
  values.erase(
      std::unique(values.begin(), values.end(), [&](double a, double b) { return b - a <= least_gap; }),
      values.end());
  return values;
}

inline void require_values_for(const Expression& call, Index functions, Index values,
                               const std::string& option) {
  if (functions <= values) return;
  throw Error(to_text(call) + " needs " + std::to_string(functions) +
              " distinct values, but its covariate has " + std::to_string(values) + "; give it a smaller " +
              option);
}

LINDLEY_INLINE CubicPieces regression_spline(const Expression& call, std::span<const double> x) {
  const bool is_natural = call.is_call("ns");
  const Arguments given = is_natural ? Arguments(call, {"x", "df", "knots"}, 1)
                                     : Arguments(call, {"x", "df", "knots", "degree"}, 1);
  const int degree = is_natural ? 3 : given.whole_number("degree", 3, 1, 3), fewest = is_natural ? 1 : degree;
  const int count = given.whole_number("df", fewest, fewest, 200) - fewest;
  const Index values = std::ssize(distinct_values(x));
  require_values_for(call, count + fewest + 1, values, "df");
  std::vector<double> sorted(x.begin(), x.end());
  std::ranges::sort(sorted);
  std::vector<double> knots = inner_knots(given, sorted, count);
  if (!knots.empty() && !(knots.front() > sorted.front() && knots.back() < sorted.back()))
    throw Error(to_text(call) + " has a knot at or beyond the end of its covariate; give it other knots");
  knots.insert(knots.begin(), degree + 1, sorted.front());
  knots.insert(knots.end(), degree + 1, sorted.back());

  CubicPieces spline =
      cubic_pieces(knots, is_natural, [&](double at) { return b_splines(knots, degree, at, 0); });
  if (!is_natural) return spline;
  Matrix end_curvatures(2, spline.size());
  end_curvatures.row(0) = b_splines(knots, degree, knots.front(), 2);
  end_curvatures.row(1) = b_splines(knots, degree, knots.back(), 2);
  spline.coefficients = matrix_product(spline.coefficients, null_space(end_curvatures));
  return spline;
}

inline Matrix spline_values(const CubicPieces& spline, std::span<const double> x) {
  Matrix values(std::ssize(x), spline.size());
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 0; i < values.rows(); ++i) values(i, j) = spline.at(j, x[i]);
  }
  return values;
}

// With E the matrix of |z_i - z_j|^3 / 12 among the knots, and U D U' its `size` largest eigenvalues, the
// wiggly functions are  sum_i (U Z)_ij |z - z_i|^3 / 12,  where Z makes them straight beyond the knots. Their
// penalty is Z' D Z. The line and the constant follow them.
inline CubicPieces unscaled_thin_plate(const std::vector<double>& knots, double centre, Index size,
                                       Matrix& penalty) {
  const double range = knots.back() - knots.front();
  const Vector z = (copy_of(knots).array() - centre) / range;
  const auto radial = [&](double at) -> Vector { return (z.array() - at).abs().cube() / 12; };
  Matrix distances(z.size(), z.size()), lines = Matrix::Ones(2, z.size());
  for (Index j = 0; j < z.size(); ++j) distances.col(j) = radial(z[j]);
  lines.row(1) = z;
  const Eigensystem system = symmetric_eigensystem(distances);
  const std::vector<std::size_t> order = order_by(knots.size(), [&](std::size_t a, std::size_t b) {
    return std::abs(system.values[static_cast<Index>(a)]) > std::abs(system.values[static_cast<Index>(b)]);
  });
  Matrix vectors(z.size(), size);
  for (Index j = 0; j < size; ++j) vectors.col(j) = system.vectors.col(static_cast<Index>(order[j]));
  const Matrix weights = matrix_product(vectors, null_space(matrix_product(lines, vectors)));
  penalty.setZero(size, size);
  penalty.topLeftCorner(size - 2, size - 2) =
      matrix_product(weights.transpose(), matrix_product(distances, weights));
  return cubic_pieces(knots, true, [&](double x) {
    const Vector radii = radial((x - centre) / range);
    Vector values = Vector::Ones(size);
    for (Index j = 0; j < size - 2; ++j) values[j] = dot(weights.col(j), radii);
    values[size - 2] = (x - centre) / range;
    return values;
  });
}

// The sizes follow mgcv's conventions, so that a prior on `sds` means much what it does in brms.
LINDLEY_INLINE CubicPieces thin_plate_spline(const Expression& call, std::span<const double> x, Index size,
                                             bool centred) {
  const std::vector<double> values = distinct_values(x);
  require_values_for(call, size, std::ssize(values), "k");
  std::vector<double> knots(std::min<std::size_t>(values.size(), std::max<Index>(100, 2 * size)));
  for (std::size_t i = 0; i < knots.size(); ++i)
    knots[i] = values[i * (values.size() - 1) / (knots.size() - 1)];
  const auto rows = static_cast<double>(x.size());
  Matrix penalty;
  CubicPieces spline = unscaled_thin_plate(knots, total(x) / rows, size, penalty);

  Matrix columns = spline_values(spline, x);
  for (Index j = 0; j < size; ++j) {
    const double factor = std::sqrt(rows / sum_of_squares(columns.col(j)));
    for (Matrix* matrix : {&columns, &spline.coefficients, &penalty}) matrix->col(j) *= factor;
    penalty.row(j) *= factor;
  }
  penalty *= std::pow(columns.cwiseAbs().rowwise().sum().maxCoeff(), 2) /
             penalty.cwiseAbs().colwise().sum().maxCoeff();
  const Matrix allowed = centred ? null_space(columns.colwise().sum()) : Matrix(Matrix::Identity(size, size));
  const Eigensystem system =
      symmetric_eigensystem(matrix_product(allowed.transpose(), matrix_product(penalty, allowed)));
  const Index wiggly = size - 2;
  Matrix mixing = Matrix::Identity(size, size);
  mixing.leftCols(wiggly) = matrix_product(allowed, system.vectors.rightCols(wiggly));
  for (Index j = 0; j < wiggly; ++j) mixing.col(j) /= std::sqrt(system.values.tail(wiggly)[j]);
  const Matrix penalised = matrix_product(columns, mixing.leftCols(wiggly));
  mixing.rightCols(2) *= std::sqrt(sum_of_squares(penalised) / static_cast<double>(penalised.size()));
  spline.coefficients = matrix_product(spline.coefficients, mixing);
  return spline;
}

}  // namespace lindley::detail
