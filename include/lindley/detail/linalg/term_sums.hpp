// Adds up a formula over arguments that are each a number or a list of numbers.
//
// Lists go through the formula a register at a time, as forward Duals. A tape then gets one node for each
// number that varies, however long the formula is, and none for the data.
#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/core/reverse.hpp"

namespace lindley::detail {

// One number with derivatives, forward or on a tape.
template <class T>
concept VaryingNumber = DualNumber<T> && std::same_as<decltype(T::value), double>;

template <class T>
concept SingleNumber = std::is_arithmetic_v<T> || VaryingNumber<T>;

// A span, a std::vector or array, or an Eigen vector. The elements of libc++'s vector<bool> are not bools.
template <class T>
concept NumberList = std::same_as<T, std::vector<bool>> || requires(const T& list) {
  list.size();
  requires SingleNumber<std::remove_cvref_t<decltype(list[0])>>;
};

template <class T>
concept NumberOrList = SingleNumber<T> || NumberList<T>;

// As a double or a Dual. A single number stands for every element.
template <NumberOrList T>
LINDLEY_HOT auto number_at(const T& numbers, [[maybe_unused]] Index i) {
  if constexpr (std::same_as<T, std::vector<bool>>) {
    return numbers[i] ? 1.0 : 0.0;
  } else if constexpr (NumberList<T>) {
    return number_at(numbers[i], 0);
  } else if constexpr (VaryingNumber<T>) {
    return numbers;
  } else {
    return static_cast<double>(numbers);
  }
}

// A Dual if any of them holds one, and otherwise double.
template <NumberOrList... T>
using CommonNumber = std::common_type_t<decltype(number_at(std::declval<const T&>(), 0))...>;

[[noreturn]] inline void refuse_lengths(const char* function, Index first, Index second) {
  throw Error(std::string(function) + " needs lists of one length, not " + std::to_string(first) + " and " +
              std::to_string(second));
}

// That of the lists among the arguments, or 1 without any.
template <NumberOrList... Arguments>
LINDLEY_HOT Index common_length([[maybe_unused]] const char* function, const Arguments&... arguments) {
  Index length = -1;
  const auto meet = [&]<class T>(const T& argument) {
    if constexpr (NumberList<T>) {
      const auto own = static_cast<Index>(argument.size());
      if (length >= 0 && own != length) refuse_lengths(function, length, own);
      length = own;
    }
  };
  (meet(arguments), ...);
  return length < 0 ? 1 : length;
}

// Whether the test holds for the values of each element in turn.
template <class Test, NumberOrList... Arguments>
LINDLEY_HOT bool holds_throughout(const char* function, const Test& test, const Arguments&... arguments) {
  const Index length = common_length(function, arguments...);
  for (Index i = 0; i < length; ++i) {
    if (!test(value_of(number_at(arguments, i))...)) return false;
  }
  return true;
}

// Argument number `Place` of a formula's `Count`.
template <NumberOrList Argument, int Place, int Count>
class LaneArgument {
 public:
  using Terms = Dual<Lanes, Count>;

  LaneArgument(const Argument& numbers, Index length) : numbers_(numbers), length_(length) {}

  // Lanes beyond the end repeat the last element.
  [[nodiscard]] LINDLEY_HOT auto from(Index first) const {
    Lanes values = 0.0;
    LINDLEY_UNROLL for (Index lane = 0; lane < lane_count; ++lane) {
      values.set(lane, value_of(number_at(numbers_, std::min(first + lane, length_ - 1))));
    }
    if constexpr (varies) {
      return Terms::variable(values, Place);
    } else {
      return values;
    }
  }

  // `links` is a zero that has the sum's derivatives.
  template <SingleNumber Sum>
  LINDLEY_HOT void take_partials(const Terms& terms, Index first, Lanes::Mask is_used, Sum& links) {
    if constexpr (varies && NumberList<Argument>) {
      for (Index i = first; i < std::min(first + lane_count, length_); ++i)
        links = Sum::chain(0, links, 1, numbers_[i], terms.partials[Place][i - first]);
    } else if constexpr (varies) {
      partials_ += select(is_used, terms.partials[Place], Lanes(0.0));
    }
  }
  template <SingleNumber Sum>
  void finish(Sum& links) const {
    if constexpr (VaryingNumber<Argument>) links = Sum::chain(0, links, 1, numbers_, sum(partials_));
  }

 private:
  static constexpr bool varies = VaryingNumber<CommonNumber<Argument>>;

  Lanes partials_ = 0.0;  // of a single number
  const Argument& numbers_;
  Index length_;
};

template <SingleNumber Sum, class Formula, class... Packed>
Sum sum_in_lanes(const Formula& formula, Index length, Packed&&... arguments) {
  Lanes places = 0.0, total = 0.0;
  for (int lane = 0; lane < lane_count; ++lane) places.set(lane, lane);
  Sum links = 0;
  for (Index first = 0; first < length; first += lane_count) {
    const Dual<Lanes, sizeof...(Packed)> terms = formula(arguments.from(first)...);
    const Lanes::Mask is_used = places < static_cast<double>(length - first);
    total += select(is_used, terms.value, Lanes(0.0));
    (arguments.take_partials(terms, first, is_used, links), ...);
  }
  (arguments.finish(links), ...);
  return links + sum(total);
}

template <class Formula, int... Place, NumberOrList... Arguments>
auto sum_over_lists(const Formula& formula, Index length, std::integer_sequence<int, Place...> /*places*/,
                    const Arguments&... arguments) {
  return sum_in_lanes<CommonNumber<Arguments...>>(
      formula, length, LaneArgument<Arguments, Place, sizeof...(Place)>(arguments, length)...);
}

// The formula is generic: it meets doubles or Lanes, and their Duals.
template <class Formula, NumberOrList... Arguments>
LINDLEY_HOT CommonNumber<Arguments...> sum_of_formula([[maybe_unused]] const char* function,
                                                      const Formula& formula, const Arguments&... arguments) {
  if constexpr ((SingleNumber<Arguments> && ...)) {
    return formula(number_at(arguments, 0)...);
  } else {
    return sum_over_lists(formula, common_length(function, arguments...),
                          std::make_integer_sequence<int, sizeof...(Arguments)>(), arguments...);
  }
}

}  // namespace lindley::detail
