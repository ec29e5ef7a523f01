// Each kind of model against quadrature of a density that is written out here.
#include <array>
#include <numbers>

#include "evidence/on_a_grid.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/evidence/compare_loo.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/evidence/order_constraint.hpp"
#include "lindley/evidence/power_scaling.hpp"
#include "lindley/evidence/savage_dickey.hpp"
#include "lindley/evidence/term_tests.hpp"
#include "lindley/family/typed.hpp"
#include "support/learners.hpp"

using namespace lindley;

namespace {

constexpr int rows = 12;
using Numbers12 = std::array<double, rows>;
using Theta = std::span<const double>;

constexpr Numbers12 y{0.3, 0.9, 1.1, -0.6, -0.2, 0.4, 1.4, 0.8, 1.7, -0.4, 0.5, 0.1},
    x{0.1, 0.7, 1.2, -1.1, 0.2, -0.3, 0.9, 0.5, 1.6, -0.8, -0.1, 0.4},
    se{0.3, 0.5, 0.4, 0.6, 0.3, 0.2, 0.5, 0.4, 0.3, 0.6, 0.4, 0.5},
    rt{0.6, 0.9, 1.3, 0.5, 1.5, 0.7, 0.8, 1.5, 1.1, 0.45, 0.65, 1.0},
    weight{1, 2, 1, 0.5, 1, 0, 1, 1, 1, 2, 1, 1}, count{0, 2, 0, 3, 1, 0, 0, 4, 2, 0, 1, 0},
    rating{1, 2, 3, 1, 1, 2, 3, 2, 3, 1, 2, 2}, id{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3},
    step{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

Table small_table() {
  const auto column = [](const char* name, const Numbers12& values) {
    return Column(name, std::vector(values.begin(), values.end()));
  };
  const Table table({column("y", y), column("x", x), column("se", se), column("rt", rt), column("w", weight),
                     column("count", count), column("rating", rating), column("id", id),
                     column("step", step)});
  return derive(table, "gappy", "ifelse(step == 1 | step == 4 | step == 9, NA, x)");
}
bool is_gap(int row) { return row == 0 || row == 3 || row == 8; }

Fit fit_of(const AnyModel& model) { return sample(model, {.chains = 2, .draws = 2000}); }
Fit fit_of(const std::string& family, Formulas formulas, std::vector<Prior> priors,
           Method method = Method::automatic) {
  return fit_of(
      {family_from({family}), std::move(formulas), small_table(), std::move(priors), {.method = method}});
}

Prior fixed(const std::string& parameter, double value) {
  return prior(family_parameter(parameter), constant(value));
}

double log_normal(double value, double mean, double sd) {
  return -std::pow((value - mean) / sd, 2) / 2 - std::log(sd * std::sqrt(2 * std::numbers::pi));
}
double above(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

// Of these values of y, with mean zero, by conditioning on one after another.
double log_joint_normal(int first, int size, const std::function<double(int, int)>& covariance) {
  std::vector<std::vector<double>> left(size, std::vector<double>(size));
  std::vector<double> means(size);
  for (int i = 0; i < size * size; ++i)
    left[i / size][i % size] = covariance(first + i / size, first + i % size);
  double total = 0;
  for (int k = 0; k < size; ++k) {
    total += log_normal(y[first + k], means[k], std::sqrt(left[k][k]));
    for (int i = k + 1; i < size; ++i) {
      means[i] += left[i][k] / left[k][k] * (y[first + k] - means[k]);
      for (int j = k + 1; j < size; ++j) left[i][j] -= left[i][k] * left[k][j] / left[k][k];
    }
  }
  return total;
}

void check_null(const SavageDickey& test, double truth) {
  INFO(test.hypothesis << ", " << density_method_name(test.method));
  CHECK(test.reliable);
  check_within_errors(test.log_bf01, std::hypot(test.mcse, OnAGrid::grid_error), truth);
}

void check_against_dropped(const Fit& fit, const std::string& term, double log_bf01) {
  const BayesFactor factor = bayes_factor(fit_of(drop_term(fit.model(), term)), fit);
  check_within_errors(factor.log_bf, std::hypot(factor.mcse, OnAGrid::grid_error), log_bf01);
}

const Axis standard{normal(0, 1)}, share{beta(1, 1), 0, 1}, half_normal{normal(0, 1), 0, 6, 120};
const Prior standard_intercept = prior(intercept(), normal(0, 1)),
            standard_slope = prior(coefficients(), normal(0, 1)),
            no_intercept = prior(intercept(), constant(0));

}  // namespace

TEST_CASE("evidence under weights, censoring and truncation") {
  const OnAGrid truth({{normal(0, 1), -4, 4, 100}}, rows, [](int i, Theta mu) {
    const double own = rt[i] == 1.5 ? std::log(above((std::log(1.5) - mu[0]) / 0.5))
                                    : log_normal(std::log(rt[i]), mu[0], 0.5) - std::log(rt[i]);
    return weight[i] * (own - std::log(above((std::log(0.4) - mu[0]) / 0.5)));
  });
  truth.check(fit_of("lognormal", "rt | weights(w) + cens(rt == 1.5) + trunc(lb = 0.4) ~ 1",
                     {standard_intercept, fixed("sigma", 0.5)}));
}

TEST_CASE("a typed family gives evidence only if it keeps its constants") {
  const auto typed = [](const std::string& density) {
    return AnyModel(
        typed_family({.bounds = {0, infinity}, .parameters = {{"rate", "log"}}, .log_density = density}),
        "rt | weights(w) ~ 1", small_table(), {standard_intercept});
  };
  const OnAGrid truth({standard}, rows, [](int i, Theta p) {
    return weight[i] * (p[0] + std::log(se[i]) - std::exp(p[0]) * se[i] * rt[i]);
  });
  truth.check(fit_of(typed("log(rate * se) - rate * se * y")));
  CHECK_THROWS_WITH(marginal_likelihood(fit_of(typed("log(rate) - rate * se * y"))),
                    mentions("integrates to"));
}

TEST_CASE("evidence of a meta-analysis") {
  const OnAGrid truth({{normal(0, 1), -5, 5, 80}, half_normal}, rows,
                      [](int i, Theta p) { return log_normal(y[i], p[0], std::hypot(se[i], p[1])); });
  truth.check(fit_of("normal", "y | se(se) ~ (1 | step)", {standard_intercept, prior(sd(), normal(0, 1))}));
}

TEST_CASE("evidence with extra zeros") {
  const OnAGrid truth({standard, share}, rows, [](int i, Theta p) {
    const double poisson = std::exp(count[i] * p[0] - std::exp(p[0])) / std::tgamma(count[i] + 1);
    return std::log((count[i] == 0 ? p[1] : 0) + (1 - p[1]) * poisson);
  });
  truth.check(fit_of("zero_inflated_poisson", "count ~ 1", {standard_intercept}));
}

TEST_CASE("a mixture with ordered intercepts has the evidence of both orders together") {
  const Axis mean{normal(0, 1), -5, 5, 40};
  const OnAGrid truth({mean, mean, {beta(1, 1), 0, 1, 40}}, rows, [](int i, Theta p) {
    return std::log(p[2] * std::exp(log_normal(y[i], p[0], 0.7)) +
                    (1 - p[2]) * std::exp(log_normal(y[i], p[1], 0.7)));
  });
  const Fit fit = fit_of("mixture(normal, normal)", "y ~ 1",
                         {standard_intercept, fixed("sigma1", 0.7), fixed("sigma2", 0.7)});
  REQUIRE(fit.model().priors().ordered_intercepts.size() == 1);
  truth.check(fit);
  CHECK_THROWS_WITH(savage_dickey(fit, "mu1_Intercept"), mentions("kept in order"));
}

TEST_CASE("a slope in a mixture is tested within the order of its intercepts") {
  const Fit fit = fit_of("mixture(normal, normal)", "count ~ x",
                         {standard_intercept, standard_slope, fixed("sigma1", 1.2), fixed("sigma2", 1.2)});
  const SavageDickey ratio = savage_dickey(fit, "mu1_x", {.method = DensityMethod::evidence_ratio});
  const SavageDickey line = savage_dickey(fit, "mu1_x", {.method = DensityMethod::conditional});
  check_within_errors(line.log_bf01, std::hypot(line.mcse, ratio.mcse), ratio.log_bf01);
}

TEST_CASE("evidence of unordered thresholds, and of effects at each") {
  const auto stopping = [](int i, double first, double second) {
    if (rating[i] == 1) return std::log(inv_logit(first));
    return std::log(inv_logit(-first) * inv_logit(rating[i] == 2 ? second : -second));
  };
  const OnAGrid plain({standard, standard}, rows, [&](int i, Theta p) { return stopping(i, p[0], p[1]); });
  plain.check(fit_of("sratio", "rating ~ 1", {standard_intercept}));

  // Each threshold and its slope have rows of their own.
  const auto at_threshold = [](double k, double slope_sd) {
    return OnAGrid({standard, standard}, rows,
                   [=](int i, Theta p) {
                     const double z = p[0] - slope_sd * p[1] * x[i];
                     return rating[i] < k ? 0 : std::log(inv_logit(rating[i] == k ? z : -z));
                   })
        .log_ml();
  };
  const Fit fit = fit_of("sratio", "rating ~ cs(x)", {standard_intercept, standard_slope});
  const double second = at_threshold(2, 0) - at_threshold(2, 1),
               both = second + at_threshold(1, 0) - at_threshold(1, 1);
  check_null(savage_dickey(fit, "bcs_x[2]"), second);
  check_null(savage_dickey(fit, "cs(x)"), both);
  check_against_dropped(fit, "cs(x)", both);
}

TEST_CASE("evidence of categories without an order") {
  const auto of_row = [](int i, Theta p, double column) {
    const std::array odds{1.0, std::exp(p[0] * column), std::exp(p[1] * column)};
    return std::log(odds.at(static_cast<std::size_t>(rating[i]) - 1) / (odds[0] + odds[1] + odds[2]));
  };
  const OnAGrid truth({standard, standard}, rows, [&](int i, Theta p) { return of_row(i, p, x[i]); });
  const Fit fit = fit_of("categorical", "rating ~ 0 + x", {standard_slope});
  truth.check(fit);
  const TermTests tests = term_tests(fit);
  REQUIRE(tests.rows.size() == 1);
  check_within_errors(tests["x"].log_bf10, tests["x"].mcse, truth.log_ml() - truth.at({0, 0}));
}

TEST_CASE("evidence of correlated responses, of which rows may lack one") {
  const auto of_y = [](int i, Theta p) { return log_normal(y[i], p[0], 0.7); };
  const auto of_row = [&](int i, Theta p) {
    const double r = 2 * p[1] - 1;
    return of_y(i, p) +
           (is_gap(i) ? 0 : log_normal(x[i], r * 1.5 * (y[i] - p[0]) / 0.7, 1.5 * std::sqrt(1 - r * r)));
  };
  const Axis mean{normal(0, 1), -5, 5, 100};
  const OnAGrid truth({mean, {beta(3, 3), 0, 1, 100}}, rows, of_row);
  const Fit fit = fit_of("normal", "mvbind(y, gappy) ~ 1",
                         {prior(intercept().for_response("y"), normal(0, 1)), no_intercept,
                          prior(sigma().for_response("y"), constant(0.7)), fixed("sigma", 1.5),
                          prior(family_parameter("rescor"), lkj(3))});
  truth.check(fit);
  truth.check_loo(loo(fit, {.resp = "y"}), of_y);

  const OnAGrid apart({mean}, rows, [&](int i, Theta p) { return of_row(i, std::array{p[0], 0.5}); });
  for (const DensityMethod method : {DensityMethod::conditional, DensityMethod::evidence_ratio})
    check_null(savage_dickey(fit, "rescor__y__gappy", {.method = method}), apart.log_ml() - truth.log_ml());

  const Fit alone = fit_of("normal", "y ~ 1", {standard_intercept, fixed("sigma", 0.7)});
  CHECK(compare_loo({{"both", fit}, {"alone", alone}}, {.resp = "y"}).rows.size() == 2);
  CHECK_THROWS_WITH(compare_loo({{"both", fit}, {"alone", alone}}), mentions("explain different data"));
}

TEST_CASE("a participant is left out with all responses, whether or not each has effects") {
  const auto shared = [](int i, int j) { return 0.25 + (i == j ? 0.49 : 0); };
  const OnAGrid truth({standard}, 4, [&](int level, Theta p) {
    double total = log_joint_normal(3 * level, 3, shared);
    for (int i = 3 * level; i < 3 * level + 3; ++i)
      total += count[i] * p[0] - std::exp(p[0]) - std::log(std::tgamma(count[i] + 1));
    return total;
  });
  for (const std::string counts : {"count ~ 1", "count ~ (1 | id)"}) {
    const std::vector priors{standard_intercept, fixed("sigma", 0.7), prior(sd(), constant(0)),
                             prior(sd().for_response("y"), constant(0.5))};
    truth.check(fit_of({families(Normal{}, Poisson{}), {"y ~ 0 + (1 | id)", counts}, small_table(), priors}),
                {.group = "id"});
  }
}

TEST_CASE("evidence of a monotonic effect") {
  const OnAGrid truth({{normal(0, 1), -5, 5, 100}, share}, rows, [](int i, Theta p) {
    return log_normal(x[i], 2 * p[0] * (rating[i] == 1 ? 0 : rating[i] == 2 ? p[1] : 1), 1);
  });
  const double log_bf01 = truth.at({0, 0}) - truth.log_ml();
  for (const Method method : {Method::automatic, Method::transported}) {
    const Fit fit =
        fit_of("normal", "x ~ mo(rating)", {no_intercept, standard_slope, fixed("sigma", 1)}, method);
    truth.check(fit);
    check_null(savage_dickey(fit, "bsp_morating", {.method = DensityMethod::conditional}), log_bf01);
    check_null(savage_dickey(fit, "mo(rating) = 0", {.method = DensityMethod::evidence_ratio}), log_bf01);
    check_against_dropped(fit, "mo(rating)", log_bf01);
    CHECK(power_scaling(fit).rows.size() == 3);
    CHECK_THAT(order_constraint(fit, "bsp_morating > 0").prior_probability, WithinAbs(0.5, 0.015));
  }
}

TEST_CASE("evidence of a smooth, against none and against a straight line") {
  for (const Method method : {Method::automatic, Method::transported}) {
    const Fit fit = fit_of(
        "normal", "y ~ s(step, k = 5)",
        {no_intercept, standard_slope, prior(family_parameter("sds"), normal(0, 1)), fixed("sigma", 0.7)},
        method);
    const DesignRows& basis = fit.model().design().rows();
    const auto given = [&](double line, double wiggle) {
      return log_joint_normal(0, rows, [&](int i, int j) {
        return (i == j ? 0.49 : 0) + line * basis.x(i, 1) * basis.x(j, 1) +
               wiggle * wiggle * basis.groups[0].z.row(i).dot(basis.groups[0].z.row(j));
      });
    };
    const OnAGrid truth({half_normal}, 1, [&](int, Theta p) { return given(1, p[0]); });
    check_evidence(marginal_likelihood(fit), truth.log_ml(), OnAGrid::grid_error);
    check_null(savage_dickey(fit, "sds_sstep_1"), given(1, 0) - truth.log_ml());
    const double log_bf01 = given(0, 0) - truth.log_ml();
    check_null(savage_dickey(fit, "s(step)"), log_bf01);
    check_against_dropped(fit, "s(step)", log_bf01);
    const TermTests::Row row = term_tests(fit).rows.at(0);
    check_within_errors(-row.log_bf10, std::hypot(row.mcse, OnAGrid::grid_error), log_bf01);
  }
}

TEST_CASE("evidence under ar(), whose series are left out whole") {
  const auto covariance = [](int length, double ar) {
    return [=](int i, int j) {
      double total = id[i] == id[j] ? 0.25 : 0;
      for (int k = i - i % length; k <= std::min(i, j); ++k) total += 0.49 * std::pow(ar, i + j - 2 * k);
      return total;
    };
  };
  const std::vector priors{prior(sd(), constant(0.5)), fixed("sigma", 0.7),
                           prior(family_parameter("ar"), normal(0, 0.5))};
  const Axis ar{normal(0, 0.5), -1, 1, 100};
  const OnAGrid truth(
      {ar}, 4, [&](int level, Theta p) { return log_joint_normal(3 * level, 3, covariance(3, p[0])); });
  const Fit fit = fit_of("normal", "y ~ 0 + ar(step, id) + (1 | id)", priors);
  truth.check(fit);
  check_null(savage_dickey(fit, "ar[1]"), truth.at({0}) - truth.log_ml());
  check_against_dropped(fit, "ar()", truth.at({0}) - truth.log_ml());
  const LooComparison both = compare_loo({{"ar", fit}, {"none", fit_of(drop_term(fit.model(), "ar()"))}});
  for (const LooComparison::Row& row : both.rows) CHECK(row.loo.group == "id");
  CHECK_THROWS_WITH(loo(fit, {.group = "step"}), mentions("split the sequences"));

  // One series runs through all the levels.
  const OnAGrid through({ar}, 1,
                        [&](int, Theta p) { return log_joint_normal(0, rows, covariance(rows, p[0])); });
  const Fit single = fit_of("normal", "y ~ 0 + ar(step) + (1 | id)", priors);
  check_evidence(marginal_likelihood(single), through.log_ml(), OnAGrid::grid_error);
  CHECK_THROWS_WITH(loo(single), mentions("one sequence"));
}

TEST_CASE("evidence with a covariate that has gaps") {
  const OnAGrid truth({{normal(0, 1), -5, 5, 100}}, rows, [](int i, Theta b) {
    if (is_gap(i)) return log_normal(y[i], 0.2 * b[0], std::hypot(0.7, 0.9 * b[0]));
    return log_normal(y[i], b[0] * x[i], 0.7) + log_normal(x[i], 0.2, 0.9);
  });
  const Fit fit = fit_of("normal", {"y ~ 0 + mi(gappy)", "gappy | mi() ~ 1"},
                         {standard_slope, prior(intercept(), constant(0.2)), fixed("sigma", 0.9),
                          prior(sigma().for_response("y"), constant(0.7))});
  truth.check(fit);
  check_null(savage_dickey(fit, "bsp_y_migappy"), truth.at({0}) - truth.log_ml());
  check_against_dropped(fit, "mi(gappy)", truth.at({0}) - truth.log_ml());
}

TEST_CASE("evidence with a covariate that is measured with error") {
  const OnAGrid truth({{normal(0, 1), -5, 5, 100}}, rows, [](int i, Theta b) {
    const double kept = 0.81 / (0.81 + se[i] * se[i]);
    return log_normal(x[i], 0.2, std::hypot(0.9, se[i])) +
           log_normal(y[i], b[0] * (0.2 + kept * (x[i] - 0.2)),
                      std::hypot(0.7, b[0] * se[i] * std::sqrt(kept)));
  });
  const Fit fit = fit_of("normal", "y ~ 0 + me(x, se)",
                         {standard_slope, fixed("sigma", 0.7), fixed("meanme", 0.2), fixed("sdme", 0.9)});
  truth.check(fit);
  check_null(savage_dickey(fit, "bsp_mexse"), truth.at({0}) - truth.log_ml());
  CHECK_THROWS_WITH(drop_term(fit.model(), "me(x, se)"), mentions("savage_dickey"));

  // The shift is the covariance of the slope with the log likelihood, in the slope's SDs.
  const Vector slopes = fit["bsp_mexse"].values;
  const Vector exact = slopes.unaryExpr([&](double b) { return truth.at({b}); });
  const double shift = ((slopes.array() - slopes.mean()) * exact.array()).mean() / sd(slopes);
  CHECK_THAT(power_scaling(fit).rows.at(0).likelihood_shift, WithinAbs(shift, 0.005));
}

TEST_CASE("a refit scores a row whose covariate is latent") {
  const Table table = derive(small_table(), "y", "ifelse(step == 9, 12, y)");
  const std::span<const double> far = table["y"].numbers();
  const OnAGrid truth({{normal(0, 1), -6, 6, 200}}, rows, [&](int i, Theta b) {
    const double kept = 1 / (1 + se[i] * se[i]);
    return log_normal(x[i], 0, std::hypot(1, se[i])) +
           log_normal(far[i], b[0] * kept * x[i], std::hypot(0.7, b[0] * se[i] * std::sqrt(kept)));
  });
  const Loo result =
      loo(fit_of(Model<Normal>("y ~ 0 + me(x, se)", table,
                               {standard_slope, fixed("sigma", 0.7), fixed("meanme", 0), fixed("sdme", 1)})));
  CHECK(detail::has_item(result.refitted, 8));
  truth.check_loo(result);
}

TEST_CASE("evidence of effects with a t distribution") {
  const auto given = [](int level, double mean) {
    double total = 0;
    for (int i = 3 * level; i < 3 * level + 3; ++i) total += log_normal(y[i], mean, 0.5);
    return total;
  };
  const OnAGrid truth({standard}, 4, [&](int level, Theta p) {
    std::vector<double> terms;
    for (int k = -60; k <= 60; ++k)
      terms.push_back(given(level, k / 15.0) + student_t(3, p[0], 0.4).log_density(k / 15.0) - std::log(15));
    return log_sum_exp(terms);
  });
  const Fit fit =
      fit_of("normal", "y ~ (1 | gr(id, dist = 'student'))",
             {standard_intercept, prior(sd(), constant(0.4)), fixed("df", 3), fixed("sigma", 0.5)});
  truth.check(fit, {.group = "id"});
  check_evidence(marginal_likelihood(fit, {.method = EvidenceMethod::warp3}), truth.log_ml());

  const OnAGrid pooled({{normal(0, 1), -5, 5, 100}}, 4,
                       [&](int level, Theta p) { return given(level, p[0]); });
  const Fit none = fit_of(fit.model().with_priors(
      {standard_intercept, prior(sd(), constant(0)), fixed("df", 3), fixed("sigma", 0.5)}));
  check_evidence(marginal_likelihood(none, {.method = EvidenceMethod::warp3}), pooled.log_ml());
}

TEST_CASE("evidence of a diffusion") {
  // The series for long times, at the lower boundary; the upper one is its mirror image.
  const OnAGrid truth({standard}, rows, [](int i, Theta p) {
    constexpr double pi = std::numbers::pi, gap = 1.6;
    const double drift = count[i] > 0 ? -p[0] : p[0], start = count[i] > 0 ? 0.6 : 0.4, t = rt[i] - 0.25;
    double sum = 0;
    for (int k = 1; k < 30; ++k)
      sum += k * std::exp(-std::pow(k * pi / gap, 2) * t / 2) * std::sin(k * pi * start);
    return std::log(pi * sum / (gap * gap)) - drift * gap * start - drift * drift * t / 2;
  });
  truth.check(fit_of("wiener", "rt | dec(count > 0) ~ 1",
                     {standard_intercept, fixed("bs", 1.6), fixed("ndt", 0.25), fixed("bias", 0.4)}));
}

TEST_CASE("evidence of a learning model, whose sequences are left out whole") {
  const Table table = learners(6, 16);
  const std::span<const double> who = table["subj"].numbers(), reward = table["reward"].numbers();
  const auto chosen = detail::mapped(detail::all_positions(table.rows()),
                                     [&](Index row) { return table["choice"].text(row) == "right" ? 1 : 0; });
  const auto learner = [&](int person, double rate) {
    std::array q{0.5, 0.5};
    double total = 0;
    for (std::size_t row = 0; row < who.size(); ++row) {
      if (who[row] != person) continue;
      total += std::log(inv_logit(3 * (q.at(chosen[row]) - q.at(1 - chosen[row]))));
      q.at(chosen[row]) += inv_logit(rate) * (reward[row] - q.at(chosen[row]));
    }
    return total;
  };
  const auto fit_with = [&](const std::string& rate, std::vector<Prior> priors) {
    priors.push_back(prior(coefficients().of("rate"), normal(0, 1)));
    return fit_of(Model<Bernoulli>({"choice ~ 3 * (q1 - q0)", rate}, table, std::move(priors),
                                   {.state = delta_rule()}));
  };
  OnAGrid({standard}, 6, [&](int person, Theta p) {
    return learner(person, p[0]);
  }).check(fit_with("rate ~ 1", {}));

  const OnAGrid varying({standard}, 6, [&](int person, Theta p) {
    return OnAGrid({{normal(p[0], 0.5), p[0] - 3, p[0] + 3, 20}}, 1,
                   [&](int, Theta own) { return learner(person, own[0]); })
        .log_ml();
  });
  varying.check(fit_with("rate ~ (1 | subj)", {prior(sd().of("rate"), constant(0.5))}));
}
