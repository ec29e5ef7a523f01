// Simulates 36 studies of one effect, for the analysis file beside this source. The true effect is 0.45 in
// the conventional studies and 0.15 in the preregistered ones, and has an SD of 0.15 among studies.

#include <cmath>
#include <sstream>
#include <string>

#include <lindley/core/random.hpp>

#include "../simulated_table.hpp"

namespace {

std::string simulate() {
  lindley::Rng rng(36);
  std::ostringstream table;
  table << "study,design,n,d\n";
  for (int study = 1; study <= 36; ++study) {
    const bool preregistered = study % 3 == 0;
    const double n = std::round((preregistered ? 200 : 70) * std::exp(0.4 * rng.normal()));
    const double effect = (preregistered ? 0.15 : 0.45) + 0.15 * rng.normal();
    table << "Study " << study << (preregistered ? ",preregistered," : ",conventional,") << n << ','
          << effect + std::sqrt(4 / n + effect * effect / (2 * n)) * rng.normal() << '\n';
  }
  return table.str();
}

}  // namespace

int main(int count, char** arguments) {
  return worked::write_simulated_table(count, arguments, "studies.csv", simulate);
}
