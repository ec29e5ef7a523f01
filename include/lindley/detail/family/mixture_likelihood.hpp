// A mixture's density is sum_k w_k f_k(y), where w = softmax(theta). With r_k = w_k f_k / sum the probability
// that component k gave the row, its logarithm has the derivatives
//   r_k d log f_k  for the component's own parameters,  and  r_k - w_k  for theta_k.
#pragma once

#include <cmath>
#include <numeric>

#include "lindley/detail/family/rounding.hpp"
#include "lindley/detail/family/row_distribution.hpp"
#include "lindley/detail/family/wrapped_likelihood.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/cells.hpp"

namespace lindley::detail {

struct MixtureComponent {
  SharedLikelihood likelihood;
  std::size_t first_column = 0;  // of a row's `columns`, where its own begin
  int theta = -1;                // the position of its weight; the reference has none, and a theta of zero
};

// A cell is a count of equal rows, and then for each component the constant of its log density, the first
// cutpoint that it reads, and its own cell for one such row. The constant is minus infinity outside its
// support.
class MixtureLikelihood final : public Likelihood {
 public:
  // The parameters are those of each component in turn, and then the weights.
  MixtureLikelihood(const AnyFamily& family, const std::vector<MixtureComponent>& components,
                    std::vector<FamilyParameter> parameters, std::span<const Observation> rows)
      : Likelihood(family, std::move(parameters), size_of_cell(components), 1) {
    refuse_too_many_parameters(*this);
    if (family_.measure && !family_.is_discrete() && family_.measure->point_masses.empty())
      highest_ = highest_log_density(rows) + std::log(family_.measure->unit);
    family_.support = {infinity, -infinity};
    std::size_t first_parameter = 0;
    int place = 1;
    for (const MixtureComponent& component : components) {
      const Likelihood& own = *component.likelihood;
      parts_.push_back({component, first_parameter, own.parameters().size(), place,
                        own.first_cutpoint_of({.response = 1}).has_value(),
                        muted_cell(own, rows_for(component, rows))});
      first_parameter += own.parameters().size();
      place += Place::cell + own.cell_size();
      family_.support = {std::min(support().lower, own.support().lower),
                         std::max(support().upper, own.support().upper)};
      family_.spec.constants.insert(own.spec().constants.begin(), own.spec().constants.end());
    }
  }

  [[nodiscard]] std::vector<std::string> components() const override {
    return mapped(parts_, [](const Part& part) { return part.likelihood->spec().name; });
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    std::vector<std::string> reasons;
    for (const Part& part : parts_) {
      const std::optional<std::string> own = part.likelihood->objection(row_for(part, row));
      if (!own) return std::nullopt;
      append_new(reasons, std::array{*own});
    }
    return joined(reasons, ", and ");
  }

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    std::vector<double> row_cells;
    for (const Observation& whole : rows) {
      row_cells.push_back(1);
      for (const Part& part : parts_) {
        const Observation row = row_for(part, whole);
        const std::size_t place = row_cells.size();
        row_cells.insert(row_cells.end(), {-infinity, 0});
        if (!can_give(part, row)) {
          append_all(row_cells, part.muted);
          continue;
        }
        const double constant = append_row_cell(*part.likelihood, row, part.muted, row_cells);
        row_cells[place + Place::constant] = constant;
        row_cells[place + Place::cutpoint] = part.likelihood->first_cutpoint_of(row).value_or(0);
      }
    }
    merge(row_cells, cells);
    return 0;
  }

  void differentiate(const CellBlock& block) const override { add_up_cells(*this, block); }

  // Each step is a loop over the cells, whose turns the processor can overlap.
  void differentiate_cells(const SingleRun& run) const override {
    const int count = run.count, stride = run.stride, width = run.width();
    const std::size_t size = parts_.size();
    const Lanes* const cells = run.cells;
    Lanes* const results = run.results;
    ParameterLanes log_weights, weights;
    for (std::size_t k = 0; k < size; ++k)
      log_weights[k] = parts_[k].theta < 0 ? Lanes(0) : run.parameters[parts_[k].theta];
    std::copy_n(log_weights.begin(), size, weights.begin());
    const Lanes log_total = normalise(weights.data(), size);

    // Each component's results, and for each cell the terms log(w_k f_k), which become r_k.
    RunResults own_results, terms;
    Lanes* own = own_results.data();
    for (std::size_t k = 0; k < size; ++k) {
      const Part& part = parts_[k];
      const int own_width = 1 + static_cast<int>(part.parameter_count);
      const SingleRun own_run{run.parameters.subspan(part.first_parameter, part.parameter_count),
                              cells + part.place + Place::cell, count, stride, own};
      part.reads_two_cutpoints ? differentiate_by_cutpoints(part, own_run)
                               : part.likelihood->differentiate_cells(own_run);
      const Lanes log_weight = log_weights[k] - log_total;
      const Lanes* const constants = cells + part.place + Place::constant;
      for (int c = 0; c < count; ++c, own += own_width) {
        const Lanes term = constants[c * stride] + own[0];
        terms[c * size + k] = select(term > -infinity, log_weight + at_most(term, highest_), -infinity);
        for (int p = 1; p < own_width; ++p) own[p] = select(term > highest_, 0, own[p]);
      }
    }
    for (int c = 0; c < count; ++c)
      results[c * width] = weighted(cells[c * stride], normalise(&terms[c * size], size));

    own = own_results.data();
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t first = parts_[k].first_parameter, own_count = parts_[k].parameter_count;
      const int theta = parts_[k].theta;
      for (int c = 0; c < count; ++c, own += 1 + own_count) {
        const Lanes rows = cells[c * stride], share = rows * terms[c * size + k];
        Lanes* const derivatives = results + c * width + 1;
        for (std::size_t p = 0; p < own_count; ++p) derivatives[first + p] = weighted(share, own[1 + p]);
        if (theta >= 0) derivatives[theta] = share - rows * weights[k];
      }
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    const ByComponent terms = log_terms(block);
    for (std::size_t i = 0; i < block.rows.size(); ++i) results[i] = log_sum_exp(terms.row(i));
  }

