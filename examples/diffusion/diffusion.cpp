// Simulates a perceptual decision task, for the analysis file beside this source: 10 people judge easy and
// hard stimuli under two instructions. Difficulty changes only the drift, and instruction only the
// boundaries.

#include <cmath>
#include <sstream>
#include <string>

#include <lindley/core/random.hpp>

#include "../simulated_table.hpp"

namespace {

struct Decision {
  bool correct;
  double time;
};

// Evidence starts midway between the boundaries, and moves in steps of a tenth of a millisecond.
Decision diffuse(double drift, double separation, lindley::Rng& rng) {
  constexpr double step = 1e-4;
  double evidence = 0, time = 0;
  while (std::abs(evidence) < separation / 2) {
    evidence += drift * step + std::sqrt(step) * rng.normal();
    time += step;
  }
  return {evidence > 0, time};
}

std::string simulate() {
  lindley::Rng rng(10);
  std::ostringstream table;
  table << "participant,difficulty,instruction,correct,rt\n";
  for (int person = 1; person <= 10; ++person) {
    const double skill = 0.3 * rng.normal(), caution = std::exp(0.15 * rng.normal()),
                 delay = 0.3 * std::exp(0.1 * rng.normal());
    for (int trial = 0; trial < 100; ++trial) {
      const bool easy = trial % 2 == 0, hurried = trial < 50;
      const Decision decision = diffuse((easy ? 2.0 : 0.8) + skill, (hurried ? 1.0 : 1.6) * caution, rng);
      table << person << (easy ? ",easy" : ",hard") << (hurried ? ",speed," : ",accuracy,")
            << (decision.correct ? 1 : 0) << ',' << delay + decision.time << '\n';
    }
  }
  return table.str();
}

}  // namespace

int main(int count, char** arguments) {
  return worked::write_simulated_table(count, arguments, "decisions.csv", simulate);
}
