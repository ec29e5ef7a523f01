#include "lindley/decision/rope.hpp"

#include "lindley/decision/planning.hpp"
#include "support/catch.hpp"
#include "support/quantities.hpp"

using namespace lindley;

namespace {

constexpr Interval region{-0.05, 0.05};

Quantity effect(double location, double scale, const std::string& name = "b_x") {
  return renamed(location + scale * normal_chains(1), name);
}

}  // namespace

TEST_CASE("a ROPE says which share of which interval it means") {
  const RopeResult result = rope(counting("x", 1, 1000) / 1000, {-0.1, 0.1});
  CHECK(result.below == 0);
  CHECK(result.inside == 0.1);
  CHECK(result.above == 0.9);
  CHECK(result.equal_tailed_inside == 75.0 / 950);
  CHECK(result.decision == Equivalence::undecided);
  const Sheet sheet = tabulate(result);
  CHECK(sheet.record);
  CHECK_THAT(to_text(sheet),
             mentions("Inside, of the 95% equal-tailed interval  7.9%") && mentions("undecided"));
}

TEST_CASE("the HDI decides among three outcomes") {
  CHECK(rope(effect(0.11, 0.015), region).decision == Equivalence::rejected);
  CHECK(rope(effect(-0.11, 0.015), region).decision == Equivalence::rejected);
  CHECK(rope(effect(0, 0.01), region).decision == Equivalence::accepted);
  CHECK(rope(effect(0, 1), region).decision == Equivalence::undecided);
  CHECK(rope(effect(0.09, 0.015), region, {.level = 0.999}).decision == Equivalence::undecided);
  CHECK(rope(effect(-3, 1), {-infinity, 0.05}).decision == Equivalence::accepted);
  CHECK(rope(effect(0.05 + 1.96 * 0.015, 0.015), region).borderline);
  CHECK_FALSE(rope(effect(0.11, 0.015), region).borderline);
}

TEST_CASE("width, ESS and position are checked before equivalence is trusted") {
  const RopeResult sound = rope(effect(0.005, 0.005), region);
  for (const RopeCheck check : {sound.width_check, sound.ess_check, sound.position_check})
    CHECK(check == RopeCheck::passed);
  CHECK(tabulate(sound).notes.empty());
  CHECK(rope(effect(0, 0.02), region).width_check == RopeCheck::failed);
  CHECK_THAT(to_text(tabulate(rope(effect(0, 0.02), region))), mentions("with care"));
  CHECK(rope(0.005 * normal_chains(2, 0.9), region).ess_check == RopeCheck::failed);
  CHECK(rope(effect(0.0375, 0.003), region).position_check == RopeCheck::caution);
  CHECK(rope(effect(-0.045, 0.001), region).position_check == RopeCheck::failed);
  CHECK(rope(effect(0.11, 0.001), region).position_check == RopeCheck::not_applicable);
  CHECK(rope(effect(1, 0.005), {0.95, 1.05}).position_check == RopeCheck::passed);
}

TEST_CASE("a table of coefficients gives log effects as percentages and in the response's units") {
  const Draws draws = Draws(std::vector{effect(std::log(400), 0, "b_Intercept"), effect(std::log(1.1), 1e-6),
                                        effect(0, 1, "b_sigma_Intercept"), effect(0, 1, "b_sigma_x"),
                                        effect(1, 0.1, "sd_s__x")})
                          .with_warnings({"3 divergences"});
  const RopeTable table = rope(draws, region, {.log_baseline = draws["Intercept"]});
  REQUIRE(table.rows.size() == 4);
  const RescaledEffect none;
  CHECK_THAT(table.rows[1].percent_change.value_or(none).median, WithinAbs(10, 1e-3));
  CHECK_THAT(table.rows[1].response_change.value_or(none).hdi.upper, WithinAbs(40, 1e-2));
  CHECK_FALSE(table.rows[0].percent_change);
  CHECK_FALSE(table.rows[3].response_change);
  CHECK_FALSE(rope(draws["x"], region).percent_change);
  CHECK(tabulate(table).warnings == draws.warnings());
  CHECK_THAT(to_text(tabulate(table)), mentions("% change"));
}

TEST_CASE("decisions are compared across priors") {
  const Quantity wide = effect(0.11, 0.015, "wide");
  CHECK(rope_under_priors({wide, effect(0.1, 0.015, "narrow")}, region).robust);
  const auto mixed = rope_under_priors({wide, effect(0.05, 0.015, "sceptical")}, region);
  CHECK_FALSE(mixed.robust);
  CHECK_THAT(to_text(tabulate(mixed)), mentions("depends on the prior"));
  CHECK_THROWS_WITH(rope_under_priors({wide, wide}, region), mentions("its own name"));
}

TEST_CASE("faulty ROPEs are refused") {
  const Quantity x = effect(0, 1);
  CHECK_THROWS_WITH(rope(x, {0.1, -0.1}), mentions("[0.1, -0.1] is reversed"));
  CHECK_THROWS_WITH(rope(x, {0.1, 0.1}), mentions("two different bounds"));
  CHECK_THROWS_WITH(rope(x, {}), mentions("two different bounds"));
  CHECK_THROWS_WITH(rope(log(x), region), mentions("not finite"));
  CHECK_THROWS_WITH(rope(x, region, {.log_baseline = x + 800}), mentions("log scale"));
}

TEST_CASE("bounds follow from a percentage, Cohen's d or measurement error") {
  CHECK_THAT(std::exp(rope_from_percent(5).upper), WithinAbs(1.05, 1e-14));
  CHECK_THAT(rope_from_cohens_d(0.1, 0.278).lower, WithinAbs(-0.0278, 1e-14));
  CHECK_THAT(rope_from_measurement_error(0.02).upper, WithinAbs(0.03, 1e-14));
  CHECK_THROWS_WITH(rope_from_percent(-5), mentions("positive"));
  const Table table({Column("y", std::vector<double>{1, 2, 3, 10, 14, not_a_number, 7}),
                     Column("g", std::vector<double>{1, 1, 1, 2, 2, 2, 3})});
  CHECK_THAT(pooled_sd(table, "y", "g"), WithinAbs(std::sqrt((2.0 + 8.0) / 3), 1e-14));
  CHECK_THROWS_WITH(pooled_sd(table, "g", "y"), mentions("no SD to pool"));
}

TEST_CASE("halving the HDI takes four times the sample") {
  const SampleSize size = sample_size(0.1, {.current_size = 8, .desired_width = 0.05});
  CHECK(size.needed == 32);
  CHECK(size.additional == 24);
  CHECK(sample_size(counting("x", 1, 100), {.current_size = 10, .desired_width = 95.0 / 3}).needed == 90);
  CHECK(sample_size(0.01, {.current_size = 8, .desired_width = 0.05}).additional == 0);
  CHECK_THROWS_WITH(sample_size(0.1, {.current_size = 8}), mentions("desired_width"));
}
