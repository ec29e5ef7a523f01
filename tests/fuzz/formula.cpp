// The first line names a family, and each later line is a formula.

#include "fuzzing.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/formula/design.hpp"
#include "trials.hpp"

namespace ly = lindley;

void read_input(std::string_view input) {
  const std::string name = take_line(input);
  const bool nonlinear = name == "nonlinear";
  const ly::AnyFamily family = ly::family_from({.name = nonlinear ? "normal" : name});
  std::vector<std::string> formulas;
  while (!input.empty()) formulas.push_back(take_line(input));

  const ly::Design design(formulas, trials(), family, {.nonlinear = nonlinear});
  expect(design.rows().x.allFinite(), "the columns are finite");
  try {
    expect(design.rows_for(design.data()).x == design.rows().x,
           "the fitted rows, given as new, are the same");
  } catch (const ly::Error& error) {
    expect(false, error.what());
  }
}
