#pragma once

#include "lindley/detail/study/pilot_coding.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "lindley/detail/design/collinearity.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/least_squares.hpp"
#include "lindley/detail/predict/effect_spread.hpp"
#include "lindley/detail/study/pilot_match.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/row_engine.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

inline Matrix columns_at(const Matrix& all, const std::vector<Index>& positions) {
  Matrix chosen(all.rows(), std::ssize(positions));
  for (Index j = 0; j < chosen.cols(); ++j) chosen.col(j) = all.col(positions[j]);
  return chosen;
}

// With columns S of the study and P of the pilot, S a = P b for a = weights b, by least squares. A column of
// S outside the span of P is nothing that the pilot measured, and has NaN for its weights. The `splines` are
// excepted, since other knots draw nearly the same curve.
inline Matrix recoding_weights(const Matrix& study, const Matrix& pilot, bool has_all_rows,
                               const std::vector<Index>& splines = {}) {
  const Matrix residuals = study - matrix_product(pilot, least_squares(pilot, study));
  std::vector<const double*> starts;
  for (Index j = 0; j < study.cols(); ++j) starts.push_back(study.col(j).data());
  // Without the rows of a level that the pilot lacks, the columns that involve it are aliased.
  const std::vector<Alias> aliases =
      has_all_rows ? std::vector<Alias>() : collinearity(starts, study.rows()).aliases;
  const std::vector<Index> measured = positions_where(study.cols(), [&](Index j) {
    const auto involves = [j](const Alias& alias) { return alias.null_weights[j] != 0; };
    return (has_item(splines, j) || residuals.col(j).norm() <= 1e-7 * study.col(j).norm()) &&
           !std::ranges::any_of(aliases, involves);
  });
  const Matrix solution = least_squares(columns_at(study, measured), pilot);
  Matrix weights = Matrix::Constant(study.cols(), pilot.cols(), not_a_number);
  for (Index i = 0; i < solution.rows(); ++i) weights.row(measured[i]) = solution.row(i);
  return weights;
}

// Those of one predictor that are the same for all groups: its coefficients' and its smooths'.
struct PopulationColumns {
  Matrix x;
  std::vector<Index> variables;
  std::vector<std::string> terms;

  PopulationColumns(const AnyModel& model, const DesignRows& rows, int predictor,
                    const std::vector<Index>& left_out)
      : x(rows.size, 0) {
    const auto add = [&](const DesignColumn& column, const Matrix& all, Index position, Index variable) {
      if (column.predictor != predictor || has_item(left_out, variable)) return;
      append_columns(x, all.col(position));
      variables.push_back(variable);
      terms.push_back(column.term);
    };
    const Design& design = model.design();
    for (Index c = 0; c < rows.x.cols(); ++c) add(design.coefficients()[c], rows.x, c, c);
    for (std::size_t g = 0; g < design.groupings().size(); ++g) {
      const Grouping& grouping = design.groupings()[g];
      for (Index e = 0; grouping.kind == Grouping::Kind::smooth && e < std::ssize(grouping.effects); ++e)
        add(grouping.effects[e], rows.groups[g].z, e, model.variables().groups[g].effect(0, e));
    }
  }

  [[nodiscard]] std::vector<Index> splines_shared_with(const PopulationColumns& other) const {
    return positions_where(std::ssize(terms), [&](Index j) {
      return has_name(other.terms, terms[j]) &&
             (terms[j].starts_with("s(") || terms[j].starts_with("bs(") || terms[j].starts_with("ns("));
    });
  }
};

class PilotRecoder {
 public:
  PilotRecoder(const AnyModel& pilot, const Draws& draws, const AnyModel& study)
      : pilot_(pilot),
        draws_(draws),
        study_(study),
        twins_(twin_responses(pilot, study)),
        rows_(shared_rows(pilot, study)),
        places_(population_and_smooths(study)),
        values_(Matrix::Constant(draws.size(), std::ssize(places_), not_a_number)),
        factors_(study.design().predictors().size(), 1) {}

