// With p the added probability (zi, hu or zoi), f the family's density and f0 its probability of a zero:
//                     a zero              a one     any other response
//   zero-inflated     p + (1 - p) f0                (1 - p) f(y)
//   hurdle            p                             (1 - p) f(y) / (1 - f0)
//   zero-one-inflated p (1 - coi)         p coi     (1 - p) f(y)
#pragma once

#include "lindley/family/inflated.hpp"

#include <cmath>

#include "lindley/detail/family/row_distribution.hpp"
#include "lindley/detail/family/sigmoid.hpp"
#include "lindley/detail/family/wrapped_likelihood.hpp"
#include "lindley/family/response_terms.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE std::string inflation_prefix(Inflation form) {
  return form == Inflation::zero     ? "zero_inflated_"
         : form == Inflation::hurdle ? "hurdle_"
                                     : "zero_one_inflated_";
}

inline std::vector<std::string> inflation_names(Inflation form) {
  if (form == Inflation::zero_and_one) return {"zoi", "coi"};
  return {form == Inflation::zero ? "zi" : "hu"};
}

inline bool is_inflated_response(Inflation form, double response) {
  return response == 0 || (response == 1 && form == Inflation::zero_and_one);
}

// A cell is four counts of rows, one of the family's cells, and more keys. The family's cell holds ordinary
// rows, or else the zeros that give log f0 for the rows that need it. The keys of such zeros are a 1, the
// weights of a single one, so that unlike zeros never merge, and the constant of log f0.
class InflatedLikelihood final : public WrappedLikelihood {
 public:
  InflatedLikelihood(const AnyFamily& family, const SharedLikelihood& inner, Inflation form,
                     std::span<const Observation> rows)
      : WrappedLikelihood(family, inner, describe(*inner, form),
                          Count::size + inner->cell_size() + inner->cell_weights() + 2,
                          Count::size + inner->cell_weights()),
        form_(form),
        added_(inner->parameters().size()),
        muted_(muted_cell(*inner, rows)) {
    refuse_too_many_parameters(*this);
    can_give_zero_ =
        (family.is_discrete() || inner->traits().has_point_mass(0)) &&
        (family.counts_successes() || !inner->objection(zero_of(rows.empty() ? Observation{} : rows[0])));
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (is_inflated_response(form_, row.response) && !can_give_zero_) return std::nullopt;
    if (row.response < 0 && support().lower == 0)
      return "the response " + exact_text(row.response) + " is negative";
    return inner().objection(row);
  }

  double append_cells(std::span<const Observation> rows, std::vector<double>& cells) const override {
    std::array<double, Count::size> counts{};
    std::vector<Observation> ordinary;
    std::vector<double> all, own;
    for (const Observation& row : rows) {
      const bool is_ordinary = !is_inflated_response(form_, row.response);
      const bool needs_f0 = can_give_zero_ && is_ordinary == (form_ == Inflation::hurdle);
      if (is_ordinary) ordinary.push_back(row);
      if (is_ordinary || !needs_f0)
        counts[is_ordinary ? Count::others : row.response == 0 ? Count::zeros : Count::ones] += 1;
      if (!needs_f0) continue;
      own.clear();
      const double constant = append_row_cell(inner(), zero_of(row), muted_, own);
      all.insert(all.end(), {0, 0, 0, 1});
      append_all(all, own);
      all.push_back(1);
      append_all(all, std::span(own).first(inner().cell_weights()));
      all.push_back(constant);
    }
    // These come first, so that they meet in one register.
    const std::size_t start = cells.size();
    merge(all, cells);
    own.clear();
    const double constant = inner().append_cells(ordinary, own);
    if (own.empty() && cells.size() == start) own = muted_;
    for (std::size_t cell = 0; cell < own.size(); cell += muted_.size()) {
      cells.insert(cells.end(), Count::size, 0.0);
      append_all(cells, std::span(own).subspan(cell, muted_.size()));
      cells.insert(cells.end(), inner().cell_weights() + 2, 0.0);
    }
    for (int i = 0; i < Count::size; ++i) cells[start + i] += counts[i];
    return constant;
  }

  void differentiate(const CellBlock& block) const override { add_up_cells(*this, block); }

