#include "lindley/model/model.hpp"

#include <cmath>
#include <map>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/simulate.hpp"
#include "support/experiment.hpp"
#include "support/gradients.hpp"
#include "support/learners.hpp"

using namespace lindley;
using namespace lindley::detail;

namespace {

Table richer_experiment(int subjects = 10, int items = 12) {
  Table table = experiment(subjects, items);
  for (const auto& [name, expression] : std::vector<std::pair<std::string, std::string>>{
           {"se", "0.3 + 0.1 * lab"},
           {"w", "1 + (item > 4) / 2"},
           {"late", "y > 1.5"},
           {"angle", "y / 2"},
           {"wide", "pmin(pmax(round(3 * y + 6), 1), 12)"},
           {"m", "x + sin(7 * subj + item) / 2"},
           {"gappy", "ifelse(cos(5 * subj + 3 * item) > 0.8, NA, m)"},
           {"partial", "ifelse(item == 3, NA, y)"}})
    table = derive(table, name, expression);
  return table;
}

AnyFamily named(const std::string& name) { return family_from({name}); }

std::vector<AnyModel> models_of_each_kind() {
  const Table table = richer_experiment(), learning = learners(19, 20);
  const AnyFamily normal = named("normal");
  State own_start = delta_rule();
  own_start.start[1].second = "inv_logit(gain - 1)";
  // A rate that follows the other state's surprise: linear in its own state, and not.
  State coupled = own_start, surprised = own_start;
  coupled.update[0].second =
      "ifelse(choice == 'left', q0 + inv_logit(rate) * (reward - q0), (0.5 - -q0) / 2)";
  coupled.update[1].second = "q1 + (choice == 'right') * inv_logit(rate + (reward - q0)^2) * (reward - q1)";
  surprised.update[0].second = "q0 + (choice == 'left') * inv_logit(rate + (reward - q0)^2) * (reward - q1)";
  return {{normal, "y | se(se) ~ x + (1 | subj) + (1 | item)", table},
          {normal, "y | se(se, sigma = TRUE) ~ x + (1 | subj)", table},
          {named("lognormal"), "rt | weights(w) ~ cond + (cond | subj)", table},
          {named("weibull"), "rt | cens(late) ~ cond + (1 | subj)", table},
          {named("lognormal"), "rt | trunc(lb = 0.2, ub = 9) ~ cond + (1 | subj)", table},
          {named("binomial"), "cbind(hit, count) ~ x + (1 | subj)", table},
          {named("zero_inflated_poisson"), {"count ~ x + (1 | subj)", "zi ~ cond"}, table},
          {named("cumulative"), {"rating ~ x + (1 | subj)", "disc ~ 0 + x"}, table},
          {named("cumulative"), "wide ~ x + (1 | subj)", table},
          {named("cumulative"), "rating | thres(gr = lab) ~ x + (1 | subj)", table},
          {named("cumulative"), {"rating ~ x + (1 | subj)", "gaps ~ 0 + (1 | subj)"}, table},
          {named("acat"), "rating ~ cond + cs(x) + (cs(1) | subj)", table},
          {named("sratio"), "rating ~ x + (1 | subj)", table},
          {named("categorical"), "rating ~ x + (1 | p | subj)", table},
          {named("multinomial"), "cbind(hit, count, rating) ~ x + (1 | subj)", table},
          {named("mixture(normal, normal)"), "y ~ x", table},
          {named("mixture(von_mises, uniform)"), {"angle ~ 0", "theta1 ~ 1 + (1 | subj)"}, table},
          {named("wiener"), {"rt | dec(hit) ~ cond + (1 | subj)", "ndt ~ (1 | subj)"}, table},
          {normal, "y ~ mo(rating) * cond + (1 | subj)", table},
          {named("poisson"), "count ~ mo(lab) + (1 | item)", table},
          {normal, "y ~ cond + s(m, k = 6, by = cond) + (1 | subj)", table},
          {named("bernoulli"), "hit ~ s(m, k = 5) + s(m, subj, bs = 'fs', k = 4)", table},
          {normal, "y ~ bs(m, df = 5) + (1 | gr(subj, by = lab))", table},
          {named("student"), "y ~ ns(m, 3) + (x | gr(subj, dist = 'student'))", table},
          {normal, "y ~ x + ar(item, subj, p = 2) + (1 | subj) + (1 | item)", table},
          {normal, "y ~ me(m, se) * cond + (1 | subj)", table},
          {normal, {"y ~ mi(gappy) + (1 | subj)", "gappy | mi() ~ x"}, table},
          {normal, {"y ~ mi(gappy)", "gappy | mi(se) ~ x + (1 | subj)"}, table},
          {normal, "mvbind(partial, gappy, slider) ~ cond + (1 | p | subj)", table},
          {normal, "mvbind(y, m) ~ cond + (1 | p | subj) + (1 | item)", table},
          {families(LogNormal{}, Cumulative{}),
           {"rt ~ x + (1 | p | subj)", "sigma ~ cond", "rating ~ m + (1 | p | subj)"},
           table},
          {normal, {"partial ~ m + cond + (1 | subj)", "m ~ cond"}, table},
          learning_model(learning),
          learning_model(learning, "rate ~ 1 + (1 | subj)", coupled),
          learning_model(learning, "rate ~ late + (1 | subj)", coupled),
          learning_model(learning, "rate ~ 1 + (1 | subj)", surprised),
          learning_model(learning, "rate ~ late + (1 | subj)", surprised),
          learning_model(learning, "rate ~ late + (1 | subj)", own_start)};
}

// A draw near the posterior's mode, by name.
struct NamedDraw {
  explicit NamedDraw(const AnyModel& model) : names(model.variables().names) {
    PosteriorTarget target = target_of(model);
    Rng rng(2);
    values = draw_at(target, target.start(target.seek_optimum(0, {}, rng), false, rng));
  }
  double operator[](const std::string& name) const { return values[position_of(name, names, "variable")]; }

