#include "lindley/sampler/run.hpp"

#include <stdexcept>
#include <thread>

#include "densities.hpp"
#include "lindley/detail/sampler/problems.hpp"
#include "lindley/sampler/chain.hpp"

using namespace lindley;
using namespace lindley::testing;

namespace {

// x is standard normal and y is normal(5 x, 1). The target learns the slope, and samples y - slope * x.
class Regression : public Target {
 public:
  [[nodiscard]] Index dimension() const override { return 2; }
  [[nodiscard]] Index dense_dimension() const override { return 1; }
  double log_density(const Vector& position, Vector& gradient) override {
    const double residual = y(position) - 5 * position[0];
    gradient[0] = -position[0] - residual * (slope_ - 5);
    gradient[1] = -residual;
    return -(position[0] * position[0] + residual * residual) / 2;
  }
  [[nodiscard]] bool learns() const override { return true; }
  void observe(const Vector& position) override {
    squares_ += position[0] * position[0];
    products_ += position[0] * y(position);
  }
  void refit(Vector& position) override {
    const double kept = y(position);
    slope_ = products_ / squares_;
    squares_ = products_ = 0;
    position[1] = kept - slope_ * position[0];
  }
  [[nodiscard]] std::vector<double> learnt() const override { return {slope_, squares_, products_}; }
  void restore(std::span<const double> learnt) override {
    slope_ = learnt[0];
    squares_ = learnt[1];
    products_ = learnt[2];
  }
  [[nodiscard]] Index recorded_size() const override { return 3; }
  void record(const Vector& position, Rng& rng, std::span<double> values) override {
    values[0] = y(position);
    values[1] = rng.normal();
    values[2] = 7;
  }

 private:
  [[nodiscard]] double y(const Vector& position) const { return position[1] + slope_ * position[0]; }
  double slope_ = 0, squares_ = 0, products_ = 0;
};

// The same, but what steers it is wider, and off centre.
class Misled : public Regression {
 public:
  [[nodiscard]] bool has_single_precision() const override { return true; }
  void set_precision(detail::Precision precision) override {
    is_off_ = precision == detail::Precision::single;
  }
  double log_density(const Vector& position, Vector& gradient) override {
    const double exact = Regression::log_density(position, gradient), x = position[0];
    if (is_off_) gradient[0] += 0.3 + 0.4 * x;
    return is_off_ ? exact + 0.3 * x + 0.2 * x * x : exact;
  }

 private:
  bool is_off_ = false;
};

std::unique_ptr<Target> regression(int /*threads*/) { return std::make_unique<Regression>(); }

bool same(const Run& a, const Run& b) {
  return a.draws == b.draws && a.values == b.values && a.statistics == b.statistics && a.states == b.states &&
         a.sampling_gradients == b.sampling_gradients;
}

}  // namespace

TEST_CASE("a target that learns its coordinates keeps its distribution") {
  const Run run = run_chains(regression);
  check_moments({"y", run.values.col(0), 4}, 0, std::sqrt(26));
  check_moments({"noise", run.values.col(1), 4}, 0, 1);
  CHECK(run.sampling_gradients < 5 * run.values.rows());
}

TEST_CASE("the exact density decides, however poor the one that steers") {
  const Run run = run_chains([](int) { return std::make_unique<Misled>(); });
  check_moments({"y", run.values.col(0), 4}, 0, std::sqrt(26));
}

TEST_CASE("thinned effects leave the monitored values whole, also as a run goes on") {
  const int draws = GENERATE(30, 33);
  const Run whole = run_chains(regression, {.chains = 2, .draws = 2 * draws}, 1);
  const Run first = run_chains(regression, {.chains = 2, .draws = draws, .thin_effects = 3}, 1);
  const Run longer = extend(first, regression, draws),
            twice = detail::run_twice_as_long(first, regression, {});
  CHECK(longer.monitored_values == whole.values.col(0));
  for (Index row = 0; row < longer.values.rows(); ++row)
    CHECK(longer.values.row(row) == whole.values.row(3 * row + 2));
  for (Index row = 0; row < twice.values.rows(); ++row)
    CHECK(twice.values(row, 0) == twice.monitored_values(3 * row + 2, 0));
  for (Index draw = 3; draw < draws; ++draw)
    CHECK(twice.monitored_values(draws + draw, 0) ==
          whole.values(2 * draws + 2 * draw + 1 - 3 * (draws % 2), 0));
}

TEST_CASE("the seed alone decides the draws") {
  const PlainDensity density = funnel(3);
  const PlainDensity bimodal = normal_mixture(2, {{0.3, -5, 0.5}, {0.7, 4, 1}});
  for (const TargetFactory& factory : {TargetFactory(regression), factory_of(density), factory_of(bimodal)}) {
    const Run alone = run_chains(factory, {.draws = 333, .seed = 7, .threads = 1});
    for (const int threads : {2, 5})
      CHECK(same(alone, run_chains(factory, {.draws = 333, .seed = 7, .threads = threads})));
    CHECK_FALSE(same(alone, run_chains(factory, {.draws = 333, .seed = 8})));
  }
}

