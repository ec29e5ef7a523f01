// A model of your own, with an automatic gradient: the coaching experiments of Rubin (1981).

#include <array>
#include <exception>
#include <iostream>

#include <lindley/evidence/custom_loo.hpp>
#include <lindley/sampler/custom_model.hpp>

namespace ly = lindley;

constexpr std::array<double, 8> effects{28, 8, -3, 7, -1, 1, 18, 12};
constexpr std::array<double, 8> errors{15, 10, 16, 11, 9, 11, 10, 18};

int main() try {
  const ly::CustomModel model(
      {ly::Unknown::real("mu"), ly::Unknown::positive("tau"), ly::Unknown::real("z", 8)}, [](const auto& p) {
        const auto& mu = p["mu"];
        const auto& tau = p["tau"];
        const auto z = p.vector("z");
        auto total = ly::normal_lpdf(mu, 0, 5) + ly::cauchy_lpdf(tau, 0, 5) + ly::std_normal_lpdf(z);
        for (std::size_t j = 0; j < z.size(); ++j) {
          const auto true_effect = mu + tau * z[j];  // non-centred
          p.keep("school", j, true_effect);
          total += p.observation(ly::normal_lpdf(effects[j], true_effect, errors[j]));
        }
        return total;
      });
  const auto fit = ly::sample(model, {.seed = 1});

  std::cout << fit << '\n' << ly::loo(fit);
  return fit.failed() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
