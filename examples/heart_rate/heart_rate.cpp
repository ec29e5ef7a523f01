// How biased and how precise are people's judgements of their own heart rate, and does their confidence track
// their accuracy? The analysis of Allen, "Hierarchical modelling", in the Cardioception documentation.

#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <lindley/lindley.hpp>

#include "../worked_example.hpp"
#include "simulation.hpp"

namespace ly = lindley;

namespace {

const worked::Example example{"heart_rate", "[CHOICES [RATINGS]]", 2, 512,
                              "CHOICES is a CSV file with the columns subj, Modality (Extero, Intero), x "
                              "(the tone less the true rate, in\n"
                              "BPM), y (answers of \"faster\"), n (trials), gender (Female, Male), and age_z "
                              "and bmi_z, standardised over\n"
                              "participants. RATINGS has id, correct (0, 1) and confidence (0 to 100). We "
                              "know of no public copy of the\n"
                              "tutorial's trials. Public ratings from a breathing task, under other column "
                              "names, are those of Nikolova\n"
                              "et al. (2024) at github.com/embodied-computation-group/Respiroception_VBQ."};

// The published priors, and for each coefficient a share of the participants' SD in its parameter.
std::vector<ly::Prior> psychometric_priors() {
  const std::map<std::string, double> participant_sds{{"alpha", 11.23}, {"beta", 0.34}};
  const std::map<std::string, double> shares{{"ModalityIntero", 1},
                                             {"genderMale", 1},
                                             {"age_z", 0.5},
                                             {"bmi_z", 0.5},
                                             {"ModalityIntero:genderMale", 0.25},
                                             {"ModalityIntero:age_z", 0.25}};
  std::vector<ly::Prior> priors = ly::heart_rate_priors();
  for (const auto& [parameter, sd] : participant_sds) {
    for (const auto& [name, share] : shares) {
      priors.push_back(ly::prior(ly::coefficient(name).of(parameter), ly::normal(0, share * sd)));
    }
  }
  priors.push_back(ly::prior(ly::cor(), ly::lkj(1)));
  return priors;
}

// Thresholds outside the range of the stimuli could not be measured.
ly::Section threshold_prior(const ly::AnyModel& model) {
  const ly::Descriptives::Group x = ly::describe(model.design().data(), "x").groups.at(0);
  return {"Thresholds that the stimuli would miss, under the prior",
          {ly::predictive_statistics(ly::prior_draws(model, {.draws = 500}),
                                     {.statistics = {ly::share_outside({x.min, x.max})}},
                                     ly::Outcome::parameter("threshold"))}};
}

ly::Section age_effects(const ly::Fit& fit) {
  ly::Section section{.title = "Age in each modality"};
  for (const std::string parameter : {"threshold", "sigma"}) {
    const ly::Outcome outcome = ly::Outcome::parameter(parameter);
    section.contents.emplace_back(ly::marginal_slopes(
        fit, "age_z", "Modality", {.outcome = outcome, .weights = ly::Weighting::proportional}));
    section.contents.emplace_back(ly::plot_covariate(
        fit, "age_z",
        {.by = {"Modality"}, .outcome = outcome, .weights = ly::Weighting::proportional, .unit = "ΔBPM"}));
  }
  return section;
}

// The report's own chapters add the simple effects, the curves, and the checks of the sample and of each
// person.
void analyse_choices(const ly::Table& choices, const worked::Arguments& arguments) {
  const ly::Model<ly::Psychometric<ly::NormalCurve>> model(
      {"y | trials(n) ~ x", "alpha + beta ~ Modality * (gender + age_z) + bmi_z + (Modality | subj)",
       "lambda ~ 1 + (1 | subj)"},
      choices, psychometric_priors());
  // The lapse rates of people who never lapse have long tails, which take more draws than the default.
  const ly::Fit fit = ly::sample(model, {.draws = 1500});
  worked::present(
      fit,
      {.title = "Heart rate discrimination",
       .sections =
           {threshold_prior(model),
            {"Threshold and sigma by modality",
             {ly::psychometric_summary(fit,
                                       {.by = std::vector<std::string>{"Modality"}, .participants = false})}},
            {"Coefficients in participants' SDs", {ly::plot_coefficients(fit, {.standardised_by = "subj"})}},
            {"Gender in each modality",
             {ly::hypotheses(
                 fit, {"alpha_genderMale > 0", "alpha_genderMale + alpha_ModalityIntero:genderMale > 0",
                       "beta_genderMale > 0", "beta_genderMale + beta_ModalityIntero:genderMale > 0"})}},
            age_effects(fit)},
       .units = {{"x", "ΔBPM"}}},
      arguments);
}

// Ratings pile up at both ends of the slider, which the ordered beta family allows for.
void analyse_ratings(const ly::Table& ratings, worked::Arguments arguments) {
  const ly::Fit fit = ly::sample(ly::Model<ly::OrderedBeta>(
      {.lower = 0, .upper = 100}, "confidence ~ correct + (correct | id)", ly::as_factor(ratings, "correct"),
      {ly::prior(ly::intercept(), ly::normal(0, 2.5)), ly::prior(ly::coefficients(), ly::normal(0, 5)),
       ly::prior(ly::sd(), ly::student_t(3, 0, 2.5)), ly::prior(ly::cor(), ly::lkj(1)),
       ly::prior(ly::family_parameter("phi"), ly::exponential(0.1)),
       ly::prior(ly::cutpoints(), ly::dirichlet({1, 1, 1}))}));
  const ly::Estimates means =
      ly::marginal_means(fit, "correct", {.outcome = ly::Outcome::mean(), .target = ly::For::population});
  const ly::Estimates gain = ly::pairs(means, {.reverse = true});
  const ly::Section calibration{
      .title = "Does confidence track accuracy?",
      .contents = {means, gain, ly::plot_means(means, "points")},
      .finding =
          "Averaged over the population, confidence after a right answer less that after a wrong one was " +
          worked::rounded(gain.rows[0].estimate, gain.rows[0].interval) + " points (median and 95% HDI)."};
  arguments.report.replace_filename(arguments.report.stem().string() + "-confidence.html");
  worked::present(
      fit,
      {.title = "Confidence and accuracy", .sections = {calibration}, .units = {{"confidence", "points"}}},
      arguments);
}

void analyse(const worked::Arguments& arguments) {
  HeartRateStudy study = arguments.data.empty() ? simulated_study(arguments.participants)
                                                : HeartRateStudy{.choices = ly::read_csv(arguments.data[0])};
  if (arguments.data.size() > 1) study.ratings = ly::read_csv(arguments.data[1]);
  if (!arguments.save.empty()) {
    worked::save(arguments.save / "choices.csv", ly::to_csv(study.choices));
    return worked::save(arguments.save / "ratings.csv", ly::to_csv(study.ratings));
  }
  analyse_choices(study.choices, arguments);
  if (arguments.data.size() == 1) {
    std::cout << "No ratings were given, so there is no model of confidence.\n";
  } else {
    analyse_ratings(study.ratings, arguments);
  }
}

}  // namespace

int main(int count, char** arguments) { return worked::run(example, count, arguments, analyse); }
