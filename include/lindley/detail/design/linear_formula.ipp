#pragma once

#include "lindley/detail/design/linear_formula.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// Terms in order of appearance, each once.
class TermSet {
 public:
  void add(const Interaction& term) {
    if (!members_.insert(term).second) return;
    if (std::ssize(list_) == max_formula_terms) {
      throw Error("it expands to more than " + std::to_string(max_formula_terms) + " terms, the limit");
    }
    list_.push_back(term);
  }

  void add(const TermSet& other) {
    for (const Interaction& term : other.list_) add(term);
  }

  bool remove(const Interaction& term) { return members_.erase(term) > 0 && std::erase(list_, term) > 0; }

  [[nodiscard]] const std::vector<Interaction>& list() const { return list_; }

 private:
  std::vector<Interaction> list_;
  std::set<Interaction> members_;
};

inline Interaction interaction_of(const Interaction& a, const Interaction& b) {
  Interaction result;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

inline TermSet interactions_of(const TermSet& left, const TermSet& right) {
  // Products may coincide, so their number alone does not bound the work.
  constexpr Index max_products = 50 * max_formula_terms;
  if (std::ssize(left.list()) * std::ssize(right.list()) > max_products) {
    throw Error("an interaction in it has more than " + std::to_string(max_products) +
                " products, the limit");
  }
  TermSet result;
  for (const Interaction& a : left.list()) {
    for (const Interaction& b : right.list()) result.add(interaction_of(a, b));
  }
  return result;
}

// One term that holds every variable of the set.
inline TermSet joint_term_of(const TermSet& set) {
  Interaction all;
  for (const Interaction& term : set.list()) all = interaction_of(all, term);
  TermSet result;
  result.add(all);
  return result;
}

inline void refuse_unsupported_term(const Expression& e) {
  const std::vector<std::string> of_brms{"gp",   "t2",   "te",    "ti",  "mm",  "mmc", "ma",
                                         "arma", "cosy", "unstr", "car", "sar", "fcor"};
  if (e.kind == Expression::Kind::call && has_name(of_brms, e.text))
    throw Error("brms's term " + e.text + "() is not supported");
}

// Reads gr(g, ...) into the term, and gives g.
inline Expression read_grouping_options(const Expression& grouping, GroupTerm& term) {
  if (!grouping.is_call("gr")) return grouping;
  const Arguments given(grouping, {"group", "by", "cor", "id", "dist"}, 1);
  const std::vector<std::string> distributions{"gaussian", "student"};
  term.by = given["by"];
  term.correlated = term.correlated && given.number("cor", 1) != 0;
  term.tie = given.word("id", term.tie);
  term.is_student = position_of(given.word("dist", "gaussian"), distributions, "distribution") == 1;
  return *given["group"];
}

class TermExpander {
 public:
  // Group terms and offsets go to `whole`. Without one, they are errors.
  Terms expand_all(const Expression& expression, LinearFormula* whole = nullptr) {
    const TermSet expanded = expand(expression, whole, false);
    for (std::size_t order = 1; result_.terms.size() < expanded.list().size(); ++order) {
      for (const Interaction& term : expanded.list()) {
        if (term.size() == order) result_.terms.push_back(term);
      }
    }
    take_named_intercept();
    return std::move(result_);
  }

 private:
  TermSet expand(const Expression& e, LinearFormula* whole, bool removing) {
    if (e.kind == Expression::Kind::number) {
      if (e.number != 0 && e.number != 1) throw Error(to_text(e) + " is no term; put arithmetic inside I()");
      result_.intercept = (e.number == 1) != removing ? Terms::Intercept::implicit : Terms::Intercept::none;
      return {};
    }
    if (e.kind == Expression::Kind::label) throw Error("put the name " + to_text(e) + " in back-quotes");
    if (e.is_call("~")) throw Error("it has more than one ~");
    refuse_unsupported_term(e);
    if (is_group_term(e) || e.is_call("offset") || e.is_call("cs") || e.is_call("s") || e.is_call("ar")) {
      set_aside(e, whole);
      return {};
    }
    if (e.is_call("+") || e.is_call("-")) return expand_sum(e, whole, removing);
    if (e.is_call("^")) return expand_power(e);
    if (e.is_call(":") || e.is_call("*") || e.is_call("/") || e.is_call("%in%")) return expand_product(e);
    TermSet single;
    single.add(Interaction{position_of_variable(e)});
    return single;
  }

  TermSet expand_sum(const Expression& e, LinearFormula* whole, bool removing) {
    TermSet result = e.arguments.size() == 2 ? expand(e.arguments.front(), whole, removing) : TermSet();
    if (e.is_call("+")) {
      result.add(expand(e.arguments.back(), whole, removing));
      return result;
    }
    const TermSet removed = expand(e.arguments.back(), nullptr, !removing);
    bool any_removed = removed.list().empty();
    for (const Interaction& term : removed.list()) any_removed = result.remove(term) || any_removed;
    if (!any_removed) {
      throw Error("there is no term " + to_text(e.arguments.back()) +
                  " to remove; put arithmetic inside I()");
    }
    return result;
  }

  TermSet expand_operand(const Expression& operand) {
    TermSet result = expand(operand, nullptr, false);
    if (result.list().empty()) throw Error(to_text(operand) + " cannot be part of an interaction");
    return result;
  }

  TermSet expand_product(const Expression& e) {
    TermSet left = expand_operand(e.arguments[0]);
    const TermSet right = expand_operand(e.arguments[1]);
    if (e.is_call(":")) return interactions_of(left, right);
    if (e.is_call("%in%")) return interactions_of(left, joint_term_of(right));
    const TermSet products = interactions_of(e.is_call("/") ? joint_term_of(left) : left, right);
    if (e.is_call("*")) left.add(right);
    left.add(products);
    return left;
  }

  TermSet expand_power(const Expression& e) {
    const TermSet base = expand_operand(e.arguments[0]);
    const double order = e.arguments[1].kind == Expression::Kind::number ? e.arguments[1].number : 0;
    // R reads x^2 as x, which is never what was meant.
    if (order < 1 || order != std::floor(order) || base.list().size() == 1) {
      throw Error("^ crosses several terms up to a whole order; for a power, write I(" + to_text(e) + ")");
    }
    TermSet result = base;
    for (int reached = 1; reached < order; ++reached) {
      const std::size_t before = result.list().size();
      result = interactions_of(base, result);
      if (result.list().size() == before) break;
    }
    return result;
  }

  static Terms terms_by_category(const Expression& call) {
    Terms terms = TermExpander().expand_all(*Arguments(call, {"terms"}, 1)["terms"]);
    if (std::ranges::any_of(terms.variables, is_special_variable))
      throw Error("mo(), mi() and me() are not supported in cs()");
    return terms;
  }

  static void set_aside(const Expression& e, LinearFormula* whole) {
    if (whole == nullptr) throw Error(to_text(e) + " must be added to the formula as a term of its own");
    if (e.is_call("offset")) {
      if (e.arguments.size() != 1) throw Error("offset() takes one argument");
      whole->offsets.push_back(e.arguments.front());
      return;
    }
    if (e.is_call("s")) return whole->smooths.push_back(e);
    if (e.is_call("cs")) return whole->by_category.push_back(terms_by_category(e));
    if (e.is_call("ar")) {
      if (std::exchange(whole->autoregression, e)) throw Error("ar() comes twice");
      return;
    }
    if (!e.bracketed) throw Error("a group term needs brackets, as in x + (1 | subject)");
    GroupTerm term{.correlated = e.is_call("|")};
    const Expression* effects = &e.arguments[0];
    if (is_group_term(*effects) && !effects->bracketed) {
      if (!term.correlated || !effects->is_call("|")) throw Error("effects tied by |p| cannot also have ||");
      term.tie = to_text(effects->arguments[1]);
      effects = &effects->arguments[0];
    }
    term.by_category = effects->is_call("cs");
    term.effects = term.by_category ? terms_by_category(*effects) : TermExpander().expand_all(*effects);
    if (std::ranges::any_of(term.effects.variables, is_special_variable))
      throw Error("mo(), mi() and me() are not supported in a group term such as " + to_text(e));
    if (term.effects.terms.empty() && term.effects.intercept == Terms::Intercept::none) {
      throw Error(to_text(e) + " has no effect in it");
    }
    const Terms groups = TermExpander().expand_all(read_grouping_options(e.arguments[1], term));
    if (groups.terms.empty()) throw Error(to_text(e) + " needs a grouping column after the bar");
    for (const Interaction& combination : groups.terms) {
      term.factors.clear();
      for (const std::size_t variable : combination) term.factors.push_back(groups.variables[variable]);
      whole->groups.push_back(term);
    }
  }

  std::size_t position_of_variable(Expression variable) {
    variable.bracketed = false;
    const auto [position, is_new] = positions_.add(to_text(variable));
    if (is_new) result_.variables.push_back(std::move(variable));
    return position;
  }

  void take_named_intercept() {
    if (!positions_.contains("Intercept")) return;
    const auto variable = static_cast<std::size_t>(positions_.find("Intercept"));
    const bool present = std::erase(result_.terms, Interaction{variable}) > 0;
    const bool interacts = std::ranges::any_of(result_.terms, [&](const Interaction& term) {
      return std::binary_search(term.begin(), term.end(), variable);
    });
    if (interacts || (present && result_.intercept != Terms::Intercept::none)) {
      throw Error("the name Intercept is reserved for 0 + Intercept, as a term of its own");
    }
    if (present) result_.intercept = Terms::Intercept::named;
  }

  Terms result_;
  DistinctTexts positions_;  // of the variables
};

LINDLEY_INLINE LinearFormula linear_formula(const Expression& right_side) {
  LinearFormula formula;
  formula.population = TermExpander().expand_all(right_side, &formula);
  return formula;
}

LINDLEY_INLINE bool is_group_term(const Expression& expression) {
  return expression.is_call("|") || expression.is_call("||");
}

LINDLEY_INLINE bool is_special_variable(const Expression& expression) {
  return expression.is_call("mo") || expression.is_call("mi") || expression.is_call("me");
}

LINDLEY_INLINE std::string variable_name(const Expression& variable) {
  return variable.kind == Expression::Kind::name ? variable.text : to_text(variable);
}

LINDLEY_INLINE std::string term_name(const Terms& terms, const Interaction& term) {
  std::vector<std::string> names;
  for (const std::size_t variable : term) names.push_back(variable_name(terms.variables[variable]));
  return joined(names, ":");
}

}  // namespace lindley::detail
