#pragma once

#include "lindley/detail/engine/data_sum.hpp"

#include "lindley/detail/engine/cells/response_term.hpp"
#include "lindley/detail/engine/effect_terms.hpp"
#include "lindley/detail/engine/sequence/sequence_term.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<DataTerm> data_terms(const AnyModel& model, const LatentLayout& layout) {
  std::vector<DataTerm> terms;
  for (const ResponseRows& rows : response_rows(model)) {
    terms.push_back(model.design().has_state() ? sequence_term(model, rows, layout)
                                               : response_term(pack_cells(model, rows, layout)));
  }
  append_all(terms, effect_terms(model, layout));
  return terms;
}

LINDLEY_INLINE DataSum::DataSum(std::span<const DataTerm> terms, const Population& population, int threads) {
  for (const DataTerm& term : terms) {
    terms_.push_back(term.evaluator(population, threads));
    starts_.push_back(starts_.back() + terms_.back()->curvature_size());
  }
}

LINDLEY_INLINE double DataSum::evaluate(Point& point) {
  double log_likelihood = 0;
  for (const auto& term : terms_) log_likelihood += term->evaluate(point);
  return log_likelihood;
}

LINDLEY_INLINE void DataSum::add_by_level(const Point& point, Index group, Vector& totals) {
  for (const auto& term : terms_) term->add_by_level(point, group, totals);
}

LINDLEY_INLINE void DataSum::add_curvature(const Point& point, Vector& scores, Numbers<double> sums) {
  for (std::size_t t = 0; t < terms_.size(); ++t)
    terms_[t]->add_curvature(point, scores, sums.first(starts_[t + 1]).subspan(starts_[t]));
}

LINDLEY_INLINE Information DataSum::information(Numbers<const double> sums) const {
  Information result = terms_.front()->information(sums.first(starts_[1]));
  for (std::size_t t = 1; t < terms_.size(); ++t) {
    const Information more = terms_[t]->information(sums.first(starts_[t + 1]).subspan(starts_[t]));
    for (std::size_t g = 0; g < result.size(); ++g) result[g].add(more[g]);
  }
  return result;
}

}  // namespace lindley::detail
