// A CustomModel of 500 learners: its automatic gradient beside a hand-written one, and its ESS per second.
//
//     benchmark_custom_model                 the gradients
//     benchmark_custom_model CHAINS DRAWS    also a fit
//     benchmark_custom_model --data          the data as JSON, for peers/learners.stan
#include "lindley/sampler/custom_model.hpp"

#include <array>
#include <cmath>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "measure.hpp"

namespace ly = lindley;

namespace {

constexpr std::size_t learners = 500, trials = 100;

struct Trial {
  int choice;
  double reward;
};
using Sessions = std::vector<std::vector<Trial>>;

// Each chooses between two options, which pay on 30% and 70% of trials.
Sessions simulated_sessions() {
  ly::Rng rng(1);
  Sessions sessions(learners);
  for (std::vector<Trial>& session : sessions) {
    const double rate = ly::inv_logit(-1 + 0.6 * rng.normal());
    const double gain = std::exp(1.2 + 0.4 * rng.normal());
    std::array q{0.5, 0.5};
    while (session.size() < trials) {
      const int choice = rng.uniform() < ly::inv_logit(gain * (q[1] - q[0])) ? 1 : 0;
      const double reward = rng.uniform() < 0.3 + 0.4 * choice ? 1 : 0;
      q[choice] += rate * (reward - q[choice]);
      session.push_back({choice, reward});
    }
  }
  return sessions;
}

std::vector<ly::Unknown> unknowns() {
  return {ly::Unknown::real("mu", 2), ly::Unknown::positive("sd", 2), ly::Unknown::real("z_rate", learners),
          ly::Unknown::real("z_gain", learners)};
}

ly::CustomModel automatic_model(const Sessions& sessions) {
  return {unknowns(), [&](const auto& p) {
            const auto mu = p.vector("mu"), sd = p.vector("sd");
            const auto z_rate = p.vector("z_rate"), z_gain = p.vector("z_gain");
            auto total = ly::normal_lpdf(mu, 0, 1.5) + ly::exponential_lpdf(sd, 1) +
                         ly::std_normal_lpdf(z_rate) + ly::std_normal_lpdf(z_gain);
            for (std::size_t j = 0; j < learners; ++j) {
              const auto rate = ly::inv_logit(mu[0] + sd[0] * z_rate[j]);
              const auto gain = ly::exp(mu[1] + sd[1] * z_gain[j]);
              std::array<decltype(total), 2> q{0.5, 0.5};
              for (const auto& [choice, reward] : sessions[j]) {
                total += p.observation(j, ly::bernoulli_logit_lpmf(choice, gain * (q[1] - q[0])));
                q[choice] += rate * (reward - q[choice]);
              }
            }
            return total;
          }};
}

struct SessionScore {
  double value = 0, by_rate = 0, by_gain = 0;
};

// One pass, which carries the values' derivatives in the rate along. It takes `log`, not the slower `log1p`.
SessionScore score_by_hand(const std::vector<Trial>& session, double rate, double gain) {
  SessionScore score;
  std::array q{0.5, 0.5}, q_by_rate{0.0, 0.0};
  for (const auto& [choice, reward] : session) {
    const double sign = 2 * choice - 1, lead = sign * (q[1] - q[0]);
    const double odds_against = std::exp(-gain * lead);
    const double surprise = odds_against / (1 + odds_against);
    score.value -= std::log(1 + odds_against);
    score.by_gain += surprise * lead;
    score.by_rate += surprise * gain * sign * (q_by_rate[1] - q_by_rate[0]);
    const double error = reward - q[choice];
    q_by_rate[choice] += error - rate * q_by_rate[choice];
    q[choice] += rate * error;
  }
  return score;
}

ly::CustomModel model_by_hand(const Sessions& sessions) {
  return {unknowns(), [&](const auto& p, const auto& slope) {
            const auto mu = p.vector("mu"), sd = p.vector("sd");
            const std::array z{p.vector("z_rate"), p.vector("z_gain")};
            const auto by_mu = slope.vector("mu"), by_sd = slope.vector("sd");
            const std::array by_z{slope.vector("z_rate"), slope.vector("z_gain")};
            double total = 0;
            for (std::size_t k = 0; k < 2; ++k) {
              total -= mu[k] * mu[k] / 4.5 + std::log(1.5) + ly::log_sqrt_two_pi + sd[k];
              by_mu[k] = -mu[k] / 2.25;
              by_sd[k] = -1;
            }
            for (std::size_t j = 0; j < learners; ++j) {
              const double rate = ly::inv_logit(mu[0] + sd[0] * z[0][j]);
              const double gain = std::exp(mu[1] + sd[1] * z[1][j]);
              const SessionScore score = score_by_hand(sessions[j], rate, gain);
              const std::array by_effect{score.by_rate * rate * (1 - rate), score.by_gain * gain};
              total += score.value;
              for (std::size_t k = 0; k < 2; ++k) {
                total -= z[k][j] * z[k][j] / 2 + ly::log_sqrt_two_pi;
                by_mu[k] += by_effect[k];
                by_sd[k] += by_effect[k] * z[k][j];
                by_z[k][j] = by_effect[k] * sd[k] - z[k][j];
              }
            }
            return total;
          }};
}

void compare_gradients(const Sessions& sessions) {
  constexpr int rounds = 15, calls = 20;
  const std::array models{model_by_hand(sessions), automatic_model(sessions)};
  ly::Rng rng(2);
  ly::Vector position(models[0].dimension());
  for (double& coordinate : position) coordinate = rng.normal();
  position.head(4) << -1, 1.2, std::log(0.6), std::log(0.4);

  std::array<ly::Vector, 2> gradients;
  std::array<ly::CustomModel::Scratch, 2> scratches;
  std::array<double, 2> values{}, best{ly::infinity, ly::infinity};
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < 2; ++k) {
      const Seconds seconds = time_of([&] {
        for (int call = 0; call < calls; ++call)
          values[k] = models[k].log_density(position, gradients[k], scratches[k]);
      });
      best[k] = std::min(best[k], 1000 * seconds.cpu / calls);
    }
  }
  std::cout << "Gradient by hand " << best[0] << " ms, automatic " << best[1] << " ms: " << best[1] / best[0]
            << " times as long\nThey differ by " << std::abs(values[1] - values[0]) << " in value, and "
            << (gradients[1] - gradients[0]).cwiseAbs().maxCoeff() << " in the gradient\n";
}

