// Simulates a recognition test, for the analysis file beside this source: 20 people rate 60 old and 60 new
// words from 1 (surely new) to 6 (surely old). Old words are 1.5 stronger, and have 1.3 times the SD.

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

#include <lindley/core/random.hpp>

#include "../simulated_table.hpp"

namespace {

std::string simulate() {
  constexpr std::array criteria{-0.5, 0.15, 0.7, 1.25, 1.9};
  lindley::Rng rng(20);
  std::ostringstream table;
  table << "participant,old,rating\n";
  for (int person = 1; person <= 20; ++person) {
    const double bias = 0.25 * rng.normal(), sensitivity = 1.5 + 0.4 * rng.normal();
    for (int trial = 0; trial < 120; ++trial) {
      const int old = trial % 2;
      const double strength = bias + (old == 1 ? sensitivity + 1.3 * rng.normal() : rng.normal());
      table << person << ',' << old << ','
            << 1 + (std::ranges::lower_bound(criteria, strength) - criteria.begin()) << '\n';
    }
  }
  return table.str();
}

}  // namespace

int main(int count, char** arguments) {
  return worked::write_simulated_table(count, arguments, "ratings.csv", simulate);
}