  std::vector<std::string> names;
  std::vector<double> values;
};

double engine_log_likelihood(const AnyModel& model, const std::vector<double>& draw) {
  const Posterior posterior(with_method(model, Method::transported));
  const Population& population = posterior.population();
  Point point = population.point();
  Vector position(population.dimension());
  population.read(draw, position.data());
  population.evaluate(position.data(), point);
  population.read_effects(draw, point);
  return posterior.evaluator(1)->evaluate(point);
}

double log_normal_density(double x, double mean, double sd) {
  return -square((x - mean) / sd) / 2 - std::log(sd) - log_sqrt_two_pi;
}

}  // namespace

TEST_CASE("each kind of model has the gradient of its density, and cells that add up to its rows") {
  for (const AnyModel& model : models_of_each_kind()) {
    INFO(model.design().formulas().front() << ", " << model.family().spec.name);
    check_gradient_and_inverse(model);
    if (model.can_collapse()) check_gradient_and_inverse(with_method(model, Method::transported));
    if (!model.design().latents().empty() ||
        std::ranges::any_of(model.design().groupings(), &Grouping::is_student))
      continue;
    const NamedDraw draw(model);
    CHECK_THAT(engine_log_likelihood(model, draw.values),
               WithinAbs(RowScorer(model)(draw.values).sum(), 1e-7));
  }
}

TEST_CASE("each kind of model can be fitted to its own simulation, under its priors as they are saved") {
  for (const AnyModel& model : models_of_each_kind()) {
    INFO(model.design().formulas().front() << ", " << model.family().spec.name);
    CHECK(explicit_priors(model.with_priors(explicit_priors(model.priors())).priors()) ==
          explicit_priors(model.priors()));
    CHECK(draw_from_prior(model, {.draws = 3}).values().allFinite());
    const NamedDraw draw(model);
    Rng rng(1);
    const AnyModel again = model.with_response(simulate_responses(model, copy_of(draw.values), rng));
    const Design& design = again.design();
    const AnyModel reopened(
        model.family(),
        Design(design.formulas(), design.data(), model.family(), design.options(), design.learnt()),
        model.stated_priors());
    if (again.variables().names != draw.names) continue;  // a category was not drawn
    const double total = RowScorer(again)(draw.values).sum();
    CHECK(total != RowScorer(model)(draw.values).sum());
    CHECK_THAT(RowScorer(reopened)(draw.values).sum(), WithinAbs(total, 1e-8));
  }
}

TEST_CASE("correlated responses have a bivariate normal density, and a row that lacks one has the other's") {
  const Table table = richer_experiment();
  const Model<Normal> model("mvbind(partial, m) ~ x", table);
  const NamedDraw draw(model);
  const Vector scores = RowScorer(model)(draw.values);
  const double r = draw["rescor__partial__m"], sd = draw["sigma_partial"];
  for (Index row = 0; row < table.rows(); ++row) {
    const double x = table["x"].numbers()[row], y = table["partial"].numbers()[row];
    const double residual = table["m"].numbers()[row] - draw["b_m_Intercept"] - draw["b_m_x"] * x;
    const double mean =
        draw["b_partial_Intercept"] + draw["b_partial_x"] * x + r * sd * residual / draw["sigma_m"];
    const double given = std::isnan(y) ? 0 : log_normal_density(y, mean, sd * std::sqrt(1 - r * r));
    CHECK_THAT(scores[row], WithinAbs(log_normal_density(residual, 0, draw["sigma_m"]) + given, 1e-10));
  }
  CHECK_FALSE(Model<Normal>({"y ~ m + x", "m ~ x"}, table).has_rescor());
  CHECK_THROWS_WITH(sample(model.response("m")), mentions("whole model"));
}

