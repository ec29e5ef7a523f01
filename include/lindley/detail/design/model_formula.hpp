// What a list of formulas says of each response: any curve, and a linear formula for each parameter.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/table.hpp"
#include "lindley/detail/design/left_side.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/family/family.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley::detail {

struct ParameterFormula : Predictor {
  LinearFormula linear{};
};

// A covariate that mi() or me() makes latent.
struct LatentFormula {
  std::string name{};
  std::optional<Expression> error{};
  bool has_own_prior = false;
  int response = -1;  // whose formula models it
};

// Of one response.
struct ModelFormula : LeftSide {
  std::vector<std::string> texts{};
  AnyFamily family{};
  std::string key{};  // in the names of its parameters, if the model has several responses
  std::optional<Expression> curve{};
  std::vector<std::string> covariates{};
  std::vector<ParameterFormula> parameters{};  // as written: the main one or the curve's, then the others
};

// A formula with a column on its left starts another response, and those after it are for its parameters.
// A planned study's table lacks the responses.
LINDLEY_INLINE std::vector<ModelFormula> model_formulas(std::span<const std::string> formulas,
                                                        const Table& table, const AnyFamily& family,
                                                        const DesignOptions& options,
                                                        bool has_responses = true);

LINDLEY_INLINE std::vector<LatentFormula> latent_formulas(std::span<const ModelFormula> responses);

// A response's name as brms has it in those of parameters: letters and digits alone.
LINDLEY_INLINE std::string response_key(std::string_view name);

// Its two arguments are the left and the right side.
LINDLEY_INLINE Expression two_sided_formula(const std::string& text);

// The names in `alpha + beta ~ ...`.
LINDLEY_INLINE std::vector<std::string> modelled_parameters(const Expression& left_side);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/model_formula.ipp"
#endif
