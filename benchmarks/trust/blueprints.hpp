// What a kind of model draws for one design of the sweep: the basic families, and three curves with several
// optima.
#pragma once

#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/distribution.hpp"
#include "lindley/core/matrix.hpp"
#include "lindley/core/random.hpp"
#include "lindley/family/family.hpp"
#include "lindley/formula/design_parts.hpp"

namespace trust {

using namespace lindley;

inline bool chance(Rng& rng, double probability) { return rng.uniform() < probability; }
inline double between(Rng& rng, double low, double high) { return low + (high - low) * rng.uniform(); }
inline double log_uniform(Rng& rng, double low, double high) {
  return low * std::pow(high / low, rng.uniform());
}
inline std::string one_of(Rng& rng, const std::vector<std::string>& choices) {
  return choices[rng.below(std::ssize(choices))];
}

// A parameter that has a linear formula.
struct Modelled {
  std::string name;
  double value;  // its intercept
  double unit;   // a typical effect, or difference between people
  bool varies = false;
  std::optional<Distribution> usual_prior{};  // of a curve's parameter, which has no default
};

struct Blueprint {
  enum class Response { real, positive, count, binary, successes, slider, share, angle, category };

  FamilySpec family;
  Response response;
  std::vector<Modelled> modelled;           // the first takes the condition and the items
  std::map<std::string, double> scalars{};  // by their names, or by how those begin
  double noise = 1;                         // a residual's size, on the log scale for times and counts
  bool merges = false;       // whether trials of one person and condition cost no more than one
  std::string curve{};       // the right side of the main formula, in terms of x
  std::vector<double> xs{};  // the values of x that trials take in turn
  bool random_xs = false;    // x is instead uniform between the first and the last of those
  // Other intercepts that give the same curve as these, where a search could miss some.
  std::vector<Vector> (*images)(const Vector& intercepts) = nullptr;

  // What is observed of the simulated table, where that is less than all.
  struct Observed {
    std::vector<std::pair<std::string, std::string>> columns{};  // derived in turn
    std::string filter{};
    std::string simulated{}, fitted{};  // a part of the main formula, and what takes its place
    std::vector<std::string> formulas{};
  };

