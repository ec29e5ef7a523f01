// A model's data terms, and the sum of their log likelihoods.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lindley/detail/engine/data_term.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<DataTerm> data_terms(const AnyModel& model, const LatentLayout& layout);

// Terms that share effects cannot integrate them out one by one, so these integrate nothing out.
class DataSum final : public DataEvaluator {
 public:
  // It refers to the population.
  LINDLEY_INLINE DataSum(std::span<const DataTerm> terms, const Population& population, int threads);

  LINDLEY_INLINE double evaluate(Point& point) override;
  LINDLEY_INLINE void add_by_level(const Point& point, Index group, Vector& totals) override;

  [[nodiscard]] Index curvature_size() const override { return starts_.back(); }
  LINDLEY_INLINE void add_curvature(const Point& point, Vector& scores, Numbers<double> sums) override;
  [[nodiscard]] LINDLEY_INLINE Information information(Numbers<const double> sums) const override;

 private:
  std::vector<std::unique_ptr<DataEvaluator>> terms_;
  std::vector<Index> starts_{0};  // of each term's sums of curvature
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/data_sum.ipp"
#endif
