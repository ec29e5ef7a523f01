// The file is an ordinary fit file without formulas or data, whose family is named "CustomModel". Its
// variables are the parameters (those that the run monitors), the kept quantities, and then the positions.
#pragma once

#include "lindley/io/custom_fit_file.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/core/files.hpp"
#include "lindley/detail/stored/fit_fields.hpp"

namespace lindley {
namespace detail {

inline constexpr std::string_view custom_family_name = "CustomModel";

inline std::string stored_position_name(Index coordinate) {
  return ".position[" + std::to_string(coordinate + 1) + "]";
}

inline void require_fitted_model(const CustomModel& model, const DensityFit& fit) {
  if (model.names() != fit.draws().names() || model.dimension() != fit.positions().cols())
    throw Error("it was fitted with other parameters than this model has");
  constexpr Index probes = 8;
  CustomModel::Scratch scratch;
  for (Index probe = 0; probe < probes; ++probe) {
    const Index draw = probe * fit.draws().size() / probes;
    const double saved = fit.run().statistics[draw].log_density;
    // Builds for other processors round differently.
    if (!(std::abs(model.evaluate(fit.positions().row(draw), scratch) - saved) <=
          1e-6 + 1e-9 * std::abs(saved)))
      throw Error(
          "this model has another density than the one that was fitted; have its data or priors changed?");
  }
}

inline CustomFit custom_fit_of(FitRecord record, std::shared_ptr<const CustomModel> model, int threads) {
  FitRecipe& recipe = record.recipe;
  if (recipe.family.name != custom_family_name || !recipe.formulas.empty())
    throw Error("it is the fit of a formula; open it with load_fit");
  Run& run = record.run;
  const std::vector<std::string>& names = recipe.variables;
  const auto parameters_end = names.begin() + run.monitored;
  const auto kept_end = std::find(names.rbegin(), names.rend(), stored_position_name(0)).base();
  if (!record.finished || run.monitored == 0 || kept_end <= parameters_end)
    throw Error("its variables are not those of a CustomModel; fit the model again");
  const Index kept_count = kept_end - 1 - parameters_end;
  const Index dimension = std::ssize(names) - run.monitored - kept_count;

  const Draws kept({parameters_end, kept_end - 1}, run.values.middleCols(run.monitored, kept_count),
                   run.chains);
  run.values.middleCols(run.monitored, dimension) = run.values.rightCols(dimension).eval();
  run.values.conservativeResize(Eigen::NoChange, run.monitored + dimension);
  recipe.settings.threads = threads;
  TargetFactory density;
  if (model) density = [model](int /*threads*/) { return target_of(*model); };
  DensityFit parameters(std::move(run), {names.begin(), parameters_end}, recipe.settings, std::move(density));
  if (model) require_fitted_model(*model, parameters);
  return {std::move(parameters), kept, recipe.settings, std::move(model)};
}

inline CustomFit read_custom_fit(const std::filesystem::path& path, std::shared_ptr<const CustomModel> model,
                                 int threads) {
  FitRecord record = read_fit_record(path);
  try {
    return custom_fit_of(std::move(record), std::move(model), threads);
  } catch (const Error& error) {
    throw Error("cannot load " + path.string() + ": " + error.what());
  }
}

}  // namespace detail

LINDLEY_INLINE void save_fit(const CustomFit& fit, const std::filesystem::path& path) {
  detail::FitRecipe recipe{.family = {.name = std::string(detail::custom_family_name)},
                           .settings = fit.settings(),
                           .variables = fit.draws().names()};
  for (Index i = 0; i < fit.positions().cols(); ++i)
    recipe.variables.push_back(detail::stored_position_name(i));
  Matrix values(fit.draws().size(), std::ssize(recipe.variables));
  values << fit.draws().values(), fit.positions();
  detail::write_fit_record(path, true, recipe, Method::automatic, fit.run(), values);
}

LINDLEY_INLINE CustomFit load_custom_fit(const std::filesystem::path& path, int threads) {
  return detail::read_custom_fit(path, nullptr, threads);
}

LINDLEY_INLINE CustomFit load_custom_fit(const std::filesystem::path& path, const CustomModel& model,
                                         int threads) {
  return detail::read_custom_fit(path, std::make_shared<const CustomModel>(model), threads);
}

LINDLEY_INLINE bool is_custom_fit_file(const std::filesystem::path& path) {
  if (!is_fit_file(path)) return false;
  // The family's name is the first thing that is written of a model, and no text of the user's comes so soon.
  std::string opening(160, '\0');
  detail::open_for_reading(path).read(opening.data(), std::ssize(opening));
  return opening.find(detail::custom_family_name) != std::string::npos;
}

}  // namespace lindley
