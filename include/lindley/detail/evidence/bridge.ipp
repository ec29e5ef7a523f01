#pragma once

#include "lindley/detail/evidence/bridge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/core/special.hpp"
#include "lindley/detail/evidence/proposal.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/diagnostics.hpp"

namespace lindley::detail {

// The log ratios of the density to the proposal's.
class BridgeRatios {
 public:
  BridgeRatios(const BridgeInput& input, const EvidenceOptions& options)
      : input_(input),
        half_(input.positions.cols() / input.chains / 2),
        warp_(options.method != EvidenceMethod::normal),
        proposal_(first_halves(), input.dense, warp_),
        team_(thread_count(options.threads)) {
    for (int member = 0; member < team_.size(); ++member) densities_.push_back(input.density());
  }

  Vector at_draws() {
    const Index length = input_.positions.cols() / input_.chains;
    return each(half_ * input_.chains, [&](Index i, const DensityValue& density) {
      const Index draw = (i / half_ + 1) * length - half_ + i % half_;
      const Vector standardised = proposal_.standardised(input_.positions.col(draw));
      const double own = height(standardised, density);
      if (own == -infinity) {
        throw Error("the log density is not finite at draw " + std::to_string(draw + 1) +
                    ", so the draws are not its own");
      }
      return ratio(own, standardised, density);
    });
  }

  Vector at_proposals(Index first, Index count, const Rng& streams) {
    return each(count, [&](Index i, const DensityValue& density) {
      Rng rng = streams.stream(static_cast<std::uint64_t>(first + i));
      Vector noise(input_.positions.rows());
      for (double& each : noise) each = rng.normal();
      return ratio(height(noise, density), noise, density);
    });
  }

 private:
  [[nodiscard]] Matrix first_halves() const {
    const Index length = input_.positions.cols() / input_.chains;
    Matrix halves(input_.positions.rows(), half_ * input_.chains);
    for (Index i = 0; i < halves.cols(); ++i)
      halves.col(i) = input_.positions.col(i / half_ * length + i % half_);
    return halves;
  }

  // The log density in the standardised coordinates.
  [[nodiscard]] double height(const Vector& standardised, const DensityValue& density) const {
    const auto [position, log_volume] = proposal_.place(standardised);
    const double value = density(position) + log_volume;
    return std::isfinite(value) ? value : -infinity;
  }

  // Warp-III (Meng and Schilling, 2002) averages the density with its mirror image, which removes skew.
  [[nodiscard]] double ratio(double own, const Vector& standardised, const DensityValue& density) const {
    const double value = warp_ ? log_sum_exp(own, height(-standardised, density)) - std::numbers::ln2 : own;
    return value + 0.5 * standardised.squaredNorm() +
           static_cast<double>(standardised.size()) * log_sqrt_two_pi;
  }

  Vector each(Index count, const std::function<double(Index, const DensityValue&)>& work) {
    constexpr Index piece_size = 32;
    Vector results(count);
    team_.run((count + piece_size - 1) / piece_size, [&](Index piece, int member) {
      for (Index i = piece * piece_size; i < std::min(count, (piece + 1) * piece_size); ++i) {
        results[i] = work(i, densities_[member]);
      }
    });
    return results;
  }

  const BridgeInput& input_;
  Index half_;
  bool warp_;
  ProposalMap proposal_;
  Team team_;
  std::vector<DensityValue> densities_;
};

struct BridgeSolution {
  LogEstimate estimate{};
  double overlap = 0;  // how many points, on the poorer side, carry the estimate
};

// The optimal bridge's equation is monotone in the estimate, so bisection solves it however poor the overlap.
// The error is Frühwirth-Schnatter's (2004), with the draws' autocorrelation.
inline BridgeSolution solve_bridge(const Vector& at_draws, int chains, const Vector& at_proposals) {
  const double reference = at_draws.mean();
  const double measured = ess_mean({at_draws, chains});
  const auto draws = static_cast<double>(at_draws.size());
  const double odds = (measured < draws ? measured : draws) / static_cast<double>(at_proposals.size());
  const Eigen::ArrayXd draw_ratios = (at_draws.array() - reference).min(600).exp();
  const Eigen::ArrayXd proposal_inverses = (reference - at_proposals.array()).min(600).exp();
  Vector from_draws, from_proposals;
  double low = -300, high = 300;
  while (high - low > 1e-11) {
    const double middle = (low + high) / 2, constant = std::exp(middle);
    from_draws = 1 / (odds / constant * draw_ratios + 1);
    from_proposals = 1 / (odds + constant * proposal_inverses);
    (from_proposals.mean() > from_draws.mean() ? low : high) = middle;
  }
  const auto carriers = [](const Vector& terms) { return terms.sum() * terms.sum() / terms.squaredNorm(); };
  const double proposal_variance =
      1 / carriers(from_proposals) - 1 / static_cast<double>(from_proposals.size());
  const double draw_error = chain_mean_error({from_draws, chains}) / from_draws.mean();
  return {{reference + low, std::sqrt(std::max(proposal_variance, 0.0) + draw_error * draw_error)},
          std::abs(low) > 299 ? 0 : std::min(carriers(from_draws), carriers(from_proposals))};
}

LINDLEY_INLINE Evidence bridge(const BridgeInput& input, const Rng& rng, const EvidenceOptions& options) {
  constexpr Index most_proposals_per_draw = 256;
  constexpr double least_overlap = 40;
  if (input.positions.cols() / input.chains < shortest_bridged_chain) {
    throw Error("bridge sampling needs at least " + std::to_string(shortest_bridged_chain) +
                " draws in each chain");
  }
  BridgeRatios ratios(input, options);
  const Vector at_draws = ratios.at_draws();
  Vector at_proposals;
  BridgeSolution solution;
  do {
    const Index known = at_proposals.size(), more = std::max(known, at_draws.size());
    at_proposals.conservativeResize(known + more);
    at_proposals.tail(more) = ratios.at_proposals(known, more, rng);
    solution = solve_bridge(at_draws, input.chains, at_proposals);
  } while (options.target_mcse > 0 && solution.estimate.mcse > options.target_mcse &&
           at_proposals.size() < most_proposals_per_draw * at_draws.size());

  const bool warp = options.method != EvidenceMethod::normal;
  Evidence result{.log_ml = solution.estimate.value,
                  .mcse = solution.estimate.mcse,
                  .method = warp ? EvidenceMethod::warp3 : EvidenceMethod::normal,
                  .evaluations = (warp ? 2 : 1) * (at_draws.size() + at_proposals.size())};
  if (at_draws.size() <= input.dense) {
    result.warnings.push_back(counted(input.positions.cols(), "draw") +
                              " are too few to shape a proposal in " + counted(input.dense, "dimension") +
                              "; fit more draws.");
  }
  if (!(solution.overlap >= least_overlap)) {
    result.warnings.emplace_back(
        "The posterior and the proposal hardly overlap, so a few points decide the estimate; "
        "fit more draws.");
  }
  if (rhat_basic({at_draws, input.chains}) > 1.1) {
    result.warnings.emplace_back("The chains disagree about the density's height; they have not converged.");
  }
  result.reliable = result.warnings.empty();
  return result;
}

}  // namespace lindley::detail
