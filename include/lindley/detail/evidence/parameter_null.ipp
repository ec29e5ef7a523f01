#pragma once

#include "lindley/detail/evidence/parameter_null.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <vector>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/evidence/comparable.hpp"
#include "lindley/detail/evidence/fitted_posterior.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

// All other priors stay as they are, defaults included.
inline AnyModel with_imposed_prior(const AnyModel& model, const std::vector<PriorTarget>& targets,
                                   const Distribution& distribution) {
  std::vector<Prior> priors = explicit_priors(model.priors());
  for (Prior& each : priors) {
    if (has_item(targets, each.target)) each = prior(each.target, distribution);
  }
  AnyModel changed = model.with_priors(std::move(priors));
  if (changed.priors().ordered_intercepts == model.priors().ordered_intercepts) return changed;
  throw Error(
      "a value for one component alone changes which of the mixture's components are kept in order; state "
      "both models, and "
      "compare them by bayes_factor");
}

// Under LKJ(eta) in k dimensions, (r + 1) / 2 has a beta distribution with both shapes eta - 1 + k / 2.
inline void describe_correlation_null(const AnyModel& model, ParameterNull& null) {
  const VariablePrior::Correlation& place = null.prior.correlation.value();
  if (!(std::abs(null.value) < 1)) throw Error("a correlation's test value must lie between -1 and 1");
  if (place.grouping >= 0 && !model.priors().groups[place.grouping].centrings.empty()) {
    throw Error(
        "the prior of " + model.variables().names[null.variables.front()] +
        " applies at the mean of a covariate that lies far from zero; centre the covariate to test it");
  }
  const double shape =
      null.prior.stated.distribution.parameters().front() - 1 + static_cast<double>(place.size) / 2;
  null.log_prior_density = beta(shape, shape).log_density((null.value + 1) / 2) - std::numbers::ln2;
  // This leaves the correlation a prior SD of 0.0007, which no posterior can tell from none.
  constexpr double nearly_fixed = 1e6;
  if (place.size == 2 && null.value == 0)
    null.model = with_imposed_prior(model, {null.prior.stated.target}, lkj(nearly_fixed));
}

inline void describe_scalar_null(const AnyModel& model, ParameterNull& null) {
  const std::string& name = model.variables().names[null.variables.front()];
  if (null.prior.own == nullptr) throw Error(name + " has no prior of its own, so it cannot be tested");
  if (null.prior.own->constant()) throw Error(name + " is fixed by its prior, so it cannot be tested");
  null.log_prior_density = null.prior.own->at(null.value).log_density;
  null.model = with_imposed_prior(model, {null.prior.stated.target}, constant(null.value));
}

inline std::vector<Index> variables_of_term(const AnyModel& model, const DesignTerm& term) {
  const Design& design = model.design();
  std::vector<Index> variables = term.columns;
  for (std::size_t g = design.factors().size(); g < design.groupings().size(); ++g) {
    const std::vector<DesignTerm> own = design_terms(design, design.groupings()[g].effects);
    if (!own.empty() && own.front().name == term.name) variables.push_back(model.variables().groups[g].sd(0));
  }
  return variables;
}

LINDLEY_INLINE ParameterNull null_with_smooths(const AnyModel& model, const std::vector<DesignTerm>& terms) {
  require_proper_priors(model, "a Bayes factor");
  ParameterNull null{
      .text = joined(mapped(terms, [](const DesignTerm& term) { return term.name + " = 0"; }), " & "),
      .words = words_for_null(model.design(), terms)};
  for (const DesignTerm& term : terms) append_all(null.variables, variables_of_term(model, term));
  std::vector<PriorTarget> targets;
  for (const Index variable : null.variables) {
    const VariablePrior prior = variable_prior(model, variable);
    require_stated_prior(model.variables().names[variable], prior.stated);
    if (!prior.own->constant()) null.log_prior_density += prior.own->at(0).log_density;
    targets.push_back(prior.stated.target);
  }
  null.model = with_imposed_prior(model, targets, constant(0));
  return null;
}

// "s(x)" and "s(x) = 0" name every smooth of x, whatever its other arguments.
inline std::vector<DesignTerm> smooths_named(const Design& design, std::string claim) {
  std::erase(claim, ' ');
  if (claim.ends_with(")=0") || claim.ends_with(")==0")) claim.resize(claim.rfind(')') + 1);
  return filtered(design_terms(design, design.coefficients()), [&](const DesignTerm& term) {
    std::string name = term.name;
    std::erase(name, ' ');
    return term.is_smooth() && (name == claim || name.substr(0, name.find(',')) + ")" == claim);
  });
}

