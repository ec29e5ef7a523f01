// A hypothesis that some linear contrasts of the coefficients equal given values, and its prior density.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/detail/design/design_terms.hpp"
#include "lindley/detail/engine/population/population.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/model/fit.hpp"

namespace lindley::detail {

// It states that  weights * x = values,  for the coefficients x as their priors see them: intercepts centred.
struct PointNull {
  std::string text{};
  std::string words{};  // for the model that it leaves
  Matrix weights{};     // a row for each equation; zero for constant coefficients
  Vector values{};
  // The same equations, solved for one coefficient each, and the log determinant of their weights.
  std::vector<CoefficientRules::Tie> ties{};
  double log_determinant = 0;

  [[nodiscard]] LINDLEY_INLINE std::vector<Index> involved() const;
};

// Reads "a", "a - b = 0.1", "a = b = 0" or "a & b". A contrast without a right side is set equal to `value`.
// The name of a term stands for each of its coefficients.
LINDLEY_INLINE PointNull read_point_null(const AnyModel& model, std::string_view claim, double value);

// As the intercepts of a mixture's components may be.
LINDLEY_INLINE bool is_kept_in_order(const Priors& priors, Index coefficient);

// That all the coefficients of some terms are zero. None of them is a smooth.
LINDLEY_INLINE PointNull null_of_terms(const AnyModel& model, const std::vector<DesignTerm>& terms);

// Of the contrasts at their values. It is simulated only for contrasts of several priors that are not normal.
LINDLEY_INLINE LogEstimate log_prior_density(const AnyModel& model, const PointNull& null, Rng rng);

// The log density at `deviation` of a normal with mean zero and the covariance  spread * spread'.
LINDLEY_INLINE double normal_contrast_log_density(const Matrix& spread, Vector& deviation, Matrix& work);

// The name of a term's only coefficient, if the text names such a term; otherwise the text.
LINDLEY_INLINE std::string coefficient_of_term(const Design& design, const std::string& text);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/point_null.ipp"
#endif
