// A model's posterior density, in the form that the model's structure makes fastest.
//
// It is the population's prior times the sum of the model's data terms. For a normal model with one sigma
// that sum has a closed form with effects integrated out, which takes its place.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "lindley/detail/engine/data_term.hpp"
#include "lindley/detail/engine/gaussian/cross_products.hpp"

namespace lindley::detail {

// The same model, put to the sampler in another way.
LINDLEY_INLINE AnyModel with_method(const AnyModel& model, Method method);

// What the chains share. Immutable.
class Posterior {
 public:
  LINDLEY_INLINE explicit Posterior(const AnyModel& model, const CoefficientRules& rules = {});

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const std::vector<bool>& integrated_coefficients() const { return integrated_; }
  // How many of the layout's groupings the sampler sees, through a transport.
  [[nodiscard]] LINDLEY_INLINE Index transported_groups() const;

  // None in a transported posterior.
  [[nodiscard]] const std::shared_ptr<const CrossProducts>& products() const { return products_; }
  // How many numbers an evaluation reads from the rows; none where it works from cross-products.
  [[nodiscard]] LINDLEY_INLINE Index data_size() const;
  [[nodiscard]] bool has_single_precision() const {
    return std::ranges::any_of(terms_, &DataTerm::has_single_precision);
  }

  [[nodiscard]] LINDLEY_INLINE double affordable_gradients() const;

  // It refers to this posterior.
  [[nodiscard]] LINDLEY_INLINE std::unique_ptr<DataEvaluator> evaluator(int threads) const;

 private:
  Population population_;
  Method method_ = Method::transported;
  std::vector<bool> integrated_;
  std::vector<DataTerm> terms_;
  std::shared_ptr<const CrossProducts> products_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/posterior.ipp"
#endif
