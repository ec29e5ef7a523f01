// The ways from thresholds or scores to the probabilities of categories. Each `differentiate_` function gives
// the log likelihood of a count for each category, and its slope in each input. With thresholds z_1 ... z_n
// and F the inverse link, the probability of category k is
//   between thresholds   F(z_k) - F(z_(k-1))
//   in sequence          s_k (1 - s_1) ... (1 - s_(k-1)),  where s_k is the chance of stopping at step k
//   among neighbours     proportional to  (1 - s_1) ... (1 - s_(k-1)) s_k ... s_n
//   by scores            proportional to  exp(score_k).
// An infinite threshold rules out the categories above it, so lanes can have scales of different lengths.
#pragma once

#include <span>

#include "lindley/detail/family/category_likelihood.hpp"
#include "lindley/detail/family/sigmoid.hpp"

namespace lindley::detail {

// The log probability between two points, of which one may be infinite, from the tail that keeps its digits.
template <LaneNumber T>
T log_interval_probability(Link link, const T& from, const T& to) {
  const auto start = log_probabilities(link, from);
  const auto end = log_probabilities(link, to);
  const T outer = select(from > 0, start.no, end.yes);
  const T inner = select(from > 0, end.no, start.yes);
  const T between = select(inner == -infinity, outer, outer + log1m_exp(inner - outer));
  return select(to == infinity, start.no, between);
}

struct IntervalEnd {
  Lanes at;
  Tails tails;
};

LINDLEY_HOT IntervalEnd interval_end(Link link, Lanes at) { return {at, link_tails(link, at)}; }

struct IntervalTerm {
  Lanes value, by_from, by_to;
};

[[gnu::cold]] inline IntervalTerm differentiate_far_interval(Link link, Lanes count, Lanes from, Lanes to) {
  using Number = Dual<Lanes, 2>;
  const Number term =
      weighted(count, log_interval_probability(link, Number::variable(from, 0), Number::variable(to, 1)));
  return {term.value, select(from == -infinity, 0, term.partials[0]),
          select(to == infinity, 0, term.partials[1])};
}

LINDLEY_HOT IntervalTerm differentiate_interval(Link link, Lanes count, const IntervalEnd& from,
                                                const IntervalEnd& to) {
  const Lanes between =
      select(from.at > 0, from.tails.upper - to.tails.upper, to.tails.lower - from.tails.lower);
  const Lanes probability = select(count == 0, 1, between);
  if (!all(probability > smallest_plain_probability))
    return differentiate_far_interval(link, count, from.at, to.at);
  const Lanes ratio = count / probability;
  return {count * log(probability), -from.tails.density * ratio, to.tails.density * ratio};
}

inline Lanes::Mask thresholds_rise(std::span<const Lanes> z) {
  Lanes::Mask rise = z[0] <= infinity;
  for (std::size_t k = 1; k < z.size(); ++k) rise &= z[k - 1] <= z[k];
  return rise;
}

inline void log_probabilities_between(Link link, std::span<const Lanes> z, Lanes* results) {
  const Lanes::Mask rise = thresholds_rise(z);
  for (std::size_t k = 0; k <= z.size(); ++k) {
    const Lanes from = k > 0 ? z[k - 1] : -infinity, to = k < z.size() ? z[k] : infinity;
    results[k] = select(rise, log_interval_probability(link, from, to), -infinity);
  }
}

// For thresholds that rise.
inline Lanes differentiate_between(Link link, std::span<const Lanes> z, const Lanes* counts, Lanes* slopes) {
  IntervalEnd from{-infinity, {0, 1, 0}};
  Lanes total = 0;
  for (std::size_t k = 0; k <= z.size(); ++k) {
    const IntervalEnd to = k < z.size() ? interval_end(link, z[k]) : IntervalEnd{infinity, {1, 0, 0}};
    const IntervalTerm term = differentiate_interval(link, counts[k], from, to);
    total += term.value;
    if (k > 0) slopes[k - 1] += term.by_from;
    if (k < z.size()) slopes[k] = term.by_to;
    from = to;
  }
  return total;
}

// Turns scores into log probabilities.
inline void normalise_scores(std::span<Lanes> scores) {
  Lanes top = scores[0], total = 0;
  for (const Lanes score : scores) top = at_least(top, score);
  for (Lanes& score : scores) total += exp(score -= top);
  const Lanes log_total = log(total);
  for (Lanes& score : scores) score -= log_total;
}

LINDLEY_HOT Lanes differentiate_scores(std::span<const Lanes> scores, const Lanes* counts, Lanes* slopes) {
  Lanes top = scores[0], total = 0, rows = 0, value = 0;
  for (const Lanes score : scores) top = at_least(top, score);
  for (std::size_t k = 0; k < scores.size(); ++k) {
    total += slopes[k] = exp(scores[k] - top);
    rows += counts[k];
    value += weighted(counts[k], scores[k] - top);
  }
  const Lanes scale = rows / total;
  for (std::size_t k = 0; k < scores.size(); ++k) slopes[k] = counts[k] - slopes[k] * scale;
  return value - weighted(rows, log(total));
}

// The chance of stopping at a step is F(z), or if `mirrored` the chance of going on is F(-z).
struct StepRule {
  Link link;
  bool mirrored;