  Draws run() {
    const Design& design = study_.design();
    for (Index s = 0; s < std::ssize(study_.priors().scalars); ++s) take_scalar(s);
    for (int p = 0; p < std::ssize(design.predictors()); ++p) {
      if (const int theirs = twin_predictor(p); theirs >= 0) recode_coefficients(p, theirs);
    }
    for (Index m = 0; m < std::ssize(design.monotonic_effects()); ++m) split_steps(m);
    for (Index g = 0; g < std::ssize(design.groupings()); ++g) {
      if (design.groupings()[g].is_factor()) recode_grouping(g);
      for (Index e = 0; e < study_.variables().groups[g].size; ++e) {
        if (design.groupings()[g].effects[e].is_penalised()) take_by_name(study_.variables().groups[g].sd(e));
      }
    }
    const auto known = positions_where(values_.cols(), [&](Index v) { return !std::isnan(values_(0, v)); });
    return {values_at_rows(study_.variables().names, values_at_rows(places_, known)),
            columns_at(values_, known), draws_.chains()};
  }

 private:
  // For each of the study's responses, the pilot's; past its last if it has none.
  static std::vector<int> twin_responses(const AnyModel& pilot, const AnyModel& study) {
    const std::vector<AnyModel> theirs = pilot.each_response();
    const bool are_single = pilot.responses().empty() && study.responses().empty();
    return mapped(study.each_response(), [&](const AnyModel& ours) {
      const std::size_t twin = first_in(theirs, [&](const AnyModel& one) {
        return are_single || one.design().response_name() == ours.design().response_name();
      });
      if (twin < theirs.size()) require_same_meaning(theirs[twin], ours);
      return static_cast<int>(twin);
    });
  }

  // Or -1.
  [[nodiscard]] int twin_predictor(int predictor) const {
    const Predictor& ours = study_.design().predictors()[predictor];
    const std::vector<Predictor>& all = pilot_.design().predictors();
    const std::size_t twin = first_in(all, [&](const Predictor& one) {
      return one.name == ours.name && one.response == twins_[ours.response];
    });
    return twin < all.size() ? static_cast<int>(twin) : -1;
  }

  static std::vector<Index> plain_effects_of(const std::vector<DesignColumn>& effects, int predictor) {
    return positions_where(std::ssize(effects), [&](Index e) {
      return effects[e].predictor == predictor && !effects[e].is_penalised();
    });
  }

  void take_by_name(Index variable) {
    if (const auto found = draws_.find(study_.variables().names[variable]))
      values_.col(variable) = draws_.values().col(*found);
  }

  // A family's parameter has another name if its response is one of several.
  void take_scalar(Index scalar) {
    const ModelParameter& ours = study_.priors().parameter_of(scalar);
    const Index variable = study_.variables().scalars + scalar;
    if (ours.use != ModelParameter::Use::family || ours.role == FamilyParameter::Role::correlation)
      return take_by_name(variable);
    for (Index s = 0; s < std::ssize(pilot_.priors().scalars); ++s) {
      const ModelParameter& theirs = pilot_.priors().parameter_of(s);
      if (theirs.name == ours.name && theirs.response == twins_[ours.response])
        values_.col(variable) = draws_.values().col(pilot_.variables().scalars + s);
    }
  }

  // In terms of the study's measure, where the pilot's response was derived from that.
  static Scale pilot_scale(const AnyModel& pilot, int predictor, const std::string& measure) {
    Scale own = scale_of_predictor(pilot, predictor);
    if (own.units == measure || !pilot.can_collapse() || predictor != pilot.wiring().sources[0]) return own;
    const std::vector<RowOrigin::Derivation>& steps = pilot.design().data().origin().derivations;
    Expression response = pilot.design().response();
    for (std::size_t i = steps.size(); i-- > 0;) {
      response = substituted(std::move(response), {{steps[i].column, steps[i].expression}});
      if (const Scale scale = scale_of(response); scale.units == measure)
        return is_mean_of_logs(pilot) ? scale.logged() : scale;
    }
    return own;
  }

