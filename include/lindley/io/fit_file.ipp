#pragma once

#include "lindley/io/fit_file.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "lindley/detail/stored/fit_fields.hpp"
#include "lindley/family/catalogue.hpp"

namespace lindley {
namespace detail {

inline AnyFamily family_of_recipe(const FitRecipe& recipe, const std::optional<AnyFamily>& given) {
  const std::string& name = recipe.family.name;
  if (given) {
    if (given->spec.name == name) return *given;
    throw Error("it was fitted with the family " + in_quotes(name) + ", not " + in_quotes(given->spec.name));
  }
  const auto is_shipped = [](const FamilySpec& spec) { return is_shipped_family(spec.name); };
  if (recipe.family.parts.empty() ? is_shipped(recipe.family)
                                  : std::ranges::all_of(recipe.family.parts, is_shipped))
    return family_from(recipe.family);
  throw Error("its family, " + in_quotes(name) + ", is not one of lindley's; pass that family to load_fit");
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
    return {{detail::saved_model(recipe, detail::family_of_recipe(recipe, options.family)), recipe.settings,
             record.method, std::move(record.run)},
            std::move(record.agenda)};
  } catch (const Error& error) {
    throw Error("cannot load " + path.string() + ": " + error.what());
  }
}

}  // namespace lindley