  std::string left{};   // of the main formula, unless it is the response alone or with its trials
  std::string terms{};  // further ones on its right
  std::string grouping = "subject";
  std::string bar = " | ";  // of effects that correlate
  lindley::State state{};
  Observed observed{};
  bool may_cross = true;
  Index least_participants = 1, least_rows = 2;
  Index most_rows = 2000;  // that don't merge
};

inline constexpr int slider_end = 100;

inline Blueprint continuous(Rng& rng, const std::string& name) {
  const bool logged = name.ends_with("lognormal");
  const double unit = logged ? between(rng, 0.1, 0.4) : log_uniform(rng, 0.01, 100);
  const double centre = logged ? between(rng, -1, 6.5) : 5 * unit * rng.normal();
  const double sigma = unit * log_uniform(rng, 0.3, 2);
  Blueprint blueprint{.family = {name},
                      .response = logged ? Blueprint::Response::positive : Blueprint::Response::real,
                      .modelled = {{"mu", centre, unit, true}},
                      .scalars = {{"sigma", sigma}},
                      .noise = sigma,
                      .merges = name == "normal" || name == "lognormal"};
  if (name == "student") blueprint.scalars["nu"] = log_uniform(rng, 2, 30);
  if (name == "shifted_lognormal") blueprint.scalars["ndt"] = std::exp(centre) * log_uniform(rng, 0.1, 2);
  if (name == "exgaussian") {
    blueprint.scalars["beta"] = sigma * log_uniform(rng, 0.3, 6);
    blueprint.noise = std::hypot(sigma, blueprint.scalars["beta"]);
  }
  if (chance(rng, 0.15)) blueprint.modelled.push_back({"sigma", std::log(sigma), 0.3, true});
  return blueprint;
}

inline Blueprint skewed(Rng& rng, const std::string& name) {
  const double shape = log_uniform(rng, 0.7, 50);
  return {.family = {name},
          .response = Blueprint::Response::positive,
          .modelled = {{"mu", between(rng, -1, 6.5), between(rng, 0.1, 0.4), true}},
          .scalars = {{"shape", shape}},
          .noise = 1 / std::sqrt(shape + 1)};
}

inline std::string any_link(Rng& rng) { return one_of(rng, {"logit", "logit", "probit", "cloglog"}); }

inline Blueprint accuracy(Rng& rng, const std::string& name) {
  return {.family = {name, any_link(rng)},
          .response = name == "binomial" ? Blueprint::Response::successes : Blueprint::Response::binary,
          .modelled = {{"mu", 0.7 * rng.normal(), 0.7, true}},
          .merges = true};
}

inline Blueprint counts(Rng& rng, const std::string& name) {
  return {.family = {name},
          .response = Blueprint::Response::count,
          .modelled = {{"mu", between(rng, -1.5, 4), 0.4, true}},
          .scalars = {{"shape", log_uniform(rng, 0.5, 50)}},
          .noise = 0.4,
          .merges = name == "poisson"};
}

inline Blueprint slider(Rng& rng, const std::string& name) {
  return {.family = {.name = name, .bounds = {0, slider_end}},
          .response = Blueprint::Response::slider,
          .modelled = {{"mu", 0.5 * rng.normal(), 0.5, true}},
          .scalars = {{"phi", log_uniform(rng, 3, 40)},
                      {"cut_low", between(rng, -4, -1)},
                      {"cut_high", between(rng, 1, 4)}}};
}

inline Blueprint rating(Rng& rng, const std::string& name) {
  const Index cutpoints = 2 + rng.below(5);
  Blueprint blueprint{
      .family = {.name = name, .link = any_link(rng), .constants = {{"categories", cutpoints + 1}}},
      .response = Blueprint::Response::category,
      .modelled = {{"mu", 0, 0.7, true}},
      .merges = true};
  for (Index k = 1; k <= cutpoints; ++k) {
    const double place = (static_cast<double>(k) - between(rng, 0.1, 0.9)) / static_cast<double>(cutpoints);
    blueprint.scalars["b_Intercept[" + std::to_string(k) + "]"] = 4 * place - 2;
  }
  return blueprint;
}

inline Blueprint psychometric(Rng& rng, const std::string& name) {
  const std::string curve = one_of(rng, {"normal", "logistic", "gumbel", "weibull"});
  const double width = curve == "weibull" ? log_uniform(rng, 0.1, 0.6) : log_uniform(rng, 0.1, 20);
  const double middle = 3 * width * rng.normal();
  Blueprint blueprint{.family = {.name = name, .curve = curve},
                      .response = Blueprint::Response::successes,
                      .modelled = {{"alpha", middle + 0.5 * width * rng.normal(), 0.7 * width, true},
                                   {"beta", 0.4 * rng.normal() - std::log(width), 0.3, chance(rng, 0.6)}},
                      .merges = true,
                      .curve = "x"};
  if (chance(rng, 0.4)) blueprint.family.constants["alternatives"] = 2;
  if (chance(rng, 0.3)) {
    blueprint.family.constants["lapse"] = 0.02;
  } else {
    blueprint.modelled.push_back({"lambda", between(rng, -4.5, -2), 0.6, chance(rng, 0.5)});
  }
  for (const double step : {-1, 1, 0, -3, 3, -2, 2})
    blueprint.xs.push_back(curve == "weibull" ? std::exp(middle + step * width) : middle + step * width);
  return blueprint;
}

inline Blueprint noisy_curve(Rng& rng, std::string curve, std::vector<Modelled> modelled) {
  const double sigma = log_uniform(rng, 0.2, 2);
  return {.family = {"normal"},
          .response = Blueprint::Response::real,
          .modelled = std::move(modelled),
          .scalars = {{"sigma", sigma}},
          .noise = sigma,
          .curve = std::move(curve)};
}

// A peak on one side looks much like a trough on the other.
inline Blueprint tuning_curve(Rng& rng, const std::string& /*name*/) {
  Blueprint blueprint = noisy_curve(rng, "base + gain * exp(-0.5 * ((x - peak) / exp(width))^2)",
                                    {{"base", 0.5 * rng.normal(), 0.4, true, normal(0, 1)},
                                     {"gain", between(rng, 0.5, 3), 0.3, chance(rng, 0.3), normal(0, 2)},
                                     {"peak", between(rng, 20, 160), 5, chance(rng, 0.2), normal(90, 45)},
                                     {"width", between(rng, 2, 3.2), 0.2, false, normal(2.5, 0.7)}});
  blueprint.xs = {0, 180};
  blueprint.random_xs = true;
  return blueprint;
}

// Absorption and elimination: swapping the rates and rescaling the dose gives the same curve.
inline Blueprint two_rates(Rng& rng, const std::string& /*name*/) {
  Blueprint blueprint =
      noisy_curve(rng, "exp(dose + ka) / (exp(ka) - exp(ke)) * (exp(-exp(ke) * x) - exp(-exp(ka) * x))",
                  {{"dose", between(rng, 2, 3), 0.2, true, normal(3, 2)},
                   {"ka", between(rng, -0.3, 1), 0.2, false, normal(0, 2)},
                   {"ke", between(rng, -2.5, -1), 0.2, chance(rng, 0.2), normal(-1, 2)}});
  blueprint.xs = {1, 8, 0.25, 4, 24, 2, 0.5, 12};
  return blueprint;
}

// Half a turn of the phase makes up for the sign of the gain, and that for the signs of frequency and phase.
inline std::vector<Vector> images_of_wave(const Vector& wave) {
  std::vector<Vector> images;
  for (const double sign : {1, -1}) {
    for (int turns = -4; turns <= 4; ++turns) {
      if (sign < 0 || turns != 0)
        images.push_back(Vector{{wave[0], (turns % 2 == 0 ? sign : -sign) * wave[1], sign * wave[2],
                                 sign * wave[3] + turns * std::numbers::pi}});
    }
  }
  return images;
}

// The likelihood has a side lobe every few tenths of the frequency.
inline Blueprint sinusoid(Rng& rng, const std::string& /*name*/) {
  Blueprint blueprint = noisy_curve(rng, "base + gain * sin(frequency * x + phase)",
                                    {{"base", 0.5 * rng.normal(), 0.4, true, normal(0, 1)},
                                     {"gain", between(rng, 0.5, 2), 0.2, chance(rng, 0.3), normal(1, 1)},
                                     {"frequency", between(rng, 1, 3), 0.1, false, normal(2, 0.7)},
                                     {"phase", rng.normal(), 0.3, false, normal(0, 1)}});
  blueprint.images = images_of_wave;
  blueprint.xs = {0, 10};
  blueprint.random_xs = true;
  return blueprint;
}

}  // namespace trust
