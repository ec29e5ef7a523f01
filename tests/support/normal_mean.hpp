// A model of the user's own whose every result has a closed form.
#pragma once

#include <cmath>
#include <vector>

#include "lindley/sampler/custom_model.hpp"

// Values with an SD of 1 around a mean whose prior is normal(0, 10). Each run of `together` is an
// observation.
inline lindley::CustomModel normal_mean(const std::vector<double>& values, std::size_t together = 1) {
  return {{lindley::Unknown::real("mu")}, [=](const auto& p) {
            auto total = lindley::normal_lpdf(p["mu"], 0, 10);
            for (std::size_t i = 0; i < values.size(); ++i) {
              total += p.observation(i / together, lindley::normal_lpdf(values[i], p["mu"], 1));
              p.keep("residual", i, values[i] - p["mu"]);
            }
            return total;
          }};
}

inline double normal_mean_evidence(const std::vector<double>& values) {
  double total = 0, mean = 0, variance = 100;
  for (const double y : values) {
    total -=
        std::pow(y - mean, 2) / (2 * (variance + 1)) + std::log(variance + 1) / 2 + lindley::log_sqrt_two_pi;
    mean += (y - mean) * variance / (variance + 1);
    variance /= variance + 1;
  }
  return total;
}