  void differentiate_cells(const SingleRun& run) const override {
    RunResults own_results;
    inner().differentiate_cells(
        {run.parameters.first(added_), run.cells + Count::size, run.count, run.stride, own_results.data()});
    const bool has_ones = form_ == Inflation::zero_and_one;
    const LogTails p = logistic_log_tails(run.parameters[added_]);
    const LogTails coi = has_ones ? logistic_log_tails(run.parameters.back()) : LogTails{{0, 0}, {0, 0}};
    for (int c = 0; c < run.count; ++c) {
      const Lanes* const cell = run.cells + c * run.stride;
      const Lanes* const own = &own_results[c * (1 + added_)];
      const Lanes zeros = cell[Count::zeros], ones = cell[Count::ones], others = cell[Count::others];
      Term term{own[0], 1, 0};
      const Lanes::Mask holds_f0 = cell[Count::with_f0] != 0;
      if (any(holds_f0)) {
        const Term zero = term_with_f0(cell[Count::with_f0], own[0], cell[cell_size() - 1], p);
        term = {select(holds_f0, zero.value, own[0]), select(holds_f0, zero.by_own, 1),
                select(holds_f0, zero.by_p, 0)};
      }
      Lanes* const result = run.results + c * run.width();
      result[0] = term.value + (zeros + ones) * p.lower.value + others * p.upper.value +
                  ones * coi.lower.value + zeros * coi.upper.value;
      for (std::size_t i = 1; i <= added_; ++i) result[i] = weighted(term.by_own, own[i]);
      result[1 + added_] = term.by_p + (zeros + ones) * p.lower.slope + others * p.upper.slope;
      if (has_ones) result[2 + added_] = ones * coi.lower.slope + zeros * coi.upper.slope;
    }
  }

  void log_density(const RowBlock& block, double* results) const override {
    inner().log_density(own_block(block), results);
    const std::vector<double> log_f0 = log_zero_probabilities(block);
    for (std::size_t i = 0; i < log_f0.size(); ++i) {
      const double y = block.rows[i].response, odds = block.parameters[added_][i];
      const double log_p = -log1p_exp(-odds), log_rest = -log1p_exp(odds);
      if (!is_inflated_response(form_, y)) {
        const double normaliser = form_ == Inflation::hurdle ? log1m_exp(log_f0[i]) : 0;
        results[i] = normaliser > -infinity ? results[i] + log_rest - normaliser : -infinity;
      } else if (form_ == Inflation::zero_and_one) {
        results[i] = log_p - log1p_exp((y == 0 ? 1 : -1) * block.parameters[added_ + 1][i]);
      } else {
        results[i] = form_ == Inflation::hurdle ? log_p : log_sum_exp(log_p, log_rest + log_f0[i]);
      }
    }
  }

  void cdf(const RowBlock& block, double* results) const override {
    inner().cdf(own_block(block), results);
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      const double y = block.rows[i].response;
      if (omits_own_zero()) {
        const RowDistribution own(inner(), block, i);
        const double log_nonzero = log1m_exp(own.log_density(0));
        results[i] = y < 0 ? results[i] / std::exp(log_nonzero)
                           : max(-std::expm1(own.log_probability({y, infinity}) - log_nonzero), 0.0);
      }
      const Shares shares = shares_of(block, i);
      if (y >= 1 && results[i] == 1) continue;
      results[i] = shares.others * results[i] + (y >= 0 ? shares.zero : 0) + (y >= 1 ? shares.one : 0);
    }
  }

  void mean(const RowBlock& block, double* results) const override {
    inner().mean(own_block(block), results);
    const std::vector<double> log_f0 = log_zero_probabilities(block);
    for (std::size_t i = 0; i < log_f0.size(); ++i) {
      const Shares shares = shares_of(block, i);
      if (omits_own_zero() && results[i] != 0) results[i] /= -std::expm1(log_f0[i]);
      results[i] = shares.others * results[i] + shares.one;
    }
  }

  void median(const RowBlock& block, double* results) const override {
    for (std::size_t i = 0; i < block.rows.size(); ++i)
      results[i] = RowDistribution(*this, block, i).quantile(0.5);
  }

  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    inner().simulate(own_block(block), rng, results);
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      const Shares shares = shares_of(block, i);
      const double u = rng.uniform();
      if (u < shares.zero + shares.one) {
        results[i] = u < shares.zero ? 0 : 1;
      } else if (results[i] == 0 && omits_own_zero()) {
        results[i] = draw_above_zero(RowDistribution(inner(), block, i), rng);
      }
    }
  }

 private:
  struct Count {
    static constexpr int zeros = 0, ones = 1, others = 2, with_f0 = 3, size = 4;
  };
  // With its derivatives by the log likelihood of the family's cell, and by the logit of p.
  struct Term {
    Lanes value, by_own, by_p;
  };
  struct Shares {
    double zero, one, others;
  };

  static std::vector<FamilyParameter> describe(const Likelihood& inner, Inflation form) {
    std::vector<FamilyParameter> result = inner.parameters();
    for (const std::string& name : inflation_names(form)) {
      result.push_back({.name = name, .link = Link::logit, .default_prior = "uniform(0, 1)"});
    }
    return result;
  }

  static Observation zero_of(Observation row) {
    row.response = 0;
    return row;
  }

  [[nodiscard]] bool omits_own_zero() const { return form_ == Inflation::hurdle && can_give_zero_; }
  [[nodiscard]] RowBlock own_block(const RowBlock& block) const {
    return {block.rows, block.parameters.first(added_)};
  }

  // The family's cell has one zero for each of the rows.
  [[nodiscard]] Term term_with_f0(Lanes rows, Lanes own, Lanes constant, const LogTails& p) const {
    const Lanes log_f0 = own / rows + constant;
    if (form_ == Inflation::hurdle) {
      const Lanes nonzero = -expm1(log_f0);
      const Lanes::Mask is_possible = nonzero > std::numeric_limits<double>::min();
      return {select(is_possible, -rows * log(nonzero), -infinity), select(is_possible, 1 / nonzero - 1, 0),
              0};
    }
    const Lanes lead = p.upper.value + log_f0 - p.lower.value;
    const Lanes odds = exp(-abs(lead)), own_share = select(lead < 0, odds, 1) / (1 + odds);
    return {rows * (p.lower.value + at_least(lead, 0) + log1p(odds)), own_share,
            rows * (own_share * p.upper.slope + (1 - own_share) * p.lower.slope)};
  }

  [[nodiscard]] std::vector<double> log_zero_probabilities(const RowBlock& block) const {
    std::vector<double> results(block.rows.size(), -infinity);
    if (can_give_zero_)
      inner().log_density({mapped(block.rows, zero_of), block.parameters.first(added_)}, results.data());
    return results;
  }

  [[nodiscard]] Shares shares_of(const RowBlock& block, std::size_t row) const {
    const double odds = block.parameters[added_][row], p = inv_logit(odds);
    const double one_odds = form_ == Inflation::zero_and_one ? block.parameters[added_ + 1][row] : -infinity;
    return {p * inv_logit(-one_odds), p * inv_logit(one_odds), inv_logit(-odds)};
  }

  // By inversion. Where the family gives zeros, small counts are likely, and these need no CDF.
  [[nodiscard]] double draw_above_zero(const RowDistribution& own, Rng& rng) const {
    const int most_steps = family_.is_discrete() ? 1000 : 0;
    const double u = rng.uniform();
    double left = -u * std::expm1(own.log_density(0));
    if (left == 0) return 0;
    for (int count = 1; count <= most_steps; ++count) {
      left -= std::exp(own.log_density(count));
      if (left <= 0) return count;
    }
    return own.quantile(u, {0, infinity});
  }

  Inflation form_;
  std::size_t added_;  // the position of p, and so the number of the family's parameters
  std::vector<double> muted_;
  bool can_give_zero_ = false;  // the family itself
};

