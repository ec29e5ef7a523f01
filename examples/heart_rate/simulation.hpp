// Simulates a heart rate discrimination study, in a population near the tutorial's estimates.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <lindley/lindley.hpp>

struct HeartRateStudy {
  lindley::Table choices{};
  lindley::Table ratings{};
};

struct Observer {
  double threshold = 0;
  double log_slope = 0;
  double lapse = 0;

  [[nodiscard]] bool says_faster(double x, lindley::Rng& rng) const {
    if (rng.uniform() < lapse) return rng.uniform() < 0.5;
    return std::exp(log_slope) * (x - threshold) > rng.normal();
  }
};

struct Choice {
  double x = 0;
  bool faster = false;
};

// A staircase whose steps shrink. It probes on both sides of its estimate, which informs the slope.
inline std::vector<Choice> staircase(const Observer& observer, lindley::Rng& rng) {
  std::vector<Choice> choices;
  double estimate = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const double x = std::clamp(2 * std::floor(estimate / 2 + 5 * rng.normal()) + 1, -49.0, 49.0);
    choices.push_back({x, observer.says_faster(x, rng)});
    estimate += (choices.back().faster ? -20.0 : 20.0) / (trial + 3);
  }
  return choices;
}

// An ordered beta rating with cutpoints of -3 and 3 and a precision of 5.
inline double simulated_rating(double predictor, lindley::Rng& rng) {
  const double u = rng.uniform();
  if (u < lindley::inv_logit(-3 - predictor)) return 0;
  if (u > lindley::inv_logit(3 - predictor)) return 100;
  const double mean = lindley::inv_logit(predictor);
  return std::clamp(std::round(1e4 * rng.beta(5 * mean, 5 * (1 - mean))) / 100, 0.01, 99.99);
}

inline HeartRateStudy simulated_study(int participants) {
  lindley::Rng rng(512);
  std::vector<double> subj, x, y, n, age_z, bmi_z, id, correct, confidence;
  std::vector<std::string> modality, gender;
  for (int s = 1; s <= participants; ++s) {
    const bool male = s % 5 < 2;
    const double age = std::round(100 * rng.normal()) / 100;
    const double bmi = std::round(100 * rng.normal()) / 100;
    const double lapse = lindley::inv_logit(-4.3 + 1.9 * rng.normal());
    const Observer hearing{0.6 - 0.62 * age + 2.44 * rng.normal(), -1.84 + 0.3 * rng.normal(), lapse};
    const Observer heart{hearing.threshold - 9.6 + 0.5 * age + 10.7 * rng.normal(),
                         hearing.log_slope - 0.42 - (male ? 0.1 : 0) + 0.07 * age + 0.3 * rng.normal(),
                         lapse};
    const double boldness = 0.1 + 0.6 * rng.normal();
    const double insight = 0.6 + 0.3 * rng.normal();
    for (const bool is_cardiac : {false, true}) {
      std::map<double, std::vector<bool>> answers;
      for (const Choice& choice : staircase(is_cardiac ? heart : hearing, rng)) {
        answers[choice.x].push_back(choice.faster);
        id.push_back(s);
        correct.push_back(choice.faster == (choice.x > 0) ? 1 : 0);
        confidence.push_back(simulated_rating(boldness + insight * correct.back(), rng));
      }
      for (const auto& [stimulus, faster] : answers) {
        subj.push_back(s);
        modality.emplace_back(is_cardiac ? "Intero" : "Extero");
        x.push_back(stimulus);
        y.push_back(static_cast<double>(std::count(faster.begin(), faster.end(), true)));
        n.push_back(static_cast<double>(faster.size()));
        gender.emplace_back(male ? "Male" : "Female");
        age_z.push_back(age);
        bmi_z.push_back(bmi);
      }
    }
  }
  return {{{"subj", subj},
           {"Modality", modality},
           {"x", x},
           {"y", y},
           {"n", n},
           {"gender", gender},
           {"age_z", age_z},
           {"bmi_z", bmi_z}},
          {{"id", id}, {"correct", correct}, {"confidence", confidence}}};
}
