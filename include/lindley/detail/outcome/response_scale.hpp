// A response with labels in its user's terms, where the likelihood knows only codes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

// An Error that asks for `resp`, if the model has several responses.
inline void require_one_response(const AnyModel& model) { static_cast<void>(model.response("")); }

LINDLEY_INLINE bool is_nominal(const AnyModel& model);
LINDLEY_INLINE bool is_circular(const AnyModel& model);

// Whether its components are families, each with parameters of its own.
LINDLEY_INLINE bool is_mixture(const AnyModel& model);

// Without what only a formula needs: "rating" for factor(rating), and "1000/rt" for I(1000/rt).
LINDLEY_INLINE std::string plain_response_name(const Design& design);

// The number that each category stands for, if all its labels are numbers; otherwise empty.
LINDLEY_INLINE std::vector<double> category_numbers(const AnyModel& model);

// From the likelihood's codes, which count categories from 1.
LINDLEY_INLINE void express_in_numbers(std::span<const double> category_numbers, std::span<double> codes);

// On the scale of the outcomes: in those numbers, where there are any.
LINDLEY_INLINE Vector observed_responses(const AnyModel& model);

// The response's name, with the meaning of its codes where outcomes are in codes: `acc (1 = error)`.
LINDLEY_INLINE std::string response_title(const AnyModel& model);

// Empty unless the response has two labels, of which this is the success.
LINDLEY_INLINE std::string success_label(const Design& design);

// With two labels, what is modelled is the chance of one of them: `P(acc = correct)`.
LINDLEY_INLINE std::string modelled_response(const Design& design);

// A value as the likelihood codes it, and as its user knows it.
struct ResponseValue {
  double code = 0;
  std::string text{};
};

// `value` is a label if the labels are numbers, and otherwise a code.
LINDLEY_INLINE ResponseValue response_value(const Design& design, double value);
LINDLEY_INLINE ResponseValue response_value(const Design& design, const std::string& label);

// Of a response that is binary or has categories; none for any other.
LINDLEY_INLINE std::vector<ResponseValue> response_categories(const AnyModel& model);

// The column in dec(); empty if the family has no decisions.
LINDLEY_INLINE std::string decision_name(const Design& design);

// What `Outcome::probabilities` are of: the response's categories, or else its decisions.
LINDLEY_INLINE std::string categories_name(const AnyModel& model);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/outcome/response_scale.ipp"
#endif
