#include "family/category_checks.hpp"

#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/categorical.hpp"
#include "lindley/family/response_terms.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

using Names = std::vector<std::string>;

std::vector<AnyFamily> ordinal_families(Link link) {
  return {Cumulative{link}.erase(), AdjacentCategory{link}.erase(), StoppingRatio{link}.erase(),
          ContinuationRatio{link}.erase()};
}

Names names_of(const Likelihood& likelihood) {
  return detail::mapped(likelihood.parameters(), &FamilyParameter::name);
}

// Straight from the definitions, with z = disc * (threshold - predictor).
std::vector<double> probabilities_of(const std::string& family, Link link, const std::vector<double>& z) {
  std::vector<long double> weights(z.size() + 1, 1);
  for (std::size_t k = 0; k <= z.size(); ++k) {
    if (family == "cumulative") {
      weights[k] =
          (k < z.size() ? exact_sigmoid(link, z[k]) : 1) - (k > 0 ? exact_sigmoid(link, z[k - 1]) : 0);
      continue;
    }
    for (std::size_t j = 0; j < z.size(); ++j) {
      const long double go_on =
          family == "sratio" ? 1 - exact_sigmoid(link, z[j]) : exact_sigmoid(link, -z[j]);
      if (j < k) weights[k] *= go_on;
      if (j == k || (j > k && family == "acat")) weights[k] *= 1 - go_on;
    }
  }
  const long double total = family == "acat" ? std::accumulate(weights.begin(), weights.end(), 0.0L) : 1;
  return detail::mapped(weights, [&](long double weight) { return static_cast<double>(weight / total); });
}

void check_row(const FamilyAt& at, Observation row, const std::vector<double>& probabilities) {
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    row.response = static_cast<double>(k + 1);
    CHECK_THAT(at.log_density(row), WithinAbs(std::log(probabilities[k]), 1e-10));
  }
  row.response += 1;
  CHECK(at.log_density(row) == -infinity);
  check_categories(at, row, probabilities);
}

// Every category of groups that have these many.
std::vector<Observation> grouped_rows(const std::vector<int>& categories) {
  std::vector<Observation> rows;
  for (std::size_t group = 0; group < categories.size(); ++group) {
    for (int k = 1; k <= categories[group]; ++k)
      rows.push_back({.response = static_cast<double>(k), .threshold_group = static_cast<double>(group)});
  }
  return rows;
}

FamilyAt used_at(const AnyFamily& stated, const FamilyUse& use, const std::vector<Observation>& rows,
                 const std::vector<double>& predictors) {
  const AnyFamily family = family_for(stated, use);
  return {family, predictors, family.bind(rows)};
}

const Names five{"1", "2", "3", "4", "5"};

}  // namespace

TEST_CASE("ordinal families follow their definitions, with disc, cs() and groups of cutpoints") {
  for (const Link link : {Link::logit, Link::probit, Link::cloglog}) {
    for (const AnyFamily& stated : ordinal_families(link)) {
      const std::string& name = stated.spec.name;
      CAPTURE(name, stated.spec.link);
      const auto rows = grouped_rows({5});
      const FamilyAt plain = used_at(stated, {.categories = five}, rows, {0.3, -1, -0.2, 0.6, 1.4});
      check_row(plain, {}, probabilities_of(name, link, {-1.3, -0.5, 0.3, 1.1}));
      check_lanes(plain, rows);
      check_muted_runs(plain, rows);

      const auto uneven = grouped_rows({4, 2, 5});
      FamilyUse use{.categories = five, .threshold_groups = {"a", "b", "c"}, .modelled = {"disc", "rate"}};
      const std::vector cutpoints{-1.0, 0.0, 1.0, 0.7, -1.5, -0.5, 0.3, 1.1};
      std::vector predictors{0.2, log(1.5)};
      detail::append_all(predictors, cutpoints);
      const FamilyAt grouped = used_at(stated, use, uneven, predictors);
      check_row(grouped, {}, probabilities_of(name, link, {-1.8, -0.3, 1.2}));
      check_row(grouped, {.threshold_group = 1}, probabilities_of(name, link, {0.75}));
      check_lanes(grouped, uneven);
      check_never_nan(grouped, uneven);

      use.category_specific = true;
      predictors.insert(predictors.begin() + 2, {0.1, -0.2, 0.3, 0.2});
      const FamilyAt specific = used_at(stated, use, uneven, predictors);
      check_row(specific, {}, probabilities_of(name, link, {-1.95, 0, 0.75}));
      check_row(specific, {.threshold_group = 2}, probabilities_of(name, link, {-2.7, -0.75, -0.3, 1.05}));
      check_lanes(specific, uneven);
      check_muted_runs(specific, uneven);
      check_never_nan(specific, uneven);
    }
  }
}

