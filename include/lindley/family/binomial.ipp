#pragma once

#include "lindley/family/binomial.hpp"

namespace lindley {
namespace detail {

inline AnyFamily erase_binomial(const std::string& name, Link link, AnyFamily::Response response) {
  AnyFamily traits{.spec = {.name = name, .link = probability_link_name(name, link)},
                   .response = response,
                   .support = {0, infinity},
                   .measure = BaseMeasure{.discrete = true}};
  if (response == AnyFamily::Response::count) traits.additions = {Addition::trials()};
  return erase_kernel(Binomial{link}, traits);
}

}  // namespace detail

LINDLEY_INLINE AnyFamily Binomial::erase() const {
  return detail::erase_binomial("binomial", link, AnyFamily::Response::count);
}

LINDLEY_INLINE AnyFamily Bernoulli::erase() const {
  return detail::erase_binomial("bernoulli", link, AnyFamily::Response::binary);
}

}  // namespace lindley
