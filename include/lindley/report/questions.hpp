// Answers the questions of an analysis file. The program's commands ask the same ones.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/io/json_value.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/report/figure.hpp"

namespace lindley {

struct Answer {
  std::string kind{};  // the question's "ask": "means", "rope", ...
  std::string title{};
  std::vector<Sheet> sheets{};
  std::vector<Figure> figures{};
  std::string sentence{};  // the finding with its numbers, fit for a results paragraph
};

struct AnswerOptions {
  int threads = 0;
  std::uint64_t seed = 1;
  bool figures = true;
};

// Refuses all that can be refused before sampling.
LINDLEY_INLINE void check_questions(const AnyModel& model, std::span<const JsonValue> questions);

// One answer for each question, in their order.
LINDLEY_INLINE std::vector<Answer> answer_questions(const Fit& fit, std::span<const JsonValue> questions,
                                                    const AnswerOptions& options = {});

}  // namespace lindley
