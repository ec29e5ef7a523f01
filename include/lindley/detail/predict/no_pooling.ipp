#pragma once

#include "lindley/detail/predict/no_pooling.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/engine/row_parameters.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/eigensystem.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/predict/sequence_inputs.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

// One level's log likelihood as a function of its effects, in units of their SDs.
struct LevelLikelihood {
  // The precision of a prior so wide that it matters only where the likelihood has no maximum.
  static constexpr double ridge = 1e-6;

  const Likelihood& likelihood;
  FamilyParameters parameters;
  std::vector<int> predictors{};  // of each effect
  std::vector<Observation> rows{};
  Matrix base{};  // the inputs without these effects
  Matrix curve_data{};
  Matrix z{};

  [[nodiscard]] Matrix inputs_with(const Vector& effects) const {
    Matrix inputs = base;
    for (Index e = 0; e < z.cols(); ++e) inputs.col(predictors[e]) += effects[e] * z.col(e);
    return inputs;
  }

  Vector pointwise(const Matrix& inputs) {
    Vector densities(inputs.rows());
    likelihood.log_density({rows, parameters(inputs, curve_data)}, densities.data());
    return densities;
  }

  double value(const Vector& effects) {
    return pointwise(inputs_with(effects)).sum() - ridge * effects.squaredNorm() / 2;
  }

  // A row depends on the effects only through its predictors, so differences in those serve all rows at once.
  void differentiate(const Vector& effects, Vector& gradient, Matrix& information) {
    const Matrix inputs = inputs_with(effects);
    const auto step_of = [&](int predictor) {
      double largest = 1e-3;
      for (Index e = 0; e < z.cols(); ++e) {
        if (predictors[e] == predictor) largest = std::max(largest, z.col(e).cwiseAbs().maxCoeff());
      }
      return 2e-4 * largest;
    };
    const auto moved = [&](int p, double by_p, int q, double by_q) {
      Matrix there = inputs;
      there.col(p).array() += by_p;
      there.col(q).array() += by_q;
      return pointwise(there);
    };
    gradient = -ridge * effects;
    information = ridge * Matrix::Identity(z.cols(), z.cols());
    std::vector<int> distinct = predictors;
    std::sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    for (const int p : distinct) {
      const double h = step_of(p);
      const Vector slope = (moved(p, h, p, 0) - moved(p, -h, p, 0)) / (2 * h);
      for (Index e = 0; e < z.cols(); ++e) gradient[e] += predictors[e] == p ? z.col(e).dot(slope) : 0;
      for (const int q : distinct) {
        const double k = step_of(q);
        const Vector curvature =
            moved(p, h, q, k) - moved(p, h, q, -k) - moved(p, -h, q, k) + moved(p, -h, q, -k);
        subtract_curvature(p, q, curvature / (4 * h * k), information);
      }
    }
  }

  void subtract_curvature(int p, int q, const Vector& curvature, Matrix& information) const {
    for (Index e = 0; e < z.cols(); ++e) {
      for (Index f = 0; f < z.cols() && predictors[e] == p; ++f) {
        if (predictors[f] == q) information(e, f) -= z.col(e).cwiseProduct(z.col(f)).dot(curvature);
      }
    }
  }
};

// The same where rows depend on earlier ones, so that each difference runs through the sequences again.
struct SequentialLevelLikelihood {
  FittedRows rows;
  Vector draw;
  std::vector<Index> places;  // of the effects
  Vector sds;

  double value(const Vector& effects) {
    for (Index e = 0; e < effects.size(); ++e) draw[places[e]] = sds[e] * effects[e];
    return rows.log_likelihoods({draw.data(), draw.data() + draw.size()}).sum() -
           LevelLikelihood::ridge * effects.squaredNorm() / 2;
  }

  void differentiate(const Vector& effects, Vector& gradient, Matrix& information) {
    constexpr double h = 2e-3;
    const Index size = effects.size();
    const double centre = value(effects);
    gradient.resize(size);
    information.resize(size, size);
    for (Index e = 0; e < size; ++e) {
      const Vector step = h * Vector::Unit(size, e);
      const double up = value(effects + step), down = value(effects - step);
      gradient[e] = (up - down) / (2 * h);
      information(e, e) = (2 * centre - up - down) / (h * h);
      for (Index f = 0; f < e; ++f) {
        const Vector both = step + h * Vector::Unit(size, f);
        const double along = (2 * centre - value(effects + both) - value(effects - both)) / (h * h);
        information(e, f) = information(f, e) = (along - information(e, e) - information(f, f)) / 2;
      }
    }
  }
};

template <class Level>
concept LikelihoodOfLevel = requires(Level level, Vector effects, Matrix information) {
  { level.value(effects) } -> std::same_as<double>;
  level.differentiate(effects, effects, information);
};

// The inverse, with each eigenvalue taken as positive and no less than the ridge allows, so that every step
// goes up. The effects' units may differ by many digits, so the eigenvalues are taken at a unit diagonal.
inline Matrix positive_inverse(const Matrix& information) {
  const Vector units = information.diagonal().array().abs().max(LevelLikelihood::ridge).rsqrt();
  Eigensystem system = symmetric_eigensystem(units.asDiagonal() * information * units.asDiagonal());
  system.values =
      system.values.cwiseAbs().cwiseMax(LevelLikelihood::ridge * units.cwiseAbs2().minCoeff()).cwiseInverse();
  system.vectors = units.asDiagonal() * system.vectors;
  return system.matrix();
}