  // `yes` is to stop.
  [[nodiscard]] LogChances<Dual<Lanes, 1>> at(Lanes z) const {
    const auto variable = Dual<Lanes, 1>::variable(z, 0);
    const auto chances = log_probabilities(link, mirrored ? -variable : variable);
    return mirrored ? decltype(chances){chances.no, chances.yes} : chances;
  }

  // The log odds of going on.
  [[nodiscard]] WithSlope<Lanes> log_odds(Lanes z) const {
    if (link == Link::logit) return {-z, -1};
    const auto [stop, go_on] = at(z);
    return {go_on.value - stop.value, go_on.partials[0] - stop.partials[0]};
  }
};

inline void log_probabilities_in_sequence(StepRule rule, std::span<const Lanes> z, Lanes* results) {
  Lanes reached = 0;
  for (std::size_t k = 0; k < z.size(); ++k) {
    const auto [stop, go_on] = rule.at(z[k]);
    results[k] = reached + stop.value;
    reached += go_on.value;
  }
  results[z.size()] = reached;
}

inline Lanes differentiate_in_sequence(StepRule rule, std::span<const Lanes> z, const Lanes* counts,
                                       Lanes* slopes) {
  Lanes total = 0, above = 0;
  for (std::size_t k = z.size(); k-- > 0;) {
    above += counts[k + 1];
    slopes[k] = 0;
    if (all(above + counts[k] == 0)) continue;
    const auto [stop, go_on] = rule.at(z[k]);
    const Dual<Lanes, 1> term = weighted(counts[k], stop) + weighted(above, go_on);
    total += term.value;
    slopes[k] = term.partials[0];
  }
  return total;
}

inline void log_probabilities_among_neighbours(StepRule rule, std::span<const Lanes> z, Lanes* results) {
  results[0] = 0;
  for (std::size_t k = 0; k < z.size(); ++k) results[k + 1] = results[k] + rule.log_odds(z[k]).value;
  normalise_scores({results, z.size() + 1});
}

inline Lanes differentiate_among_neighbours(StepRule rule, std::span<const Lanes> z, const Lanes* counts,
                                            Lanes* slopes) {
  CategoryLanes scores, by_score;
  scores[0] = 0;
  for (std::size_t k = 0; k < z.size(); ++k) {
    const auto [log_odds, slope] = rule.log_odds(z[k]);
    scores[k + 1] = scores[k] + log_odds;
    slopes[k] = slope;
  }
  const Lanes total = differentiate_scores({scores.data(), z.size() + 1}, counts, by_score.data());
  Lanes above = 0;
  for (std::size_t k = z.size(); k-- > 0;) slopes[k] = weighted(above += by_score[k + 1], slopes[k]);
  return total;
}

}  // namespace lindley::detail
