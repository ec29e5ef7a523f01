// Draws with known properties.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "lindley/core/random.hpp"
#include "lindley/draws/quantity.hpp"

// Stationary first-order autoregressive chains with a standard normal margin.
inline lindley::Quantity normal_chains(std::uint64_t seed, double correlation = 0,
                                       lindley::Index length = 1000, int chains = 4) {
  lindley::Rng rng(seed);
  lindley::Quantity x{"x", lindley::Vector(length * chains), chains};
  double* values = x.values.data();
  for (lindley::Index i = 0; i < length * chains; ++i) {
    const double noise = rng.normal();
    values[i] = i % length == 0
                    ? noise
                    : correlation * values[i - 1] + std::sqrt(1 - correlation * correlation) * noise;
  }
  return x;
}

// One chain of first, first + 1, ..., last.
inline lindley::Quantity counting(std::string name, int first, int last) {
  return {std::move(name), lindley::Vector::LinSpaced(last - first + 1, first, last)};
}
