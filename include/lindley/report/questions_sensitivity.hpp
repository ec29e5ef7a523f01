// How much the priors matter, as a question.
#pragma once

#include "lindley/report/questions_inquiry.hpp"

namespace lindley::detail {

LINDLEY_INLINE QuestionKind sensitivity_question();

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/questions_sensitivity.ipp"
#endif
