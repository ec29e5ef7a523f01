#pragma once

#include "lindley/detail/engine/several_responses.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/linalg/triangles.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/cells.hpp"

namespace lindley::detail {

class SeveralResponses final : public Likelihood {
 public:
  static constexpr int most_correlated = 8;

  // A cell has its rows, their sums of products about their means, those means, and 1 for each response it
  // has.
  SeveralResponses(AnyFamily traits, std::vector<FamilyParameter> parameters, std::vector<bool> logged)
      : Likelihood(std::move(traits), std::move(parameters),
                   1 + products(logged.size()) + 2 * static_cast<int>(logged.size()),
                   1 + products(logged.size())),
        logged_(std::move(logged)),
        count_(static_cast<int>(logged_.size())),
        means_(cell_weights()),
        masks_(means_ + count_) {}

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    double constant = 0;
    const std::size_t first = cells.size();
    std::vector<double> own;
    for (const Observation& row : rows) {
      own.assign(cell_size(), 0);
      constant += write_row(row, own.data());
      std::size_t place = cells.size();
      for (std::size_t earlier = first; earlier < cells.size(); earlier += cell_size()) {
        if (std::equal(own.begin() + masks_, own.end(), &cells[earlier + masks_])) place = earlier;
      }
      if (place < cells.size()) {
        add_row(own.data(), &cells[place]);
      } else {
        append_all(cells, own);
      }
    }
    return constant;
  }

  void differentiate(const CellBlock& block) const override {
    count_ == 2 ? differentiate_with<2>(block) : differentiate_with<0>(block);
  }

  void log_density(const RowBlock& block, double* results) const override {
    if (count_ == 0) refuse();
    const std::size_t size = block.rows.size();
    for (std::size_t first = 0; first < size; first += lane_count) {
      Parameters values, derivatives{};
      for (std::size_t p = 0; p < block.parameters.size(); ++p)
        values[p] = load_padded(block.parameters[p], first, size);
      std::array<Lanes, largest_cell> cell{};
      Lanes constants = 0;
      for (int lane = 0; lane < lane_count; ++lane) {
        std::array<double, largest_cell> own{};
        constants.set(lane, write_row(block.rows[std::min(first + lane, size - 1)], own.data()));
        for (int i = 0; i < cell_size(); ++i) cell[i].set(lane, own[i]);
      }
      Spread<0> spread;
      set_spread(values, cell.data() + masks_, spread);
      store_unpadded(constants + add_cell(values, spread, cell.data(), derivatives), results, first, size);
    }
  }

  void cdf(const RowBlock& /*block*/, double* /*results*/) const override { refuse(); }
  void mean(const RowBlock& /*block*/, double* /*results*/) const override { refuse(); }
  void median(const RowBlock& /*block*/, double* /*results*/) const override { refuse(); }
  void simulate(const RowBlock& /*block*/, Rng& /*rng*/, double* /*results*/) const override { refuse(); }

 private:
  using Parameters = std::array<Lanes, most_correlated*(most_correlated + 3) / 2>;

  static int products(std::size_t count) {
    return static_cast<int>(triangle_size(static_cast<Index>(count)));
  }
  [[noreturn]] static void refuse() { throw Error("the model has several responses; name one with resp"); }

  double write_row(const Observation& row, double* cell) const {
    double constant = 0;
    cell[0] = 1;
    for (int k = 0; k < count_; ++k) {
      if (std::isnan(row.columns[k])) continue;
      cell[means_ + k] = logged_[k] ? std::log(row.columns[k]) : row.columns[k];
      cell[masks_ + k] = 1;
      constant -= log_sqrt_two_pi + (logged_[k] ? cell[means_ + k] : 0);
    }
    return constant;
  }

