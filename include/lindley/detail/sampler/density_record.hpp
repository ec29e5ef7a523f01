// What one call of a user's density marks beside its value: observations, and quantities to keep.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley::detail {

class DensityRecord {
 public:
  // Before each call. Once a call has kept its quantities, later ones must keep the same.
  LINDLEY_INLINE void begin(std::optional<Index> left_out);
  // After it: an Error if the observations' numbers have a gap, or the quantities have changed.
  LINDLEY_INLINE void finish();

  // Returns whether the term counts toward the density.
  LINDLEY_INLINE bool observe(Index number, double term);
  LINDLEY_INLINE void keep(std::string_view name, std::optional<Index> element, double value);

  [[nodiscard]] Index observations() const { return std::ssize(log_likelihoods_); }
  [[nodiscard]] const std::vector<double>& log_likelihoods() const { return log_likelihoods_; }

  [[nodiscard]] const std::vector<double>& kept() const { return kept_; }
  // The places in `kept` by name, since one loop often fills several lists, and the name at a place.
  [[nodiscard]] LINDLEY_INLINE std::vector<Index> kept_order() const;
  [[nodiscard]] LINDLEY_INLINE std::string kept_name(Index place) const;

 private:
  struct Key {
    std::string name;
    std::optional<Index> element;
  };

  [[noreturn]] LINDLEY_INLINE static void refuse_change(std::string_view name);

  std::optional<Index> left_out_;
  std::vector<double> log_likelihoods_;
  std::vector<bool> has_term_;
  std::vector<Key> keys_;
  bool knows_keys_ = false;
  std::vector<double> kept_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/density_record.ipp"
#endif
