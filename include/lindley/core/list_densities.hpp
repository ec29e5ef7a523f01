// Sums of lists, and the log densities that take a list as a whole, for models of the user's own.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <string>
#include <vector>

#include "lindley/core/log_densities.hpp"
#include "lindley/detail/linalg/correlation.hpp"

namespace lindley {

template <detail::NumberList List>
detail::CommonNumber<List> sum(const List& list) {
  detail::CommonNumber<List> total = 0;
  for (Index i = 0; i < std::ssize(list); ++i) total += detail::number_at(list, i);
  return total;
}

// For lists that hold parameters; special.hpp has the form for doubles.
template <detail::NumberList List>
requires DualNumber<detail::CommonNumber<List>> detail::CommonNumber<List> log_sum_exp(const List& terms) {
  double largest = -infinity;
  for (Index i = 0; i < std::ssize(terms); ++i) largest = max(largest, terms[i].value);
  if (!std::isfinite(largest)) return largest;
  detail::CommonNumber<List> total = 0;
  for (Index i = 0; i < std::ssize(terms); ++i) {
    if (terms[i].value > -infinity) total += exp(terms[i] - largest);
  }
  return largest + log(total);
}

namespace detail {

inline void require_category(const char* function, Index category, Index count) {
  if (category < 0 || category >= count) {
    refuse_data(function,
                "a category from 0 to " + std::to_string(count - 1) + ", not " + std::to_string(category));
  }
}

}  // namespace detail

// The lower Cholesky factor L of a correlation matrix. If z has independent standard normal elements, L z has
// those correlations.
template <detail::SingleNumber Number>
class CorrelationFactor {
 public:
  // From the correlations below the diagonal, row by row, as `p.vector` gives them.
  template <detail::NumberList List>
  explicit CorrelationFactor(const List& pairs) {
    while (detail::correlation_count(size_) < std::ssize(pairs)) ++size_;
    if (detail::correlation_count(size_) != std::ssize(pairs))
      throw Error("no correlation matrix has " + std::to_string(pairs.size()) + " values below its diagonal");
    lower_.reserve(detail::correlation_count(size_ + 1));
    for (Index row = 0; row < size_; ++row) {
      for (Index column = 0; column <= row; ++column) {
        Number rest = column == row ? 1.0 : detail::number_at(pairs, detail::correlation_count(row) + column);
        for (Index k = 0; k < column; ++k) rest -= (*this)(row, k) * (*this)(column, k);
        lower_.push_back(column == row ? sqrt(rest) : rest / (*this)(column, column));
      }
    }
  }

  [[nodiscard]] Index rows() const { return size_; }
  // Any element, counting from 0.
  Number operator()(Index row, Index column) const {
    detail::require_category("a correlation factor's row", row, size_);
    detail::require_category("a correlation factor's column", column, size_);
    return column > row ? Number(0) : lower_[detail::correlation_count(row + 1) + column];
  }

 private:
  Index size_ = 1;
  std::vector<Number> lower_;
};

template <detail::NumberList List>
CorrelationFactor(const List&) -> CorrelationFactor<detail::CommonNumber<List>>;

namespace detail::densities {

auto dot_product(const NumberList auto& left, const NumberList auto& right) {
  const Index length = common_length("dot_product", left, right);
  decltype(number_at(left, 0) * number_at(right, 0)) total = 0;
  for (Index i = 0; i < length; ++i) total += number_at(left, i) * number_at(right, i);
  return total;
}

// The softmax rule. Categories count from 0.
template <NumberList List>
CommonNumber<List> categorical_logit_lpmf(Index category, const List& scores) {
  require_category("categorical_logit_lpmf", category, std::ssize(scores));
  if constexpr (DualNumber<CommonNumber<List>>) {
    return scores[category] - log_sum_exp(scores);
  } else {
    double total = -infinity;
    for (Index i = 0; i < std::ssize(scores); ++i) total = log_sum_exp(total, number_at(scores, i));
    return number_at(scores, category) - total;
  }
}

// Categories count from 0, and there is one more of them than of the cutpoints. With F the logistic CDF,
//     F(b) - F(a) = F(b) F(-a) (1 - exp(a - b)),   in which nothing cancels.
template <SingleNumber Location, NumberList List>
CommonNumber<Location, List> ordered_logistic_lpmf(Index category, const Location& location,
                                                   const List& cutpoints) {
  const Index last = std::ssize(cutpoints);
  require_category("ordered_logistic_lpmf", category, last + 1);
  CommonNumber<Location, List> total = 0;
  if (category < last) total -= log1p_exp(number_at(location, 0) - number_at(cutpoints, category));
  if (category > 0) total -= log1p_exp(number_at(cutpoints, category - 1) - number_at(location, 0));
  if (category > 0 && category < last)
    total += log1m_exp(number_at(cutpoints, category - 1) - number_at(cutpoints, category));
  return total;
}

// A single concentration serves every share.
template <NumberList List, NumberOrList Concentrations>
CommonNumber<List, Concentrations> dirichlet_lpdf(const List& shares, const Concentrations& concentrations) {
  const Index length = common_length("dirichlet_lpdf", shares, concentrations);
  if (!are_positive(concentrations) || std::abs(value_of(sum(shares)) - 1) > 1e-8) return not_a_number;
  if (!are_positive(shares)) return -infinity;
  CommonNumber<List, Concentrations> total = 0;
  CommonNumber<Concentrations> all = 0;
  for (Index i = 0; i < length; ++i) {
    const auto alpha = number_at(concentrations, i);
    total += (alpha - 1) * log(number_at(shares, i)) - log_gamma(alpha);
    all += alpha;
  }
  return total + log_gamma(all);
}

// Of the correlations below the diagonal, row by row:  (shape - 1) log det R + constant.
template <NumberList List>
CommonNumber<List> lkj_corr_lpdf(const List& pairs, double shape) {
  if (!(shape > 0)) return not_a_number;
  const CorrelationFactor factor(pairs);
  CommonNumber<List> total = free_lkj_constant(factor.rows(), shape);
  for (Index row = 1; row < factor.rows(); ++row) total += 2 * (shape - 1) * log(factor(row, row));
  return total;
}

}  // namespace detail::densities
}  // namespace lindley