  void membership(const RowBlock& block, int component, double* results) const override {
    if (component < 0 || component >= std::ssize(parts_)) {
      throw Error("the " + spec().name + " family has " + counted(std::ssize(parts_), "component"));
    }
    const ByComponent terms = log_terms(block);
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      results[i] = std::exp(terms.row(i)[component] - log_sum_exp(terms.row(i)));
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    average(block, &Likelihood::cdf, results);
  }
  void mean(const RowBlock& block, double* results) const override {
    average(block, &Likelihood::mean, results);
  }
  void decision_probability(const RowBlock& block, double* results) const override {
    average(block, &Likelihood::decision_probability, results);
  }

  void median(const RowBlock& block, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i)
      results[i] = RowDistribution(*this, block, i).quantile(0.5);
  }

  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    draw_components(block, rng, [&](const Likelihood& own, const RowBlock& row, std::size_t i) {
      own.simulate(row, rng, results + i);
    });
  }

  void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const override {
    draw_components(block, rng, [&](const Likelihood& own, const RowBlock& row, std::size_t i) {
      const std::span<const double> columns = block.rows[i].columns;
      own.simulate_rows(row, rng, results + i);
      results[i].columns = columns;
    });
  }

 private:
  using RowFunction = void (Likelihood::*)(const RowBlock&, double*) const;

  struct Place {
    static constexpr int constant = 0, cutpoint = 1, cell = 2;
  };
  struct Part : MixtureComponent {
    std::size_t first_parameter, parameter_count;
    int place;  // in a cell
    bool reads_two_cutpoints;
    std::vector<double> muted;
  };
  // A number for each row and component.
  struct ByComponent {
    std::size_t width;
    std::vector<double> values;

    double& at(std::size_t i, std::size_t k) { return values[i * width + k]; }
    [[nodiscard]] std::span<const double> row(std::size_t i) const {
      return std::span(values).subspan(i * width, width);
    }
  };

  static int size_of_cell(const std::vector<MixtureComponent>& components) {
    int size = 1;
    for (const MixtureComponent& component : components)
      size += Place::cell + component.likelihood->cell_size();
    return size;
  }

  static Observation row_for(const MixtureComponent& component, Observation row) {
    row.columns = row.columns.subspan(std::min(component.first_column, row.columns.size()));
    return row;
  }
  static std::vector<Observation> rows_for(const MixtureComponent& component,
                                           std::span<const Observation> rows) {
    return mapped(rows, [&](const Observation& row) { return row_for(component, row); });
  }

  // A censored row stands for a range, which may reach into the support from outside.
  [[nodiscard]] bool can_give(const Part& part, const Observation& row) const {
    if (row.censoring != 0) return true;
    if (family_.has_point_mass(row.response) && !part.likelihood->traits().has_point_mass(row.response))
      return false;
    return !part.likelihood->objection(row);
  }

  // Turns logarithms into shares of their total, and returns the total's logarithm.
  LINDLEY_HOT static Lanes normalise(Lanes* terms, std::size_t size) {
    constexpr double lowest = std::numeric_limits<double>::lowest();
    if (size == 2) {  // one exponential is enough
      const Lanes a = terms[0], b = terms[1], larger = at_least(a, b);
      const Lanes ratio = exp(at_most(a, b) - at_least(larger, lowest));
      const Lanes scale = select(larger > -infinity, 1 / (1 + ratio), 0);
      terms[0] = select(a >= b, scale, ratio * scale);
      terms[1] = select(a >= b, ratio * scale, scale);
      return larger + log(1 + ratio);
    }
    Lanes largest = terms[0], total = 0;
    for (std::size_t k = 1; k < size; ++k) largest = at_least(largest, terms[k]);
    for (std::size_t k = 0; k < size; ++k) total += terms[k] = exp(terms[k] - at_least(largest, lowest));
    const Lanes scale = select(largest > -infinity, 1 / total, 0);
    for (std::size_t k = 0; k < size; ++k) terms[k] *= scale;
    return largest + log(total);
  }

  // Each lane of each cell reads its own two cutpoints.
  static void differentiate_by_cutpoints(const Part& part, const SingleRun& run) {
    const std::vector<FamilyParameter>& described = part.likelihood->parameters();
    const std::size_t others =
        described.size() -
        std::ranges::count(described, FamilyParameter::Role::cutpoint, &FamilyParameter::role);
    ParameterLanes values, own;
    std::copy_n(run.parameters.begin(), others + 2, values.begin());
    for (int c = 0; c < run.count; ++c) {
      const Lanes* const cell = run.cells + c * run.stride;
      const auto for_each_cutpoint = [&](const auto& function) {
        for (int lane = 0; lane < lane_count; ++lane) {
          const auto first = others + static_cast<std::size_t>(cell[Place::cutpoint - Place::cell][lane]);
          for (std::size_t j = 0; j < 2; ++j) function(lane, others + j, first + j);
        }
      };
      for_each_cutpoint([&](int lane, std::size_t near, std::size_t p) {
        values[near].set(lane, run.parameters[p][lane]);
      });
      part.likelihood->differentiate_cells({{values.data(), others + 2}, cell, 1, run.stride, own.data()});
      Lanes* const result = run.results + c * run.width();
      std::fill(std::copy_n(own.begin(), 1 + others, result), result + run.width(), Lanes(0));
      for_each_cutpoint(
          [&](int lane, std::size_t near, std::size_t p) { result[1 + p].set(lane, own[1 + near][lane]); });
    }
  }

  [[nodiscard]] ByComponent log_weights_of(const RowBlock& block) const {
    ByComponent table{parts_.size(), std::vector<double>(block.rows.size() * parts_.size())};
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      for (std::size_t k = 0; k < parts_.size(); ++k)
        table.at(i, k) = parts_[k].theta < 0 ? 0 : block.parameters[parts_[k].theta][i];
      const double log_total = log_sum_exp(table.row(i));
      for (std::size_t k = 0; k < parts_.size(); ++k) table.at(i, k) -= log_total;
    }
    return table;
  }

  static std::vector<double> results_of(const Part& part, const RowBlock& block, RowFunction function) {
    std::vector<double> results(block.rows.size());
    const auto columns = block.parameters.subspan(part.first_parameter, part.parameter_count);
    (*part.likelihood.*function)({rows_for(part, block.rows), columns}, results.data());
    return results;
  }

  [[nodiscard]] ByComponent log_terms(const RowBlock& block) const {
    ByComponent terms = log_weights_of(block);
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      const std::vector<double> own = results_of(parts_[k], block, &Likelihood::log_density);
      for (std::size_t i = 0; i < own.size(); ++i) {
        const bool is_possible = own[i] > -infinity && can_give(parts_[k], row_for(parts_[k], block.rows[i]));
        terms.at(i, k) += is_possible ? std::min(own[i], highest_) : -infinity;
      }
    }
    return terms;
  }

  // Divided by the weights' own sum, so that a CDF ends at exactly one.
  void average(const RowBlock& block, RowFunction function, double* results) const {
    const ByComponent log_weights = log_weights_of(block);
    std::vector<double> totals(block.rows.size());
    std::fill_n(results, totals.size(), 0.0);
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      const std::vector<double> own = results_of(parts_[k], block, function);
      for (std::size_t i = 0; i < own.size(); ++i) {
        const double weight = std::exp(log_weights.row(i)[k]);
        totals[i] += weight;
        results[i] += times_unless_zero(weight, own[i]);
      }
    }
    for (std::size_t i = 0; i < totals.size(); ++i) results[i] /= totals[i];
  }

  template <std::invocable<const Likelihood&, const RowBlock&, std::size_t> Function>
  void draw_components(const RowBlock& block, Rng& rng, const Function& function) const {
    const ByComponent log_weights = log_weights_of(block);
    std::array<const double*, SingleRun::most_parameters> columns;
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      std::size_t k = 0;
      for (double left = rng.uniform(); k + 1 < parts_.size(); ++k) {
        left -= std::exp(log_weights.row(i)[k]);
        if (left < 0) break;
      }
      const Part& part = parts_[k];
      for (std::size_t p = 0; p < part.parameter_count; ++p)
        columns[p] = block.parameters[part.first_parameter + p] + i;
      const Observation row = row_for(part, block.rows[i]);
      function(*part.likelihood, {{&row, 1}, {columns.data(), part.parameter_count}}, i);
    }
  }

  std::vector<Part> parts_;
  double highest_ = infinity;  // of a component's log density
};

}  // namespace lindley::detail
