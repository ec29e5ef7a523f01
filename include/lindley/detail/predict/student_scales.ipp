#pragma once

#include "lindley/detail/predict/student_scales.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/linalg/triangles.hpp"

namespace lindley::detail {

inline Vector log_precisions_at(const Vector& degrees, double z) { return z * (degrees.array() / 2).rsqrt(); }

inline std::vector<ScaleNode> with_scales_of(std::size_t grouping, const Vector& degrees,
                                             const std::vector<ScaleNode>& others) {
  constexpr double step = 0.7, negligible = 1e-7;
  std::vector<ScaleNode> nodes;
  for (int i = -40; i <= 9; ++i) {
    const Eigen::ArrayXd x = log_precisions_at(degrees, i * step);
    const Vector weights = (degrees.array() / 2 * (x - x.exp() + 1)).exp();
    for (ScaleNode node : others) {
      node.weights.array() *= weights.array();
      if (node.weights.mean() < negligible) continue;
      node.scales[grouping] = (-x / 2).exp();
      nodes.push_back(std::move(node));
    }
  }
  return nodes;
}

LINDLEY_INLINE std::vector<ScaleNode> student_scale_nodes(const std::vector<Vector>& degrees) {
  std::vector<ScaleNode> nodes;
  for (std::size_t g = 0, count = 0; g < degrees.size(); ++g) {
    if (degrees[g].size() == 0) continue;
    if (++count > 2)
      throw Error(
          "an average over more than two groupings with t effects takes too long; give the others the target "
          "typical or new");
    if (nodes.empty())
      nodes.push_back({std::vector<Vector>(degrees.size()), Vector::Ones(degrees[g].size())});
    nodes = with_scales_of(g, degrees[g], nodes);
  }
  if (nodes.empty()) return nodes;
  Vector total = Vector::Zero(nodes.front().weights.size());
  for (const ScaleNode& node : nodes) total += node.weights;
  for (ScaleNode& node : nodes) node.weights.array() /= total.array();
  return nodes;
}

LINDLEY_INLINE std::vector<Vector> wide_student_scales(std::vector<Vector> degrees) {
  for (Vector& values : degrees) values = (-log_precisions_at(values, -4).array() / 2).exp().eval();
  return degrees;
}

// Far from the centre, twice the distance at most doubles the change in a function that is bounded or linear.
LINDLEY_INLINE bool grows_faster_than_linearly(const NormalIntegral& integral) {
  const auto moved = [&](Index input, double distance) {
    Matrix inputs = integral.inputs;
    inputs.col(input).array() += distance;
    Vector values(inputs.rows());
    integral.function(inputs, values.data());
    return values;
  };
  const Vector centre = moved(0, 0);
  for (Index i = 0; i < std::ssize(integral.varying); ++i) {
    const double spread = integral.factors.middleCols(triangle_at(i, 0), i + 1).cwiseAbs().maxCoeff();
    if (spread == 0) continue;
    for (const double sign : {-1.0, 1.0}) {
      const double distance = sign * std::max(12.0, 10 * spread);
      const auto change = [&](double times) {
        return (moved(integral.varying[i], times * distance) - centre).cwiseAbs().sum();
      };
      const double far = change(2);
      if (!std::isfinite(far) || !(far <= 3 * change(1) + 1e-9 * centre.cwiseAbs().sum())) return true;
    }
  }
  return false;
}

}  // namespace lindley::detail
