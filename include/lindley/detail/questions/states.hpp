// The course of a model's states over its trials, as a question.
#pragma once

#include <string>
#include <vector>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/plot/states.hpp"
#include "lindley/predict/states.hpp"

namespace lindley::detail {

inline std::string course_of_state(const StateTrajectories& result,
                                   const StateTrajectories::Trajectory& state) {
  double first = 0, last = 0;
  for (const StateTrajectories::Sequence& sequence : result.sequences) {
    first += state.mean[sequence.rows.front()];
    last += state.mean[sequence.rows.back()];
  }
  const auto count = static_cast<double>(result.sequences.size());
  return state.name + " went from " + styled_number(first / count) + " to " + styled_number(last / count);
}

inline void answer_states(Inquiry& inquiry) {
  const StateTrajectories result = state_trajectories(inquiry.response(), {.states = inquiry.texts("states"),
                                                                           .target = read_targets(inquiry),
                                                                           .level = inquiry.level(),
                                                                           .seed = inquiry.seed(),
                                                                           .threads = inquiry.threads()});
  inquiry.show(result);
  inquiry.draw([&] { return plot_states(result); });
  inquiry.say(
      "between the first trial and the last, averaged over " +
      prose_count(std::ssize(result.sequences), "sequence") + ", " +
      in_a_series(mapped(result.states, [&](const auto& state) { return course_of_state(result, state); })));
}

inline QuestionKind states_question() {
  return {.name = "states",
          .summary = "The states of a learning model before each trial",
          .keys = all_keys(
              {{{"states", KeyForm::texts, "EXPRESSION", "States, or expressions in them (each state)"},
                response_name_key()},
               target_keys(),
               draws_keys()}),
          .subject = "states",
          .examples = {"model.fit --format csv", "model.fit 'q1 - q0' --target typical"},
          .answer = answer_states};
}

}  // namespace lindley::detail
