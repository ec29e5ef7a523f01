// Every family of the catalogue with every outcome and every kind of question. Each answer is right or
// refused, and the family's traits alone say which. The truth is worked out here from the draws and the
// family's own functions, which tests/family holds against their formulas.
#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "every_model.hpp"
#include "lindley/ask/questions.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/predict/scales.hpp"
#include "support/experiment.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

constexpr int subjects = 4, row_count = 48;

using Numbers = std::vector<double>;

int subject_of(int row) { return row % subjects; }
int condition_of(int row) { return row / subjects % 2; }

// One row with its parameters on their link scales.
struct Point {
  const Likelihood& likelihood;
  Observation row;
  Numbers predictors;

  template <class Function, class... More>
  double of(Function function, More&... more) const {
    std::vector<const double*> columns;
    columns.reserve(predictors.size());
    for (const double& predictor : predictors) columns.push_back(&predictor);
    double result = 0;
    (likelihood.*function)({{&row, 1}, columns}, more..., &result);
    return result;
  }
  [[nodiscard]] double cdf(double y) const { return with(&Observation::response, y).of(&Likelihood::cdf); }

  [[nodiscard]] Point with(double Observation::*member, double value) const {
    Point other = *this;
    other.row.*member = value;
    return other;
  }
};

using Truth = std::function<double(const Point&)>;

struct OutcomeCase {
  std::string text;
  bool exists;
  Truth truth;
  bool is_angle = false;
};

std::vector<OutcomeCase> outcomes_of(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  const bool has_centre = !detail::is_nominal(model), is_circular = detail::is_circular(model);
  const auto mean = [](const Point& at) { return at.of(&Likelihood::mean); };
  const auto level = [spec = family.spec](const Point& at) {
    return PsychometricFunction(spec).level(at.predictors, 0.6);
  };
  std::vector<OutcomeCase> cases{
      {"mean", has_centre, mean, is_circular},
      {"2 * mean + 1", has_centre, [mean](const Point& at) { return 2 * mean(at) + 1; }},
      {"median", has_centre, [](const Point& at) { return at.of(&Likelihood::median); }, is_circular},
      {"link", !family.has_stimulus && family.main_names.size() < 2,
       [](const Point& at) { return at.predictors[0]; }},
      {"threshold", family.has_stimulus, [](const Point& at) { return at.predictors[0]; }},
      {"level(0.6)", family.has_stimulus, level}};
  // The mean of unordered categories stands for their probabilities, which are asked for below.
  if (!has_centre) cases.erase(cases.begin());
  for (const double y : {-1, 0, 1, 2}) {
    const bool is_decision = family.has_decisions() && !family.has_categories();
    const bool has_mass = is_decision
                              ? y == 0 || y == 1
                              : (family.is_discrete() ? y >= family.support.lower : family.has_point_mass(y));
    cases.push_back({"probability(" + std::to_string(y) + ")", has_mass, [=](const Point& at) {
                       if (is_decision)
                         return at.with(&Observation::decision, y).of(&Likelihood::decision_probability);
                       return at.likelihood.traits().is_discrete()
                                  ? at.cdf(y) - at.cdf(y - 0.5)
                                  : std::exp(at.with(&Observation::response, y).of(&Likelihood::log_density));
                     }});
  }
  const std::vector<FamilyParameter>& parameters = model.likelihood().parameters();
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    if (parameters[p].role == FamilyParameter::Role::cutpoint) continue;
    // A curve's formula is written in its linear predictors.
    const Link link = family.has_stimulus ? Link::identity : parameters[p].link;
    const std::string& name = parameters[p].name;
    cases.push_back({name, true,
                     [p, link](const Point& at) { return to_natural_scale(link, at.predictors[p]); },
                     is_circular && p == 0});
    cases.push_back({"link(" + name + ")", true, [p](const Point& at) { return at.predictors[p]; }});
  }
  return cases;
}

double number(const JsonValue& object, const char* key) { return object.at(key).as_number(); }

void check_number(const JsonValue& object, const char* key, double truth) {
  CHECK_THAT(number(object, key), WithinAbs(truth, 1e-8 * (1 + std::abs(truth))));
}

