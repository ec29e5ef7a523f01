// Fits psychometric curves to six simulated participants, and draws the README's figure as curves.svg.

#include <cmath>
#include <exception>
#include <iostream>
#include <vector>

#include <lindley/lindley.hpp>

namespace ly = lindley;

int main() try {
  ly::Rng rng(1);
  std::vector<double> participant, level, yes;
  for (int person = 1; person <= 6; ++person) {
    const double threshold = 6 * rng.normal();
    const double sigma = 7 * std::exp(0.4 * rng.normal());
    for (int step = -5; step <= 5; ++step) {
      participant.push_back(person);
      level.push_back(5 * step);
      yes.push_back(rng.binomial(12, 0.01 + 0.98 * ly::normal_cdf((level.back() - threshold) / sigma)));
    }
  }
  const ly::Table counts{{"participant", participant},
                         {"level", level},
                         {"yes", yes},
                         {"n", std::vector<double>(yes.size(), 12)}};
  const ly::Model<ly::Psychometric<ly::NormalCurve>> model(
      {"yes | trials(n) ~ level", "alpha + beta ~ (1 | participant)"}, counts);
  ly::write_svg(ly::plot_participant_curves(ly::sample(model)), "curves.svg");
  std::cout << "Wrote curves.svg\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
