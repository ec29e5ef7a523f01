#pragma once

#include "lindley/io/fit_file.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "lindley/detail/stored/fit_fields.hpp"
#include "lindley/family/catalogue.hpp"

namespace lindley {
namespace detail {

inline AnyModel model_of_recipe(const FitRecipe& recipe, const std::optional<AnyFamily>& given) {
  const FamilySpec& spec = recipe.family;
  const std::string name = in_quotes(spec.name);
  if (given) {
    if (given->spec.name == spec.name) return saved_model(recipe, *given);
    throw Error("it was fitted with the family " + name + ", not " + in_quotes(given->spec.name));
  }
  const std::vector<FamilySpec> parts = spec.parts.empty() ? std::vector{spec} : spec.parts;
  if (!std::ranges::all_of(parts, is_shipped_family, &FamilySpec::name))
    throw Error("its family, " + name + ", is not one of lindley's; pass that family to load_fit");
  try {
    return saved_model(recipe, family_from(spec));
  } catch (const Error& error) {
    // A user's family is stored as a bare name, which lindley may have given to one of its own since.
    if (std::ranges::none_of(parts, [](const FamilySpec& part) { return part == FamilySpec{part.name}; }))
      throw;
    throw Error(error.what() + (". If the family " + name) + " is your own, pass that family to load_fit");
  }
}

}  // namespace detail

LINDLEY_INLINE void save_fit(const Fit& fit, const std::filesystem::path& path, const Agenda& agenda) {
  detail::write_fit_record(path, true, detail::recipe_of(fit.model(), fit.settings()), fit.method(),
                           fit.run(), fit.draws().values(), agenda);
}

LINDLEY_INLINE Fit load_fit(const std::filesystem::path& path, const LoadOptions& options) {
  return load_fit_and_agenda(path, options).fit;
}

LINDLEY_INLINE SavedFit load_fit_and_agenda(const std::filesystem::path& path, const LoadOptions& options) {
  detail::FitRecord record = detail::read_fit_record(path);
  try {
    if (!record.finished)
      throw Error("it is the checkpoint of an unfinished fit; run that fit again to finish it");
    detail::FitRecipe& recipe = record.recipe;
    recipe.settings.threads = options.threads;
    return {{detail::model_of_recipe(recipe, options.family), recipe.settings, record.method,
             std::move(record.run)},
            std::move(record.agenda)};
  } catch (const Error& error) {
    throw Error("cannot load " + path.string() + ": " + error.what());
  }
}

}  // namespace lindley
