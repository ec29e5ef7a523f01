// What it takes to be a family, and the step from its type to the value that a model holds.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// A user's own family. With parameters a and b, on their natural scales, it has
//   name, parameters (a std::array of FamilyParameter), log_density(y, a, b) for generic arguments,
//   mean(a, b) and simulate(rng, a, b),
// and perhaps median(a, b), cdf(y, a, b), supports(y), scale(DataScale, span of FamilyParameter) and a
// constant `response`.
// If that is Response::count, the number of trials comes just before the parameters in each function.
// A constant `row_columns`, a std::array of names, has it read those columns of the table. Their values come
// just before the parameters too, after any trials.
// Its measure is declared by `discrete`, a bool, or by `point_masses`, an array of responses.
template <class F>
concept CustomFamily = std::copy_constructible<F> && requires(const F family) {
  std::string(family.name);
  requires std::tuple_size<std::remove_cv_t<decltype(F::parameters)>>::value >
  0;
  { family.parameters[0] } -> std::convertible_to<FamilyParameter>;
};

// A shipped family is a kernel with its traits, in one header.
template <class F>
concept KernelFamily = Kernel<F> && requires(const F family) {
  { family.traits() } -> std::same_as<AnyFamily>;
};

// Or, if it is more than one kernel, it erases itself.
template <class F>
concept SelfErasingFamily = requires(const F family) {
  { family.erase() } -> std::same_as<AnyFamily>;
};

template <class F>
concept Family = KernelFamily<F> || SelfErasingFamily<F> || CustomFamily<F>;

#ifdef LINDLEY_PRECOMPILED
AnyFamily family_from(const FamilySpec& spec);  // of catalogue.hpp
#endif

namespace detail {

// Scales that the family left at their defaults are guessed from the responses.
LINDLEY_INLINE void guess_parameter_scales(const DataScale& response, std::span<FamilyParameter> parameters);
LINDLEY_INLINE void complete_custom_parameters(std::span<FamilyParameter> parameters);

template <CustomFamily F>
struct CustomKernel {
  static constexpr int parameter_count = std::tuple_size_v<std::remove_cv_t<decltype(F::parameters)>>;
  static constexpr int column_count = [] {
    if constexpr (requires { F::row_columns; }) {
      return static_cast<int>(std::tuple_size_v<std::remove_cv_t<decltype(F::row_columns)>>);
    }
    return 0;
  }();
  static constexpr int cell_size = 3 + column_count;  // rows; response, trials, columns
  static constexpr int weight_count = 1;
  static constexpr AnyFamily::Response response = [] {
    if constexpr (requires { F::response; }) return F::response;
    return AnyFamily::Response::number;
  }();

  F family;

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    std::vector<FamilyParameter> result(family.parameters.begin(), family.parameters.end());
    const DataScale scale = mean_and_sd(responses_of(rows));
    if constexpr (requires { &F::scale; }) {
      family.scale(scale, std::span(result));
    } else if (response == AnyFamily::Response::number) {
      guess_parameter_scales(scale, result);
    }
    complete_custom_parameters(result);
    return result;
  }

