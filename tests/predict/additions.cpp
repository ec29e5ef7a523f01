// A family with a column of its own, which the library has never heard of.
#include <cmath>

#include "lindley/family/normal.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/predict/predictions.hpp"
#include "support/experiment.hpp"

using namespace lindley;

namespace {

// A normal response with a known standard error, kept in a member that this family has no other use for.
struct KnownError {
  static constexpr auto error = &Observation::stimulus;
  static constexpr int parameter_count = 1;
  static constexpr int cell_size = 3;  // rows; response, error
  static constexpr int weight_count = 1;

  static AnyFamily erase() {
    return detail::erase_kernel(KnownError{},
                                {.spec = {.name = "known_error"}, .additions = {{"known", error}}});
  }
  static std::vector<FamilyParameter> parameters(std::span<const Observation> /*rows*/) {
    return {detail::predicted_parameter("mu", Link::identity, {})};
  }
  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response();
    cell[2] = rows[error];
    return -log(cell[2]) - log_sqrt_two_pi;
  }
  template <LaneNumber T>
  static T prepare(const std::array<T, 1>& parameters) {
    return parameters[0];
  }
  template <LaneNumber T>
  static T cell_density(const T& mu, const Lanes* cell) {
    return -0.5 * cell[0] * square((cell[1] - mu) / cell[2]);
  }
  static double cdf(const Observation& row, Predictors p) {
    return normal_cdf((row.response - p[0]) / row.*error);
  }
  static double mean(const Observation& /*row*/, Predictors p) { return p[0]; }
  static double median(const Observation& /*row*/, Predictors p) { return p[0]; }
  static double simulate(const Observation& row, Predictors p, Rng& rng) {
    return p[0] + row.*error * rng.normal();
  }
};

}  // namespace

TEST_CASE("a family's own column reaches sampling and prediction") {
  const Table table{Column("y", std::vector{1.0, 1.0, 4.0}), Column("s", std::vector{1.0, 2.0, 0.5})};
  const Fit fit = sample(Model<KnownError>("y | known(s) ~ 1", table, {prior(intercept(), normal(0, 1))}),
                         {.draws = 500});
  // The precisions 1, 1/4 and 4 add to the prior's 1.
  const Quantity mu = fit["Intercept"];
  check_moments(mu, 17.25 / 6.25, 0.4);

  // The first two rows differ only in their errors.
  const Draws logs = predict_draws(fit, {.outcome = Outcome::log_likelihood()}).values;
  for (const Index row : {0, 1}) {
    const double error = table["s"].numbers()[row];
    CHECK_THAT(
        logs.values()(0, row),
        WithinAbs(-0.5 * square((1 - mu.values[0]) / error) - std::log(error) - log_sqrt_two_pi, 1e-12));
  }
  const Table wide{Column("s", std::vector{30.0})};
  const Quantity fresh =
      predict_draws(fit, {.outcome = Outcome::observation(), .rows = wide}).values.quantity(0);
  check_moments(fresh, 17.25 / 6.25, std::hypot(30, 0.4));

  const Table bare{Column("y", std::vector{1.0})};
  CHECK_THROWS_WITH(predict(fit, {.outcome = Outcome::log_likelihood(), .rows = bare}),
                    mentions("need known: s"));
  CHECK_THROWS_WITH(Model<KnownError>("y | known(s) + known(s) ~ 1", table), mentions("twice"));
  CHECK_THROWS_WITH(Model<Normal>("y | known(s) ~ 1", table), mentions("takes no known(s)"));
}
