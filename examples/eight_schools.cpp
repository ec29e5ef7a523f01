// A model of your own, with an automatic gradient: the coaching experiments of Rubin (1981).

#include <array>
#include <exception>
#include <iostream>

#include <lindley/sampler/custom_model.hpp>
#include <lindley/sampler/sample.hpp>

namespace ly = lindley;

constexpr std::array<double, 8> effects{28, 8, -3, 7, -1, 1, 18, 12};
constexpr std::array<double, 8> errors{15, 10, 16, 11, 9, 11, 10, 18};

int main() try {
  // Non-centred: a school's true effect is mu + tau * z.
  const ly::CustomModel model(
      {ly::Unknown::real("mu"), ly::Unknown::positive("tau"), ly::Unknown::real("z", 8)}, [](const auto& p) {
        const auto mu = p["mu"];
        const auto tau = p["tau"];
        const auto z = p.vector("z");
        auto total = -0.5 * ly::square(mu / 5) - ly::log1p(ly::square(tau / 5));  // normal and half-Cauchy
        for (std::size_t j = 0; j < z.size(); ++j) {
          total -= 0.5 * (ly::square(z[j]) + ly::square((effects[j] - mu - tau * z[j]) / errors[j]));
        }
        return total;
      });
  const auto fit = ly::sample(model, {.seed = 1});

  std::cout << fit << '\n' << ly::renamed(fit["mu"] + fit["tau"] * fit["z[1]"], "first school");
  return fit.failed() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
