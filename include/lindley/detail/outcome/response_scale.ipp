#pragma once

#include "lindley/detail/outcome/response_scale.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE bool is_nominal(const AnyModel& model) {
  return model.likelihood().traits().response == AnyFamily::Response::nominal;
}

LINDLEY_INLINE bool is_circular(const AnyModel& model) {
  const Support& support = model.likelihood().support();
  return support.lower == -std::numbers::pi && support.upper == std::numbers::pi;
}

LINDLEY_INLINE bool is_mixture(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  return !model.likelihood().components().empty() && (!family.main_names.empty() || family.has_stimulus);
}

inline bool codes_categories(const Design& design) {
  return design.is_ordinal() || !design.family_use().categories.empty();
}

inline std::vector<double> numbers_of_response_labels(const Design& design) {
  std::vector<double> numbers;
  for (const std::string& label : design.response_labels()) {
    if (!std::isfinite(numbers.emplace_back(parse_number(label).value_or(not_a_number)))) return {};
  }
  return numbers;
}

LINDLEY_INLINE std::vector<double> category_numbers(const AnyModel& model) {
  require_one_response(model);
  if (!codes_categories(model.design())) return {};
  const std::size_t categories = response_categories(model).size();
  std::vector<double> numbers = numbers_of_response_labels(model.design());
  // The family may have been given categories that have no label, or see none of the last labels.
  numbers.resize(numbers.size() < categories ? 0 : categories);
  return numbers;
}

LINDLEY_INLINE void express_in_numbers(std::span<const double> category_numbers, std::span<double> codes) {
  if (category_numbers.empty()) return;
  for (double& code : codes) {
    if (!std::isnan(code)) code = category_numbers[static_cast<std::size_t>(code) - 1];
  }
}

LINDLEY_INLINE Vector observed_responses(const AnyModel& model) {
  Vector values = model.design().rows().response;
  express_in_numbers(category_numbers(model), Numbers<double>(values));
  return values;
}

LINDLEY_INLINE std::string success_label(const Design& design) {
  return codes_categories(design) || design.response_labels().empty() ? "" : design.response_labels().back();
}

LINDLEY_INLINE std::string plain_response_name(const Design& design) {
  const std::string& name = design.response_name();
  if (!name.ends_with(')') || name.find(',') != std::string::npos) return name;
  for (const std::string start : {"I(", "factor(", "as.factor(", "ordered("}) {
    if (!name.starts_with(start)) continue;
    std::string inside = name.substr(start.size(), name.size() - start.size() - 1);
    // In I(a) / I(b), the last bracket closes another call.
    if (inside.find('(') <= inside.find(')')) return inside;
  }
  return name;
}

LINDLEY_INLINE std::string modelled_response(const Design& design) {
  const std::string success = success_label(design);
  return success.empty() ? plain_response_name(design)
                         : "P(" + design.response_name() + " = " + success + ")";
}

LINDLEY_INLINE std::string response_title(const AnyModel& model) {
  const Design& design = model.design();
  const std::vector<std::string>& labels = design.response_labels();
  std::string name = plain_response_name(design);
  if (labels.empty() || !category_numbers(model).empty()) return name;
  if (!codes_categories(design)) return name + " (1 = " + success_label(design) + ")";
  return name + " (as positions, from 1 = " + labels.front() + " to " + std::to_string(labels.size()) +
         " = " + labels.back() + ")";
}

LINDLEY_INLINE ResponseValue response_value(const Design& design, double value) {
  const std::vector<std::string>& labels = design.response_labels();
  const double first_code = codes_categories(design) ? 1 : 0;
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

LINDLEY_INLINE ResponseValue response_value(const Design& design, const std::string& label) {
  if (const auto number = parse_number(label)) return response_value(design, *number);
  const Index position = position_of(label, design.response_labels(), "category");
  return {static_cast<double>(position + (codes_categories(design) ? 1 : 0)), label};
}

LINDLEY_INLINE std::vector<ResponseValue> response_categories(const AnyModel& model) {
  const Design& design = model.design();
  const bool is_binary = model.likelihood().traits().counts_successes() && !design.rows().has_trials();
  const double highest = model.likelihood().support().upper;
  const Index count =
      codes_categories(design) && highest < infinity ? std::lround(highest) : (is_binary ? 2 : 0);
  std::vector<ResponseValue> categories;
  for (Index i = 0; i < count; ++i) {
    const auto code = static_cast<double>(codes_categories(design) ? i + 1 : i);
    categories.push_back(
        {code, i < std::ssize(design.response_labels()) ? design.response_labels()[i] : exact_text(code)});
  }
  return categories;
}

LINDLEY_INLINE std::string decision_name(const Design& design) {
  for (const AdditionCoding& coding : design.plan().additions) {
    if (coding.addition.member == &Observation::decision) return coding.name;
  }
  return "";
}

LINDLEY_INLINE std::string categories_name(const AnyModel& model) {
  return response_categories(model).empty() ? decision_name(model.design()) : model.design().response_name();
}

}  // namespace lindley::detail