void time_fit(const Sessions& sessions, int chains, int draws) {
  const double start = cpu_seconds();
  const auto fit = ly::sample(automatic_model(sessions), {.chains = chains, .draws = draws});
  const double seconds = cpu_seconds() - start;
  const ly::DrawsSummary population = ly::summarise(fit, {.variables = {"mu[1]", "mu[2]", "sd[1]", "sd[2]"}});
  double worst = ly::infinity;
  for (const ly::VariableSummary& row : population.rows) worst = std::min(worst, row.ess_bulk);
  std::cout << population << fit.run().warmup_gradients << " gradients in warm-up and "
            << fit.run().sampling_gradients << " after it, " << seconds << " CPU s: " << worst / seconds
            << " effective draws a second\n";
}

void write_data(const Sessions& sessions) {
  const auto write = [&](const char* name, auto member) {
    std::cout << ", \"" << name << "\": [";
    for (std::size_t j = 0; j < learners; ++j) {
      for (std::size_t t = 0; t < trials; ++t)
        std::cout << (t > 0 ? "," : j > 0 ? "],[" : "[") << sessions[j][t].*member;
    }
    std::cout << "]]";
  };
  std::cout << "{\"learners\": " << learners << ", \"trials\": " << trials;
  write("choice", &Trial::choice);
  write("reward", &Trial::reward);
  std::cout << "}\n";
}

}  // namespace

int main(int count, char** arguments) try {
  const Sessions sessions = simulated_sessions();
  if (count == 2 && std::string(arguments[1]) == "--data") {
    write_data(sessions);
    return 0;
  }
  compare_gradients(sessions);
  if (count == 3) time_fit(sessions, std::stoi(arguments[1]), std::stoi(arguments[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
