#pragma once

#include "lindley/evidence/nested.hpp"

#include <optional>
#include <utility>

#include "lindley/detail/lists/lists.hpp"

namespace lindley {

LINDLEY_INLINE AnyModel drop_terms(const AnyModel& model, const std::vector<std::string>& terms,
                                   const DropOptions& options) {
  const std::optional<bool> rescor =
      model.responses().empty() ? model.design().options().rescor : model.has_rescor();
  Design design = detail::design_without_terms(model.design(), model.family(), terms, options, rescor);
  std::vector<Prior> priors =
      detail::filtered(model.stated_priors(), [](const Prior& stated) { return !stated.is_default; });
  detail::append_all(priors, detail::filtered(explicit_priors(model.priors()), &Prior::is_default));
  priors = matching_priors(design, model.likelihood(), priors);
  return {model.family(), std::move(design), std::move(priors), model.method()};
}

LINDLEY_INLINE AnyModel drop_term(const AnyModel& model, std::string_view term, const DropOptions& options) {
  return drop_terms(model, {std::string(term)}, options);
}

}  // namespace lindley
