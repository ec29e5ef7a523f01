// The one adapter from a family's small struct to a Likelihood.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/family/cells.hpp"

namespace lindley {

// One row's parameters, on their link scales.
using Predictors = std::span<const double>;

// A family written for speed, on the link scale. Its density has two stages: `prepare` does the work that
// depends on the parameters alone, once for a run, and `cell_density` the rest. `cdf` is asked only about
// responses from the support's lower end to below its upper, and whole ones if it is discrete. It may also
// have
//   bool differentiate_run(cells, count, parameters, Dual& result) and differentiate_block(CellBlock), which
//     decline by returning false;
//   successes(), and under its own sigmoid a `differentiate_run` whose last argument is the Precision;
//   void merge(row_cells, cells), if its cells don't merge by adding weights;
//   objection(row), to rows that its support allows;
//   LogCdf<T> log_tails(parameters, Lanes response, Lanes trials), for censoring and truncation, which
//     otherwise differentiate `cdf` numerically;
//   constants `gaussian` and `holds_right_censored`.
template <class K>
concept Kernel = requires(const K kernel, std::span<const Observation> rows, Observation row, RowLanes lanes,
                          Lanes* cell, std::array<Lanes, K::parameter_count> parameters,
                          Predictors predictors, Rng rng) {
  requires K::weight_count <= K::cell_size&& K::cell_size <= Likelihood::largest_cell;
  { kernel.parameters(rows) } -> std::same_as<std::vector<FamilyParameter>>;
  { kernel.write_cell(lanes, cell) } -> std::same_as<Lanes>;
  { kernel.cell_density(kernel.prepare(parameters), cell) } -> std::same_as<Lanes>;
  { kernel.cdf(row, predictors) } -> std::same_as<double>;
  { kernel.mean(row, predictors) } -> std::same_as<double>;
  { kernel.median(row, predictors) } -> std::same_as<double>;
  { kernel.simulate(row, predictors, rng) } -> std::same_as<double>;
};

struct Normal;
struct StudentT;

namespace detail {

// See AnyFamily::takes_standard_errors.
template <class K>
concept KernelWithStandardErrors = std::same_as<K, Normal> || std::same_as<K, StudentT>;

template <Kernel K>
LINDLEY_HOT Lanes::Mask is_muted(const Lanes* cell) {
  Lanes weight = abs(cell[0]);
  LINDLEY_UNROLL for (int i = 1; i < K::weight_count; ++i) weight += abs(cell[i]);
  return weight == 0;
}

}  // namespace detail

// A run's log likelihood with its derivatives, from the kernel's generic density.
template <Kernel K, int N = K::parameter_count>
LINDLEY_HOT Dual<Lanes, N> differentiate_with_duals(const K& kernel, const Lanes* cells, int count,
                                                    const std::array<Lanes, K::parameter_count>& values) {
  using Number = Dual<Lanes, N>;
  std::array<Number, N> parameters;
  LINDLEY_UNROLL for (int i = 0; i < N; ++i) parameters[i] = Number::variable(values[i], i);
  const auto prepared = kernel.prepare(parameters);
  Number total = 0;
  for (int c = 0; c < count; ++c, cells += K::cell_size) {
    total = select(detail::is_muted<K>(cells), total, total + kernel.cell_density(prepared, cells));
  }
  return total;
}

namespace detail {

// The kernel may list fewer parameters than `parameter_count`. The rest are then zero.
template <Kernel K>
class KernelLikelihood final : public Likelihood {
 public:
  KernelLikelihood(K kernel, const AnyFamily& family, std::span<const Observation> rows)
      : Likelihood(family, kernel.parameters(rows), K::cell_size, K::weight_count),
        kernel_(std::move(kernel)) {}

  [[nodiscard]] Gaussian gaussian() const override {
    if constexpr (requires { K::gaussian; }) return K::gaussian;
    return Gaussian::no;
  }

