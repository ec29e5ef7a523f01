// A host simulator that owns the loop. At each tick it takes one posterior draw of a component's failure
// rate and simulates a mission with it. Half-way, it saves the chain and carries on from the saved numbers.

#include <cmath>
#include <exception>
#include <iostream>
#include <vector>

#include <lindley/sampler/chain.hpp>
#include <lindley/sampler/density_target.hpp>

namespace ly = lindley;

// The log of the rate, after 7 failures in 2,000 hours, with a prior that is flat on that scale.
struct FailureRate {
  double failures = 7;
  double hours = 2000;

  struct Scratch {};
  static ly::Index dimension() { return 1; }
  static Scratch scratch() { return {}; }
  double log_density(const ly::Vector& log_rate, ly::Vector& gradient, Scratch& /*scratch*/) const {
    const double expected = hours * std::exp(log_rate[0]);
    gradient[0] = failures - expected;
    return failures * log_rate[0] - expected;
  }
};

int main() try {
  const FailureRate density;
  ly::Chain chain(ly::target_of(density), {.seed = 1});
  while (chain.warming_up()) chain.step();

  constexpr int ticks = 20000;
  constexpr double mission_hours = 100;
  ly::Rng world(2);
  double survived = 0;
  int divergences = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick == ticks / 2) {
      const std::vector<double> saved = chain.save();
      chain = ly::Chain::restore(ly::target_of(density), saved);
    }
    if (chain.step().divergent) ++divergences;
    if (world.exponential() / std::exp(chain.position()[0]) > mission_hours) ++survived;
  }
  std::cout << "Missions survived: " << survived / ticks << " (in theory "
            << std::pow(density.hours / (density.hours + mission_hours), density.failures) << "), with "
            << divergences << " divergences\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
