// Which component of a mixture each response came from, as a question.
#pragma once

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/predict/membership.hpp"

namespace lindley::detail {

inline void answer_membership(Inquiry& inquiry) {
  const Membership result =
      membership(inquiry.response(), {.level = inquiry.level(), .threads = inquiry.threads()});
  inquiry.show(result);
  inquiry.say(finding_of(result));
}

inline QuestionKind membership_question() {
  return {.name = "membership",
          .summary = "Each row's probability of coming from each component of a mixture",
          .keys = all_keys({{response_name_key()}, draws_keys()}),
          .examples = {"model.fit --format csv"},
          .answer = answer_membership};
}

}  // namespace lindley::detail