class Examination {
 public:
  Examination(const AnyModel& model, const SamplerOptions& settings)
      : fit(sample(model, settings)), prefix(model.design().predictors().front().prefix) {
    const auto values = [&](const std::string& name) {
      const Vector own = fit.draws().find(name) ? fit[name].values : Vector::Zero(fit.draws().size()).eval();
      return Numbers(own.begin(), own.end());
    };
    for (const FamilyParameter& parameter : model.likelihood().parameters()) {
      const auto predictor = model.design().predictor_of(parameter.name);
      const std::string own = predictor ? model.design().predictors()[*predictor].prefix : "none_";
      Parts& parts = parts_.emplace_back(
          Parts{values(predictor ? "b_" + own + "Intercept" : parameter.name), values("b_" + own + "condb")});
      for (double& value : parts.baseline) value = predictor ? value : to_link_scale(parameter.link, value);
      const std::string start = "r_subj" + (own.empty() ? "" : "__" + own.substr(0, own.size() - 1)) + "[";
      for (int s = 0; s < subjects; ++s)
        parts.deviations.push_back(values(start + std::to_string(s) + ",Intercept]"));
    }
    effect = parts_.front().effect;
    deviations = parts_.front().deviations;
  }

  // Refusals come before sampling too.
  void ask(const std::string& kind, const std::string& keys, bool exists,
           const std::function<void(const JsonValue&)>& check = {}) {
    const std::string text = R"({"ask": ")" + kind + '"' + (keys.empty() ? "" : ", " + keys) + "}";
    INFO(text);
    asked.insert(kind);
    const std::vector<JsonValue> questions{parse_json(text, "a.json")};
    const auto answer = [&] {
      return answer_questions(fit, questions, {.threads = 1, .figures = false}).front();
    };
    if (!exists) {
      CHECK_THROWS_AS(check_questions(fit.model(), questions), Error);
      CHECK_THROWS_AS(answer(), Error);
      return;
    }
    CHECK_NOTHROW(check_questions(fit.model(), questions));
    CHECK_NOTHROW(check(result_json(answer())));
  }

  // For each draw, the mean over some rows. Without `subject`, for the typical one at the mean stimulus.
  [[nodiscard]] Numbers average(const Truth& truth, const std::vector<int>& rows, bool per_trial,
                                bool subject = true) const {
    Numbers result(effect.size());
    for (const int row : rows) {
      Point point{fit.model().likelihood(), fit.model().design().rows().observation(row),
                  Numbers(parts_.size())};
      if (per_trial) point.row.trials = 1;
      if (!subject) point.row.stimulus = 0;
      if (!subject && point.likelihood.traits().allows_missing_columns)
        point.row.columns = {&not_a_number, 1};
      for (std::size_t s = 0; s < result.size(); ++s) {
        for (std::size_t p = 0; p < parts_.size(); ++p) {
          point.predictors[p] = parts_[p].baseline[s] + condition_of(row) * parts_[p].effect[s] +
                                (subject ? parts_[p].deviations[subject_of(row)][s] : 0);
        }
        result[s] += truth(point) / static_cast<double>(rows.size());
      }
    }
    return result;
  }

  // Of angles, the direction of the sum of their unit vectors.
  [[nodiscard]] Numbers average(const OutcomeCase& outcome, const std::vector<int>& rows) const {
    if (!outcome.is_angle) return average(outcome.truth, rows, true);
    Numbers result = average([&](const Point& at) { return std::sin(outcome.truth(at)); }, rows, true);
    const Numbers cosines = average([&](const Point& at) { return std::cos(outcome.truth(at)); }, rows, true);
    for (std::size_t s = 0; s < result.size(); ++s) result[s] = std::atan2(result[s], cosines[s]);
    return result;
  }

  Fit fit;
  std::string prefix;
  Numbers effect;
  std::vector<Numbers> deviations;
  std::set<std::string> asked;

 private:
  struct Parts {
    Numbers baseline, effect;
    std::vector<Numbers> deviations{};
  };

  std::vector<Parts> parts_;  // of each parameter's linear predictor
};