  // Welford's update.
  void add_row(const double* row, double* cell) const {
    const double before = cell[0]++;
    for (int j = 0; j < count_; ++j) {
      for (int k = 0; k <= j; ++k) {
        cell[1 + triangle_at(j, k)] +=
            before / cell[0] * (row[means_ + j] - cell[means_ + j]) * (row[means_ + k] - cell[means_ + k]);
      }
    }
    for (int k = 0; k < count_; ++k) cell[means_ + k] += (row[means_ + k] - cell[means_ + k]) / cell[0];
  }

  // Known is the number of responses, or 0.
  template <int Known>
  struct Spread {
    static constexpr int most = Known > 0 ? Known : most_correlated;
    using Square = std::array<std::array<Lanes, most>, most>;

    std::array<Lanes, most> scale;  // 1 / sigma
    Square q;                       // the inverse of the correlations
    Lanes log_width;                // half the log determinant of the covariance
  };

  template <int Known>
  void differentiate_with(const CellBlock& block) const {
    const int count = Known > 0 ? Known : count_, parameters = count * (count + 3) / 2;
    Parameters values{}, derivatives;
    Spread<Known> spread{};
    const Lanes *cell = block.cells, *had = nullptr;
    for (std::size_t run = 0; run < block.run_lengths.size(); ++run) {
      // Mostly the SDs and correlations are those of the last cell, and so is all that follows from them.
      LINDLEY_UNROLL for (int p = 0; p < parameters; ++p) {
        const bool is_mean = p < 2 * count && p % 2 == 0;
        if (!is_mean && !all(values[p] == block.parameters[p][run])) had = nullptr;
        values[p] = block.parameters[p][run];
        derivatives[p] = 0;
      }
      Lanes total = 0;
      for (int c = 0; c < block.run_lengths[run]; ++c, cell += cell_size()) {
        const Lanes* const has = cell + masks_;
        if (had == nullptr ||
            !std::equal(has, has + count, had, [](Lanes a, Lanes b) { return all(a == b); }))
          set_spread(values, had = has, spread);
        total += add_cell(values, spread, cell, derivatives);
      }
      block.log_likelihoods[run] = total;
      LINDLEY_UNROLL for (int p = 0; p < parameters; ++p) block.derivatives[p][run] = derivatives[p];
    }
  }

  // A response that the cell lacks gets a scale of 0 and no correlations.
  template <int Known>
  void set_spread(const Parameters& values, const Lanes* has, Spread<Known>& spread) const {
    const int count = Known > 0 ? Known : count_;
    auto& [scale, q, log_width] = spread;
    log_width = 0;
    for (int j = 0, pair = 2 * count; j < count; ++j) {
      scale[j] = has[j] * exp(-values[2 * j + 1]);
      log_width += has[j] * values[2 * j + 1];
      for (int k = 0; k <= j; ++k) q[j][k] = q[k][j] = k == j ? Lanes(1) : has[j] * has[k] * values[pair++];
    }
    // Gauss-Jordan elimination in place.
    Lanes determinant = 1;
    for (int j = 0; j < count; ++j) {
      determinant *= q[j][j];
      const Lanes reciprocal = 1 / std::exchange(q[j][j], Lanes(1));
      for (int k = 0; k < count; ++k) q[j][k] *= reciprocal;
      for (int i = 0; i < count; ++i) {
        if (i == j) continue;
        const Lanes factor = std::exchange(q[i][j], Lanes(0));
        for (int k = 0; k < count; ++k) q[i][k] -= factor * q[j][k];
      }
    }
    log_width += 0.5 * log(determinant);
  }

