// A family with its type erased, bound to its data: all that sampling, prediction and cross-validation know
// of it. A cell is a set of rows that are merged because the likelihood cannot tell them apart. Its numbers
// are some weights, which add up, followed by keys, which must match for rows to merge. Its log
// likelihood is proportional to its weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/detail/simd/lanes.hpp"
#include "lindley/detail/simd/precision.hpp"
#include "lindley/family/family.hpp"

namespace lindley {

struct FamilyParameter {
  enum class Role {
    predictor,    // always has a formula, `~ 1` unless given: mu, or a psychometric alpha
    scalar,       // one number on its natural scale unless given a formula: sigma
    cutpoint,     // one of a series, on the link scale, with no formula
    share,        // one of some neighbours that sum to one, with a log link, no formula and a Dirichlet prior
    correlation,  // one of a matrix's, row by row through its strict lower triangle
  };
  // Of its natural scale. Units, ratios and percentages follow from this and the link.
  enum class Meaning {
    plain,         // the first parameter is in the response's units, and any other in its own
    probability,   // of a success
    mean_of_logs,  // of the response, less any shift
    width,         // in the units of the first parameter
    shift,         // taken from the response before its logarithm
  };

  std::string name{};
  Link link = Link::identity;
  Role role = Role::scalar;
  // Where the parameter plausibly lies on its link scale, given the data's scale: for default priors.
  double centre = 0;
  double spread = 1;
  std::string default_prior{};  // as a scalar or a cutpoint, on the natural scale
  double limit = infinity;      // the likelihood is zero from here up: a shift's smallest response
  Meaning meaning = Meaning::plain;
  // The data cannot tell extreme values apart, as with a curve's slope. Its default SDs get light tails.
  bool saturates = false;
  int series = 0;          // neighbouring cutpoints or shares with the same number belong together
  bool increasing = true;  // of cutpoints. Those that needn't be ordered have `default_prior`
  int response = 0;        // in a model of several
};

// Consecutive runs of cells. In each lane, the cells of a run share their parameters.
struct CellBlock {
  std::span<const int> run_lengths;
  const Lanes* cells;  // `cell_size()` numbers for each cell
  // For each parameter, one entry for each run: its value on the link scale, and room for the derivative of
  // the run's log likelihood.
  std::span<const Lanes* const> parameters;
  std::span<Lanes* const> derivatives;
  Lanes* log_likelihoods;  // of each run, without the constants that `append_cells` returned
  detail::Precision precision = detail::Precision::full;  // the least that will do
};

// Cells that share their parameters, for a combinator that needs each cell's own result.
struct SingleRun {
  static constexpr int most_parameters = 64;
  static constexpr int most_results = 512;

  std::span<const Lanes> parameters;  // on the link scale
  const Lanes* cells;
  int count;
  int stride;      // from one cell to the next
  Lanes* results;  // for each cell its log likelihood, and then its derivative by each parameter

  [[nodiscard]] int width() const { return 1 + static_cast<int>(parameters.size()); }
};

// Where to cut a distribution in two: from the support's lower end to below its upper, and at a whole number
// if it is discrete.
struct TailCut {
  Lanes response;
  Lanes trials;
  Lanes standard_error;
};

// Rows to predict, with their parameters on the link scale.
struct RowBlock {
  std::span<const Observation> rows;
  std::span<const double* const> parameters;  // for each parameter, one value for each row
};

// The first rows of a list, one in each lane. Past the list's end, its last row is repeated.
struct RowLanes {
  std::span<const Observation> rows;

  [[nodiscard]] Lanes response() const { return (*this)[&Observation::response]; }
  Lanes operator[](double Observation::*member) const {
    Lanes result = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      result.set(lane, rows[std::min<std::size_t>(lane, rows.size() - 1)].*member);
    }
    return result;
  }
  [[nodiscard]] Lanes column(std::size_t index) const {
    Lanes result = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      result.set(lane, rows[std::min<std::size_t>(lane, rows.size() - 1)].columns[index]);
    }
    return result;
  }
};

class Likelihood {
 public:
  // How the normal distribution enters, if the coefficients can be integrated out in closed form.
  enum class Gaussian { no, response, log_response };

  // Whether a cell begins with its successes and failures, under a sigmoid of the family's own or with the
  // first parameter as their probability. Single precision can then steer the sampler.
  enum class Successes { no, under_own_sigmoid, at_first_parameter };

  static constexpr int largest_cell = 64;

  LINDLEY_INLINE Likelihood(AnyFamily family, std::vector<FamilyParameter> parameters, int cell_size,
                            int weight_count);
  virtual ~Likelihood() = default;

