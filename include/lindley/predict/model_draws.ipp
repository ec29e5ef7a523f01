#pragma once

#include "lindley/predict/model_draws.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/error.hpp"

namespace lindley {

LINDLEY_INLINE ModelDraws::ModelDraws(AnyModel model, Draws draws, Origin origin)
    : model_(std::move(model)), draws_(std::move(draws)), origin_(origin) {
  const std::vector<std::string>& needed = model_.variables().names;
  const std::vector<std::string>& given = draws_.names();
  const auto [missing, extra] = std::mismatch(needed.begin(), needed.end(), given.begin(), given.end());
  if (missing != needed.end()) {
    throw Error("the draws must hold the model's variables in its order; column " +
                std::to_string(missing - needed.begin() + 1) + " should be " + detail::in_quotes(*missing));
  }
  if (extra != given.end()) throw Error("the model has no variable " + detail::in_quotes(*extra));
  if (draws_.size() == 0) throw Error("there are no draws to predict from");
}

LINDLEY_INLINE ModelDraws ModelDraws::response(std::string_view name) const {
  const AnyModel& own = model_.response(name);
  if (model_.responses().empty()) return *this;
  const std::vector<Index> places = model_.places_of(own);
  Matrix values(draws_.size(), std::ssize(places));
  for (Index v = 0; v < values.cols(); ++v) values.col(v) = draws_.values().col(places[v]);
  return {own,
          Draws(own.variables().names, std::move(values), draws_.chains()).with_warnings(draws_.warnings()),
          origin_};
}

LINDLEY_INLINE ModelDraws prior_draws(const AnyModel& model, const PriorDrawOptions& options) {
  return {model, draw_from_prior(model, options), ModelDraws::Origin::prior};
}

LINDLEY_INLINE std::vector<std::string> detail::origin_notes(const ModelDraws& source) {
  if (!source.is_prior()) return {};
  return {"From the prior alone: no responses were used."};
}

}  // namespace lindley
