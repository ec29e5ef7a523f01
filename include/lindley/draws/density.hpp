// Kernel density estimates of draws, reflected at any known bounds.
#pragma once

#include "lindley/draws/quantity.hpp"

namespace lindley {

struct KernelOptions {
  double lower = -infinity;
  double upper = infinity;
  double adjust = 1;  // multiplies the bandwidth of Silverman's rule
};

struct DensityCurve {
  Vector x{};  // evenly spaced
  Vector density{};
  double bandwidth = not_a_number;
};

// The grid covers the draws, except for outliers more than 100 bandwidths from the median.
LINDLEY_INLINE DensityCurve kernel_density(QuantityView x, const KernelOptions& options = {},
                                           Index points = 256);

struct PointDensity {
  double density = not_a_number;
  double mcse = not_a_number;  // leaves out the bias of smoothing
  Index nearby = 0;            // draws within a bandwidth; with few, the estimate is only the kernel's tail
  double bandwidth = not_a_number;
};

LINDLEY_INLINE PointDensity kernel_density_at(QuantityView x, double point,
                                              const KernelOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/draws/density.ipp"
#endif
