// Named parameters with constraints, and their map from unconstrained space.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/matrix.hpp"

namespace lindley {

// A parameter of a user's own model. With a size, it is a vector.
struct Unknown {
  enum class Kind { bounded, ordered, simplex, correlation };

  std::string name{};
  Kind kind = Kind::bounded;
  std::optional<Index> size{};
  double lower = -infinity;
  double upper = infinity;

  LINDLEY_INLINE static Unknown real(std::string name, std::optional<Index> size = {});
  LINDLEY_INLINE static Unknown positive(std::string name, std::optional<Index> size = {});
  LINDLEY_INLINE static Unknown interval(std::string name, double lower, double upper,
                                         std::optional<Index> size = {});
  LINDLEY_INLINE static Unknown ordered(std::string name, Index size);
  LINDLEY_INLINE static Unknown simplex(std::string name, Index size);
  // A matrix with `size` rows. Its values are those below the diagonal, row by row.
  LINDLEY_INLINE static Unknown correlation(std::string name, Index size);
};

namespace detail {

class UnknownSpace {
 public:
  struct Block {
    Unknown unknown;
    Index first_value, values, first_free, free;
  };

  LINDLEY_INLINE explicit UnknownSpace(const std::vector<Unknown>& unknowns);

  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }  // of the values
  // Densities ask in their loops. Inlined, a literal name is compared in an instruction or two.
  [[nodiscard, gnu::always_inline]] const Block& block(std::string_view name) const {
    for (const Block& each : blocks_) {
      if (each.unknown.name == name) return each;
    }
    refuse_name(name);
  }

  // Returns the log Jacobian. That of a simplex is for all its values but the last.
  LINDLEY_INLINE double constrain(const Vector& position, Vector& values) const;
  // The gradient of the log Jacobian plus a function whose derivatives in the values are `slopes`.
  LINDLEY_INLINE void pull_back(const Vector& position, const Vector& values, const Vector& slopes,
                                Vector& gradient) const;
  // Values that are NaN are left open, and give NaN. Those that break their constraint are an Error.
  [[nodiscard]] LINDLEY_INLINE Vector unconstrain(const Vector& values) const;
  // NaN where none is given. A vector's name stands for all its elements.
  [[nodiscard]] LINDLEY_INLINE Vector values_by_name(const std::map<std::string, double>& given) const;

 private:
  [[noreturn]] LINDLEY_INLINE void refuse_name(std::string_view name) const;

  std::vector<Block> blocks_;
  std::vector<std::string> block_names_, names_;
  Index dimension_ = 0;
};

// These throw an Error that says how the parameter should be read.
[[noreturn]] LINDLEY_INLINE void refuse_as_scalar(const UnknownSpace::Block& block);
inline Index scalar_position(const UnknownSpace::Block& block) {
  if (block.unknown.size) refuse_as_scalar(block);
  return block.first_value;
}
LINDLEY_INLINE std::optional<Index> correlation_position(const UnknownSpace::Block& block, Index row,
                                                         Index column);  // none on the diagonal

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/unknowns.ipp"
#endif
