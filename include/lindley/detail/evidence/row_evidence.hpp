// The log density of all that a model explains in some of its rows, under one draw.
//
// That is every response that a row has, and any measured value in me(). Where a covariate's true value
// x = origin + scale u  is unknown, it is integrated out:
//
//     measured:  int N(u | 0, 1) p(x) p(responses | x) du,      missing:  int scale p(x) p(responses | x) du,
//
// with p(x) from the covariate's formula, or its normal distribution in me().
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/evidence/lattice.hpp"
#include "lindley/model/fit.hpp"

namespace lindley::detail {

// One for each thread.
class RowEvidence {
 public:
  // `rows` hold whole sequences. With `resp`, only that response counts, and the model has no latent values.
  LINDLEY_INLINE RowEvidence(const Fit& fit, std::span<const Index> rows, const std::string& resp = {});

  // The lattice of an integral passes through the draw, which makes its reciprocal unbiased if the draw is
  // one of the fit's. With a generator it is shifted at random, which makes the integral itself unbiased.
  LINDLEY_INLINE Vector operator()(Vector draw, Rng* rng = nullptr);

 private:
  struct Part {
    FittedRows rows;
    std::vector<Index> variables;  // where a draw has those of its response
    std::vector<Index> places;     // of its rows among all
  };
  struct Unknown {
    LatentValue value;
    Index place;
    Index coordinate;    // of the lattice
    Index variable;      // u
    Index distribution;  // the variable that is the mean of x in me(), followed by its SD; otherwise -1
    double centre;       // of the logistic distribution that spreads the lattice
    double width;
  };

  LINDLEY_INLINE void add_response(const AnyModel& model, const AnyModel& response,
                                   std::span<const Index> place_of_row);
  LINDLEY_INLINE void add_latent(const Fit& fit, Index latent, std::span<const Index> place_of_row);
  LINDLEY_INLINE Vector given_true_values(const Vector& draw);

  Index size_;
  Lattice lattice_;
  std::vector<Part> parts_;
  std::vector<Unknown> unknowns_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/row_evidence.ipp"
#endif