TEST_CASE("ordinal families keep their digits far in the tails") {
  const auto check = [](const AnyFamily& family, double mu, double response, double value, double slope) {
    const FamilyAt at{family, {mu, 0, 0}};
    CHECK_THAT(at.log_density({response}), WithinRel(value, 1e-8));
    CHECK_THAT(at.gradient({response}).value, WithinRel(value, 1e-8));
    CHECK_THAT(at.gradient({response}).derivatives[0], WithinRel(slope, 1e-7));
  };
  const double far = -804.608442, hazard = 40.024969;  // log Phi(-40), and its slope
  check(StoppingRatio{Link::probit, 3}.erase(), -40, 3, 2 * far, 2 * hazard);
  check(ContinuationRatio{Link::probit, 3}.erase(), 40, 2, far, -hazard);
  check(AdjacentCategory{Link::probit, 3}.erase(), 40, 1, 2 * far, -2 * hazard);
  check(AdjacentCategory{Link::logit, 3}.erase(), -900, 3, -1800, 2);
  check(StoppingRatio{Link::cloglog, 3}.erase(), -20, 3, -2 * exp(20), 2 * exp(20));
  check(ContinuationRatio{Link::cloglog, 3}.erase(), -900, 3, -1800, 2);
}

TEST_CASE("a model's use names an ordinal family's parameters") {
  const FamilyUse use{.categories = {"low", "middle", "high"},
                      .threshold_groups = {"a", "b"},
                      .modelled = {"disc", "gaps"},
                      .category_specific = true};
  const AnyFamily family = family_for(Cumulative{}.erase(), use);
  CHECK(family.formula_names == Names{"mu", "disc", "cs1", "cs2", "gap1"});
  CHECK(family.category_specific_names == Names{"cs1", "cs2"});
  const auto likelihood = family.bind(grouped_rows({3, 2}));
  CHECK(names_of(*likelihood) == Names{"mu", "disc", "cs1", "cs2", "gap1", "b_Intercept[a,1]",
                                       "b_Intercept[a,2]", "b_Intercept[b,1]"});
  CHECK(likelihood->parameters().back().series == 1);
  CHECK(likelihood->parameters().back().default_prior == "dirichlet(1, 1)");
  CHECK(likelihood->support().upper == 3);
  CHECK(likelihood->spec() == family.spec);
  CHECK_THAT(likelihood->objection({.response = 3, .threshold_group = 1}).value_or(""),
             mentions("2 categories of \"b\""));
  CHECK(likelihood->objection({.response = 1, .threshold_group = 2}));
  CHECK(family_for(Cumulative{Link::logit, 3}.erase(), use).bind(grouped_rows({3, 2}))->parameters().size() ==
        9);

  // A level that nobody chose adds no cutpoint, unless there are no responses yet.
  const AnyFamily plain = family_for(Cumulative{}.erase(), {.categories = five});
  CHECK(names_of(*plain.bind(rows_of({1, 3}))) == Names{"mu", "b_Intercept[1]", "b_Intercept[2]"});
  CHECK(plain.bind(rows_of({not_a_number}))->parameters().size() == 5);
  CHECK_THROWS_WITH(family_for(Cumulative{}.erase(), {.category_specific = true}), mentions("categories"));
}

TEST_CASE("ordinal cutpoints start where they give the observed shares") {
  const auto rows = rows_of({1, 2, 2, 2, 4, 4});
  for (const AnyFamily& family : ordinal_families(Link::cloglog)) {
    const auto likelihood = family.bind(rows);
    const FamilyAt at{family, detail::mapped(likelihood->parameters(), &FamilyParameter::centre), likelihood};
    check_row(at, {}, {0.2, 0.4, 0.1, 0.3});
    const FamilyParameter& cutpoint = likelihood->parameters().back();
    CHECK(cutpoint.increasing == (family.spec.name == "cumulative"));
    CHECK(cutpoint.default_prior == (cutpoint.increasing ? "dirichlet(1, 1, 1, 1)" : "normal(0, 1.5)"));
  }
}

