// Where data lie, and families' parameters described in those units, so that default priors follow the units.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/family/likelihood.hpp"

namespace lindley {

struct DataScale {
  double centre = 0;
  double spread = 1;  // always positive
};

namespace detail {

LINDLEY_INLINE std::vector<double> responses_of(std::span<const Observation> rows);
LINDLEY_INLINE std::vector<double> positive_responses_of(std::span<const Observation> rows);  // and finite

// These skip values that are not finite.
LINDLEY_INLINE DataScale mean_and_sd(std::vector<double> values);
LINDLEY_INLINE DataScale log_mean_and_sd(std::vector<double> values);  // of their logarithms
LINDLEY_INLINE DataScale median_and_mad(std::vector<double> values);

// `scale` is on the link scale.
LINDLEY_INLINE FamilyParameter
predicted_parameter(std::string name, Link link, DataScale scale,
                    FamilyParameter::Meaning meaning = FamilyParameter::Meaning::plain);
// A positive scalar such as sigma, which is unlikely to be much larger than `size`.
LINDLEY_INLINE FamilyParameter width_parameter(std::string name, double size);
// A positive scalar such as a shape, with a log-normal prior. `scale` is that of its logarithm.
LINDLEY_INLINE FamilyParameter positive_parameter(std::string name, DataScale scale);
// With a flat Dirichlet prior on the probabilities between them.
LINDLEY_INLINE std::vector<FamilyParameter> cutpoint_parameters(std::span<const std::string> names, Link link,
                                                                std::span<const double> counts);
// The scale on which a probability is vaguely known.
LINDLEY_INLINE DataScale probability_scale(Link link);

// A non-decision time, and what is left of the responses at its centre.
struct ShiftedTimes {
  FamilyParameter ndt;
  std::vector<double> times;
};
LINDLEY_INLINE ShiftedTimes shifted_times(std::span<const Observation> rows);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/data_scale.ipp"
#endif
