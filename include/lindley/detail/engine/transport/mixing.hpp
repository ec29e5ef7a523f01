// The frozen matrix M that correlates the outer effects: their standardised values are M' times independent
// ones.
#pragma once

#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/panels.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

// It is a triangular panel, or  I + Q (diag(stretches) - I) Q'  with a few orthonormal directions Q. With
// neither, it is the identity. The functions take the outer effects' stretch of a latent vector.
struct Mixing {
  Matrix panel{};
  Matrix directions{};
  Vector stretches{};
  double log_determinant = 0;

  void multiply(double* outer) const {
    multiply_panel(panel, outer);
    stretch(outer, false);
  }
  void multiply_transposed(double* outer) const {
    multiply_panel_transposed(panel, outer);
    stretch(outer, false);
  }
  void solve_transposed(double* outer) const {
    solve_lower_transposed_in_place(panel, Eigen::Map<Vector>(outer, panel.rows()));
    stretch(outer, true);
  }

 private:
  void stretch(double* outer, bool undoes) const {
    Eigen::Map<Vector> effects(outer, directions.rows());
    for (Index k = 0; k < stretches.size(); ++k)
      effects += ((undoes ? 1 / stretches[k] : stretches[k]) - 1) * dot(directions.col(k), effects) *
                 directions.col(k);
  }
};

}  // namespace lindley::detail
