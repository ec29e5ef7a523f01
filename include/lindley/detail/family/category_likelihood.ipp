#pragma once

#include "lindley/detail/family/category_likelihood.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE int stated_categories(const FamilySpec& spec, int most) {
  const auto found = spec.constants.find("categories");
  if (found == spec.constants.end()) return 0;
  if (!is_count(found->second) || found->second < 2 || found->second > most) {
    throw Error("\"categories\" must be a whole number from 2 to " + std::to_string(most) + ", not " +
                exact_text(found->second));
  }
  return static_cast<int>(found->second);
}

LINDLEY_INLINE CategoryLikelihood::CategoryLikelihood(const AnyFamily& family,
                                                      std::vector<FamilyParameter> parameters, int categories,
                                                      int cell_size, int weight_count)
    : Likelihood(family, std::move(parameters), cell_size, weight_count), categories_(categories) {
  family_.support = {1, static_cast<double>(categories)};
}

LINDLEY_INLINE void CategoryLikelihood::accumulate_logs(std::span<Lanes> values) {
  Lanes total = 0;
  for (Lanes& value : values) value = total += exp(value);
  for (Lanes& value : values) value /= total;
}

LINDLEY_INLINE Lanes CategoryLikelihood::quantile_in(std::span<const Lanes> cdf, Lanes probability) {
  Lanes category = 1;
  for (const Lanes at_most_this : cdf) category += select(at_most_this < probability, 1, 0);
  return select(is_nan(cdf.back()), not_a_number, category);
}

LINDLEY_INLINE Lanes CategoryLikelihood::log_probability_of(Lanes category,
                                                            std::span<const Lanes> log_probabilities) {
  Lanes result = -infinity, each = 0;
  for (const Lanes value : log_probabilities) result = select(category == (each += 1), value, result);
  return select(is_nan(result), -infinity, result);
}

template <std::invocable<std::size_t, std::span<const Lanes>> Summary>
void CategoryLikelihood::summarise(const RowBlock& block, double* results, const Summary& of_cdf) const {
  CategoryLanes room;
  const std::span<Lanes> values(room.data(), categories_);
  for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
    write_log_probabilities(block, first, values.data());
    accumulate_logs(values);
    store_unpadded(of_cdf(first, values), results, first, block.rows.size());
  }
}

LINDLEY_INLINE void CategoryLikelihood::log_density(const RowBlock& block, double* results) const {
  CategoryLanes values;
  for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
    write_log_probabilities(block, first, values.data());
    const Lanes category = RowLanes{block.rows.subspan(first)}.response();
    store_unpadded(log_probability_of(category, {values.data(), categories_}), results, first,
                   block.rows.size());
  }
}

LINDLEY_INLINE void CategoryLikelihood::cdf(const RowBlock& block, double* results) const {
  summarise(block, results, [&](std::size_t first, std::span<const Lanes> values) {
    const Lanes response = RowLanes{block.rows.subspan(first)}.response();
    Lanes result = select(is_nan(response), response, 0), each = 0;
    for (const Lanes value : values) result = select(response >= (each += 1), value, result);
    return result;
  });
}

LINDLEY_INLINE void CategoryLikelihood::mean(const RowBlock& block, double* results) const {
  summarise(block, results, [](std::size_t /*first*/, std::span<const Lanes> values) {
    Lanes result = 1;
    for (const Lanes value : values) result += 1 - value;
    return result;
  });
}

LINDLEY_INLINE void CategoryLikelihood::quantiles(const RowBlock& block, double* values) const {
  summarise(block, values, [&](std::size_t first, std::span<const Lanes> of_categories) {
    return quantile_in(of_categories, load_padded(values, first, block.rows.size()));
  });
}

LINDLEY_INLINE void CategoryLikelihood::median(const RowBlock& block, double* results) const {
  std::fill_n(results, block.rows.size(), 0.5);
  quantiles(block, results);
}

LINDLEY_INLINE void CategoryLikelihood::simulate(const RowBlock& block, Rng& rng, double* results) const {
  std::generate_n(results, block.rows.size(), [&rng] { return rng.uniform(); });
  quantiles(block, results);
}

}  // namespace lindley::detail