std::vector<int> rows_from(int least_condition) {
  std::vector<int> rows;
  for (int row = 0; row < row_count; ++row) {
    if (condition_of(row) >= least_condition) rows.push_back(row);
  }
  return rows;
}

constexpr int last_row = row_count - 1;

// The second condition on a grid, which has both sides of the stimulus if the family reads them.
const std::vector<int> grid_rows{7, last_row};

void ask_for_outcomes(Examination& exam) {
  for (const OutcomeCase& outcome : outcomes_of(exam.fit.model())) {
    const std::string key = R"("outcome": ")" + outcome.text + '"';
    exam.ask("predict", key, outcome.exists, [&](const JsonValue& rows) {
      check_number(rows.items.back(), "median", median(exam.average(outcome.truth, {last_row}, false)));
    });
    exam.ask("means", key + R"(, "by": "cond", "target": "typical")", outcome.exists,
             [&](const JsonValue& rows) {
               check_number(rows.items.back(), "estimate",
                            median(exam.average(outcome.truth, grid_rows, true, false)));
             });
    exam.ask("averages", key + R"(, "by": "cond")", outcome.exists, [&](const JsonValue& rows) {
      check_number(rows.items.back(), "estimate", median(exam.average(outcome, rows_from(1))));
    });
    exam.ask("check", key + R"(, "statistics": "mean")", outcome.exists, [&](const JsonValue& rows) {
      check_number(rows.items.back(), "estimate", median(exam.average(outcome.truth, rows_from(0), false)));
    });
  }
}

// The outcomes that are not one smooth number for each row.
void ask_about_responses(Examination& exam) {
  const AnyModel& model = exam.fit.model();
  const auto draws = static_cast<double>(exam.effect.size());
  exam.ask("predict", R"("outcome": "log_lik")", true, [&](const JsonValue& rows) {
    const Truth truth = [](const Point& at) { return at.of(&Likelihood::log_density); };
    check_number(rows.items.back(), "estimate", mean(exam.average(truth, {last_row}, false)));
  });
  // Half of the predictive distribution lies on either side of the simulations' median.
  exam.ask("predict", R"("outcome": "observation")", true, [&](const JsonValue& rows) {
    const double middle = number(rows.items.back(), "median"), error = 4 * 0.5 / std::sqrt(draws);
    const auto below = [&](double y) {
      return mean(exam.average([y](const Point& at) { return at.cdf(y); }, {last_row}, false));
    };
    CHECK(below(middle) > 0.5 - error);
    CHECK(below(middle - 1e-9) < 0.5 + error);
  });
  for (const char* kind : {"means", "averages"}) {
    for (const std::string outcome : {"observation", "log_lik"})
      exam.ask(kind, R"("outcome": ")" + outcome + '"', false);
  }
  const AnyFamily& family = model.likelihood().traits();
  const bool has_categories = family.has_categories() || family.response == AnyFamily::Response::binary;
  exam.ask("means", R"("outcome": "probability", "by": "cond", "target": "typical")",
           has_categories || family.has_decisions(), [&](const JsonValue& rows) {
             const double top = family.has_categories() ? family.support.upper : 1;
             const Truth truth = [&](const Point& at) {
               return has_categories
                          ? 1 - at.cdf(top - 1)
                          : at.with(&Observation::decision, 1).of(&Likelihood::decision_probability);
             };
             check_number(rows.items.back(), "estimate", median(exam.average(truth, grid_rows, true, false)));
           });

  const Vector& y = model.design().rows().response;
  exam.ask("check", R"("statistics": "mean")", !detail::is_nominal(model), [&](const JsonValue& rows) {
    check_number(rows.items[0], "observed", y.mean());
    CHECK(number(rows.items[0], "lower") < y.mean());
    CHECK(number(rows.items[0], "upper") > y.mean());
  });
  const Support support = model.likelihood().support();
  exam.ask("check", R"("scale_ends": true)",
           (support.upper < infinity || family.counts_successes()) && !detail::is_nominal(model) &&
               !detail::is_circular(model),
           [&](const JsonValue& rows) {
             check_number(rows.items[0], "observed",
                          static_cast<double>(std::count(y.begin(), y.end(), support.lower)) / row_count);
           });
  exam.ask("check", R"("prior": true, "statistics": "min", "draws": 40)", !detail::is_nominal(model),
           [&](const JsonValue& rows) { CHECK(number(rows.items[0], "lower") >= support.lower); });
}

