// Cross-validation and R-squared, as a question.
#pragma once

#include <optional>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/ask/refits.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/draws/summary.hpp"
#include "lindley/evidence/r_squared.hpp"
#include "lindley/plot/evidence.hpp"

namespace lindley::detail {

// A row for each response, or for the one that is named.
inline DrawsSummary summarised_r_squared(Inquiry& inquiry) {
  std::vector<Quantity> each;
  inquiry.for_each_response([&](const ModelDraws& source) {
    Quantity& own = each.emplace_back(bayes_r2(source, {read_targets(inquiry), inquiry.threads()}));
    if (!source.design().response_key().empty()) own.name += "_" + source.design().response_key();
  });
  return summarise(Draws(each), {.level = inquiry.level()});
}

inline void answer_loo(Inquiry& inquiry) {
  const LooOptions options = read_loo_options(inquiry);
  held_out_units({&inquiry.model(), 1}, options.group, options.resp);
  const bool pointwise = inquiry.flag("pointwise");
  std::optional<DrawsSummary> r_squared;
  if (inquiry.flag("r_squared")) r_squared = summarised_r_squared(inquiry);
  const Fit* fit = inquiry.fit_to_work_on();
  if (fit == nullptr) return;
  const Loo result = loo(*fit, options);
  inquiry.show(result);
  if (pointwise) inquiry.show(pointwise_sheet(result));
  inquiry.draw([&] { return plot_pareto_k(result); });
  inquiry.say("leaving out each " + (result.group.empty() ? "row" : result.group) + " gave an ELPD of " +
              estimate_with_error(result.elpd_loo, result.se) + " and " + rounded_text(result.p_loo, 3) +
              " effective parameters" +
              (result.refitted.empty() ? ""
                                       : ", after " + counted(std::ssize(result.refitted), "refit") +
                                             " where Pareto k was high") +
              (result.unreliable.empty() ? ""
                                         : ", but Pareto k was too high for " +
                                               std::to_string(result.unreliable.size()) + " of them"));
  if (!r_squared) return;
  Sheet sheet = tabulate(*r_squared);
  sheet.key = "r_squared";
  sheet.title = "Bayesian R-squared";
  inquiry.show(sheet);
  const auto words = [&](const VariableSummary& row) {
    return estimate_text(row.mean, row.equal_tailed) +
           (r_squared->rows.size() > 1 ? " for " + row.name.substr(row.name.rfind('_') + 1) : "");
  };
  inquiry.say("Bayesian R-squared was " + in_a_series(mapped(r_squared->rows, words)) + " (mean and " +
              interval_words(r_squared->level, false) + ")");
}

inline QuestionKind loo_question() {
  return {.name = "loo",
          .summary = "Cross-validate by leaving out each row or participant, and R-squared",
          .keys = all_keys({loo_keys(),
                            {{"pointwise", KeyForm::flag, "", "Also a line for each"},
                             {"r_squared", KeyForm::flag, "", "Also Bayesian R-squared"},

                             {"level", KeyForm::number, "P", "The probability of its interval (0.95)"}},
                            target_keys()}),
          .examples = {"model.fit --r-squared", "model.fit --group subject --pointwise"},
          .answer = answer_loo};
}

}  // namespace lindley::detail
