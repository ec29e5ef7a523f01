// Samples any log density, and gives labelled draws with their diagnostics.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/core/same_flags.hpp"
#include "lindley/draws/summary.hpp"
#include "lindley/sampler/density_target.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley {

class DensityFit {
 public:
  // Without names, the values are called x[1], x[2] and so on.
  LINDLEY_INLINE DensityFit(Run run, std::vector<std::string> names, const SamplerOptions& options);

  [[nodiscard]] const Draws& draws() const { return draws_; }
  [[nodiscard]] Quantity operator[](std::string_view name) const { return draws_[name]; }
  [[nodiscard]] const DrawsSummary& summary() const { return summary_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  // Whether a problem casts doubt on the draws.
  [[nodiscard]] LINDLEY_INLINE bool failed() const;
  // The sampler's records. Its values have moved to `draws`.
  [[nodiscard]] const Run& run() const { return run_; }

 private:
  Run run_;
  std::vector<Problem> problems_;
  Draws draws_;
  DrawsSummary summary_;
};

LINDLEY_INLINE Sheet tabulate(const DensityFit& fit);

// A density that turns `init` into a position, with NaN where it says nothing.
template <class Density>
concept StartsByName = requires(const Density& density, const SamplerOptions& options) {
  { density.partial_position(options.init) } -> std::convertible_to<Vector>;
};

template <LogDensity Density>
DensityFit sample(const Density& density, SamplerOptions options = {}) {
  validate(options);
  Vector given;
  if constexpr (StartsByName<Density>) {
    if (!options.init.empty()) given = density.partial_position(std::exchange(options.init, {}));
  }
  std::vector<std::string> names;
  if constexpr (NamesItsDraws<Density>) {
    names = density.names();
    if (!ConstrainsItsDraws<Density> && std::ssize(names) != static_cast<Index>(density.dimension())) {
      throw Error("a density needs one name for each dimension, or a `constrain` function");
    }
  }
  const auto factory = [&](int) { return std::make_unique<detail::DensityTarget<Density>>(density, given); };
  return DensityFit(run_chains(factory, options), std::move(names), options);
}

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/sample.ipp"
#endif