// What only some families have.
void ask_about_processes(Examination& exam) {
  const AnyModel& model = exam.fit.model();
  const AnyFamily& family = model.likelihood().traits();
  exam.ask("check", R"("quantiles": 0.5)", family.has_decisions() && !family.has_categories(),
           [&](const JsonValue& result) {
             const auto hits = model.design().data()["hit"].numbers();
             check_number(result.at("decision_check").items[0], "observed", 1 - mean(hits));
           });
  exam.ask("membership", "", !model.likelihood().components().empty(), [&](const JsonValue& rows) {
    const int last = static_cast<int>(model.likelihood().components().size()) - 1;
    const Truth truth = [&](const Point& at) { return at.of(&Likelihood::membership, last); };
    check_number(rows.items.back(), "estimate", mean(exam.average(truth, {last_row}, false)));
  });
  exam.ask("states", "", false);
  exam.ask("forest", "", false);
}

void ask_about_effects(Examination& exam) {
  const AnyModel& model = exam.fit.model();
  const std::string name = exam.prefix + "condb", effect = R"("effect": ")" + name + '"';
  const auto share = [&](double low, double high) {
    return static_cast<double>(
               std::ranges::count_if(exam.effect, [&](double b) { return b > low && b < high; })) /
           static_cast<double>(exam.effect.size());
  };
  exam.ask("effects", R"("effects": ")" + exam.prefix + R"(Intercept")", true, [&](const JsonValue& rows) {
    check_number(rows.items.back(), "estimate", median(exam.deviations.back()));
  });
  exam.ask("hypothesis", R"("claims": ")" + name + R"( > 0.3")", true,
           [&](const JsonValue& rows) { check_number(rows.items[0], "probability", share(0.3, infinity)); });
  exam.ask("decide", effect + R"(, "actions": {"go": "x", "stay": "0"})", true, [&](const JsonValue& result) {
    CHECK(result.at("decision").at("best").as_text() == (mean(exam.effect) > 0 ? "go" : "stay"));
    check_number(result.at("actions").items[mean(exam.effect) > 0 ? 0 : 1], "expected_utility",
                 std::max(mean(exam.effect), 0.0));
  });
  exam.ask("rope", effect + R"(, "low": -0.3, "high": 0.3)", true,
           [&](const JsonValue& result) { check_number(result, "inside", share(-0.3, 0.3)); });

  const FamilyParameter& first = model.likelihood().parameters()[0];
  const bool is_log = first.link == Link::log || first.meaning == FamilyParameter::Meaning::mean_of_logs;
  exam.ask("rope", effect + R"(, "percent": 30)", is_log, [&](const JsonValue& result) {
    // Beside a shift, of the typical participant's mean, or median if the model is of logarithms.
    const Truth size = [&](const Point& at) {
      const bool is_shifted =
          std::ranges::count(model.likelihood().parameters(), FamilyParameter::Meaning::shift,
                             &FamilyParameter::meaning) > 0;
      if (!is_shifted || model.family().has_decisions()) return std::exp(at.predictors[0]);
      return at.of(first.link == Link::log ? &Likelihood::mean : &Likelihood::median);
    };
    const Numbers before = exam.average(size, {0}, true, false),
                  after = exam.average(size, {last_row}, true, false);
    Numbers inside;
    for (std::size_t s = 0; s < before.size(); ++s)
      inside.push_back(std::abs(std::log(after[s] / before[s])) < std::log(1.3) ? 1 : 0);
    check_number(result, "inside", mean(inside));
  });
  exam.ask("rope", effect + R"(, "cohens_d": 0.2, "sd_within": "cond")",
           first.link == Link::identity && !model.family().has_stimulus && detail::locates_response(model) &&
               !model.family().has_point_mass(0),
           [&](const JsonValue& result) {
             check_number(result, "inside", share(number(result, "rope_low"), number(result, "rope_high")));
           });
  exam.ask("psychometric", "", model.family().has_stimulus, [&](const JsonValue& rows) {
    const Truth threshold = [](const Point& at) { return at.predictors[0]; };
    check_number(rows.items[1], "estimate", median(exam.average(threshold, {last_row}, true, false)));
  });
}