inline void refuse_unsuitable_family(const AnyFamily& family, Inflation form) {
  const auto refuse = [&](const std::string& reason) {
    throw Error("there is no " + inflation_prefix(form) + family.spec.name + " family: " + reason);
  };
  if (family.has_categories() || family.has_decisions() || family.response == AnyFamily::Response::binary) {
    refuse("the response must be a number or a count");
  }
  if (!family.measure) refuse("the " + family.spec.name + " family must declare whether it is `discrete`");
  if (family.support.lower > 0 || family.support.upper < 0) refuse("its responses don't reach zero");
  const bool is_proportion = !family.is_discrete() && family.measure->point_masses.empty() &&
                             (family.is_custom || (family.support.lower == 0 && family.support.upper == 1));
  if (form == Inflation::zero_and_one && !is_proportion)
    refuse("the family's responses must lie between 0 and 1");
  for (const std::string& name : inflation_names(form)) {
    if (has_item(family.formula_names, name)) refuse("it has a parameter " + in_quotes(name) + " already");
  }
}

}  // namespace detail

LINDLEY_INLINE AnyFamily inflate(const AnyFamily& family, Inflation form) {
  detail::refuse_unsuitable_family(family, form);
  AnyFamily result = family;
  result.spec.name = detail::inflation_prefix(form) + family.spec.name;
  result.takes_standard_errors = result.applies_response_terms = false;
  detail::append_all(result.formula_names, detail::inflation_names(form));
  if (result.measure && !result.is_discrete()) {
    detail::append_new(result.measure->point_masses, std::array{0.0});
    if (form == Inflation::zero_and_one) result.measure->point_masses.push_back(1);
    std::ranges::sort(result.measure->point_masses);
  }
  result.bind = [traits = result, family, form](std::span<const Observation> all) {
    const std::vector<Observation> rows = detail::filtered(
        all, [form](const Observation& row) { return !detail::is_inflated_response(form, row.response); });
    return std::make_shared<const detail::InflatedLikelihood>(traits, family.bind(rows), form, all);
  };
  if (family.adapt) {
    result.adapt = [family, form](const FamilyUse& use) {
      return inflate(family_for(family, {.modelled = use.modelled, .columns = use.columns}), form);
    };
  }
  return result;
}

}  // namespace lindley