  [[nodiscard]] Successes successes() const override {
    if constexpr (requires { kernel_.successes(); }) return kernel_.successes();
    return Successes::no;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if constexpr (requires { kernel_.objection(row); }) {
      if (auto own = kernel_.objection(row)) return own;
    }
    return Likelihood::objection(row);
  }

  void differentiate(const CellBlock& block) const override {
    if constexpr (requires { &K::differentiate_block; }) {
      if (kernel_.differentiate_block(block)) return;
    }
    // Local copies, since the compiler must assume that a store to Lanes changes anything in memory.
    const std::span<const int> run_lengths = block.run_lengths;
    const auto inputs = first_few(block.parameters);
    const auto outputs = first_few(block.derivatives);
    Lanes* const log_likelihoods = block.log_likelihoods;
    const Lanes* cells = block.cells;
    for (std::size_t run = 0; run < run_lengths.size(); ++run) {
      std::array<Lanes, count> values;
      LINDLEY_UNROLL for (int i = 0; i < count; ++i) values[i] = inputs[i] ? inputs[i][run] : Lanes(0);
      const int length = run_lengths[run];
      const Dual<Lanes, count> result = differentiate_run(cells, length, values, block.precision);
      log_likelihoods[run] = result.value;
      LINDLEY_UNROLL for (int i = 0; i < count; ++i) {
        if (outputs[i]) outputs[i][run] = result.partials[i];
      }
      cells += length * K::cell_size;
    }
  }

  void differentiate_cells(const SingleRun& run) const override {
    const auto prepared = kernel_.prepare(variables(run.parameters));
    const int length = run.count, stride = run.stride, width = run.width();
    const Lanes* cell = run.cells;
    Lanes* result = run.results;
    for (int c = 0; c < length; ++c, cell += stride, result += width) {
      store(select(is_muted<K>(cell), Number(0), kernel_.cell_density(prepared, cell)), width, result);
    }
  }

  [[nodiscard]] bool holds_right_censored() const override {
    return requires { K::holds_right_censored; };
  }
  [[nodiscard]] bool has_tails() const override { return has_log_tails; }