void ask_for_evidence(Examination& exam) {
  const Predictor& first = exam.fit.model().design().predictors().front();
  // Two routes to one Bayes factor: the density at zero, and the marginal likelihoods of two fits.
  double log_bf = not_a_number, error = not_a_number;
  exam.ask("evidence", R"("test": ")" + exam.prefix + R"(condb")", true, [&](const JsonValue& result) {
    log_bf = -number(result, "log_bf01");
    error = number(result, "mcse");
  });
  const std::string parameter = first.is_main ? "" : R"(, "drop_parameter": ")" + first.name + '"';
  exam.ask("compare", R"("reference": "null", "models": {"null": {"drop": "cond")" + parameter + "}}", true,
           [&](const JsonValue& result) {
             // Only terms of the main formula come with a second table, of their inclusion.
             const JsonValue& own =
                 (result.kind == JsonValue::Kind::list ? result : result.at("models")).items[0];
             CHECK_THAT(number(own, "log_bf"),
                        WithinAbs(log_bf, 4.5 * std::hypot(error, number(own, "log_bf_mcse"))));
           });
  // Plain importance sampling, whose weights are the inverse likelihoods, where they have a variance.
  exam.ask("loo", R"("refits": 0, "pointwise": true)", true, [&](const JsonValue& result) {
    int compared = 0;
    for (int row = 0; row < row_count; ++row) {
      const JsonValue& own = result.at("pointwise").items[row];
      const Numbers weights = exam.average(
          [](const Point& at) { return std::exp(-at.of(&Likelihood::log_density)); }, {row}, false);
      if (number(own, "pareto_k") > 0.5) continue;
      ++compared;
      CHECK_THAT(number(own, "elpd_loo"),
                 WithinAbs(-std::log(mean(weights)), 4.5 * mcse_mean({weights, 2}) / mean(weights)));
    }
    CHECK(compared > row_count / 2);
  });
  // Raising the likelihood to a power moves a mean at the rate of its covariance with the log likelihood.
  exam.ask("sensitivity", R"("estimates": ")" + exam.prefix + R"(condb")", true, [&](const JsonValue& rows) {
    const Truth density = [](const Point& at) { return at.of(&Likelihood::log_density); };
    const Numbers logs = exam.average(density, rows_from(0), false);
    const double centre = mean(exam.effect), spread = sd(exam.effect), typical = mean(logs);
    Numbers products;
    for (std::size_t s = 0; s < logs.size(); ++s)
      products.push_back((exam.effect[s] - centre) / spread * row_count * (logs[s] - typical));
    CHECK_THAT(number(rows.items[0], "likelihood_shift"),
               WithinAbs(mean(products), mcse_mean({products, 2})));
  });
}

}  // namespace

TEST_CASE("every family answers every question rightly, or refuses it for its traits") {
  const std::string name = GENERATE(from_range(family_names()));
  INFO(name);
  // What is an exact function of the draws needs few of them, and no convergence.
  const AnyModel model = model_of_family(name);
  Examination few(model, {.chains = 1, .warmup = 40, .draws = 9, .threads = 1});
  ask_for_outcomes(few);
  ask_about_processes(few);
  Examination exam(model, {.chains = 2, .warmup = 150, .draws = 200, .threads = 1});
  exam.asked = few.asked;
  ask_about_responses(exam);
  ask_about_effects(exam);
  ask_for_evidence(exam);
  for (const QuestionKind& kind : question_kinds()) {
    INFO(kind.name);
    CHECK(exam.asked.contains(kind.name) == (kind.answer != nullptr));
  }

  const ScratchFolder folder;
  save_fit(exam.fit, folder / "a.fit");
  const Fit loaded = load_fit(folder / "a.fit");
  CHECK(loaded.model().family().spec == exam.fit.model().family().spec);
  CHECK((loaded.draws().values() == exam.fit.draws().values()));
}