TEST_CASE("gaps stretch a scale about its middle") {
  const AnyFamily stated = Cumulative{Link::probit}.erase();
  const auto rows = grouped_rows({5, 4, 2});
  FamilyUse use{.categories = five, .threshold_groups = {"a", "b", "c"}, .modelled = {"gaps"}};
  const FamilyAt at =
      used_at(stated, use, rows, {0.1, log(2), log(0.5), log(3), -1, -0.4, 0.4, 0.8, -1, 0, 1, 0.3});
  const auto truth = [](const std::vector<double>& z) {
    return probabilities_of("cumulative", Link::probit, z);
  };
  check_row(at, {}, truth({-1.5, -0.3, 0.1, 1.3}));
  check_row(at, {.threshold_group = 1}, truth({-2.1, -0.1, 0.4}));
  check_row(at, {.threshold_group = 2}, truth({0.2}));
  check_lanes(at, rows);
  check_muted_runs(at, rows);
  check_never_nan(at, rows);

  const FamilyAt one = used_at(stated, {.categories = five, .modelled = {"gap3", "disc"}}, grouped_rows({5}),
                               {0, log(2), log(3), -1, -0.4, 0.4, 0.8});
  check_row(one, {}, truth({-2, -0.8, 0.8, 3.2}));
  check_lanes(one, grouped_rows({5}));
}

TEST_CASE("thresholds that cs() puts out of order make every response impossible") {
  const auto rows = grouped_rows({4});
  const FamilyAt at =
      used_at(Cumulative{Link::logit, 4}.erase(), {.category_specific = true}, rows, {0, 0, 0, 2, -1, 0, 1});
  for (const Observation& row : rows) {
    CHECK(at.log_density(row) == -infinity);
    CHECK(at.gradient(row).value == -infinity);
  }
  CHECK(std::isnan(at.mean()));
  CHECK(std::isnan(at.median()));
}

TEST_CASE("a cumulative row among many cutpoints needs only two") {
  CHECK(!Cumulative{}.erase().bind(grouped_rows({9}))->first_cutpoint_of({1}));
  const auto rows = grouped_rows({2, 12, 3, 2});
  const AnyFamily family = family_for(Cumulative{Link::probit}.erase(),
                                      {.threshold_groups = {"a", "b", "c", "d"}, .modelled = {"disc"}});
  const auto likelihood = family.bind(rows);
  FamilyAt at{family, detail::mapped(likelihood->parameters(), &FamilyParameter::centre), likelihood};
  at.predictors[0] = 0.4;
  at.predictors[1] = 0.3;
  check_lanes(at, rows);
  for (std::size_t first = 0; first < rows.size(); ++first) {
    std::vector<std::vector<Observation>> runs;
    std::vector<std::vector<double>> values;
    for (int lane = 0; lane < lane_count; ++lane) {
      const Observation& row = rows[(first + 5 * lane) % rows.size()];
      const int pair = 2 + likelihood->first_cutpoint_of(row).value_or(-2);
      runs.push_back({row});
      values.push_back({0.4, 0.3, at.predictors.at(pair), at.predictors.at(pair + 1)});
    }
    const auto paired = differentiate_lanes(*likelihood, runs, values)[0];
    const auto whole = at.gradient(rows[first]);
    const int pair = likelihood->first_cutpoint_of(rows[first]).value_or(0);
    CHECK_THAT(paired.value, WithinRel(at.log_density(rows[first]), 1e-12));
    for (int i = 0; i < 4; ++i)
      CHECK_THAT(paired.derivatives[i], WithinAbs(whole.derivatives[i < 2 ? i : pair + i], 1e-12));
  }
}

TEST_CASE("the categorical family gives each category its odds against the first") {
  const auto rows = grouped_rows({4});
  const FamilyAt at = used_at(Categorical{}.erase(), {.categories = {"no", "per haps", "yes!", "n/a"}}, rows,
                              {log(2), log(0.5), log(6.5)});
  CHECK(at.family.main_names == Names{"muperhaps", "muyes", "muna"});
  CHECK(names_of(*at.likelihood) == at.family.formula_names);
  check_row(at, {}, {0.1, 0.2, 0.05, 0.65});
  check_lanes(at, rows);
  check_muted_runs(at, rows);
  check_never_nan(at, rows);
  CHECK(at.likelihood->objection({5}));
  std::vector<double> cells;
  at.likelihood->append_cells(rows_of({2, 4, 2, 2}), cells);
  CHECK(cells == std::vector<double>{3, 2, 1, 4});

  const FamilyAt far{Categorical{.categories = 3}.erase(), {900, -900}};
  CHECK(far.log_density({3}) == -1800);
  CHECK(far.gradient({3}).derivatives == std::vector<double>{-1, 1});
}

TEST_CASE("categories get distinct names, and too few are refused") {
  const AnyFamily stated = Categorical{}.erase();
  CHECK(family_for(stated, {.categories = {"0", "-1", "1", "13", "?"}}).main_names ==
        Names{"mu1", "mu133", "mu13", "mu5"});
  CHECK(family_for(Categorical{.categories = 3}.erase(), {}).main_names == Names{"mu2", "mu3"});
  CHECK_THROWS_WITH(family_for(stated, {.categories = {"yes"}}), mentions("the response has 1"));
  CHECK_THROWS_WITH(Categorical{Link::probit}.erase(), mentions("no probit link"));
}
