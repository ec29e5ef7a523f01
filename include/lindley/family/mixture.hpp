// Mixtures of any families, a user's too. Each component's parameters carry its number: mu1, sigma1, mu2, ...
// The weights theta1, theta2, ... follow them.
#pragma once

#include <concepts>
#include <tuple>
#include <utility>
#include <vector>

#include "lindley/family/erase.hpp"

namespace lindley {

// Two or more, with one measure.
LINDLEY_INLINE AnyFamily mixture_of(const std::vector<AnyFamily>& components);

namespace detail {

LINDLEY_INLINE AnyFamily uniform_component(std::vector<double> bounds);
LINDLEY_INLINE Error lone_uniform();

}  // namespace detail

// A component without parameters, for guesses and contaminants. Without bounds it spans the responses of the
// family beside it, if they have two ends: the circle, the categories, or a row's trials.
struct Uniform {
  std::vector<double> bounds{};

  [[nodiscard]] AnyFamily erase() const { return detail::uniform_component(bounds); }
};

// As in Mixture{Normal{}, Normal{}}.
template <Family... Components>
class Mixture {
 public:
  Mixture() requires(std::default_initializable<Components>&&...) = default;
  explicit Mixture(Components... components) : components_(std::move(components)...) {}

  [[nodiscard]] AnyFamily erase() const {
    return std::apply([](const auto&... each) { return mixture_of({erase_family(each)...}); }, components_);
  }

 private:
  std::tuple<Components...> components_{};
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/mixture.ipp"
#endif