  // Finds the line from the pilot's predictor to the study's, where the two measure one thing in other units.
  // Returns its origin.
  double match_units(int predictor) {
    const Predictor& ours = study_.design().predictors()[predictor];
    const AnyModel study = study_.each_response()[ours.response],
                   pilot = pilot_.each_response()[twins_[ours.response]];
    const auto input_in = [&](const AnyModel& model) {
      return static_cast<int>(model.design().predictor_of(ours.name).value());
    };
    const Scale to = scale_of_predictor(study, input_in(study)),
                from = pilot_scale(pilot, input_in(pilot), to.units);
    const bool same_response = study.design().response_name() == pilot.design().response_name();
    if (to == from || (to.units != from.units && (!same_response || to.transform == from.transform)))
      return 0;
    if (!study_.is_gaussian() || !pilot.is_gaussian() || to.transform != from.transform ||
        to.shift != from.shift || to.exponent != from.exponent) {
      throw Error("the pilot's effects are in " + to_text(from) + ", but the study's in " + to_text(to) +
                  "; fit the pilot with the study's family and response");
    }
    factors_[predictor] = to.factor / from.factor;
    values_.col(study_.variables().scalars) *= std::abs(factors_[predictor]);  // sigma
    return to.origin - factors_[predictor] * from.origin;
  }

  // Those that stand for its intercept, with their signs reversed.
  [[nodiscard]] std::vector<Index> cutpoints_of(const Predictor& predictor) const {
    const Priors& priors = study_.priors();
    return positions_where(std::ssize(priors.scalars), [&](Index s) {
      return priors.scalars[s].is_cutpoint && priors.parameter_of(s).response == predictor.response &&
             (predictor.threshold == 0 || s - priors.series_of(s)->first == predictor.threshold - 1);
    });
  }

  // The steps of a monotonic effect take all of it, until `split_steps`.
  void recode_coefficients(int predictor, int of_pilot) {
    const double origin = match_units(predictor);
    PopulationColumns ours(study_, rows_.study, predictor,
                           mapped(study_.design().monotonic_effects(), &MonotonicEffect::coefficient)),
        theirs(pilot_, rows_.pilot, of_pilot, {});
    Matrix coefficients = factors_[predictor] * columns_at(draws_.values(), theirs.variables);
    const Predictor& own = study_.design().predictors()[predictor];
    const Matrix ones = Matrix::Ones(ours.x.rows(), 1);
    if (own.has_cutpoints) append_columns(ours.x, ones);
    if (own.has_cutpoints || origin != 0) {
      append_columns(theirs.x, ones);
      append_columns(coefficients, Matrix::Constant(draws_.size(), 1, origin));
    }
    if (theirs.x.cols() == 0) return;
    const Matrix recoded = matrix_product(
        coefficients,
        recoding_weights(ours.x, theirs.x, rows_.are_all, ours.splines_shared_with(theirs)).transpose());
    for (Index j = 0; j < std::ssize(ours.variables); ++j)
      values_.col(std::ranges::lower_bound(places_, ours.variables[j]) - places_.begin()) = recoded.col(j);
    if (!own.has_cutpoints) return;
    for (const Index s : cutpoints_of(own))
      values_.col(study_.variables().scalars + s) -= recoded.rightCols(1);
  }

  // Into their mean, each one's share of their sum, and what it adds to that mean.
  void split_steps(Index monotonic) {
    const auto [effect, first, steps] = study_.design().monotonic_effects()[monotonic];
    const Index shares =
        study_.variables().scalars + study_.priors().scalar_for(ModelParameter::Use::steps, monotonic);
    for (Index s = 0; s < values_.rows(); ++s) {
      const double sum = values_.row(s).segment(first, steps).sum();
      values_(s, effect) = sum / steps;
      for (Index i = 0; i < steps; ++i) {
        values_(s, shares + i) = sum == 0 ? 1.0 / steps : values_(s, first + i) / sum;
        values_(s, first + i) -= sum / steps;
      }
    }
  }

