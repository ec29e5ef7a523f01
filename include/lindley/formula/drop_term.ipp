#pragma once

#include "lindley/formula/drop_term.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/columns.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/design/terms/smooth_term.hpp"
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
      : written_(parse_expression(term == "Intercept" ? "1" : term)),
        term_(written_.is_call("cs") ? *Arguments(written_, {"terms"}, 1)["terms"] : written_),
        options_(options) {
    const LinearFormula parsed = linear_formula(term_);
    const bool is_intercept = term_.kind == Expression::Kind::number && term_.number == 1;
    if (!is_intercept && !is_smooth_or_ar(term_) &&
        (parsed.population.terms.size() != 1 || !parsed.groups.empty())) {
      throw Error("drop one term at a time, such as x or a:b, not " + in_quotes(term));
    }
    variables_ = sorted_variable_names(parsed.population.variables);
    if (options.only_variation && options.keep_variation)
      throw Error("only_variation and keep_variation together would drop nothing; choose one");
    if (options.group.empty()) return;
    if (!options.only_variation) throw Error("the option group needs only_variation");
    group_ = sorted_variable_names(linear_formula(parse_expression(options.group)).population.variables);
  }

  // The formulas are those of one response, which need not have the term.
  void drop_from(std::vector<std::string>& formulas) {
    for (auto place = formulas.begin(); place != formulas.end(); ++place) {
      const Expression formula = two_sided_formula(*place);
      const std::vector<Expression>& sides = formula.arguments;
      if (options_.drops_from_main()) {
        *place = to_text(sides[0]) + " ~ " + rewritten(sides[1]);
        return;
      }
      if (place == formulas.begin()) continue;
      const std::vector<std::string> names = modelled_parameters(sides[0]);
      append_all(parameters_, names);
      if (!has_item(names, options_.parameter)) continue;
      // A shared formula is split, in the order of its parameters.
      const std::vector<std::string> split = mapped(names, [&](const std::string& name) {
        return to_text(name_expression(name)) + " ~ " +
               (name == options_.parameter ? rewritten(sides[1]) : to_text(sides[1]));
      });
      formulas.insert(formulas.erase(place), split.begin(), split.end());
      return;
    }
  }

  void require_found() const {
    if (found_) return;
    if (!has_formula_) {
      throw Error("there is no formula for " + in_quotes(options_.parameter) +
                  suggestion(options_.parameter, parameters_));
    }
    throw Error(std::string("there is no ") + (options_.only_variation ? "group-level " : "") + "term " +
                in_quotes(to_text(written_)) + (group_.empty() ? "" : " for " + options_.group) + " to drop" +
                suggestion(to_text(written_), seen_));
  }

 private:
  static bool is_smooth_or_ar(const Expression& e) { return e.is_call("s") || e.is_call("ar"); }

  std::string rewritten(const Expression& right_side) {
    has_formula_ = true;
    Expression result = changed_summands(right_side, [&](const Expression& summand) {
                          return without_in_summand(summand);
                        }).value_or(Expression{.number = 1});
    if (!options_.only_variation && !written_.is_call("cs") && !is_smooth_or_ar(term_))
      result = without_in(result);
    return to_text(result);
  }

  // For all but the population's plain terms, which may be spread over several summands.
  std::optional<Expression> without_in_summand(Expression summand) {
    if (is_smooth_or_ar(summand) || summand.is_call("cs")) append_new(seen_, std::vector{to_text(summand)});
    if (is_smooth_or_ar(term_)) {
      if (!is_named_by_term(summand)) return summand;
      found_ = true;
      return std::nullopt;
    }
    if (is_group_term(summand) && !options_.keep_variation) return without_in_group_term(summand);
    if (!summand.is_call("cs") || !written_.is_call("cs") || options_.only_variation || variables_.empty())
      return summand;
    summand.arguments[0] = without_in(summand.arguments[0]);
    if (linear_formula(summand.arguments[0]).population.terms.empty()) return std::nullopt;
    return summand;
  }

  // Of a smooth or ar(). A curve for each level of a grouping is the variation of a smooth.
  [[nodiscard]] bool is_named_by_term(const Expression& summand) const {
    if (!summand.is_call(term_.text)) return false;
    if (summand.is_call("ar")) return !options_.only_variation;
    const Arguments given = smooth_arguments(summand);
    if (given["group"] ? options_.keep_variation : options_.only_variation) return false;
    if (!group_.empty() && group_ != std::vector{variable_name(*given["group"])}) return false;
    return to_text(summand) == to_text(term_) ||
           (term_.arguments.size() == 1 && to_text(*given["x"]) == to_text(term_.arguments[0]));
  }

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
        Expression& grouping =
            term.arguments[1].is_call("gr") ? term.arguments[1].arguments[0] : term.arguments[1];
        grouping = part.factors.front();
        for (const Expression& factor : std::span(part.factors).subspan(1))
          grouping = binary_call(":", grouping, factor);
      }
      Expression& side =
          is_group_term(term.arguments[0]) ? term.arguments[0].arguments[0] : term.arguments[0];
      Expression& effects = part.by_category ? side.arguments[0] : side;
      if (part.by_category == written_.is_call("cs") &&
          (group_.empty() || group_ == sorted_variable_names(part.factors)))
        effects = without_in(effects);
      if (term_names(linear_formula(effects).population).empty()) continue;
      result = result ? binary_call("+", *result, term) : term;
    }
    return result;
  }

  Expression written_;
  Expression term_;  // without any cs() around it
  const DropOptions& options_;
  std::vector<std::string> variables_;  // none for the intercept
  std::vector<std::string> group_;
  std::vector<std::string> seen_;
  std::vector<std::string> parameters_;  // that have formulas
  bool has_formula_ = false;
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
    if (has(parameter.linear.population) || std::ranges::any_of(parameter.linear.by_category, has))
      return true;
    for (const GroupTerm& term : parameter.linear.groups) {
      if (has(term.effects)) return true;
    }
  }
  return false;
}

