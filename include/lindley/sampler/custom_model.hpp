// A user's own model: named parameters and a log density of their values.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lindley/core/dual.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/sampler/unknowns.hpp"

namespace lindley {

template <class T>
concept ModelNumber = std::same_as < std::remove_const_t<T>,
double > || DualNumber<std::remove_const_t<T>>;

// A number for each value of a model's parameters, found by name.
template <ModelNumber Number>
class ByName {
 public:
  ByName(const detail::UnknownSpace& space, Number* numbers) : space_(&space), numbers_(numbers) {}

  Number& operator[](std::string_view name) const {
    return numbers_[detail::scalar_position(space_->block(name))];
  }
  [[nodiscard]] std::span<Number> vector(std::string_view name) const {
    const auto& block = space_->block(name);
    return {numbers_ + block.first_value, static_cast<std::size_t>(block.values)};
  }
  // Any element of a correlation matrix, counting from 0.
  [[nodiscard]] std::remove_const_t<Number> correlation(std::string_view name, Index row,
                                                        Index column) const {
    const auto position = detail::correlation_position(space_->block(name), row, column);
    return position ? numbers_[*position] : Number(1.0);
  }

 private:
  const detail::UnknownSpace* space_;
  Number* numbers_;
};

// A LogDensity on unconstrained space that keeps every Jacobian, so its integral is the model's evidence.
// Chains call the user's function at the same time.
class CustomModel {
 public:
  using Values = ByName<const double>;
  using Slopes = ByName<double>;
  using Differentiated = Dual<double, 8>;
  struct Scratch {
    Vector values, slopes;
    std::vector<Differentiated> duals;
  };

  // The function adds its derivatives to the slopes, which begin at zero.
  LINDLEY_INLINE CustomModel(const std::vector<Unknown>& unknowns,
                             std::function<double(const Values&, const Slopes&)> with_gradient);
  // The function is generic in its number type, and is called once for every 8 values, up to 2,000.
  LINDLEY_INLINE CustomModel(const std::vector<Unknown>& unknowns,
                             std::function<Differentiated(const ByName<const Differentiated>&)> generic);

  [[nodiscard]] Index dimension() const { return space_.dimension(); }
  [[nodiscard]] static Scratch scratch() { return {}; }
  LINDLEY_INLINE double log_density(const Vector& position, Vector& gradient, Scratch& scratch) const;

  [[nodiscard]] const std::vector<std::string>& names() const { return space_.names(); }
  [[nodiscard]] LINDLEY_INLINE Vector constrain(const Vector& position) const;
  // The positions of the model's draws, a row for each.
  [[nodiscard]] LINDLEY_INLINE Matrix unconstrain(const Draws& draws) const;
  // NaN where the values leave it open.
  [[nodiscard]] LINDLEY_INLINE Vector partial_position(const std::map<std::string, double>& values) const;

 private:
  LINDLEY_INLINE double differentiate(Scratch& scratch) const;

  detail::UnknownSpace space_;
  std::function<double(const Values&, const Slopes&)> with_gradient_;
  std::function<Differentiated(const ByName<const Differentiated>&)> generic_;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/custom_model.ipp"
#endif
