// A model with draws of its variables, from the posterior or the prior: what every prediction starts from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/model/simulate.hpp"

namespace lindley {

// Immutable and cheap to copy.
class ModelDraws {
 public:
  enum class Origin { posterior, prior };

  // Implicit, so that whatever predicts takes a fit.
  ModelDraws(const Fit& fit) : model_(fit.model()), draws_(fit.draws()) {}
  // The draws hold the model's variables, in its order.
  LINDLEY_INLINE ModelDraws(AnyModel model, Draws draws, Origin origin = Origin::posterior);

  [[nodiscard]] const AnyModel& model() const { return model_; }
  [[nodiscard]] const Design& design() const { return model_.design(); }
  [[nodiscard]] const Draws& draws() const { return draws_; }
  [[nodiscard]] Quantity operator[](std::string_view name) const { return draws_[name]; }
  [[nodiscard]] bool is_prior() const { return origin_ == Origin::prior; }

  // One of several responses, with its own variables. A model of one response needs no name.
  [[nodiscard]] LINDLEY_INLINE ModelDraws response(std::string_view name) const;

 private:
  AnyModel model_;
  Draws draws_;
  Origin origin_ = Origin::posterior;
};

// `draw_from_prior`, ready for prediction. The model's design may be `Design::planned`.
LINDLEY_INLINE ModelDraws prior_draws(const AnyModel& model, const PriorDrawOptions& options = {});

namespace detail {

// The notes that any result from these draws starts with.
LINDLEY_INLINE std::vector<std::string> origin_notes(const ModelDraws& source);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/model_draws.ipp"
#endif
