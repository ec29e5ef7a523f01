// Marginal means and slopes, and their contrasts, as a question.
#pragma once

#include <optional>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/predict/marginal_means.hpp"

namespace lindley::detail {

inline void answer_means(Inquiry& inquiry) {
  const MeansOptions options{.outcome = read_outcome(inquiry),
                             .target = read_targets(inquiry),
                             .at = read_at(inquiry),
                             .weights = weighting_from(inquiry.text("weights", "equal")),
                             .level = inquiry.level(),
                             .hdi = !inquiry.flag("equal_tailed"),
                             .seed = inquiry.seed(),
                             .threads = inquiry.threads()};
  const std::vector<std::string> by = read_by_and_within(inquiry);
  const std::string slope = inquiry.text("slope");
  const Estimates means = slope.empty() ? marginal_means(inquiry.response(), by, options)
                                        : marginal_slopes(inquiry.response(), slope, by, options);
  const std::optional<ContrastOptions> how = read_contrasts(inquiry);
  show_estimates(inquiry, how ? contrast(means, *how) : means);
  if (slope.empty()) return;
  CovariatePlotOptions plotting{by,         options.outcome, options.target,
                                options.at, options.weights, options.level};
  std::erase(plotting.by, slope);
  std::erase_if(plotting.at, [&](const Column& column) { return column.name() == slope; });
  inquiry.draw([&] { return plot_covariate(inquiry.response(), slope, plotting); });
}

inline QuestionKind means_question() {
  return {.name = "means",
          .summary = "Marginal means and slopes over a grid, and their contrasts",
          .keys = all_keys({{{"by", KeyForm::texts, "FACTOR", "A mean for each combination of these"},
                             {"slope", KeyForm::text, "COVARIATE", "Slopes in this, not means"},
                             outcome_key("link"),
                             response_name_key(),
                             at_key(),
                             {"weights", KeyForm::text, "HOW",
                              "Of the other factors' levels: equal or proportional (equal)"}},
                            target_keys(),
                            contrast_keys(),
                            follow_up_keys()}),
          .subject = "by",
          .examples = {"model.fit condition", "model.fit condition --pairs --low -0.05 --high 0.05",
                       "model.fit condition --custom trend=-1,0,1", "model.fit modality --outcome threshold"},
          .answer = answer_means};
}

}  // namespace lindley::detail
