#pragma once

#include "lindley/formula/drop_term.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "lindley/detail/design/columns.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::vector<std::string> term_names(const Terms& terms) {
  std::vector<std::string> names;
  if (terms.intercept != Terms::Intercept::none) names.emplace_back("1");
  for (const Interaction& term : terms.terms) names.push_back(term_name(terms, term));
  return names;
}

// The same for a:b and b:a.
inline std::vector<std::string> sorted_variable_names(std::span<const Expression> variables) {
  std::vector<std::string> names = mapped(variables, variable_name);
  std::sort(names.begin(), names.end());
  return names;
}

class TermDropper {
 public:
  TermDropper(std::string_view term, const DropOptions& options)
      : term_(parse_expression(term == "Intercept" ? "1" : term)), options_(options) {
    const LinearFormula parsed = linear_formula(term_);
    const bool is_intercept = term_.kind == Expression::Kind::number && term_.number == 1;
    if (!is_intercept && (parsed.population.terms.size() != 1 || !parsed.groups.empty())) {
      throw Error("drop one term at a time, such as x or a:b, not " + in_quotes(term));
    }
    variables_ = sorted_variable_names(parsed.population.variables);
    if (options.only_variation && options.keep_variation)
      throw Error("only_variation and keep_variation together would drop nothing; choose one");
    if (options.group.empty()) return;
    if (!options.only_variation) throw Error("the option group needs only_variation");
    group_ = sorted_variable_names(linear_formula(parse_expression(options.group)).population.variables);
  }

  std::string rewritten(const Expression& right_side) {
    std::optional<Expression> sum = changed_summands(right_side, [&](const Expression& summand) {
      return is_group_term(summand) && !options_.keep_variation ? without_in_group_term(summand) : summand;
    });
    Expression result = sum.value_or(Expression{.number = 1});
    if (!options_.only_variation) result = without_in(result);
    if (!found_) {
      throw Error(std::string("there is no ") + (options_.only_variation ? "group-level " : "") + "term " +
                  in_quotes(to_text(term_)) + (group_.empty() ? "" : " for " + options_.group) + " to drop" +
                  suggestion(to_text(term_), seen_));
    }
    return to_text(result);
  }

 private:
  // Applies `change` to each part that is added; where it gives nothing, the part goes.
  using Change = std::function<std::optional<Expression>(const Expression&)>;
  static std::optional<Expression> changed_summands(const Expression& e, const Change& change) {
    if ((!e.is_call("+") && !e.is_call("-")) || e.arguments.size() != 2) return change(e);
    std::optional<Expression> left = changed_summands(e.arguments[0], change);
    std::optional<Expression> right =
        e.is_call("+") ? changed_summands(e.arguments[1], change) : e.arguments[1];
    if (!right) return left;
    if (!left && e.is_call("+")) return right;
    Expression result = e;
    result.arguments = {left.value_or(Expression{.number = 1}), *right};
    return result;
  }

  [[nodiscard]] std::optional<std::string> name_among(const Terms& terms) const {
    if (variables_.empty() && terms.intercept != Terms::Intercept::none) return "1";
    for (const Interaction& term : terms.terms) {
      std::vector<Expression> variables;
      for (const std::size_t variable : term) variables.push_back(terms.variables[variable]);
      if (sorted_variable_names(variables) == variables_) return term_name(terms, term);
    }
    return std::nullopt;
  }

  Expression without_in(const Expression& side) {
    const Terms terms = linear_formula(side).population;
    std::vector<std::string> wanted = term_names(terms);
    append_new(seen_, wanted);
    const std::optional<std::string> name = name_among(terms);
    if (!name) return side;
    found_ = true;
    std::erase(wanted, *name);

    // Striking the term out reads best, but it may be implied by a product, or fix the order within names.
    const std::string spelt =
        variables_.empty() && terms.intercept == Terms::Intercept::named ? "Intercept" : *name;
    const auto strike = [&](const Expression& summand) -> std::optional<Expression> {
      if (variable_name(summand) == spelt) return std::nullopt;
      return summand;
    };
    Expression struck = changed_summands(side, strike).value_or(Expression{.number = 1});
    if (term_names(linear_formula(struck).population) == wanted) return struck;
    return binary_call("-", side, term_);
  }

  // `(x | a/b)` is two terms, of which only one may change.
  std::optional<Expression> without_in_group_term(const Expression& summand) {
    const std::vector<GroupTerm> parts = linear_formula(summand).groups;
    std::optional<Expression> result;
    for (const GroupTerm& part : parts) {
      Expression term = summand;
      if (parts.size() > 1) {
        term.arguments[1] = part.factors.front();
        for (const Expression& factor : std::span(part.factors).subspan(1)) {
          term.arguments[1] = binary_call(":", term.arguments[1], factor);
        }
      }
      Expression& effects = part.tie.empty() ? term.arguments[0] : term.arguments[0].arguments[0];
      if (group_.empty() || group_ == sorted_variable_names(part.factors)) effects = without_in(effects);
      if (term_names(linear_formula(effects).population).empty()) continue;
      result = result ? binary_call("+", *result, term) : term;
    }
    return result;
  }

  Expression term_;
  const DropOptions& options_;
  std::vector<std::string> variables_;  // none for the intercept
  std::vector<std::string> group_;
  std::vector<std::string> seen_;
  bool found_ = false;
};