  void differentiate_tails([[maybe_unused]] std::span<const Lanes> values,
                           [[maybe_unused]] const TailCut& cut, [[maybe_unused]] Lanes* lower,
                           [[maybe_unused]] Lanes* upper) const override {
    if constexpr (has_log_tails) {
      const LogCdf<Number> tails = kernel_.log_tails(variables(values), cut.response, cut.trials);
      store(tails.lower, 1 + static_cast<int>(values.size()), lower);
      store(tails.upper, 1 + static_cast<int>(values.size()), upper);
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    const auto inputs = first_few(block.parameters);
    for (std::size_t first = 0; first < block.rows.size(); first += lane_count) {
      std::array<Lanes, count> values;
      LINDLEY_UNROLL for (int i = 0; i < count; ++i) {
        values[i] = inputs[i] ? load_padded(inputs[i], first, block.rows.size()) : Lanes(0);
      }
      std::array<Lanes, K::cell_size> cell;
      const Lanes constant = write_cell({block.rows.subspan(first)}, cell.data());
      const Lanes density = constant + kernel_.cell_density(kernel_.prepare(values), cell.data());
      store_unpadded(density, results, first, block.rows.size());
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      Observation row = block.rows[i];
      if (family_.is_discrete()) row.response = std::floor(row.response);
      results[i] = row.response < support().lower
                       ? 0
                       : (row.response >= support().upper ? 1 : kernel_.cdf(row, row_of(block, i)));
    }
  }
  void mean(const RowBlock& block, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i)
      results[i] = kernel_.mean(block.rows[i], row_of(block, i));
  }
  void median(const RowBlock& block, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i)
      results[i] = kernel_.median(block.rows[i], row_of(block, i));
  }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      results[i] = kernel_.simulate(block.rows[i], row_of(block, i), rng);
    }
  }

 private:
  static constexpr int count = K::parameter_count;
  using Number = Dual<Lanes, count>;
  static constexpr bool has_log_tails = requires(const K kernel, std::array<Number, count> values, Lanes x) {
    kernel.log_tails(values, x, x);
  };

  LINDLEY_HOT static std::array<Number, count> variables(std::span<const Lanes> values) {
    std::array<Number, count> result;
    LINDLEY_UNROLL for (int i = 0; i < count; ++i) {
      result[i] = Number::variable(i < std::ssize(values) ? values[i] : Lanes(0), i);
    }
    return result;
  }

  LINDLEY_HOT static void store(const Number& number, int width, Lanes* result) {
    result[0] = number.value;
    LINDLEY_UNROLL for (int i = 0; i < count; ++i) {
      if (1 + i < width) result[1 + i] = number.partials[i];
    }
  }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    return kernel_.write_cell(rows, cell);
  }

  void merge(std::span<const double> row_cells, std::vector<double>& cells) const override {
    if constexpr (requires { kernel_.merge(row_cells, cells); }) {
      kernel_.merge(row_cells, cells);
    } else {
      Likelihood::merge(row_cells, cells);
    }
  }

  LINDLEY_HOT Dual<Lanes, count> differentiate_run(const Lanes* cells, int length,
                                                   const std::array<Lanes, count>& values,
                                                   Precision precision) const {
    Dual<Lanes, count> result;
    if constexpr (requires { kernel_.differentiate_run(cells, length, values, result, precision); }) {
      if (kernel_.differentiate_run(cells, length, values, result, precision)) return result;
    } else if constexpr (requires { &K::differentiate_run; }) {
      if (kernel_.differentiate_run(cells, length, values, result)) return result;
    }
    return differentiate_with_duals(kernel_, cells, length, values);
  }

  template <class Pointer>
  LINDLEY_HOT static std::array<Pointer, count> first_few(std::span<const Pointer> all) {
    std::array<Pointer, count> result;
    LINDLEY_UNROLL for (int i = 0; i < count; ++i) result[i] = i < std::ssize(all) ? all[i] : nullptr;
    return result;
  }

  static std::array<double, count> row_of(const RowBlock& block, std::size_t row) {
    std::array<double, count> result;
    LINDLEY_UNROLL for (int i = 0; i < count; ++i) {
      result[i] = i < std::ssize(block.parameters) ? block.parameters[i][row] : 0;
    }
    return result;
  }

  K kernel_;
};

// The smallest count at which the CDF reaches one half. By Markov's inequality twice the mean is enough, and
// it is often next to the mean.
template <Kernel K>
double median_count(const K& kernel, Observation row, Predictors predictors) {
  const double mean = kernel.mean(row, predictors);
  double below = -1, enough = std::ceil(2 * std::abs(mean)) + 1;
  for (int step = 0; std::isfinite(enough); ++step) {
    const double beside = below < 0 ? enough - 1 : below + 1;
    row.response = step == 1 ? beside : std::floor(step == 0 ? std::abs(mean) : (below + enough) / 2);
    if (step != 1 && (row.response <= below || row.response >= enough)) break;
    const double probability = row.response < 0 ? 0 : kernel.cdf(row, predictors);
    if (std::isnan(probability)) return probability;
    (probability >= 0.5 ? enough : below) = row.response;
  }
  return enough;
}

// Completes a family's traits with what its kernel knows.
template <Kernel K>
AnyFamily erase_kernel(const K& kernel, AnyFamily family) {
  for (const FamilyParameter& parameter : kernel.parameters({})) {
    if (parameter.role != FamilyParameter::Role::cutpoint) family.formula_names.push_back(parameter.name);
  }
  if constexpr (KernelWithStandardErrors<K>) family.takes_standard_errors = true;
  family.bind = [kernel, traits = family](std::span<const Observation> rows) {
    return std::make_shared<const KernelLikelihood<K>>(kernel, traits, rows);
  };
  return family;
}

}  // namespace detail
}  // namespace lindley
