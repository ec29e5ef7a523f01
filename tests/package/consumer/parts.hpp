// A fit is made in one part of the program and read in another.
#pragma once

#include <memory>

namespace lindley {
class Fit;
}

std::shared_ptr<const lindley::Fit> fit_line(double slope, const char* formula);

// Whether the fit finds the slope, and an Error from the other part is caught as one.
bool finds_slope(double slope);
