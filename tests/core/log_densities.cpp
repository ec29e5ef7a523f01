#include "lindley/core/log_densities.hpp"

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/cauchy.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/inverse_gamma.hpp>
#include <boost/math/distributions/logistic.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/weibull.hpp>

#include <array>
#include <functional>
#include <vector>

#include "lindley/core/list_densities.hpp"
#include "lindley/core/matrix.hpp"
#include "support/catch.hpp"

namespace ly = lindley;
namespace bm = boost::math;

namespace {

using Truth = std::function<double(double, double)>;
using Taped = std::function<ly::Reverse(ly::Reverse, ly::Reverse)>;

// `truth` gives the density itself.
void check_density(const Taped& function, const Truth& truth, double a = 0.7, double b = 1.9) {
  constexpr double step = 1e-6;
  ly::detail::AdjointTape tape;
  tape.begin(2);
  const ly::Reverse result = function(ly::Reverse::variable(a, tape, 0), ly::Reverse::variable(b, tape, 1));
  std::array<double, 2> gradient{};
  result.gradient(gradient);
  CHECK_THAT(result.value, WithinAbs(std::log(truth(a, b)), 1e-11));
  CHECK_THAT(gradient[0], WithinAbs(std::log(truth(a + step, b) / truth(a - step, b)) / (2 * step), 1e-6));
  CHECK_THAT(gradient[1], WithinAbs(std::log(truth(a, b + step) / truth(a, b - step)) / (2 * step), 1e-6));
}

// Of one value, and of a list that fills no whole number of registers.
template <class Function>
void check_over(const std::vector<double>& values, const Function& function,
                const std::function<double(double, double, double)>& truth) {
  check_density([&](ly::Reverse a, ly::Reverse b) { return function(values[0], a, b); },
                [&](double a, double b) { return truth(values[0], a, b); });
  check_density([&](ly::Reverse a, ly::Reverse b) { return function(values, a, b); },
                [&](double a, double b) {
                  double product = 1;
                  for (const double y : values) product *= truth(y, a, b);
                  return product;
                });
}

}  // namespace

// The density of y with parameters a and b.
#define CHECK_DENSITY(values, ours, truth)                                                                \
  DYNAMIC_SECTION(#ours) {                                                                                \
    check_over(                                                                                           \
        values, [](const auto& y, [[maybe_unused]] auto a, [[maybe_unused]] auto b) { return ly::ours; }, \
        [](double y, [[maybe_unused]] double a, [[maybe_unused]] double b) { return truth; });            \
  }

TEST_CASE("log densities and their gradients agree with Boost's distributions") {
  const std::vector<double> shares{0.3, 0.02, 0.9, 0.55, 0.41, 0.77, 0.15, 0.6, 0.98};
  const std::vector<double> counts{3, 0, 7, 1, 2, 0, 4, 1, 5}, binary{1, 0, 0, 1, 1, 1, 0, 1, 0};
  CHECK_DENSITY(shares, normal_lpdf(y, a, b), pdf(bm::normal(a, b), y))
  CHECK_DENSITY(shares, lognormal_lpdf(y, a, b), pdf(bm::lognormal(a, b), y))
  CHECK_DENSITY(shares, student_t_lpdf(y, b, 2, a), pdf(bm::students_t(b), (y - 2) / a) / a)
  CHECK_DENSITY(shares, cauchy_lpdf(y, a, b), pdf(bm::cauchy(a, b), y))
  CHECK_DENSITY(shares, logistic_lpdf(y, a, b), pdf(bm::logistic(a, b), y))
  CHECK_DENSITY(counts, exponential_lpdf(y, a), pdf(bm::exponential(a), y))
  CHECK_DENSITY(shares, gamma_lpdf(y, a, b), pdf(bm::gamma_distribution(a, 1 / b), y))
  CHECK_DENSITY(shares, inv_gamma_lpdf(y, a, b), pdf(bm::inverse_gamma(a, b), y))
  CHECK_DENSITY(shares, weibull_lpdf(y, a, b), pdf(bm::weibull(a, b), y))
  CHECK_DENSITY(shares, beta_lpdf(y, a, b), pdf(bm::beta_distribution(a, b), y))
  CHECK_DENSITY(binary, bernoulli_lpmf(y, a), y == 1 ? a : 1 - a)
  CHECK_DENSITY(binary, bernoulli_logit_lpmf(y, a), pdf(bm::binomial(1, ly::inv_logit(a)), y))
  CHECK_DENSITY(counts, binomial_lpmf(y, 7, a), pdf(bm::binomial(7, a), y))
  CHECK_DENSITY(counts, binomial_logit_lpmf(y, 7, a), pdf(bm::binomial(7, ly::inv_logit(a)), y))
  CHECK_DENSITY(counts, poisson_lpmf(y, b), pdf(bm::poisson(b), y))
  CHECK_DENSITY(counts, poisson_log_lpmf(y, a), pdf(bm::poisson(std::exp(a)), y))
  CHECK_DENSITY(counts, neg_binomial_2_lpmf(y, b, a), pdf(bm::negative_binomial(a, a / (a + b)), y))
}

