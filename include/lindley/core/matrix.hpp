// The dense vectors and matrices used throughout.
#pragma once

#include <Eigen/Core>

#include "lindley/core/config.hpp"

namespace lindley {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

}  // namespace lindley
