// Labelled posterior draws, from this library's sampler or any other.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/matrix.hpp"

namespace lindley {

// The draws of one number: a parameter, or anything computed from parameters.
struct Quantity {
  std::string name{};
  Vector values{};  // chain after chain
  int chains = 1;
  std::vector<std::string>
      warnings{};  // why its source can't be trusted; all that derives from it repeats them
};

// Immutable and cheap to copy.
class Draws {
 public:
  Draws() = default;
  // `values` has a column for each name, and its rows are chain after chain.
  LINDLEY_INLINE Draws(std::vector<std::string> names, Matrix values, int chains);

  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& names() const;
  [[nodiscard]] LINDLEY_INLINE const Matrix& values() const;
  [[nodiscard]] LINDLEY_INLINE int chains() const;
  [[nodiscard]] LINDLEY_INLINE Index size() const;  // over all chains

  // The `b_` of a coefficient is optional. An unknown name is an error with a suggestion.
  [[nodiscard]] LINDLEY_INLINE Index position(std::string_view name) const;
  [[nodiscard]] LINDLEY_INLINE Quantity operator[](std::string_view name) const;

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] LINDLEY_INLINE Draws with_warnings(std::vector<std::string> warnings) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
  std::vector<std::string> warnings_;
};

}  // namespace lindley