LINDLEY_INLINE std::optional<ParameterNull> read_parameter_null(const AnyModel& model, std::string_view claim,
                                                                double value) {
  const Index coefficients = std::ssize(model.design().coefficients());
  const auto names =
      std::span(model.variables().names).subspan(coefficients, model.variables().population - coefficients);
  std::string name(claim);
  if (const std::vector<DesignTerm> smooths = smooths_named(model.design(), name);
      !smooths.empty() && value == 0)
    return null_with_smooths(model, smooths);
  if (!has_name(names, name) && name.find('=') != std::string::npos &&
      !has_name(model.variables().names, "b_" + name)) {
    const Expression tree = parse_expression(claim, syntax_of_draws);
    if (!tree.is_call("==") || !has_name(names, tree.arguments[0].text) ||
        !names_in(tree.arguments[1]).empty())
      return {};
    if (value != 0)
      throw Error("give the test value either in " + in_quotes(claim) + " or as an option, not both");
    name = tree.arguments[0].text;
    value = evaluate_constant(tree.arguments[1]);
  }
  if (!has_name(names, name)) return {};
  const Index variable = coefficients + static_cast<Index>(find_name(names, name));
  ParameterNull null{.text = name + " = " + exact_text(value),
                     .variables = {variable},
                     .value = value,
                     .prior = variable_prior(model, variable)};
  null.words = "the model in which " + null.text + ", with all else as it is";
  require_proper_priors(model, "a Bayes factor");
  require_stated_prior(name, null.prior.stated);
  (null.prior.correlation ? describe_correlation_null : describe_scalar_null)(model, null);
  return null;
}

// With the other correlations fixed, the matrix is positive definite for r = middle + half * w, |w| < 1, and
// the LKJ prior is proportional to (1 - w^2)^(eta - 1). The area is taken in t = atanh(w), by the trapezoidal
// rule on a grid through the draw itself, which makes its reciprocal unbiased at any step.
class CorrelationConditional {
 public:
  CorrelationConditional(const FittedPosterior& fitted, const ParameterNull& null, double step)
      : fitted_(fitted),
        null_(null),
        eta_(null.prior.stated.distribution.parameters().front()),
        step_(step),
        probe_(fitted) {}

  double log_density(Index row) {
    constexpr double negligible = 8, farthest = 7;
    position_ = probe_.position_of(row);
    draw_ = fitted_.draws().values().row(row);
    if (!find_range()) return -infinity;
    const double own = std::atanh((draw_[null_.variables.front()] - middle_) / half_),
                 tested = (null_.value - middle_) / half_;
    if (!(std::abs(std::atanh(tested)) < farthest)) return -infinity;
    double total = -infinity;
    for (const double step : {-step_, step_}) {
      for (double t = step < 0 ? own : own + step; t * step < farthest * step_; t += step) {
        const double w = std::tanh(std::clamp(t, -farthest, farthest)), term = height(w) + std::log1p(-w * w);
        total = log_sum_exp(total, term);
        if (term < total - negligible) break;
      }
    }
    return height(tested) - total - std::log(half_ * step_);
  }

 private:
  // With P the inverse of the matrix, moving r by d multiplies its determinant by (1 + d P_ij)^2 - d^2 P_ii
  // P_jj.
  bool find_range() {
    const VariablePrior::Correlation& place = *null_.prior.correlation;
    Matrix root = Matrix::Identity(place.size, place.size), inverse = root;
    for (Index row = 1, next = place.first; row < place.size; ++row) {
      for (Index column = 0; column < row; ++column) root(row, column) = draw_[next++];
    }
    if (!cholesky_in_place(root)) return false;
    solve_lower_in_place(root, inverse);
    const double between = inverse.col(place.row).dot(inverse.col(place.column));
    const double each = inverse.col(place.row).norm() * inverse.col(place.column).norm();
    const double down = 1 / (each + between), up = 1 / (each - between);
    half_ = (up + down) / 2;
    middle_ = draw_[null_.variables.front()] + (up - down) / 2;
    return true;
  }

  double height(double w) {
    draw_[null_.variables.front()] = middle_ + half_ * w;
    fitted_.population().read({draw_.data(), draw_.data() + draw_.size()}, position_.data());
    fitted_.population().evaluate(position_.data(), probe_.point());
    const double total = (eta_ - 1) * std::log1p(-w * w) + probe_.given_population(position_);
    return std::isnan(total) ? -infinity : total;
  }

  const FittedPosterior& fitted_;
  const ParameterNull& null_;
  double eta_, step_;
  PosteriorProbe probe_;
  Vector position_, draw_;
  double middle_ = 0, half_ = 1;
};

LINDLEY_INLINE WeightAverage average_correlation_density(const Fit& fit, const ParameterNull& null,
                                                         int threads) {
  constexpr Index most_draws = 2000;
  const FittedPosterior fitted(fit, fit.method());
  const Quantity fisher =
      transformed(fit.draws().quantity(null.variables.front()), "z", [](double r) { return std::atanh(r); });
  const double step = std::min(0.6, 0.7 * mad(fisher));
  const std::vector<Index> rows = spaced_rows(fit.draws(), most_draws);
  Vector densities(std::ssize(rows));
  for_each_with_scratch(densities.size(), threads, [&] {
    return [&, conditional = std::make_shared<CorrelationConditional>(fitted, null, step)](Index i) {
      densities[i] = conditional->log_density(rows[i]);
    };
  });
  return average_weights({densities, fit.draws().chains()}, false);
}

}  // namespace lindley::detail
