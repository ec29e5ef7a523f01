#pragma once

#include "lindley/detail/prior/model_parameters.hpp"

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// "b_Intercept[1]" of the response rt is "b_rt_Intercept[1]", and its sigma "sigma_rt".
inline std::string name_in_response(const std::string& name, const std::string& key) {
  if (key.empty()) return name;
  if (name.starts_with("b_")) return "b_" + key + name.substr(1);
  const std::size_t stem = std::min(name.find('['), name.size());
  return name.substr(0, stem) + "_" + key + name.substr(stem);
}

inline std::vector<PriorTarget> targets_of_family_parameter(const FamilyParameter& parameter,
                                                            const Design& own) {
  using Role = FamilyParameter::Role;
  const std::string& name = parameter.name;
  const std::string& key = own.response_key();
  if (parameter.role == Role::correlation) return {{.class_name = "rescor"}};
  if (parameter.role == Role::share)
    return {{.class_name = name.substr(0, name.find_last_not_of("0123456789") + 1), .resp = key}};
  if (parameter.role != Role::cutpoint) return {{.class_name = name, .resp = key}};
  const std::vector<std::string>& groups = own.family_use().threshold_groups;
  const std::string group = groups.empty() ? "" : groups[parameter.series];
  std::vector<PriorTarget> targets{{.class_name = "cutpoints", .group = group, .resp = key}};
  if (own.is_ordinal()) targets.push_back({.class_name = "Intercept", .group = group, .resp = key});
  return targets;
}

inline void add_family_parameters(const Design& design, const Likelihood& likelihood,
                                  std::vector<ModelParameter>& all) {
  for (const FamilyParameter& parameter : likelihood.parameters()) {
    const Design& own = response_design(design, parameter.response);
    const bool is_shared = parameter.role == FamilyParameter::Role::correlation;
    const std::size_t predictor = first_in(design.predictors(), [&](const Predictor& one) {
      return one.name == parameter.name && (design.responses().empty() || one.response == parameter.response);
    });
    all.push_back({parameter, ModelParameter::Use::family, 0,
                   predictor < design.predictors().size() ? static_cast<int>(predictor) : -1,
                   name_in_response(parameter.name, is_shared ? "" : own.response_key()),
                   targets_of_family_parameter(parameter, own)});
  }
  for (ModelParameter& parameter : all) {
    for (const std::vector<std::string>& set :
         likelihood.traits().of_response(parameter.response).exchangeable) {
      if (!has_name(set, parameter.name)) continue;
      parameter.exchangeable_with = positions_where(all.size(), [&](std::size_t other) {
        return all[other].response == parameter.response && has_name(set, all[other].name);
      });
    }
  }
}

inline ModelParameter term_parameter(const FamilyParameter& described, ModelParameter::Use use, Index owner,
                                     PriorTarget target, PriorOptions bounds = {}) {
  return {described, use, owner, -1, described.name, {std::move(target)}, std::move(bounds)};
}

inline void add_autoregressions(const Design& design, std::vector<ModelParameter>& all) {
  const std::vector<Design> responses = design.each_response();
  for (Index r = 0; r < std::ssize(responses); ++r) {
    const std::string& key = responses[r].response_key();
    for (int lag = 1; lag <= responses[r].autoregressive_order(); ++lag) {
      const FamilyParameter described{.name = name_in_response("ar[" + std::to_string(lag) + "]", key),
                                      .spread = 0.2,
                                      .default_prior = "normal(0, 0.5)"};
      all.push_back(term_parameter(described, ModelParameter::Use::autoregression, r,
                                   {.class_name = "ar", .coef = std::to_string(lag), .resp = key}, {-1, 1}));
    }
  }
}

inline void add_monotonic_steps(const Design& design, std::vector<ModelParameter>& all) {
  for (Index m = 0; m < std::ssize(design.monotonic_effects()); ++m) {
    const MonotonicEffect& effect = design.monotonic_effects()[m];
    const DesignColumn& column = design.coefficients()[effect.coefficient];
    const Predictor& predictor = design.predictors()[column.predictor];
    const PriorTarget target{.class_name = "simo",
                             .coef = column.name + "1",
                             .dpar = predictor.is_main ? "" : predictor.name,
                             .resp = response_design(design, predictor.response).response_key()};
    for (int step = 1; step <= effect.steps; ++step) {
      const FamilyParameter described{
          .name = "simo_" + predictor.prefix + target.coef + "[" + std::to_string(step) + "]",
          .link = Link::log,
          .role = FamilyParameter::Role::share};
      all.push_back(term_parameter(described, ModelParameter::Use::steps, m, target));
    }
  }
}

inline void add_latent_priors(const Design& design, std::vector<ModelParameter>& all) {
  for (Index v = 0; v < std::ssize(design.latents()); ++v) {
    const LatentVariable& latent = design.latents()[v];
    if (!latent.has_own_prior) continue;
    const std::string coef = "me" + latent.name, width = exact_text(2.5 * latent.sd) + ")";
    all.push_back(
        term_parameter({.name = "meanme_" + coef,
                        .centre = latent.mean,
                        .spread = latent.sd,
                        .default_prior = "normal(" + exact_text(latent.mean).append(", ").append(width)},
                       ModelParameter::Use::latent_mean, v, {.class_name = "meanme", .coef = coef}));
    all.push_back(term_parameter({.name = "sdme_" + coef,
                                  .link = Link::log,
                                  .centre = std::log(latent.sd),
                                  .spread = 0.3,
                                  .default_prior = "student_t(3, 0, " + width},
                                 ModelParameter::Use::latent_sd, v, {.class_name = "sdme", .coef = coef}));
  }
}

LINDLEY_INLINE std::vector<ModelParameter> model_parameters(const Design& design,
                                                            const Likelihood& likelihood) {
  std::vector<ModelParameter> all;
  add_family_parameters(design, likelihood, all);
  add_autoregressions(design, all);
  add_monotonic_steps(design, all);
  for (Index g = 0; g < std::ssize(design.groupings()); ++g) {
    const Grouping& grouping = design.groupings()[g];
    if (!grouping.is_student) continue;
    const FamilyParameter described{.name = "df_" + grouping.name,
                                    .link = Link::log_minus_one,
                                    .centre = 2.5,
                                    .spread = 0.7,
                                    .default_prior = "gamma(2, 0.1)"};
    all.push_back(term_parameter(described, ModelParameter::Use::degrees, g,
                                 {.class_name = "df", .group = grouping.name}));
  }
  add_latent_priors(design, all);
  return all;
}

}  // namespace lindley::detail
