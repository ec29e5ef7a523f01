// What a user's own density is handed: its parameters by name, and the means to mark its results.
#pragma once

#include <concepts>
#include <span>
#include <string_view>
#include <type_traits>

#include "lindley/core/reverse.hpp"
#include "lindley/detail/linalg/term_sums.hpp"
#include "lindley/detail/sampler/density_record.hpp"
#include "lindley/sampler/unknowns.hpp"

namespace lindley {

template <class T>
concept ModelNumber = std::same_as < std::remove_const_t<T>,
double > || DualNumber<std::remove_const_t<T>>;

// A number for each value of a model's parameters, found by name.
template <ModelNumber Number>
class ByName {
 public:
  // Without a record, as while sampling, `observation` and `keep` cost one test each.
  ByName(const detail::UnknownSpace& space, Number* numbers, detail::DensityRecord* record = nullptr)
      : space_(&space), numbers_(numbers), record_(record) {}

  LINDLEY_HOT Number& operator[](std::string_view name) const {
    return numbers_[detail::scalar_position(space_->block(name))];
  }
  [[nodiscard]] LINDLEY_HOT std::span<Number> vector(std::string_view name) const {
    const auto& block = space_->block(name);
    return {numbers_ + block.first_value, static_cast<std::size_t>(block.values)};
  }
  // Any element of a correlation matrix, counting from 0.
  [[nodiscard]] std::remove_const_t<Number> correlation(std::string_view name, Index row,
                                                        Index column) const {
    const auto position = detail::correlation_position(space_->block(name), row, column);
    return position ? numbers_[*position] : Number(1.0);
  }

  // Marks the log likelihood of one more observation, for cross-validation. Add the result to the log
  // density: it is the term itself, unless a refit leaves this observation out.
  template <detail::SingleNumber Term>
  [[nodiscard]] LINDLEY_HOT Term observation(const Term& term) const {
    return record_ == nullptr ? term : observation(record_->observations(), term);
  }
  // Terms with the same number, counting from 0, are left out together: a participant's trials, say.
  template <detail::SingleNumber Term>
  [[nodiscard]] LINDLEY_HOT Term observation(std::integral auto number, const Term& term) const {
    if (record_ == nullptr) [[likely]] {
      return term;
    }
    return record_->observe(static_cast<Index>(number), value_of(detail::number_at(term, 0))) ? term
                                                                                              : Term(0);
  }

  // Adds a number or a list to the draws. Each call of the density must keep the same names in the same
  // order.
  template <detail::NumberOrList Values>
  LINDLEY_HOT void keep(std::string_view name, const Values& values) const {
    if (record_ == nullptr) return;
    if constexpr (detail::NumberList<Values>) {
      for (Index i = 0; i < std::ssize(values); ++i) keep(name, i, detail::number_at(values, i));
    } else {
      record_->keep(name, std::nullopt, value_of(detail::number_at(values, 0)));
    }
  }
  // One element of a list, counting from 0.
  LINDLEY_HOT void keep(std::string_view name, std::integral auto element,
                        const detail::SingleNumber auto& value) const {
    if (record_ != nullptr)
      record_->keep(name, static_cast<Index>(element), value_of(detail::number_at(value, 0)));
  }

 private:
  const detail::UnknownSpace* space_;
  Number* numbers_;
  detail::DensityRecord* record_;
};

}  // namespace lindley
