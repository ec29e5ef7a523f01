#include <cmath>
#include <iostream>
#include <lindley/lindley.hpp>

#include "parts.hpp"

bool finds_slope(double slope) {
  const lindley::Quantity draws = (*fit_line(slope, "y ~ x + (1 | group)"))["b_x"];
  const double estimate = lindley::mean(draws), error = lindley::sd(draws);
  std::cout << "slope " << estimate << " +- " << error << '\n';
  try {
    fit_line(slope, "y ~ absent");
  } catch (const lindley::Error&) {
    return error < 0.1 && std::abs(estimate - slope) < 4 * error;
  }
  return false;
}