  // With what the rows have settled, such as the number of categories.
  [[nodiscard]] const FamilySpec& spec() const { return family_.spec; }
  [[nodiscard]] const AnyFamily& traits() const { return family_; }
  [[nodiscard]] const Support& support() const { return family_.support; }
  [[nodiscard]] bool has_stimulus() const { return family_.has_stimulus; }
  // The first is what the main formula predicts, unless the family `has_stimulus`.
  [[nodiscard]] const std::vector<FamilyParameter>& parameters() const { return parameters_; }
  [[nodiscard]] virtual Gaussian gaussian() const { return Gaussian::no; }
  // The same, but rows may have weights, or standard errors in place of sigma.
  [[nodiscard]] virtual Gaussian weighted_gaussian() const { return gaussian(); }
  [[nodiscard]] virtual Successes successes() const { return Successes::no; }

  // Why a row is impossible whatever the parameters: "3 successes in 2 trials".
  [[nodiscard]] LINDLEY_INLINE virtual std::optional<std::string> objection(const Observation& row) const;

  // Sampling sees cells. This merges rows that have the same parameters, and returns the part of their log
  // likelihood that no parameter changes. A copy of a cell passed through `mute` adds nothing, and pads a
  // register.
  LINDLEY_INLINE virtual double append_cells(std::span<const Observation> rows,
                                             std::vector<double>& cells) const;
  [[nodiscard]] int cell_size() const { return cell_size_; }
  [[nodiscard]] int cell_weights() const { return weight_count_; }
  void mute(std::span<double> cell) const { std::fill_n(cell.begin(), weight_count_, 0.0); }
  virtual void differentiate(const CellBlock& block) const = 0;
  // Where the cutpoints are the last parameters and a row reads just two neighbours among many, this gives
  // the first of the two, counted from 0. The rows of a run then agree in it, and `differentiate` gets those
  // two in place of all the cutpoints. Either every row has a value or none has.
  [[nodiscard]] virtual std::optional<int> first_cutpoint_of(const Observation& /*row*/) const {
    return std::nullopt;
  }

  // For combinators. Unless a family knows better, each cell goes through `differentiate` as a run of its
  // own.
  LINDLEY_INLINE virtual void differentiate_cells(const SingleRun& run) const;
  // Whether its own cells can hold rows that are censored on the right, at a positive time.
  [[nodiscard]] virtual bool holds_right_censored() const { return false; }
  // If it `has_tails`: the log probability of a response up to the cut, and of one above it, each followed by
  // its derivatives.
  [[nodiscard]] virtual bool has_tails() const { return false; }
  virtual void differentiate_tails(std::span<const Lanes> /*parameters*/, const TailCut& /*cut*/,
                                   Lanes* /*lower*/, Lanes* /*upper*/) const {}

  // One result for each row. The log density keeps every constant, and the CDF includes the row's response.
  // The others ignore the response.
  virtual void log_density(const RowBlock& block, double* results) const = 0;
  virtual void cdf(const RowBlock& block, double* results) const = 0;
  virtual void mean(const RowBlock& block, double* results) const = 0;
  virtual void median(const RowBlock& block, double* results) const = 0;
  virtual void simulate(const RowBlock& block, Rng& rng, double* results) const = 0;

  // Whole rows, as an experiment would record them: with a new response, and a new decision or censoring.
  LINDLEY_INLINE virtual void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const;
  // Of each row's decision. The CDF, mean and median of such a family are those of the time, whatever the
  // decision.
  LINDLEY_INLINE virtual void decision_probability(const RowBlock& block, double* results) const;
  // Of a mixture: its components' names, and the probability that one of them gave each row's response.
  [[nodiscard]] virtual std::vector<std::string> components() const { return {}; }
  LINDLEY_INLINE virtual void membership(const RowBlock& block, int component, double* results) const;

 protected:
  // Fills each row's own cell, and returns the part of its log density that no parameter changes. Unless
  // overridden, a cell is a number of rows and their response.
  LINDLEY_INLINE virtual Lanes write_cell(const RowLanes& rows, Lanes* cell) const;
  // Appends what is left of the rows' own cells after merging.
  LINDLEY_INLINE virtual void merge(std::span<const double> row_cells, std::vector<double>& cells) const;

  AnyFamily family_;

 private:
  std::vector<FamilyParameter> parameters_;
  int cell_size_;
  int weight_count_;
};

namespace detail {

inline bool is_count(double x) { return x >= 0 && x <= 0x1p53 && x == std::floor(x); }

// Appends the given cells in the order of their keys, adding the weights of those whose keys match.
LINDLEY_INLINE void merge_equal_cells(std::span<const double> given, int cell_size, int weight_count,
                                      std::vector<double>& cells);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/likelihood.ipp"
#endif
