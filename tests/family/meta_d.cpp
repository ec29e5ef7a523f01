#include "lindley/family/meta_d.hpp"

#include "family/category_checks.hpp"
#include "lindley/family/response_terms.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

const std::array<double, 3> stimuli{0, 1, 2};

Observation trial(int stimulus, int choice, int confidence) {
  return {.response = static_cast<double>(confidence),
          .decision = static_cast<double>(choice),
          .columns = {&stimuli[stimulus], 1}};
}

FamilyAt observer(double ratio, double dprime) {
  return {family_for(MetaD{}.erase(), {.categories = {"1", "2", "3"}, .columns = 1}),
          {log(ratio), dprime, 0.2, log(0.5), log(0.7), log(0.3), log(0.9)}};
}

// The area of a normal curve about `mean` between the criteria that those distances give.
double area(double mean, int choice, int from, int to) {
  const std::array<double, 7> criteria{-infinity, -1, -0.3, 0.2, 0.5, 1.4, infinity};
  const auto below = [&](int k) {
    return exact_sigmoid(Link::probit, criteria[choice == 1 ? 3 + k : 3 - k] - mean);
  };
  return static_cast<double>(std::abs(below(to) - below(from)));
}

}  // namespace

TEST_CASE("meta-d' gives the choice by d' and the confidence by meta-d'") {
  const FamilyAt at = observer(0.6, 1.5);
  std::vector<Observation> rows;
  for (const int stimulus : {0, 1}) {
    const double mean = stimulus == 1 ? 0.75 : -0.75;
    const RepeatedRow repeated(at, trial(stimulus, 0, 1), 4001);
    std::vector<Observation> simulated(repeated.rows.size());
    Rng rng(3);
    at.likelihood->simulate_rows(repeated.block(), rng, simulated.data());
    std::vector<double> whatever_the_choice(3);
    for (const int choice : {0, 1}) {
      double chosen = 0;
      at.likelihood->decision_probability(RepeatedRow(at, trial(stimulus, choice, 1), 1).block(), &chosen);
      CHECK_THAT(chosen, WithinRel(area(mean, choice, 0, 3), 1e-12));
      for (int k = 1; k <= 3; ++k) {
        const Observation& row = rows.emplace_back(trial(stimulus, choice, k));
        const double truth =
            area(mean, choice, 0, 3) * area(0.6 * mean, choice, k - 1, k) / area(0.6 * mean, choice, 0, 3);
        CHECK_THAT(at.log_density(row), WithinAbs(log(truth), 1e-12));
        check_share(static_cast<double>(std::ranges::count(simulated, row)), simulated.size(), truth);
        whatever_the_choice[k - 1] += truth;
        // An M-ratio of one is plain signal detection.
        CHECK_THAT(observer(1, 1.5).log_density(row), WithinAbs(log(area(mean, choice, k - 1, k)), 1e-12));
      }
    }
    check_categories(at, trial(stimulus, 0, 1), whatever_the_choice);
  }
  check_lanes(at, rows);
  check_lanes(observer(1.3, -0.8), rows);
  check_muted_runs(at, rows);
  check_never_nan(at, rows);

  std::vector<double> cells;
  at.likelihood->append_cells(rows, cells);
  CHECK(std::ssize(cells) == 4 * at.likelihood->cell_size());
}

TEST_CASE("meta-d' keeps its digits for a confident error of a keen observer") {
  const FamilyAt at = observer(1, 77.2);  // the top criterion is 40 SDs from the first stimulus
  CHECK_THAT(at.log_density(trial(0, 1, 3)), WithinRel(-804.608442, 1e-8));
  CHECK_THAT(at.gradient(trial(0, 1, 3)).value, WithinRel(-804.608442, 1e-8));
  CHECK_THAT(at.gradient(trial(0, 1, 3)).derivatives[2], WithinRel(-40.024969, 1e-7));
}

TEST_CASE("meta-d' names its parameters and refuses other tasks") {
  const FamilyAt at = observer(1, 1);
  CHECK(at.family.formula_names ==
        std::vector<std::string>{"mu", "dprime", "criterion", "below1", "below2", "above1", "above2"});
  CHECK(!at.likelihood->objection(trial(1, 0, 3)));
  CHECK_THAT(at.likelihood->objection(trial(2, 0, 3)).value_or(""), mentions("stimulus 2"));
  CHECK_THAT(at.likelihood->objection(trial(1, 2, 3)).value_or(""), mentions("choice 2"));
  CHECK_THAT(at.likelihood->objection(trial(1, 0, 4)).value_or(""), mentions("1 to 3"));
  const AnyFamily stated = MetaD{}.erase();
  CHECK_THROWS_WITH(family_for(stated, {}), mentions("vreal(stimulus)"));
  CHECK_THROWS_WITH(family_for(stated, {.decisions = {"a", "b", "c"}, .columns = 1}),
                    mentions("two choices"));
  CHECK_THROWS_WITH(family_for(stated, {.categories = std::vector<std::string>(100), .columns = 1}),
                    mentions("cut it"));
}