inline std::vector<std::string> column_parameter_names(const Design& design) {
  std::vector<std::string> names;
  for (Index i = 0; i < std::ssize(design.coefficients()); ++i) names.push_back(design.coefficient_name(i));
  Index g = 0;
  for (const Grouping& grouping : design.groupings()) {
    for (Index e = 0; e < std::ssize(grouping.effects); ++e) names.push_back(design.sd_name(g, e));
    ++g;
  }
  std::sort(names.begin(), names.end());
  return names;
}

// Under `0 + f`, the indicators of f are the intercept too, and would take it with them.
inline void require_intercept_kept(std::span<const DesignColumn> before, std::span<const DesignColumn> after,
                                   const std::string& grouping) {
  for (const DesignColumn& column : before) {
    if (!column.baseline || column.term == "1") continue;
    const auto still_carries = [&](const DesignColumn& kept) {
      return kept.baseline && kept.predictor == column.predictor &&
             std::ranges::any_of(before, [&](const DesignColumn& old) {
               return old.predictor == kept.predictor && old.term == kept.term && old.baseline;
             });
    };
    if (std::ranges::any_of(after, still_carries)) continue;
    std::string message = "the columns of " + column.term + " stand in for the intercept";
    if (!grouping.empty()) message.append(" of ").append(grouping);
    message += ", which would be dropped with them; write the term with an intercept, as in ";
    message.append(grouping.empty() ? "1 + " : "(1 + ").append(column.term);
    if (!grouping.empty()) message.append(" | ").append(grouping).append(")");
    throw Error(message.append(", or test that its levels are equal with a Savage-Dickey contrast"));
  }
}

inline void require_intercepts_kept(const Design& design, const Design& nested) {
  require_intercept_kept(design.coefficients(), nested.coefficients(), "");
  for (const std::string& name : design.grouping_names())
    require_intercept_kept(design.effects_of(name), nested.effects_of(name), name);
}

inline bool has_variable_named(const ModelFormula& formula, const std::string& key) {
  const auto has = [&](const Terms& terms) {
    return std::ranges::any_of(terms.terms, [&](const Interaction& term) {
      return std::ranges::any_of(term,
                                 [&](std::size_t v) { return names_variable(key, terms.variables[v]); });
    });
  };
  for (const ParameterFormula& parameter : formula.parameters) {
    if (has(parameter.linear.population)) return true;
    for (const GroupTerm& term : parameter.linear.groups) {
      if (has(term.effects)) return true;
    }
  }
  return false;
}

}  // namespace detail

LINDLEY_INLINE std::vector<std::string> drop_term(std::span<const std::string> formulas,
                                                  std::string_view term, const DropOptions& options) {
  detail::TermDropper dropper(term, options);
  const bool is_main = options.parameter.empty() || options.parameter == "mu";
  std::vector<std::string> result(formulas.begin(), formulas.end());
  std::vector<std::string> choices;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const Expression formula = detail::two_sided_formula(formulas[i]);
    const std::vector<Expression>& sides = formula.arguments;
    if (i == 0) {
      if (!is_main) continue;
      result[i] = to_text(sides[0]) + " ~ " + dropper.rewritten(sides[1]);
      return result;
    }
    const std::vector<std::string> names = detail::modelled_parameters(sides[0]);
    detail::append_all(choices, names);
    if (!detail::has_item(names, options.parameter)) continue;
    // A shared formula is split, in the order of its parameters.
    auto place = result.erase(result.begin() + static_cast<Index>(i));
    for (const std::string& name : names) {
      const std::string left = to_text(Expression{.kind = Expression::Kind::name, .text = name});
      const std::string right = name == options.parameter ? dropper.rewritten(sides[1]) : to_text(sides[1]);
      place = result.insert(place, detail::joined(std::vector{left, right}, " ~ ")) + 1;
    }
    return result;
  }
  throw Error("there is no formula for " + detail::in_quotes(options.parameter) +
              detail::suggestion(options.parameter, choices));
}

LINDLEY_INLINE Design drop_term(const Design& design, const AnyFamily& family, std::string_view term,
                                const DropOptions& options) {
  return drop_terms(design, family, {std::string(term)}, options);
}

LINDLEY_INLINE Design drop_terms(const Design& design, const AnyFamily& family,
                                 const std::vector<std::string>& terms, const DropOptions& options) {
  if (terms.empty()) throw Error("name at least one term to drop");
  if (design.curve() && (options.parameter.empty() || options.parameter == "mu")) {
    throw Error("the main formula is a curve, so say which parameter's formula loses the term");
  }
  std::vector<std::string> formulas = design.formulas();
  for (const std::string& term : terms) formulas = drop_term(formulas, term, options);
  DesignOptions kept = design.options();
  const auto parsed =
      detail::model_formulas(formulas, design.data(), family, kept, design.rows().response.size() > 0);
  std::erase_if(kept.contrasts, [&](const auto& entry) {
    return std::ranges::none_of(
        parsed, [&](const auto& one) { return detail::has_variable_named(one, entry.first); });
  });
  const Design nested = design.rows().response.size() > 0
                            ? Design(std::move(formulas), design.data(), family, std::move(kept))
                            : Design::planned(std::move(formulas), design.data(), family, std::move(kept));

  detail::require_intercepts_kept(design, nested);
  const std::vector<std::string> before = detail::column_parameter_names(design);
  for (const std::string& name : detail::column_parameter_names(nested)) {
    if (std::binary_search(before.begin(), before.end(), name)) continue;
    throw Error("without " + detail::joined(terms, " and ") + ", the other terms are coded anew (" + name +
                " appears) and make up for it; drop its interactions first, or with it. To test a main "
                "effect beside its interactions, use savage_dickey (\"test\" in a question)");
  }
  return nested.with_dropped(design.dropped());
}

}  // namespace lindley