// Those that a term is to be dropped from.
inline std::vector<std::size_t> responses_to_change(const Design& design, const DropOptions& options) {
  const std::vector<Design> responses = design.each_response();
  std::vector<std::size_t> chosen = all_positions(responses.size());
  if (!options.resp.empty()) {
    const auto keys = mapped(responses, [](const Design& one) { return response_key(one.response_name()); });
    chosen = {static_cast<std::size_t>(position_of(response_key(options.resp), keys, "response"))};
  }
  if (!options.drops_from_main()) return chosen;
  std::erase_if(chosen, [&](std::size_t r) { return responses[r].curve().has_value(); });
  if (chosen.empty())
    throw Error("the main formula is a curve, so say which parameter's formula loses the term");
  return chosen;
}

// A category or a component that takes the main formula gets a copy of it to change.
inline void spell_out_formula(const Design& response, const std::string& parameter,
                              std::vector<std::string>& texts) {
  const std::optional<std::size_t> predictor = response.predictor_of(parameter);
  if (!predictor || !response.predictors()[*predictor].shares_main ||
      has_name(response.family_use().modelled, parameter))
    return;
  texts.push_back(
      to_text(binary_call("~", name_expression(parameter), two_sided_formula(texts.front()).arguments[1])));
}

// A bare name on the left may be read as a parameter of the response before it, and mvbind() never is.
inline std::string as_later_response(const std::string& text, const std::string& earlier,
                                     const Table& table) {
  Expression formula = two_sided_formula(text);
  Expression& left = formula.arguments[0];
  if (left.kind != Expression::Kind::name) return text;
  const bool predicts_earlier = has_name(names_in(two_sided_formula(earlier).arguments[1]), left.text);
  if (table.has(left.text) &&
      !(predicts_earlier && linear_formula(formula.arguments[1]).population.terms.empty()))
    return text;
  left = {.kind = Expression::Kind::call, .text = "mvbind", .arguments = {left}};
  return to_text(formula);
}