  [[nodiscard]] AnyFamily traits() const {
    AnyFamily result{.spec = {.name = std::string(family.name)},
                     .response = response,
                     .measure = std::nullopt,
                     .is_custom = true};
    if (result.counts_successes()) result.support = {0, infinity};
    if (response == AnyFamily::Response::count) result.additions = {Addition::trials()};
    if constexpr (column_count > 0) {
      for (const auto& column : F::row_columns) result.row_columns.emplace_back(column);
    }
    if constexpr (response != AnyFamily::Response::number) {
      result.measure = BaseMeasure{.discrete = true};
    } else if constexpr (requires { family.point_masses; }) {
      result.measure = BaseMeasure{.point_masses = {family.point_masses.begin(), family.point_masses.end()}};
    } else if constexpr (requires { family.discrete; }) {
      result.measure = BaseMeasure{.discrete = family.discrete};
    }
    return result;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const {
    if (std::ssize(row.columns) < column_count) return "the family reads " + counted(column_count, "column");
    if constexpr (requires { family.supports(row.response); }) {
      if (!family.supports(row.response))
        return "the response " + exact_text(row.response) + " is outside the family's support";
    }
    return std::nullopt;
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response();
    cell[2] = rows[&Observation::trials];
    for (int i = 0; i < column_count; ++i) cell[3 + i] = rows.column(i);
    return 0;
  }

  template <LaneNumber T>
  [[nodiscard]] std::array<T, parameter_count> prepare(std::array<T, parameter_count> values) const {
    for (int i = 0; i < parameter_count; ++i)
      values[i] = apply_inverse_link(family.parameters[i].link, values[i]);
    return values;
  }

  template <LaneNumber T>
  T cell_density(const std::array<T, parameter_count>& values, const Lanes* cell) const {
    const auto density = [&](const auto&... rest) -> T { return family.log_density(cell[1], rest...); };
    const T log_density = std::apply(density, with_row(cell[2], cell + 3, values));
    // NaN, as from the log of a response less a larger shift, means outside the support.
    return select(log_density > T(-infinity), log_density, T(-infinity)) * cell[0];
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors predictors) const {
    const auto call = [&]([[maybe_unused]] auto... values) -> double {
      if constexpr (requires { family.cdf(row.response, values...); })
        return family.cdf(row.response, values...);
      throw lack_of("cdf");
    };
    return std::apply(call, arguments(row, predictors));
  }

  [[nodiscard]] double mean(const Observation& row, Predictors predictors) const {
    return std::apply([&](auto... values) { return family.mean(values...); }, arguments(row, predictors));
  }

  [[nodiscard]] double median(const Observation& row, Predictors predictors) const {
    const auto call = [&]([[maybe_unused]] auto... values) -> double {
      if constexpr (requires { family.median(values...); }) return family.median(values...);
      throw lack_of("median");
    };
    return std::apply(call, arguments(row, predictors));
  }

  double simulate(const Observation& row, Predictors predictors, Rng& rng) const {
    return std::apply([&](auto... values) { return family.simulate(rng, values...); },
                      arguments(row, predictors));
  }

 private:
  [[nodiscard]] Error lack_of(const std::string& function) const {
    return Error("the " + std::string(family.name) + " family has no " + function + "; give it a `" +
                 function + "` function like its `mean`");
  }

  template <PlainNumber Number, class Values>
  static auto with_row([[maybe_unused]] Number trials, const Number* first_column, const Values& values) {
    std::array<Number, column_count> columns{};
    std::copy_n(first_column, column_count, columns.begin());
    if constexpr (response == AnyFamily::Response::count) {
      return std::tuple_cat(std::tuple(trials), columns, values);
    } else {
      return std::tuple_cat(columns, values);
    }
  }

  [[nodiscard]] auto arguments(const Observation& row, Predictors predictors) const {
    std::array<double, parameter_count> values{};
    for (int i = 0; i < parameter_count; ++i)
      values[i] = to_natural_scale(family.parameters[i].link, predictors[i]);
    return with_row(row.trials, row.columns.data(), values);
  }
};

}  // namespace detail

template <Family F>
AnyFamily erase_family(F family = {}) {
  if constexpr (SelfErasingFamily<F>) {
    return family.erase();
  } else if constexpr (KernelFamily<F>) {
#ifdef LINDLEY_PRECOMPILED
    return family_from(family.traits().spec);  // the catalogue has compiled its kernel
#else
    return detail::erase_kernel(family, family.traits());
#endif
  } else {
    const detail::CustomKernel<F> kernel{family};
    return detail::erase_kernel(kernel, kernel.traits());
  }
}

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/erase.ipp"
#endif
