// Whether a psychometric curve rises or falls, where its user has not said.
#pragma once

#include <cmath>
#include <vector>

#include "lindley/detail/design/group_levels.hpp"
#include "lindley/family/family.hpp"
#include "lindley/family/psychometric.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

// The score statistic for a trend within conditions c of rows i, which have y successes in n trials at
// stimulus x:
//   sum_i (x_i - mean x_c) y_i / sqrt(sum_i p_c (1 - p_c) n_i (x_i - mean x_c)^2).
// NaN if nothing varies within any condition.
inline double trend_within_conditions(const std::vector<Observation>& rows,
                                      const std::vector<int>& condition_of_row) {
  std::vector<double> trials(rows.size()), successes(rows.size()), stimuli(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    trials[condition_of_row[i]] += rows[i].trials;
    successes[condition_of_row[i]] += rows[i].response;
    stimuli[condition_of_row[i]] += rows[i].trials * rows[i].stimulus;
  }
  double score = 0, variance = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int c = condition_of_row[i];
    if (trials[c] == rows[i].trials) continue;
    const double p = successes[c] / trials[c], deviation = rows[i].stimulus - stimuli[c] / trials[c];
    score += deviation * (rows[i].response - rows[i].trials * p);
    variance += p * (1 - p) * rows[i].trials * deviation * deviation;
  }
  return score / std::sqrt(variance);
}

// The family with a falling curve, if the responses clearly fall as the stimulus rises; otherwise as it is.
inline AnyFamily with_direction_of(const Design& design, const AnyFamily& family) {
  constexpr double clear_fall = -3;
  if (!design.responses().empty()) {
    std::vector<AnyFamily> parts;
    for (const Design& response : design.responses())
      parts.push_back(with_direction_of(response, family.of_response(parts.size())));
    return family_for_each_response(std::move(parts));
  }
  if (!family.has_stimulus || family.spec.constants.contains("falling")) return family;
  // A staircase gives the weakest observers the strongest stimuli, so pooled rows can fall though no one's
  // do.
  std::vector<Expression> factors;
  for (const DataVariable& variable : design.variables()) {
    if (!variable.levels.empty()) factors.push_back({.kind = Expression::Kind::name, .text = variable.name});
  }
  const std::vector<Observation> rows = observations(design.rows());
  double trend = not_a_number;
  if (!factors.empty()) trend = trend_within_conditions(rows, group_levels(factors, design.data()).of_rows);
  if (std::isnan(trend)) trend = trend_within_conditions(rows, std::vector<int>(rows.size()));
  if (!(trend < clear_fall)) return family;
  FamilySpec spec = family.spec;
  spec.constants["falling"] = 1;
  return PsychometricFunction(spec).erase();
}

}  // namespace lindley::detail
