#pragma once

#include "lindley/predict/response_scale.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"

namespace lindley::detail {

inline std::vector<double> numbers_of_response_labels(const Design& design) {
  std::vector<double> numbers;
  for (const std::string& label : design.response_labels()) {
    if (!std::isfinite(numbers.emplace_back(parse_number(label).value_or(not_a_number)))) return {};
  }
  return numbers;
}

LINDLEY_INLINE std::vector<double> category_numbers(const AnyModel& model) {
  if (!model.design().is_ordinal()) return {};
  std::size_t categories = 1;
  for (const FamilyParameter& parameter : model.likelihood().parameters()) {
    if (parameter.role == FamilyParameter::Role::cutpoint) ++categories;
  }
  std::vector<double> numbers = numbers_of_response_labels(model.design());
  // The family may have been given categories that have no label, or see none of the last labels.
  numbers.resize(numbers.size() < categories ? 0 : categories);
  return numbers;
}

LINDLEY_INLINE Vector observed_responses(const AnyModel& model) {
  Vector values = model.design().rows().response;
  const std::vector<double> numbers = category_numbers(model);
  if (numbers.empty()) return values;
  for (double& value : values) value = numbers[static_cast<std::size_t>(value) - 1];
  return values;
}

LINDLEY_INLINE std::string success_label(const Design& design) {
  return design.is_ordinal() || design.response_labels().empty() ? "" : design.response_labels().back();
}

LINDLEY_INLINE std::string response_title(const AnyModel& model) {
  const Design& design = model.design();
  const std::vector<std::string>& labels = design.response_labels();
  if (labels.empty() || !category_numbers(model).empty()) return design.response_name();
  if (!design.is_ordinal()) return design.response_name() + " (1 = " + success_label(design) + ")";
  return design.response_name() + " (as positions, from 1 = " + labels.front() + " to " +
         std::to_string(labels.size()) + " = " + labels.back() + ")";
}

LINDLEY_INLINE ResponseValue response_value(const Design& design, double value) {
  const std::vector<std::string>& labels = design.response_labels();
  const double first_code = design.is_ordinal() ? 1 : 0;
  double position = value - first_code;
  if (const std::vector<double> numbers = numbers_of_response_labels(design); !numbers.empty()) {
    const auto found = std::find(numbers.begin(), numbers.end(), value);
    if (found == numbers.end()) {
      throw Error(design.response_name() + " has no category " + exact_text(value) + "; it has " +
                  joined(labels, ", "));
    }
    position = static_cast<double>(found - numbers.begin());
  }
  const bool has_label =
      position >= 0 && position < static_cast<double>(labels.size()) && position == std::floor(position);
  if (!has_label) return {value, exact_text(value)};
  return {position + first_code, labels[static_cast<std::size_t>(position)]};
}

}  // namespace lindley::detail