// Newton's method with halved steps. Leaves the maximum in `effects` and returns their variances, or NaN.
template <LikelihoodOfLevel Level>
Vector maximise_level(Level level, Vector& effects) {
  Vector gradient;
  Matrix information;
  double value = level.value(effects);
  for (int iteration = 0; iteration < 200; ++iteration) {
    level.differentiate(effects, gradient, information);
    if (!information.allFinite()) break;
    const Matrix covariance = positive_inverse(information);
    Vector step = matrix_product(covariance, gradient);
    const double gain = step.dot(gradient);
    step /= std::max(1.0, step.cwiseAbs().maxCoeff() / (1 + effects.cwiseAbs().maxCoeff()));
    double next = level.value(effects + step);
    for (int halving = 0; halving < 30 && !(next > value); ++halving)
      next = level.value(effects + (step /= 2));
    if (gain < 1e-10 || (!(next > value) && gain < 1e-4)) return covariance.diagonal();
    if (!(next > value)) break;
    effects += step;
    value = next;
  }
  return Vector::Constant(effects.size(), not_a_number);
}

inline Matrix matrix_rows(const Matrix& all, std::span<const Index> rows) {
  Matrix result(std::ssize(rows), all.cols());
  for (Index c = 0; c < all.cols(); ++c) {
    for (Index i = 0; i < result.rows(); ++i) result(i, c) = all(rows[i], c);
  }
  return result;
}

// The rows of every sequence in which each level has a row.
inline std::vector<std::vector<Index>> sequences_of_levels(const Design& design, Index grouping) {
  const Partition<int> sequences = sequences_of(sequence_rule(design), design.data());
  std::vector<std::vector<Index>> rows(design.groupings()[grouping].levels.size());
  for (Index s = 0; s < sequences.size(); ++s) {
    std::vector<int> levels;
    append_new(levels,
               mapped(sequences[s], [&](int row) { return design.rows().groups[grouping].level[row]; }));
    for (const int level : levels) append_all(rows[level], sequences[s]);
  }
  return rows;
}

LINDLEY_INLINE UnpooledEffects unpooled_effects(const AnyModel& model, Index grouping, const Vector& draw,
                                                int threads) {
  const Design& design = model.design();
  const DesignRows& rows = design.rows();
  const DesignRows::Group& group = rows.groups[grouping];
  const Variables::Group& places = model.variables().groups[grouping];
  const std::vector<DesignColumn>& described = design.groupings()[grouping].effects;
  // A level's smooth stays as fitted.
  const auto free = positions_where(places.size, [&](Index e) { return !described[e].is_penalised(); });
  const Vector sds = copy_of(mapped(free, [&](Index e) { return draw[places.sd(e)]; }));
  Vector without = draw;
  for (const Index e : free) without.segment(places.effect(0, e), places.levels).setZero();
  const Matrix base = inputs_at(model, rows, {without.data(), without.data() + without.size()});
  const Matrix curve_data = model.curve_data(rows);
  const std::vector<Observation> all = observations(rows);
  const Partition members = partition_by<Index>(group.level, places.levels);
  const auto sequences =
      design.is_sequential() ? sequences_of_levels(design, grouping) : std::vector<std::vector<Index>>();

  const auto maximise = [&](Index l, Vector& effects) {
    if (design.is_sequential()) {
      const Table table = design.data().take(sequences[l]);
      return maximise_level(
          SequentialLevelLikelihood{FittedRows(model, table, design.rows_for(table)), draw,
                                    mapped(free, [&](Index e) { return places.effect(l, e); }), sds},
          effects);
    }
    const Matrix z = matrix_rows(group.z, members[l]);
    LevelLikelihood level{.likelihood = model.likelihood(),
                          .parameters = FamilyParameters(model),
                          .predictors = mapped(free, [&](Index e) { return described[e].predictor; }),
                          .rows = values_at_rows(all, members[l]),
                          .base = matrix_rows(base, members[l]),
                          .curve_data = matrix_rows(curve_data, members[l]),
                          .z = Matrix(z.rows(), sds.size())};
    for (Index i = 0; i < sds.size(); ++i) level.z.col(i) = sds[i] * z.col(free[i]);
    return maximise_level(std::move(level), effects);
  };

  const Matrix undefined = Matrix::Constant(places.levels, places.size, not_a_number);
  UnpooledEffects result{undefined, undefined};
  parallel_for(places.levels, threads, [&](Index l, int) {
    if (members[l].empty()) return;
    Vector effects(sds.size());
    for (Index i = 0; i < sds.size(); ++i)
      effects[i] = sds[i] > 0 ? draw[places.effect(l, free[i])] / sds[i] : 0;
    const Vector variances = maximise(l, effects);
    for (Index i = 0; i < sds.size(); ++i) {
      if (!(variances[i] * LevelLikelihood::ridge < 1e-3)) continue;  // only the ridge holds it
      result.deviations(l, free[i]) = sds[i] * effects[i];
      result.errors(l, free[i]) = sds[i] * std::sqrt(variances[i]);
    }
  });
  return result;
}

}  // namespace lindley::detail
