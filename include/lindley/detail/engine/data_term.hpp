// The parts of a posterior that depend on the data.
//
//     log posterior = log prior(population, effects) + sum over terms of  l_t(latent)
//
// A term is the likelihood of some rows, or a correction to the effects' normal prior. All terms read one
// latent vector, and add to its derivatives. A new kind of data is a DataEvaluator, in one file, and a line
// in `data_terms`.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "lindley/core/random.hpp"
#include "lindley/detail/engine/population/population.hpp"
#include "lindley/detail/engine/transport/information.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

// A log likelihood as the sampler meets it, with its scratch space. One for each chain.
class DataEvaluator {
 public:
  virtual ~DataEvaluator() = default;

  // The log likelihood, with whatever it integrates out. Adds to the point's derivatives.
  virtual double evaluate(Point& point) = 0;
  // The same number, where the derivatives are not wanted.
  virtual double value(Point& point) { return evaluate(point); }
  // Adds the log likelihood of each level of one of the layout's groups, unless effects are integrated out.
  // Where the levels' rows depend on each other, they have none of their own, and it adds NaN.
  virtual void add_by_level(const Point& /*point*/, Index /*group*/, Vector& /*totals*/) {}

  // Draws what was integrated out, given the rest.
  virtual void complete(Point& /*point*/, Rng& /*rng*/) {}

  // For a transport: adds the plain log likelihood's gradient at a draw to `scores`, and its curvature to
  // sums of the evaluator's own, which start at zero. `information` gives their mean.
  [[nodiscard]] virtual Index curvature_size() const = 0;
  virtual void add_curvature(const Point& point, Vector& scores, Numbers<double> sums) = 0;
  [[nodiscard]] virtual Information information(Numbers<const double> sums) const = 0;
};

// A term's rows, arranged once for all the chains.
struct DataTerm {
  std::function<std::unique_ptr<DataEvaluator>(const Population&, int threads)> evaluator{};
  Index size = 0;  // how many numbers an evaluation reads
  bool has_single_precision = false;
};

}  // namespace lindley::detail