  // The pragmas unroll the loops of two responses whole.
  template <int Known>
  LINDLEY_HOT Lanes add_cell(const Parameters& values, const Spread<Known>& spread, const Lanes* cell,
                             Parameters& derivatives) const {
    const int count = Known > 0 ? Known : count_;
    const auto& [scale, q, log_width] = spread;
    const Lanes n = cell[0];
    const Lanes* const has = cell + masks_;
    std::array<Lanes, Spread<Known>::most> d;
    typename Spread<Known>::Square s, qs;
    Lanes result = -n * log_width;
#pragma GCC unroll 2
    for (int j = 0; j < count; ++j) {
      d[j] = (cell[means_ + j] - values[2 * j]) * scale[j];
#pragma GCC unroll 2
      for (int k = 0; k <= j; ++k)
        s[j][k] = s[k][j] = cell[1 + triangle_at(j, k)] * scale[j] * scale[k] + n * d[j] * d[k];
    }
#pragma GCC unroll 2
    for (int j = 0, pair = 2 * count; j < count; ++j) {
      Lanes pull = 0;
#pragma GCC unroll 2
      for (int k = 0; k < count; ++k) {
        pull += q[j][k] * d[k];
        qs[j][k] = 0;
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) qs[j][k] += q[j][i] * s[i][k];
      }
      result -= 0.5 * qs[j][j];
      derivatives[2 * j] += n * scale[j] * pull;
      derivatives[2 * j + 1] += qs[j][j] - n * has[j];
      for (int k = 0; k < j; ++k) {
        Lanes entry = -n * q[j][k];
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) entry += qs[j][i] * q[i][k];
        derivatives[pair++] += has[j] * has[k] * entry;
      }
    }
    return result;
  }

  std::vector<bool> logged_;  // for each response; empty if they are independent
  int count_;
  int means_, masks_;  // places in a cell
};

inline bool predicts_another(const Design& response, const Design& whole) {
  return std::ranges::any_of(names_in(response.response()), [&](const std::string& name) {
    return std::ranges::count(whole.variables(), name, &DataVariable::name) > 0;
  });
}

inline bool correlates_residuals(const Design& design, std::span<const Likelihood* const> responses) {
  bool is_possible = design.latents().empty() && !design.is_sequential(), is_usual = true;
  for (std::size_t r = 0; r < responses.size(); ++r) {
    const Likelihood::Gaussian gaussian = responses[r]->gaussian();
    is_possible = is_possible && gaussian != Likelihood::Gaussian::no && !design.responses()[r].curve();
    is_usual = is_usual && gaussian == Likelihood::Gaussian::response &&
               !predicts_another(design.responses()[r], design);
  }
  if (!design.options().rescor.value_or(is_possible && is_usual)) return false;
  if (!is_possible) {
    throw Error(
        "rescor needs normal or log-normal responses with linear formulas, and none of se(), weights(), "
        "cens(), trunc(), ar(), mi() and me()");
  }
  if (std::ssize(responses) > SeveralResponses::most_correlated)
    throw Error("at most " + std::to_string(SeveralResponses::most_correlated) +
                " responses can have correlated residuals; turn rescor off");
  return true;
}

LINDLEY_INLINE std::shared_ptr<const Likelihood> likelihood_of_responses(
    const Design& design, std::span<const Likelihood* const> responses) {
  std::vector<FamilyParameter> parameters;
  for (int r = 0; r < std::ssize(responses); ++r) {
    for (const FamilyParameter& parameter : responses[r]->parameters())
      parameters.emplace_back(parameter).response = r;
  }
  std::vector<bool> logged;
  for (std::size_t r = 0, count = correlates_residuals(design, responses) ? responses.size() : 0; r < count;
       ++r) {
    logged.push_back(responses[r]->gaussian() == Likelihood::Gaussian::log_response);
    for (std::size_t earlier = 0; earlier < r; ++earlier) {
      parameters.push_back({.name = "rescor__" + design.responses()[earlier].response_key() + "__" +
                                    design.responses()[r].response_key(),
                            .role = FamilyParameter::Role::correlation,
                            .spread = 0.3});
    }
  }
  AnyFamily traits =
      family_for_each_response(mapped(responses, [](const Likelihood* one) { return one->traits(); }));
  traits.response = AnyFamily::Response::number;
  traits.has_stimulus = false;
  return std::make_shared<const SeveralResponses>(std::move(traits), std::move(parameters),
                                                  std::move(logged));
}

}  // namespace lindley::detail
