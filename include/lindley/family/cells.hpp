// How rows become cells: a cell is some weights, which add up, followed by keys, which must match to merge.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/dual.hpp"
#include "lindley/family/family.hpp"

namespace lindley {

// One Observation in each lane.
struct RowLanes {
  Lanes response, trials, stimulus;
};

// A weight of zero silences its term, even an infinite one.
template <LaneNumber T>
LINDLEY_HOT T weighted(Lanes weight, const T& term) {
  return select(weight == 0, T(0), term * weight);
}

namespace detail {

// The cells of a family with no sufficient statistics: only equal responses merge.
struct CountedResponses {
  static constexpr int cell_size = 2;  // rows; response
  static constexpr int weight_count = 1;

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response;
    return 0;
  }
};

// The register that starts at `first`. Past the end it repeats the last entry.
LINDLEY_INLINE RowLanes load_rows(std::span<const Observation> rows, std::size_t first);
LINDLEY_INLINE Lanes load_padded(const double* values, std::size_t first, std::size_t count);
LINDLEY_INLINE void store_unpadded(Lanes x, double* values, std::size_t first, std::size_t count);

// The part of a Likelihood that is the same for every family.
class CellLikelihood : public Likelihood {
 public:
  static constexpr int largest_cell = 8;

  LINDLEY_INLINE CellLikelihood(const AnyFamily& family, std::vector<FamilyParameter> parameters,
                                int cell_size, int weight_count);

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] const std::vector<FamilyParameter>& parameters() const override { return parameters_; }
  [[nodiscard]] Gaussian gaussian() const override { return Gaussian::no; }
  [[nodiscard]] bool has_stimulus() const override { return has_stimulus_; }
  [[nodiscard]] int cell_size() const override { return cell_size_; }
  LINDLEY_INLINE double append_cells(std::span<const Observation> rows,
                                     std::vector<double>& cells) const override;
  void mute(std::span<double> cell) const override { std::fill_n(cell.begin(), weight_count_, 0.0); }

 protected:
  // Fills each row's own cell, and returns the part of its log density that no parameter changes.
  virtual Lanes write_cell(const RowLanes& rows, Lanes* cell) const = 0;
  // Appends what is left of the rows' own cells after merging.
  LINDLEY_INLINE virtual void merge(std::span<const double> row_cells, std::vector<double>& cells) const;

 private:
  std::string name_;
  std::vector<FamilyParameter> parameters_;
  bool has_stimulus_;
  int cell_size_;
  int weight_count_;
};

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/cells.ipp"
#endif
