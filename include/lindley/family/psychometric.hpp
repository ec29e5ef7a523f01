// Psychometric functions as a family, and the quantities that are reported from them.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/family/family.hpp"

namespace lindley {

// The sigmoid F of z = exp(beta) * (x - alpha). A Weibull is a Gumbel in log(x), so exp(alpha) is its
// threshold.
struct NormalCurve {
  static constexpr std::string_view name = "normal";
};
struct LogisticCurve {
  static constexpr std::string_view name = "logistic";
};
struct GumbelCurve {
  static constexpr std::string_view name = "gumbel";
};  // 1 - exp(-exp(z))
struct WeibullCurve {
  static constexpr std::string_view name = "weibull";
};

template <class C>
concept PsychometricCurve = std::same_as<C, NormalCurve> || std::same_as<C, LogisticCurve> ||
    std::same_as<C, GumbelCurve> || std::same_as<C, WeibullCurve>;

// The curve that a FamilySpec describes. Its functions take the family's parameters on their link scales:
// alpha, beta, then lambda and gamma if they are modelled.
//
// A lapse is a trial answered at random. Yes/no, the proportion is lapse / 2 + (1 - lapse) F. With a guess
// rate, which is 1/n among n alternatives, it is guess + (1 - guess) (1 - lapse) F. A falling
// curve has 1 - F in place of F.
class PsychometricFunction {
 public:
  using Parameters = std::span<const double>;

  LINDLEY_INLINE explicit PsychometricFunction(const FamilySpec& spec);
  static PsychometricFunction from(const FamilySpec& spec) { return PsychometricFunction(spec); }
  // Every curve, rising and falling, for yes/no and for up to eight alternatives.
  LINDLEY_INLINE static std::vector<PsychometricFunction> common_forms(bool with_lapses);

  [[nodiscard]] LINDLEY_INLINE double threshold(Parameters parameters) const;  // the stimulus at z = 0
  // exp(-beta): the SD of a normal curve, and the scale of the others (of a Weibull, in log stimulus).
  [[nodiscard]] LINDLEY_INLINE double sigma(Parameters parameters) const;
  // Both in units of the stimulus, and of F itself: half the way from 25% to 75%, and the way from 5% to 95%.
  [[nodiscard]] LINDLEY_INLINE double jnd(Parameters parameters) const;
  [[nodiscard]] LINDLEY_INLINE double width(Parameters parameters) const;
  // The proportion's derivative in the stimulus at the threshold, guesses and lapses included.
  [[nodiscard]] LINDLEY_INLINE double slope(Parameters parameters) const;
  [[nodiscard]] LINDLEY_INLINE double lapse_rate(Parameters parameters) const;
  [[nodiscard]] LINDLEY_INLINE double guess_rate(Parameters parameters) const;
  [[nodiscard]] LINDLEY_INLINE double proportion(Parameters parameters, double stimulus) const;
  // The stimulus that gives this proportion of successes, lapses included. NaN if the curve never reaches it.
  [[nodiscard]] LINDLEY_INLINE double level(Parameters parameters, double proportion) const;

  [[nodiscard]] bool falls() const { return falling_; }
  [[nodiscard]] bool has_log_stimulus() const { return log_stimulus_; }

  [[nodiscard]] bool models_lapse() const { return !lapse_; }
  [[nodiscard]] bool models_guess() const { return model_guess_; }

  [[nodiscard]] LINDLEY_INLINE std::string equation(const std::string& stimulus) const;

  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;

 private:
  struct Kernel;
  struct OverdispersedKernel;

  [[nodiscard]] int guess_position() const { return lapse_ ? 2 : 3; }
  [[nodiscard]] int curve_parameter_count() const { return guess_position() + (model_guess_ ? 1 : 0); }
  [[nodiscard]] bool symmetric() const { return !guess_ && !model_guess_; }
  LINDLEY_INLINE void check_count(Parameters parameters) const;
  // The lowest proportion, and the distance from it to the highest.
  [[nodiscard]] LINDLEY_INLINE std::pair<double, double> floor_and_range(Parameters parameters) const;

  [[nodiscard]] LINDLEY_INLINE double stimulus_at(Parameters parameters, double height) const;  // of F

  FamilySpec spec_;
  Link sigmoid_ = Link::probit;
  bool log_stimulus_ = false;
  bool model_guess_ = false;
  bool falling_ = false;
  bool overdispersed_ = false;
  std::optional<double> lapse_;
  std::optional<double> guess_;
};

template <PsychometricCurve Curve>
struct Psychometric {
  int alternatives = 0;           // of a forced choice; 0 for yes/no
  std::optional<double> lapse{};  // a fixed rate; otherwise it is inv_logit(lambda)
  std::optional<double> guess{};  // a fixed lower asymptote of a yes/no curve
  bool model_guess = false;       // the lower asymptote is inv_logit(gamma)
  std::optional<bool> falling{};  // by default the curve rises, unless the responses clearly fall
  bool overdispersed = false;     // counts are beta-binomial, with a last parameter phi

  [[nodiscard]] FamilySpec spec() const {
    FamilySpec result{.name = "psychometric", .curve = std::string(Curve::name)};
    if (alternatives != 0) result.constants["alternatives"] = alternatives;
    if (lapse) result.constants["lapse"] = *lapse;
    if (guess) result.constants["guess"] = *guess;
    if (model_guess) result.constants["model_guess"] = 1;
    if (falling) result.constants["falling"] = *falling ? 1 : 0;
    if (overdispersed) result.constants["overdispersed"] = 1;
    return result;
  }
  [[nodiscard]] AnyFamily erase() const { return PsychometricFunction(spec()).erase(); }
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/psychometric.ipp"
#endif
