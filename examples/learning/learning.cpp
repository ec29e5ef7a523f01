// Simulates a reversal-learning task, for the analysis file beside this source: 16 people choose between two
// options, whose chances of a reward swap every 30 trials. They learn at a rate near 0.5 from a reward, and
// near 0.15 from its absence.

#include <array>
#include <cmath>
#include <sstream>
#include <string>

#include <lindley/core/random.hpp>

#include "../simulated_table.hpp"

namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

std::string simulate() {
  lindley::Rng rng(16);
  std::ostringstream table;
  table << "participant,trial,right_pays,right,reward\n";
  for (int person = 1; person <= 16; ++person) {
    const double rate = -0.85 + 0.4 * rng.normal(), gain = std::exp(1.6 + 0.25 * rng.normal());
    std::array values{0.5, 0.5};
    for (int trial = 0; trial < 120; ++trial) {
      const double right_pays = trial / 30 % 2 == 0 ? 0.8 : 0.2;
      const std::size_t right = rng.uniform() < logistic(gain * (values[1] - values[0])) ? 1 : 0;
      const double reward = rng.uniform() < (right == 1 ? right_pays : 1 - right_pays) ? 1 : 0;
      values[right] += logistic(rate + 1.7 * (reward - 0.5)) * (reward - values[right]);
      table << person << ',' << trial + 1 << ',' << right_pays << ',' << right << ',' << reward << '\n';
    }
  }
  return table.str();
}

}  // namespace

int main(int count, char** arguments) {
  return worked::write_simulated_table(count, arguments, "choices.csv", simulate);
}