  // A row for each of the study's effects, and a column for each of the pilot's.
  [[nodiscard]] Matrix effect_weights(Index grouping, Index of_pilot) const {
    const std::vector<DesignColumn>&effects = study_.design().groupings()[grouping].effects,
          &others = pilot_.design().groupings()[of_pilot].effects;
    Matrix weights = Matrix::Constant(std::ssize(effects), std::ssize(others), not_a_number);
    for (int p = 0; p < std::ssize(study_.design().predictors()); ++p) {
      const std::vector<Index> ours = plain_effects_of(effects, p),
                               theirs = plain_effects_of(others, twin_predictor(p));
      if (ours.empty() || theirs.empty()) continue;
      const Matrix part = recoding_weights(columns_at(rows_.study.groups[grouping].z, ours),
                                           columns_at(rows_.pilot.groups[of_pilot].z, theirs), rows_.are_all);
      for (Index i = 0; i < part.rows(); ++i) {
        weights.row(ours[i]).setZero();
        for (Index j = 0; j < part.cols(); ++j) weights(ours[i], theirs[j]) = factors_[p] * part(i, j);
      }
    }
    return weights;
  }

  // With effects u = A v, and v's covariance L L', each row of A L gives an SD and each pair a correlation.
  void recode_grouping(Index grouping) {
    const Grouping& ours = study_.design().groupings()[grouping];
    const auto of_pilot = static_cast<Index>(find_name(pilot_.design().grouping_names(), ours.name));
    if (of_pilot == std::ssize(pilot_.design().factors())) return;
    const Matrix weights = effect_weights(grouping, of_pilot),
                 factors = effect_factors({pilot_, draws_}, of_pilot);
    const Variables::Group& places = study_.variables().groups[grouping];
    Matrix root = Matrix::Zero(weights.cols(), weights.cols());
    for (Index s = 0; s < draws_.size(); ++s) {
      for (Index i = 0; i < root.rows(); ++i) {
        for (Index j = 0; j <= i; ++j) root(i, j) = factors(s, triangle_at(i, j));
      }
      const Matrix loadings = matrix_product(weights, root);
      Index correlation = places.correlations;
      for (const auto [first, size] : ours.blocks) {
        for (Index i = first; i < first + size; ++i) {
          const double sd = values_(s, places.sd(i)) =
              weights.row(i).hasNaN() ? not_a_number : loadings.row(i).norm();
          for (Index j = first; j < i; ++j) {
            const double both = sd * values_(s, places.sd(j));
            values_(s, correlation++) = both == 0 ? 0 : loadings.row(i).dot(loadings.row(j)) / both;
          }
        }
      }
    }
  }

  const AnyModel& pilot_;
  const Draws& draws_;
  const AnyModel& study_;
  std::vector<int> twins_;
  SharedRows rows_;
  std::vector<Index> places_;    // among the study's variables
  Matrix values_;                // a column for each of those
  std::vector<double> factors_;  // for each predictor, from the pilot's units to the study's
};

LINDLEY_INLINE std::vector<Index> population_and_smooths(const AnyModel& model) {
  std::vector<Index> places = all_positions(model.variables().population);
  for (std::size_t g = 0; g < model.design().groupings().size(); ++g) {
    const Variables::Group& group = model.variables().groups[g];
    for (Index e = 0; model.design().groupings()[g].kind == Grouping::Kind::smooth && e < group.size; ++e)
      places.push_back(group.effect(0, e));
  }
  return places;
}

LINDLEY_INLINE Draws recoded_pilot(const AnyModel& pilot, const Draws& draws, const AnyModel& study) {
  return PilotRecoder(pilot, draws, study).run();
}

}  // namespace lindley::detail