TEST_CASE("lists may hold parameters or data, of any kind of number") {
  const std::vector<int> y{1, 0, 2};
  const auto function = [&](auto a, auto b) {
    const std::array means{a, a * b, -b};
    return ly::normal_lpdf(y, means, b) + ly::std_normal_lpdf(means);
  };
  const auto truth = [&](double a, double b) {
    const std::array means{a, a * b, -b};
    double product = 1;
    for (std::size_t i = 0; i < 3; ++i)
      product *= pdf(bm::normal(means[i], b), y[i]) * pdf(bm::normal(), means[i]);
    return product;
  };
  check_density(function, truth);
  CHECK_THAT(function(0.7, 1.9), WithinAbs(std::log(truth(0.7, 1.9)), 1e-12));
  const auto forward = function(ly::Dual<double, 1>(0.7), ly::Dual<double, 1>::variable(1.9, 0));
  CHECK_THAT(forward.partials[0],
             WithinAbs(std::log(truth(0.7, 1.900001) / truth(0.7, 1.899999)) / 2e-6, 1e-6));
  CHECK(ly::std_normal_lpdf(std::vector<double>()) == 0);
  CHECK_THAT(ly::exponential_lpdf(ly::Vector::Ones(5).eval(), 1), WithinAbs(-5, 1e-14));
  CHECK_THAT(ly::bernoulli_lpmf(std::vector{true, false}, 0.25), WithinAbs(std::log(3.0 / 16), 1e-14));
}

TEST_CASE("densities of whole lists match their closed forms") {
  using ly::inv_logit;
  check_density(
      [](auto a, auto b) {
        return ly::categorical_logit_lpmf(1, std::array{a, b, a * b});
      },
      [](double a, double b) { return std::exp(b) / (std::exp(a) + std::exp(b) + std::exp(a * b)); });
  CHECK_THAT(ly::categorical_logit_lpmf(0, std::array{1, 1}), WithinAbs(std::log(0.5), 1e-14));
  for (const int category : {0, 1, 2}) {
    check_density(
        [=](auto a, auto b) {
          return ly::ordered_logistic_lpmf(category, a, std::array{-b, b});
        },
        [=](double a, double b) {
          const std::array below{0.0, inv_logit(-b - a), inv_logit(b - a), 1.0};
          return below[category + 1] - below[category];
        });
  }
  check_density(
      [](auto a, auto b) {
        return ly::dirichlet_lpdf(std::array{a, 1 - a}, std::array{b, 2 * b});
      },
      [](double a, double b) { return pdf(bm::beta_distribution(b, 2 * b), a); });
  check_density(
      [](auto a, auto b) {
        return ly::dot_product(std::array{a, b}, std::array{2, 3}) - ly::sum(std::array{a, b});
      },
      [](double a, double b) { return std::exp(a + 2 * b); });
  // Three correlations fill a volume of pi^2 / 2, over which the determinant integrates to 3 pi^2 / 16.
  constexpr double pi_squared = std::numbers::pi * std::numbers::pi;
  CHECK_THAT(ly::lkj_corr_lpdf(std::array{0.1, 0.2, 0.3}, 1), WithinAbs(std::log(2 / pi_squared), 1e-13));
  check_density(
      [](auto a, auto b) {
        return ly::lkj_corr_lpdf(std::array{a, b, a * a}, 2);
      },
      [](double a, double b) {
        return (1 + 2 * a * b * a * a - a * a - b * b - a * a * a * a) * 16 / (3 * pi_squared);
      },
      0.5, -0.2);
  const ly::CorrelationFactor factor(std::array{0.6, 0.3, 0.5});
  CHECK_THAT(factor(2, 0) * factor(1, 0) + factor(2, 1) * factor(1, 1), WithinAbs(0.5, 1e-14));
  CHECK(factor(0, 2) == 0);
}

TEST_CASE("log densities tell impossible values, parameters and data apart") {
  CHECK(ly::gamma_lpdf(-1.0, 2, 1) == -ly::infinity);
  CHECK(ly::beta_lpdf(std::array{0.5, 1.5}, 2, 2) == -ly::infinity);
  CHECK(std::isnan(ly::gamma_lpdf(1.0, -2.5, 1)));
  CHECK(std::isnan(ly::normal_lpdf(ly::not_a_number, 0, 1)));
  CHECK_THAT(ly::binomial_lpmf(0, 5, 0.0), WithinAbs(0, 1e-14));
  CHECK_THAT(ly::bernoulli_logit_lpmf(0, ly::Reverse(900)).value, WithinRel(-900.0, 1e-15));
  CHECK_THROWS_WITH(ly::bernoulli_logit_lpmf(2, 0.0), mentions("0 or 1"));
  CHECK_THROWS_WITH(ly::poisson_lpmf(1.5, 1.0), mentions("whole counts"));
  CHECK_THROWS_WITH(ly::binomial_lpmf(6, 5, 0.5), mentions("number of trials"));
  CHECK_THROWS_WITH(ly::categorical_logit_lpmf(2, std::array{0.0, 1.0}), mentions("from 0 to 1, not 2"));
  CHECK_THROWS_WITH(ly::normal_lpdf(std::array{1, 2}, std::array{1, 2, 3}, 1), mentions("not 2 and 3"));
}

namespace users_own {

// Were the library's function found through its arguments, it would be called in place of this.
auto normal_lpdf(const auto& /*y*/, const auto& mean, const auto& /*sd*/) { return mean; }

TEST_CASE("a user's own function of the same name is the one that is called") {
  CHECK(normal_lpdf(1.0, ly::Reverse(5), 1.0).value == 5);
}

}  // namespace users_own
