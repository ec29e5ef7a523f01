#pragma once

#include "lindley/detail/sampler/running_on.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

inline double least_ess(const DrawsSummary& summary) {
  double least = infinity;
  for (const VariableSummary& row : summary.rows) least = std::min({least, row.ess_bulk, row.ess_tail});
  return least;
}

inline double gradients_spent(const Run& run) {
  auto spent = static_cast<double>(run.warmup_gradients);
  for (const Transition& draw : run.statistics) spent += draw.leapfrogs;
  return spent;
}

// Where it costs little, a slow fit takes no chances, though it may pass its checks.
inline bool is_slow_and_cheap(const Run& run, const DrawsSummary& monitored, const Allowance& allowance) {
  constexpr double safe_ess = 800, slow = 0.2;
  const double spent = gradients_spent(run);
  if (run.thin < allowance.least_thin) return 3 * spent < allowance.affordable;
  return least_ess(monitored) <
             std::min(safe_ess, slow * static_cast<double>(run.chains * run.monitored_draws())) &&
         spent < (run.thin == 1 ? 1 : 3) * allowance.cheap;
}

LINDLEY_INLINE bool is_worth_running_on(const Run& run, const DrawsSummary& monitored,
                                        const std::vector<Problem>& problems, const Allowance& allowance) {
  // Who asks for few draws, or for an ESS, has said what is enough.
  constexpr Index fewest_draws = 1000, patient_thin = 8, most_thin = 256;
  if (run.target_ess > 0 || run.chains * run.monitored_draws() < fewest_draws || run.thin >= most_thin)
    return false;
  double need = 0;
  for (const Problem& problem : problems) {
    const bool is_curable =
        problem.kind == "rhat" || problem.kind == "ess_bulk" || problem.kind == "ess_tail";
    const bool is_failure = problem.severity == Problem::Severity::failure;
    if (is_failure && !is_curable) return false;
    // A failure is worth twice as much work as a warning.
    if (is_curable && problem.severity != Problem::Severity::note)
      need = std::max(need, is_failure ? 2.0 : 1.0);
  }
  if (is_slow_and_cheap(run, monitored, allowance)) return true;
  if (run.thin < allowance.careful_thin && gradients_spent(run) < 5 * allowance.cheap) return true;
  // Chains that hardly overlap after many iterations will not come to agree.
  const auto is_far_apart = [](const VariableSummary& row) { return row.rhat > 1.5; };
  return 3 * gradients_spent(run) < need * allowance.affordable &&
         (run.thin < patient_thin || std::ranges::none_of(monitored.rows, is_far_apart));
}

LINDLEY_INLINE bool needs_bands(const Run& run, const DrawsSummary& monitored, const Allowance& allowance) {
  constexpr double poor_ess = 150;
  return (run.thin == 1 || run.thin == 4) && run.warmup >= 100 &&
         (least_ess(monitored) < poor_ess || is_slow_and_cheap(run, monitored, allowance));
}

// That whose steps from draw to draw are the shortest beside its spread.
inline Index slowest_coordinate(const Matrix& coordinates) {
  const Index steps = coordinates.cols() - 1;
  const Vector moved = (coordinates.rightCols(steps) - coordinates.leftCols(steps)).rowwise().squaredNorm();
  const Vector centre = coordinates.rowwise().mean();
  const Vector spread = (coordinates.colwise() - centre).rowwise().squaredNorm();
  Index slowest = 0;
  moved.cwiseQuotient(spread).minCoeff(&slowest);
  return slowest;
}

LINDLEY_INLINE Modes cut_into_bands(const Matrix& coordinates, const std::vector<std::size_t>& edges,
                                    const BandStart& start_among) {
  constexpr std::size_t fewest_draws = 200;
  constexpr double softness = 0.12;  // of the edges, beside the middle half of the draws
  const auto count = static_cast<std::size_t>(coordinates.cols());
  if (coordinates.rows() == 0 || coordinates.rows() > largest_automatic_dense_block || count < fewest_draws)
    return {};
  const Index slowest = slowest_coordinate(coordinates);
  const auto value = [&](std::size_t i) { return coordinates(slowest, static_cast<Index>(i)); };
  const std::vector<std::size_t> order = order_by(
      count, [&](std::size_t a, std::size_t b) { return std::pair(value(a), a) < std::pair(value(b), b); });
  const auto rank_at = [&](std::size_t edge) { return count * edge / 1000; };
  const auto value_at = [&](std::size_t edge) { return value(order[rank_at(edge)]); };

  Ellipsoid whole{coordinates.rowwise().mean()};
  const Matrix centred = coordinates.colwise() - whole.centre;
  whole.shape.factor = matrix_product(centred, centred.transpose()) / static_cast<double>(count);
  if (!cholesky_in_place(whole.shape.factor)) return {};

  Modes bands;
  Band band{
      .coordinate = slowest, .upper = -infinity, .softness = softness * (value_at(750) - value_at(250))};
  for (std::size_t k = 1; k < edges.size(); ++k) {
    band.lower = std::exchange(band.upper, k + 1 < edges.size() ? value_at(edges[k]) : infinity);
    const std::size_t first = rank_at(edges[k - 1]);
    std::optional<Mode> start = start_among(std::span(order).subspan(first, rank_at(edges[k]) - first));
    if (!start || !(band.lower < band.upper && band.softness > 0)) return {};
    start->ellipsoid = whole;
    bands.kept.push_back(*std::move(start));
    bands.parts.push_back({.band = band});
  }
  return bands;
}

}  // namespace lindley::detail
