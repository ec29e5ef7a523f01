// Prior and posterior predictive checks, as a question.
#pragma once

#include "lindley/report/questions_inquiry.hpp"

namespace lindley::detail {

LINDLEY_INLINE QuestionKind check_question();

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/questions_checks.ipp"
#endif
