#include <lindley/lindley.hpp>
#include <vector>

#include "parts.hpp"

std::shared_ptr<const lindley::Fit> fit_line(double slope, const char* formula) {
  lindley::Rng rng(1);
  std::vector<double> group, x, y;
  for (int g = 0; g < 8; ++g) {
    const double intercept = rng.normal();
    for (int row = 0; row < 25; ++row) {
      group.push_back(g);
      x.push_back(rng.normal());
      y.push_back(intercept + slope * x.back() + 0.5 * rng.normal());
    }
  }
  const lindley::Model<lindley::Normal> model(formula, {{"group", group}, {"x", x}, {"y", y}});
  return std::make_shared<lindley::Fit>(lindley::sample(model, {.draws = 300}));
}
