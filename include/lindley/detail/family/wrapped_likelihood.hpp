// What combinators share: a likelihood that passes everything on to another, and the handling of its cells.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

using SharedLikelihood = std::shared_ptr<const Likelihood>;

// Room for one number for each parameter and one more, and for the results of a SingleRun.
using ParameterLanes = std::array<Lanes, SingleRun::most_parameters + 1>;
using RunResults = std::array<Lanes, SingleRun::most_results>;

class WrappedLikelihood : public Likelihood {
 public:
  WrappedLikelihood(const AnyFamily& family, const SharedLikelihood& inner,
                    std::vector<FamilyParameter> parameters, int cell_size, int weight_count)
      : Likelihood(family, std::move(parameters), cell_size, weight_count), inner_(inner) {
    family_.support = inner->support();
    family_.spec = inner->spec();
    family_.spec.name = family.spec.name;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    return inner_->objection(row);
  }
  [[nodiscard]] std::optional<int> first_cutpoint_of(const Observation& row) const override {
    return inner_->first_cutpoint_of(row);
  }
  [[nodiscard]] std::vector<std::string> components() const override { return inner_->components(); }

 protected:
  [[nodiscard]] const Likelihood& inner() const { return *inner_; }

 private:
  SharedLikelihood inner_;
};

inline void refuse_too_many_parameters(const Likelihood& likelihood) {
  if (std::ssize(likelihood.parameters()) <= SingleRun::most_parameters) return;
  throw Error("the " + likelihood.spec().name + " family has " +
              std::to_string(likelihood.parameters().size()) + " parameters here, and can have at most " +
              std::to_string(SingleRun::most_parameters));
}

// `differentiate`, for a likelihood that has its own `differentiate_cells`.
inline void add_up_cells(const Likelihood& likelihood, const CellBlock& block) {
  const std::size_t count = block.parameters.size();
  const int width = 1 + static_cast<int>(count), size = likelihood.cell_size();
  const int most_cells = SingleRun::most_results / width;
  ParameterLanes values, totals;
  RunResults results;
  const Lanes* cells = block.cells;
  for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
    for (std::size_t p = 0; p < count; ++p) values[p] = block.parameters[p][run];
    std::fill_n(totals.begin(), width, Lanes(0));
    for (int left = block.run_lengths[run]; left > 0; left -= most_cells) {
      const int length = std::min(left, most_cells);
      likelihood.differentiate_cells({{values.data(), count}, cells, length, size, results.data()});
      for (int i = 0; i < width; ++i) {
        Lanes total = totals[i];
        for (int c = 0; c < length; ++c) total += results[c * width + i];
        totals[i] = total;
      }
      cells += length * size;
    }
    block.log_likelihoods[run] = totals[0];
    for (std::size_t p = 0; p < count; ++p) {
      if (block.derivatives[p]) block.derivatives[p][run] = totals[1 + p];
    }
  }
}

// It stands where a combinator's cell has no use for the inner family's. Its keys are those of a possible
// row.
inline std::vector<double> muted_cell(const Likelihood& likelihood, std::span<const Observation> rows) {
  std::vector<double> cell;
  for (std::size_t i = 0; i < rows.size() && cell.empty(); ++i) {
    if (!likelihood.objection(rows[i])) likelihood.append_cells(rows.subspan(i, 1), cell);
  }
  cell.resize(likelihood.cell_size());
  likelihood.mute(cell);
  return cell;
}

// Appends exactly one cell, and returns the row's constant.
inline double append_row_cell(const Likelihood& likelihood, const Observation& row,
                              const std::vector<double>& muted, std::vector<double>& cells) {
  const std::size_t start = cells.size();
  const double constant = likelihood.append_cells({&row, 1}, cells);
  if (cells.size() == start) append_all(cells, muted);
  if (cells.size() != start + muted.size()) {
    throw Error("the " + likelihood.spec().name + " family can't be mixed with others");
  }
  return constant;
}

inline std::map<double, std::vector<Observation>> rows_by(std::span<const Observation> rows,
                                                          double Observation::*member) {
  std::map<double, std::vector<Observation>> groups;
  for (const Observation& row : rows) groups[row.*member].push_back(row);
  return groups;
}

}  // namespace lindley::detail