TEST_CASE("ar() adds the earlier residuals of a series, and mo() the steps up to a level") {
  const Table table = richer_experiment();
  const Model<Normal> model("y ~ mo(lab) + ar(time = item, gr = subj)", table);
  const NamedDraw draw(model);
  const Vector scores = RowScorer(model)(draw.values);
  const std::array shares{0.0, draw["simo_molab1[1]"], 1.0};
  CHECK_THAT(draw["simo_molab1[1]"] + draw["simo_molab1[2]"], WithinAbs(1, 1e-12));
  std::map<double, double> last;
  for (Index row = 0; row < table.rows(); ++row) {
    const double residual =
        table["y"].numbers()[row] - draw["b_Intercept"] -
        2 * draw["bsp_molab"] * shares.at(static_cast<std::size_t>(table["lab"].numbers()[row]));
    const double before = std::exchange(last[table["subj"].numbers()[row]], residual);
    CHECK_THAT(scores[row],
               WithinAbs(log_normal_density(residual, draw["ar[1]"] * before, draw["sigma"]), 1e-10));
  }
  CHECK_THROWS_WITH(sample(Model<Normal>("y ~ ar(item)", table)), mentions("one sequence"));
}

TEST_CASE("a state follows the delta rule, and simulated choices earn their own rewards") {
  const Table table = learners(5, 30);
  const AnyModel model = learning_model(table);
  const NamedDraw draw(model);
  const Vector scores = RowScorer(model)(draw.values);
  std::map<std::string, std::array<double, 2>> values;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string who = table["subj"].text(row);
    const auto own = [&](const std::string& name) {
      return draw["b_" + name + "_Intercept"] +
             draw[("r_subj__" + name + "[").append(who).append(",Intercept]")];
    };
    auto& q = values.try_emplace(who, std::array{0.5, 0.5}).first->second;
    const int chosen = table["choice"].text(row) == "right" ? 1 : 0;
    CHECK_THAT(scores[row],
               WithinAbs(std::log(inv_logit(std::exp(own("gain")) * (q[chosen] - q[1 - chosen]))), 1e-10));
    q[chosen] += inv_logit(own("rate")) * (table["reward"].numbers()[row] - q[chosen]);
  }

  Rng rng(1);
  double rights = 0, paid = 0;
  for (int i = 0; i < 50; ++i) {
    const Vector both = simulate_responses(model, copy_of(draw.values), rng);
    rights += both.head(table.rows()).sum();
    paid += both.head(table.rows()).dot(both.tail(table.rows()));
  }
  CHECK(rights > 0.6 * 50 * static_cast<double>(table.rows()));
  CHECK_THAT(paid / rights, WithinAbs(0.8, 4 * std::sqrt(0.16 / rights)));
  const Table missed = derive(table, "reward", "ifelse(trial == 3, NA, reward)");
  CHECK_THROWS_WITH(learning_model(missed), mentions("later trials depend"));
}

TEST_CASE("with known SDs, a meta-analysis and a missing covariate have their normal posteriors") {
  const Table studies{{"study", {1, 2, 3, 4}},
                      {"y", {0.2, 0.9, -0.1, 0.5}},
                      {"se", {0.1, 0.4, 0.2, 0.3}},
                      {"x", {1.0, not_a_number, -1.0, 0.5}}};
  double precision = 1, sum = 0;
  for (Index row = 0; row < 4; ++row) {
    const double weight = 1 / (square(studies["se"].numbers()[row]) + 0.25);
    precision += weight;
    sum += weight * studies["y"].numbers()[row];
  }
  const Fit meta = sample(Model<Normal>("y | se(se) ~ (1 | study)", studies,
                                        {prior(intercept(), normal(0, 1)), prior(sd(), constant(0.5))}));
  CHECK(meta.method() == Method::collapsed);
  check_moments(meta["b_Intercept"], sum / precision, 1 / std::sqrt(precision));

  // y = 0.5 x + noise of SD 0.4, with x ~ normal(0.2, 2).
  const Fit imputed = sample(Model<Normal>({"y | se(se) ~ 0 + mi(x)", "x | mi() ~ 1"}, studies,
                                           {prior(coefficients().for_response("y"), constant(0.5)),
                                            prior(intercept(), constant(0.2)), prior(sigma(), constant(2))}));
  precision = 0.25 + 0.25 / 0.16;
  check_moments(imputed["Ymi_x[2]"], (0.2 * 0.25 + 0.5 * 0.9 / 0.16) / precision, 1 / std::sqrt(precision));
}

TEST_CASE("effects with a t distribution have its density") {
  const Table table = richer_experiment();
  const Model<Normal> model("y ~ (1 | gr(subj, dist = 'student'))", table);
  const NamedDraw draw(model);
  const double spread = draw["sd_subj__Intercept"];
  double excess = 0;
  for (const std::string& level : model.design().groupings()[0].levels) {
    const double effect = draw["r_subj[" + level + ",Intercept]"];
    excess +=
        student_t(draw["df_subj"], 0, spread).log_density(effect) - log_normal_density(effect, 0, spread);
  }
  CHECK_THAT(engine_log_likelihood(model, draw.values) - RowScorer(model)(draw.values).sum(),
             WithinAbs(excess, 1e-8));
}

TEST_CASE("the components of a mixture are ordered only if they could swap") {
  const Table table = richer_experiment();
  const AnyModel alike(named("mixture(normal, normal)"), "y ~ 1", table);
  const Draws draws = draw_from_prior(alike, {.draws = 200});
  CHECK((draws.values().col(0).array() < draws.values().col(1).array()).all());
  CHECK(alike.with_priors({prior(intercept().of("mu1"), normal(3, 1))}).priors().ordered_intercepts.empty());
}