inline std::vector<std::string> formulas_without_terms(const Design& design,
                                                       const std::vector<std::string>& terms,
                                                       const DropOptions& options) {
  if (terms.empty()) throw Error("name at least one term to drop");
  const std::vector<Design> responses = design.each_response();
  const std::vector<std::size_t> chosen = responses_to_change(design, options);
  std::vector<std::vector<std::string>> texts = mapped(responses, &Design::formulas);
  for (const std::size_t r : chosen) spell_out_formula(responses[r], options.parameter, texts[r]);
  for (const std::string& term : terms) {
    TermDropper dropper(term, options);
    for (const std::size_t r : chosen) dropper.drop_from(texts[r]);
    dropper.require_found();
  }
  std::vector<std::string> formulas;
  for (std::size_t r = 0; r < texts.size(); ++r) {
    if (r > 0) texts[r].front() = as_later_response(texts[r].front(), texts[r - 1].front(), design.data());
    append_all(formulas, texts[r]);
  }
  return formulas;
}

inline void require_measured_covariates_kept(const Design& design, const Design& nested) {
  for (const LatentVariable& latent : design.latents()) {
    if (!latent.has_own_prior || std::ranges::count(nested.latents(), latent.name, &LatentVariable::name) > 0)
      continue;
    throw Error("without its me() term, the model would no longer explain the measured values of " +
                latent.name + ", so the two could not be compared; test " +
                design.coefficient_name(latent.uses.front().multiplier) +
                " with savage_dickey (\"test\" in a question)");
  }
}

LINDLEY_INLINE Design design_without_terms(const Design& design, const AnyFamily& family,
                                           const std::vector<std::string>& terms, const DropOptions& options,
                                           std::optional<bool> rescor) {
  std::vector<std::string> formulas = formulas_without_terms(design, terms, options);
  DesignOptions kept = design.options();
  kept.rescor = rescor;
  const auto parsed =
      model_formulas(formulas, design.data(), family, kept, design.rows().response.size() > 0);
  std::erase_if(kept.contrasts, [&](const auto& entry) {
    return std::ranges::none_of(parsed,
                                [&](const auto& one) { return has_variable_named(one, entry.first); });
  });
  const Design nested = design.rows().response.size() > 0
                            ? Design(std::move(formulas), design.data(), family, std::move(kept))
                            : Design::planned(std::move(formulas), design.data(), family, std::move(kept));

  require_intercepts_kept(design, nested);
  require_measured_covariates_kept(design, nested);
  const std::vector<std::string> before = column_parameter_names(design);
  for (const std::string& name : column_parameter_names(nested)) {
    if (std::binary_search(before.begin(), before.end(), name)) continue;
    throw Error("without " + joined(terms, " and ") + ", the other terms are coded anew (" + name +
                " appears) and make up for it; drop its interactions first, or with it. To test a main "
                "effect beside its interactions, use savage_dickey (\"test\" in a question)");
  }
  return nested.with_dropped(design.dropped());
}

}  // namespace detail

LINDLEY_INLINE std::vector<std::string> drop_term(std::span<const std::string> formulas,
                                                  std::string_view term, const DropOptions& options) {
  if (!options.resp.empty()) throw Error("the option resp needs a design or a model, not formulas alone");
  std::vector<std::string> result(formulas.begin(), formulas.end());
  detail::TermDropper dropper(term, options);
  dropper.drop_from(result);
  dropper.require_found();
  return result;
}

LINDLEY_INLINE Design drop_term(const Design& design, const AnyFamily& family, std::string_view term,
                                const DropOptions& options) {
  return drop_terms(design, family, {std::string(term)}, options);
}

LINDLEY_INLINE Design drop_terms(const Design& design, const AnyFamily& family,
                                 const std::vector<std::string>& terms, const DropOptions& options) {
  return detail::design_without_terms(design, family, terms, options, design.options().rescor);
}

}  // namespace lindley
