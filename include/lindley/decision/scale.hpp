// What the numbers of a result mean: their units, their transformation, and whether they are differences.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

// With a measure m, such as a response time, a value is  origin + factor * transform(m - shift).
struct Scale {
  enum class Transform {
    identity,
    log,    // the natural one: another base is in `factor`
    power,  // of `exponent`
    logit,  // the measure is then the odds
    other,  // no ratio can be had from it: a probit, say
  };
  enum class Form {
    value,
    difference,   // or a slope: zero is no effect
    interaction,  // a difference of differences, which is no percentage of anything
    ratio,        // of two measures: one is no effect
  };

  std::string units{};  // the measure: "rt", also where the formula has log10(rt)
  Transform transform = Transform::identity;
  Form form = Form::value;
  double origin = 0;
  double factor = 1;
  double exponent = 1;
  double shift = 0;
  std::string shift_parameter{};  // "ndt": a parameter that adds to the shift, ...
  double shift_factor = 1;        // ... times this
  std::string per{};              // the covariate of a slope
  bool is_circular = false;       // an angle in radians, which is averaged and subtracted on the circle

  [[nodiscard]] bool is_change() const { return form == Form::difference || form == Form::interaction; }
  [[nodiscard]] bool is_log() const { return transform == Transform::log; }
  [[nodiscard]] bool is_shifted() const { return shift != 0 || !shift_parameter.empty(); }
  // Whether a difference, divided by `factor`, is the log ratio of two measures, whatever their size.
  [[nodiscard]] bool is_proportional() const { return is_log() && !is_shifted(); }

  // The measure behind a value, given a draw of the shift's parameter, and its log. NaN where there is none.
  [[nodiscard]] LINDLEY_INLINE double measure(double value, double parameter = 0) const;
  [[nodiscard]] LINDLEY_INLINE double log_measure(double value, double parameter = 0) const;

  // The scales of a difference of two such numbers, of one's logarithm, and of its log-odds.
  [[nodiscard]] LINDLEY_INLINE Scale differenced() const;
  [[nodiscard]] LINDLEY_INLINE Scale logged() const;
  [[nodiscard]] LINDLEY_INLINE Scale log_odds() const;

  bool operator==(const Scale&) const = default;
};

// Of an expression's values. Its measure is what is left inside the logarithms, roots, reciprocals and
// arithmetic with constants: rt in `10 * log10(rt + 1)`, and a - b in `log(a - b)`.
LINDLEY_INLINE Scale scale_of(const Expression& expression);

// For an axis: "rt", "log10 rt", "log(rt - ndt)", "log-odds", "rt per unit of age".
LINDLEY_INLINE std::string to_text(const Scale& scale);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/decision/scale.ipp"
#endif
