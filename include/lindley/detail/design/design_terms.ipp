#pragma once

#include "lindley/detail/design/design_terms.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline bool has_term_variable(const DesignColumn& column, const TermVariable& variable) {
  return std::ranges::count(column.variables, variable.name, &TermVariable::name) > 0;
}

LINDLEY_INLINE bool is_margin_of(const DesignColumn& margin, const DesignColumn& column) {
  return column.predictor == margin.predictor && column.variables.size() > margin.variables.size() &&
         std::ranges::all_of(margin.variables,
                             [&](const TermVariable& one) { return has_term_variable(column, one); });
}

LINDLEY_INLINE std::vector<DesignTerm> design_terms(const Design& design,
                                                    const std::vector<DesignColumn>& columns) {
  std::vector<DesignTerm> terms;
  for (Index c = 0; c < std::ssize(columns); ++c) {
    DesignColumn column = columns[c];
    if (column.kind == DesignColumn::Kind::derived) continue;
    const Predictor& predictor = design.predictors()[column.predictor];
    std::string prefix = predictor.prefix;
    if (predictor.shares_main) {
      prefix.erase(0, predictor.name.size() + 1);
      column.predictor = static_cast<int>(first_in(design.predictors(), [&](const Predictor& other) {
        return other.shares_main && other.response == predictor.response;
      }));
    }
    const std::string written = term_as_written(column),
                      name = prefix + (written == "1" ? "Intercept" : written);
    const std::size_t known = first_in(terms, [&](const DesignTerm& term) { return term.name == name; });
    if (known == terms.size()) terms.push_back({name, std::move(column), {}, std::move(prefix)});
    terms[known].columns.push_back(c);
  }
  return terms;
}

// Why zeros for a term's coefficients are no test of it; empty if they are one.
inline std::string objection_to_test(const Design& design, const DesignTerm& term) {
  using Coding = TermVariable::Coding;
  if (term.first.baseline) {
    return "the coefficients of " + term.name +
           " are means, not differences, so zeros for them are no test of it; write the formula with an "
           "intercept";
  }
  for (const DesignTerm& higher : design_terms(design, design.coefficients())) {
    if (!higher.contains(term)) continue;
    for (const TermVariable& other : higher.first.variables) {
      if (has_term_variable(term.first, other) || other.coding == Coding::number ||
          other.coding == Coding::zero_sum)
        continue;
      return "beside " + higher.name + ", the coefficients of " + term.name +
             " are its effect at one level of " + other.name +
             ", not its main effect; give the factors the contrasts \"equal_prior\"";
    }
  }
  return "";
}

LINDLEY_INLINE bool is_average_effect(const Design& design, const DesignTerm& term) {
  return objection_to_test(design, term).empty();
}

LINDLEY_INLINE void require_testable(const Design& design, const DesignTerm& term) {
  if (const std::string objection = objection_to_test(design, term); !objection.empty())
    throw Error(objection);
}

// The groupings that have this term among their effects.
inline std::vector<std::string> groupings_with(const Design& design, const DesignTerm& term) {
  const auto is_it = [&](const DesignTerm& other) { return other.name == term.name; };
  std::vector<std::string> names = design.grouping_names();
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(design_terms(design, design.effects_of(name)), is_it);
  });
  return names;
}

inline std::string words_for_lost_effect(const std::string& term,
                                         const std::vector<std::string>& still_varies_by) {
  if (still_varies_by.empty()) return "the effect of " + term;
  return "the average effect of " + term + " (which still varies by " + joined(still_varies_by, " and ") +
         ")";
}

LINDLEY_INLINE std::string words_for_null(const Design& design, const std::vector<DesignTerm>& zero) {
  std::vector<std::string> lost, kept, covariates;
  for (const DesignTerm& term : zero)
    lost.push_back(words_for_lost_effect(term.name, groupings_with(design, term)));
  for (const DesignTerm& higher : design_terms(design, design.coefficients())) {
    const std::size_t margin = first_in(zero, [&](const DesignTerm& term) { return higher.contains(term); });
    if (margin == zero.size() ||
        std::ranges::any_of(zero, [&](const DesignTerm& term) { return term.name == higher.name; }))
      continue;
    kept.push_back(higher.name);
    for (const TermVariable& other : higher.first.variables) {
      if (other.coding == TermVariable::Coding::number && !has_term_variable(zero[margin].first, other) &&
          !has_name(covariates, other.name))
        covariates.push_back(other.name);
    }
  }
  return "the model without " + joined(lost, " or ") +
         (covariates.empty() ? "" : " at the origin of " + joined(covariates, " and ")) +
         (kept.empty() ? "" : ", but with " + joined(kept, " and "));
}

LINDLEY_INLINE std::string words_for_null(const Design& design, const Design& nested) {
  const auto missing = [&](const std::vector<DesignColumn>& before, const std::vector<DesignColumn>& after) {
    const std::vector<DesignTerm> kept = design_terms(nested, after);
    std::vector<DesignTerm> terms = design_terms(design, before);
    std::erase_if(terms, [&](const DesignTerm& term) {
      return std::ranges::any_of(kept, [&](const DesignTerm& other) { return other.name == term.name; });
    });
    return terms;
  };
  std::vector<std::string> lost;
  for (const DesignTerm& term : missing(design.coefficients(), nested.coefficients()))
    lost.push_back(words_for_lost_effect(term.name, groupings_with(nested, term)));
  for (const std::string& name : design.grouping_names()) {
    for (const DesignTerm& term : missing(design.effects_of(name), nested.effects_of(name)))
      lost.push_back("the variation of " + term.name + " by " + name);
  }
  const std::vector<Design> before = design.each_response(), after = nested.each_response();
  for (std::size_t r = 0; r < std::min(before.size(), after.size()); ++r) {
    if (before[r].autoregressive_order() > after[r].autoregressive_order())
      lost.push_back("the autocorrelation of " + before[r].response_name());
  }
  return "the model without " + joined(lost, " or ");
}

}  // namespace lindley::detail
