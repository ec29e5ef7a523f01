// The left side of the main formula as numbers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/data/table.hpp"
#include "lindley/detail/design/learnt.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/family/family.hpp"

namespace lindley::detail {

struct ResponseCoding {
  std::string name{};
  Expression expression{};            // frozen
  std::vector<std::string> labels{};  // empty for numbers
  int first_value = 0;                // of the first label
  Expression meaning{};  // `expression`, or the formula's own words where a column of that name stands for it
};

// As in R's model frames, a column whose name is the whole left side, such as `log(y)`, stands for it.
LINDLEY_INLINE Expression response_source(const Expression& response, const std::string& name,
                                          const Table& table);

inline bool may_have_labels(const AnyFamily& family) {
  return family.has_categories() || family.response == AnyFamily::Response::binary;
}

// An Error unless the labels have a known order: the alphabet would put "high" below "low".
LINDLEY_INLINE void require_category_order(const Column& column, const std::vector<std::string>& labels);

// `key` tells a model's responses apart, if it has several.
LINDLEY_INLINE ResponseCoding learn_response(const Expression& response, const std::string& key,
                                             const Table& table, const AnyFamily& family, bool has_trials,
                                             Learnt& learnt);
// For a table that lacks it.
LINDLEY_INLINE ResponseCoding planned_response(const Expression& response, const AnyFamily& family);

// NaN where the response is missing.
LINDLEY_INLINE Vector response_values(const ResponseCoding& coding, const Table& table);

// The column that gives these values back.
LINDLEY_INLINE Column response_column(const ResponseCoding& coding, const Vector& values);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/response.ipp"
#endif