TEST_CASE("one thread is the caller's, and spare threads go to the targets") {
  const auto caller = std::this_thread::get_id();
  run_chains(regression, {.draws = 10, .threads = 1, .progress = [&](const Progress& progress) {
                            CHECK((std::this_thread::get_id() == caller && progress.done <= progress.total));
                          }});
  int offered = 0;
  run_chains([&](int threads) { return regression(offered = threads); },
             {.chains = 2, .draws = 1, .threads = 6});
  CHECK(offered == 3);
}

TEST_CASE("a chain restored at every step has the draws of its run") {
  const Run run = run_chains(regression, {.chains = 2, .warmup = 60, .draws = 20});
  Chain chain(regression(1), {.warmup = 60}, 1);
  for (int step = 0; step < 80; ++step) {
    chain = Chain::restore(regression(1), chain.save());
    chain.step();
  }
  CHECK(chain.values() == run.values.row(39).transpose());

  std::vector<double> saved = chain.save();
  const PlainDensity other = autoregression(2, 0.5);
  CHECK_THROWS_WITH(Chain::restore(target_of(other), saved), mentions("another model"));
  saved.pop_back();
  CHECK_THROWS_WITH(Chain::restore(regression(1), saved), mentions("damaged"));
}

TEST_CASE("every checkpoint resumes to the same draws") {
  const PlainDensity density = funnel(3);
  const PlainDensity bimodal = normal_mixture(2, {{0.3, -5, 0.5}, {0.7, 4, 1}});
  for (const TargetFactory& factory : {TargetFactory(regression), factory_of(density), factory_of(bimodal)}) {
    std::vector<Run> snapshots;
    const Run whole = run_chains(factory, {.draws = 250,
                                           .checkpoint = [&](const Run& run) { snapshots.push_back(run); },
                                           .checkpoint_seconds = 0});
    CHECK(snapshots.size() >= 5);
    for (const Run& snapshot : snapshots) CHECK(same(resume(snapshot, factory, {.threads = 1}), whole));
  }
}

TEST_CASE("an extended run is the run that asked for more at first") {
  CHECK(same(extend(run_chains(regression, {.draws = 123}), regression, 77),
             run_chains(regression, {.draws = 200})));
}

TEST_CASE("sampling goes on to a target ESS, or reports that it gave up") {
  const SamplerOptions options{.draws = 100, .target_ess = 3000};
  const Run run = run_chains(regression, options);
  const Quantity y{"y", run.values.col(0), 4};
  CHECK(std::min(ess_bulk(y), ess_tail(y)) >= 3000);
  CHECK(run.draws < 3000);
  CHECK_FALSE(reports(detail::sampler_problems(run, options), "target_ess"));

  const SamplerOptions greedy{.chains = 1, .target_ess = 1e6};
  const Run capped = run_chains(regression, greedy, 1);
  CHECK(capped.draws == 20000);
  CHECK(reports(detail::sampler_problems(capped, greedy), "target_ess"));
}

TEST_CASE("a run that goes on has every other draw of a run twice as long") {
  const int draws = GENERATE(50, 51);
  const Run thinned =
      detail::run_twice_as_long(run_chains(regression, {.chains = 1, .draws = draws}), regression, {});
  const Run whole = run_chains(regression, {.chains = 1, .draws = 2 * draws});
  CHECK(thinned.thin == 2);
  for (Index draw = 0; draw < draws; ++draw)
    CHECK(thinned.values.row(draw) == whole.values.row(2 * draw + 1 - draws % 2));
}

TEST_CASE("cancellation and exceptions reach the caller from any thread") {
  StopSource source;
  CHECK_THROWS_AS(run_chains(regression, {.threads = 2,
                                          .progress = [&](const Progress&) { source.request_stop(); },
                                          .stop = source.get_token()}),
                  Cancelled);
  const PlainDensity fragile{1, [](const double* x, double* gradient) {
                               if (x[0] > 3) throw std::domain_error("too far");
                               return x[0] * (gradient[0] = -x[0]) / 2;
                             }};
  CHECK_THROWS_AS(run_chains(factory_of(fragile), {.threads = 2}), std::domain_error);
}

TEST_CASE("bad settings and hopeless starts are errors that say why") {
  CHECK_THROWS_WITH(run_chains(regression, {.chains = 0}), mentions("chains is 0"));
  CHECK_THROWS_WITH(run_chains(regression, {.warmup = -1}), mentions("warmup is -1"));
  CHECK_THROWS_WITH(run_chains(regression, {.adapt_delta = 1}), mentions("adapt_delta is 1"));
  CHECK_THROWS_WITH(run_chains(regression, {.init = {{"x", 1}}}), mentions("no names"));
  const PlainDensity nowhere{1, [](const double*, double* gradient) { return gradient[0] = -infinity; }};
  CHECK_THROWS_WITH(run_chains(factory_of(nowhere)), mentions("100 attempts: the log density is"));
}
