#include <cmath>

#include "formula/examples.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/formula/drop_term.hpp"

using Numbers = std::vector<double>;
using Response = ly::AnyFamily::Response;

namespace {

Names columns_of(const std::string& right_side, ly::DesignOptions options = {}) {
  const ly::Design design = design_of({"y ~ " + right_side}, example_table(), std::move(options));
  Names names;
  for (const ly::DesignColumn& column : design.coefficients()) names.push_back(column.name);
  return names;
}

std::string findings(const ly::Design& design) {
  std::string text;
  for (const ly::Problem& problem : design.problems()) text += problem.kind + ": " + problem.finding;
  return text;
}

}  // namespace

TEST_CASE("Terms expand by R's rules") {
  CHECK(columns_of("0 + Intercept + f") == Names{"Intercept", "fb", "fc"});
  CHECK(columns_of("0 + f") == Names{"fa", "fb", "fc"});
  CHECK(columns_of("g / x") == Names{"Intercept", "gv", "gu:x", "gv:x"});
  CHECK(columns_of("(x + g + k)^2 - x:k - 1") == Names{"x", "gu", "gv", "k", "x:gv", "gv:k"});
  CHECK(columns_of("factor(k) + I(x > 3)") ==
        Names{"Intercept", "factor(k)2", "factor(k)10", "I(x > 3)TRUE"});
  const ly::Design design = design_of({"log(y) ~ g * I(x^2) + offset(k) + offset(x)"});
  CHECK(row_of(design.rows().x, 3) == Numbers{1, 1, 9, 9});
  CHECK(design.rows().offsets[0][3] == 5);
  CHECK_THAT(design.rows().response[0], WithinRel(std::log(3), 1e-14));
}

TEST_CASE("A formula finds a column whose accents are encoded in another way") {
  const ly::Table table({numbers("y", {1, 3, 2}), numbers("größe", {1, 2, 4})});
  CHECK(design_of({"y ~ gro\xCC\x88ße"}, table).coefficients().size() == 2);
}

TEST_CASE("Slips in a formula are named") {
  CHECK_THROWS_WITH(columns_of("x^2"), mentions("write I(x^2)"));
  CHECK_THROWS_WITH(columns_of("x + 1 | s"), mentions("needs brackets"));
  CHECK_THROWS_WITH(columns_of("x - k"), mentions("no term k to remove"));
  CHECK_THROWS_WITH(columns_of("x * (1 | s)"), mentions("term of its own"));
  CHECK_THROWS_WITH(columns_of("agee"), mentions("did you mean \"age\""));
  CHECK_THROWS_WITH(columns_of("log(x - 1)"), mentions("row 1") && mentions("infinite"));
  CHECK_THROWS_WITH(columns_of("exp(40 * x):exp(50 * k)"), mentions("too large"));
  CHECK_THROWS_WITH(columns_of("(1 | s) + (x | s)"), mentions("sd_s__Intercept comes twice"));
  CHECK_THROWS_WITH(columns_of("x", {.contrasts = {{"f", "sum"}}}), mentions("no factor in the formulas"));
  CHECK_THROWS_WITH(design_of({"y ~ x", "sigam ~ 1"}), mentions("did you mean \"sigma\""));
  CHECK_THROWS_WITH(design_of({"y | trials(k) ~ x"}), mentions("takes no trials()"));
  CHECK_THROWS_WITH(design_of({"x + k"}), mentions("two sides"));
}

TEST_CASE("A design past a limit is refused before it is built") {
  std::string product = "x";
  for (int i = 1; i < 40; ++i) product += " * I(x + " + std::to_string(i) + ")";
  CHECK_THROWS_WITH(columns_of(product), mentions("2000 terms"));
  Numbers ids(300'000), sites(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = double(i % 5000), sites[i] = double(i % 1900);
  const ly::Table large({numbers("y", ids), numbers("id", ids), numbers("site", sites)});
  CHECK_THROWS_WITH(design_of({"y ~ factor(id)"}, large), mentions("2000 coefficients"));
  CHECK_THROWS_WITH(design_of({"y ~ (factor(site) | id)"}, large), mentions("200 effects"));
  CHECK_THROWS_WITH(design_of({"y ~ factor(site)"}, large), mentions("500000000 numbers"));
}

TEST_CASE("Contrasts estimate what their names say") {
  const Names levels{"a", "b", "c", "d"};
  const ly::Matrix successive = ly::contrast_matrix("successive", levels).values;
  const ly::Matrix equal = ly::contrast_matrix("contr.equalprior", levels).values;
  for (ly::Index i = 0; i < 3; ++i) {
    CHECK((successive.row(i + 1) - successive.row(i))[i] == 1);
    CHECK((successive.row(i + 1) - successive.row(i)).norm() == 1);
    for (ly::Index j = i + 1; j < 4; ++j) {
      CHECK_THAT((equal.row(i) - equal.row(j)).norm(), WithinAbs(std::sqrt(2), 1e-14));
    }
  }
  const ly::Matrix treatment = ly::contrast_matrix("treatment", levels).values;
  CHECK((treatment.row(1) - treatment.row(0)).squaredNorm() == 1);
  CHECK((treatment.row(2) - treatment.row(1)).squaredNorm() == 2);
  CHECK_THAT(ly::contrast_matrix("polynomial", levels).values(1, 2), WithinAbs(3 / std::sqrt(20), 1e-14));
  CHECK(row_of(ly::contrast_matrix("sum", levels).values, 3) == Numbers{-1, -1, -1});
  CHECK(row_of(ly::contrast_matrix("helmert", levels).values, 2) == Numbers{0, 2, -1});

  const ly::ContrastCoding half({{-0.5}, {0.5}}, {"Diff"});
  CHECK(columns_of("g + f", {.contrasts = {{"g", half}, {"f", "successive"}}}) ==
        Names{"Intercept", "gDiff", "fb-a", "fc-b"});
  CHECK_THROWS_WITH(columns_of("f", {.contrasts = {{"f", half}}}), mentions("a row for each level"));
}

TEST_CASE("Double bars leave a factor's effects uncorrelated") {
  const ly::Design design = design_of({"y ~ (1 + f || s)"});
  CHECK(design.groupings()[0].blocks.size() == 3);
  CHECK(Names{design.sd_name(0, 0), design.sd_name(0, 1), design.sd_name(0, 2)} ==
        Names{"sd_s__Intercept", "sd_s__fb", "sd_s__fc"});
}

TEST_CASE("Nested groups expand in any formula, and combined labels stay distinct") {
  const ly::Table table({numbers("y", {1, 2, 3, 4}), labels("lab", {"L1", "L1", "L2", "L2"}),
                         numbers("id", {1, 2, 1, 2}), labels("a", {"p_q", "p", "p_q", "p"}),
                         labels("b", {"r", "q_r", "r", "q_r"})});
  const ly::Design design =
      design_of({"y ~ exp(alpha)", "alpha ~ 1 + (1 | lab/id)", "sigma ~ (1 | a:b)"}, table);
  CHECK(design.groupings()[0].levels == Names{"L1", "L2"});
  CHECK(design.groupings()[1].levels == Names{"L1_1", "L1_2", "L2_1", "L2_2"});
  CHECK(design.effect_name(1, 2, 0) == "r_lab:id__alpha[L2_1,Intercept]");
  CHECK(design.groupings()[2].levels == Names{"p_(q_r)", "(p_q)_r"});
  CHECK(design.rows_for(table.take(std::vector<ly::Index>{2})).groups[2].level == std::vector{1});
}

TEST_CASE("A tie puts effects of several parameters in one block") {
  const ly::Design design =
      design_of({"y ~ a * x^b * pi", "a + b ~ 1 + (1 | p | s)", "sigma ~ (0 + x | s) + (1 | p | s)"});
  CHECK(coefficient_names(design) == Names{"b_a_Intercept", "b_b_Intercept", "b_sigma_Intercept"});
  CHECK(design.covariates() == Names{"x"});
  REQUIRE(design.groupings()[0].blocks.size() == 2);
  CHECK(design.groupings()[0].blocks[0].size == 3);
  CHECK(design.cor_name(0, 0, 2) == "cor_s__a_Intercept__sigma_Intercept");
  CHECK_THROWS_WITH(design_of({"y ~ (1 | p | s)", "sigma ~ (1 | p | g)"}), mentions("one grouping"));
  CHECK_THROWS_WITH(design_of({"y ~ a * x + c", "a ~ 1"}), mentions("c ~ 1"));
}

TEST_CASE("With a stimulus, each parameter of the family has a formula") {
  const ly::AnyFamily family = ly::Psychometric<ly::NormalCurve>{.lapse = 0}.erase();
  const ly::Design design({"y | trials(10) ~ x / 2", "beta ~ g"}, example_table(), family);
  CHECK(coefficient_names(design) == Names{"b_alpha_Intercept", "b_beta_Intercept", "b_beta_gv"});
  const ly::Observation row = observations(design.rows())[2];
  CHECK(Numbers{row.response, row.trials, row.stimulus} == Numbers{4, 10, 2});
  CHECK_THROWS_WITH(ly::Design({"y ~ x + (1 | s)"}, example_table(), family), mentions("group terms belong"));
  CHECK_THROWS_WITH(ly::Design({"y ~ x + age"}, example_table(), family), mentions("stimulus alone"));
}

TEST_CASE("Labels as responses are numbered in the order of their levels") {
  const ly::Design binary({"g ~ x"}, example_table(), family_outline(Response::binary));
  CHECK(binary.response_labels() == Names{"u", "v"});
  CHECK(listed(binary.rows().response.head(3)) == Numbers{0, 1, 0});
  CHECK_THROWS_WITH(ly::Design({"f ~ x"}, example_table(), family_outline(Response::binary)),
                    mentions("needs two labels"));
  CHECK_THROWS_WITH(ly::Design({"f ~ g"}, example_table(), family_outline(Response::category)),
                    mentions("order of the categories"));
  const ly::Design ordinal({"f ~ g"}, with_levels(example_table(), "f", {"a", "b", "c"}),
                           family_outline(Response::category));
  CHECK(listed(ordinal.rows().response.head(4)) == Numbers{1, 2, 3, 1});
  CHECK(coefficient_names(ordinal) == Names{"b_gv"});
  CHECK_THAT(findings(ordinal), mentions("a < b < c"));
  CHECK_THROWS_WITH(ly::Design({"I(g == 'V') ~ x"}, example_table(), family_outline(Response::binary)),
                    mentions("did you mean \"v\""));
}

TEST_CASE("An empty cell's column is named and kept, and its mean is not estimable") {
  const ly::Table full = example_table();
  const ly::Design design =
      design_of({"y ~ f * g"}, full.take(std::vector<ly::Index>{1, 2, 3, 4, 5, 7, 8, 9}));
  CHECK(design.coefficients().size() == 6);
  CHECK_THAT(findings(design), mentions("fc:gv (determined by"));
  const ly::Matrix x = design.rows_for(full).x;
  for (ly::Index row = 0; row < 12; ++row) CHECK(design.is_estimable(x.row(row)) == (row % 6 != 0));
  CHECK(findings(design_of({"y ~ I(x + 2000) + I((x + 2000)^2) + I(k + 1e8)"})).empty());
  CHECK_THAT(findings(design_of({"y ~ I(x + 2000) + k + I(x / 3 - k)"})), mentions("aliased"));
}

TEST_CASE("A level without rows gets no column, and a new reference is noted") {
  const ly::Table table({numbers("y", {1, 2, 3}), {"f", ly::Factor{{"ctl", "low", "high"}, {1, 2, 1}}}});
  const ly::Design design = design_of({"y ~ f"}, table);
  CHECK(coefficient_names(design) == Names{"b_Intercept", "b_fhigh"});
  CHECK_THAT(findings(design), mentions("reference level is now low"));
}

TEST_CASE("Numeric ids are labels in numeric order") {
  const ly::Design design =
      design_of({"y ~ (1 | id)"}, ly::Table({numbers("y", {1, 2, 3}), numbers("id", {1e5, 2, 10})}));
  CHECK(design.groupings()[0].levels == Names{"2", "10", "100000"});
  CHECK(design.variables()[0].role == ly::DataVariable::Role::grouping);
  const ly::Table padded({numbers("y", {1, 2}), labels("id", {"007", "7"})});
  CHECK(design_of({"y ~ (1 | id)"}, padded).groupings()[0].levels.size() == 2);
}

TEST_CASE("Rows are dropped only for gaps in used columns, and a design is rebuilt from its data") {
  const double gap = ly::not_a_number;
  const ly::Table table({numbers("y", {1, 2, 3, 4, 5, 6}), numbers("u", {1, gap, 2, 5, 3, 4}),
                         numbers("v", {1, 2, 4, 3, gap, 9})});
  CHECK(design_of({"y ~ 1"}, table).rows().size == 6);
  const ly::Design design = design_of({"y ~ scale(u) + v"}, table);
  CHECK(design.rows().size == 4);
  CHECK_THAT(findings(design), mentions("2 rows with missing values (u: 1, v: 1)"));
  const ly::Design rebuilt = design_of(design.formulas(), design.data()).with_dropped(design.dropped());
  CHECK(rebuilt.rows().x == design.rows().x);
  CHECK(findings(rebuilt) == findings(design));
}

TEST_CASE("Clashing names are refused, and odd ones kept") {
  const ly::Table table({numbers("y", {1, 2, 3, 4}), labels("t", {"0", "1", "0", "1"}),
                         numbers("t1", {3, 1, 2, 7}), labels("my f", {"-1", "a b", "a,b", "größer"})});
  CHECK_THROWS_WITH(
      design_of({"y ~ factor(t) + `factor(t)1`"}, table.with(numbers("factor(t)1", {1, 2, 4, 8}))),
      mentions("both the term factor(t) of mu and the term factor(t)1 of mu"));
  CHECK_THROWS_WITH(design_of({"y ~ t + t1"}, table), mentions("the term t of mu and the term t1"));
  CHECK(coefficient_names(design_of({"y ~ 0 + `my f`"}, table)) ==
        Names{"b_my f-1", "b_my fa b", "b_my fa,b", "b_my fgrößer"});
}

TEST_CASE("A slope that varies within no group is reported") {
  CHECK_THAT(findings(design_of({"y ~ (age | s)"})), mentions("age is constant within every level of s"));
  CHECK(findings(design_of({"y ~ (I(x > 10) | s)"})).empty());
}

TEST_CASE("A covariate can be standardised over participants") {
  const ly::Design design = design_of({"y ~ scale(age, by = s)"});
  CHECK(Numbers{design.rows().x(0, 1), design.rows().x(6, 1), design.rows().x(9, 1)} == Numbers{-1, 0, 1});
  CHECK(design.rows_for(ly::Table({numbers("age", {55})})).x(0, 1) == 2.5);
  CHECK(design_of({"y ~ I(x - mean(x))"}).rows_for(ly::Table({numbers("x", {7})})).x(0, 1) == 0.5);
  CHECK_THROWS_WITH(columns_of("scale(x, by = s)"), mentions("one value for each s"));
}

TEST_CASE("poly() gives R's orthonormal polynomials, and the same ones for new rows") {
  const ly::Table table({numbers("y", {3, 1, 4, 1, 5}), numbers("year", {2001, 2002, 2003, 2004, 2005})});
  const ly::Design design = design_of({"y ~ poly(year, 2)"}, table);
  CHECK(coefficient_names(design) == Names{"b_Intercept", "b_poly(year, 2)1", "b_poly(year, 2)2"});
  const ly::Matrix later = design.rows_for(ly::Table({numbers("year", {2006})})).x;
  for (int step = -2; step <= 3; ++step) {
    const Numbers row = step == 3 ? row_of(later, 0) : row_of(design.rows().x, step + 2);
    CHECK_THAT(row[1], WithinAbs(step / std::sqrt(10), 1e-13));
    CHECK_THAT(row[2], WithinAbs((step * step - 2) / std::sqrt(14), 1e-13));
  }
  const ly::Matrix uneven = design_of({"y ~ poly(log(x), degree = 7)"}).rows().x;
  for (ly::Index j = 1; j <= 7; ++j) {
    for (ly::Index i = 0; i <= j; ++i) CHECK_THAT(uneven.col(i).dot(uneven.col(j)), WithinAbs(i == j, 1e-9));
  }
  CHECK(row_of(design_of({"y ~ poly(x - 5, 3, raw = TRUE)"}).rows().x, 3) == Numbers{1, -2, 4, -8});
  CHECK(columns_of("g * poly(x, 2) + (poly(x, 2) | s)").back() == "gv:poly(x, 2)2");
  CHECK_THROWS_WITH(columns_of("poly(k, 3)"), mentions("more than 3 distinct values"));
  CHECK_THROWS_WITH(columns_of("poly(x, k)"), mentions("a whole degree"));
  CHECK_THROWS_WITH(columns_of("poly(x, 1e9)"), mentions("from 1 to 10"));
}

TEST_CASE("Numbers with units, or free text, never become a factor unseen") {
  Names times, remarks, delays;
  for (int i = 0; i < 60; ++i) {
    times.push_back(std::to_string(512 + i) + " ms");
    remarks.push_back("about " + std::to_string(i));
    delays.push_back(std::to_string(100 << (i % 4)) + "ms");
  }
  const ly::Table table({numbers("y", Numbers(60, 1)), labels("rt", times), labels("remark", remarks),
                         labels("delay", delays)});
  const auto names_the_cell = mentions("row 1, column \"rt\": \"512 ms\" is not a number");
  for (const char* formula : {"rt ~ 1", "y ~ rt", "y ~ log(rt)", "y ~ (rt | delay)"})
    CHECK_THROWS_WITH(design_of({formula}, table), names_the_cell);
  CHECK_THROWS_WITH(ly::Design({"rt ~ 1"}, table, family_outline(Response::category)), names_the_cell);
  CHECK_THAT(findings(design_of({"y ~ remark"}, table)), mentions("a factor of 60 levels"));
  for (const char* formula : {"y ~ factor(rt)", "y ~ factor(remark)", "y ~ delay + (1 | rt)"})
    CHECK(findings(design_of({formula}, table)).empty());
}

TEST_CASE("New rows are matched by label") {
  const ly::Design design =
      design_of({"y ~ f + factor(k) + k:x + (x | s)"}, example_table(), {.contrasts = {{"f", "sum"}}});
  const ly::Table grid(
      {labels("f", {"c", "c", "b"}), labels("k", {"10", "2", "2"}), numbers("x", {3, 1, 0})});
  const ly::DesignRows typical = design.rows_for(grid, {.ignored = {"s"}});
  CHECK(row_of(typical.x, 0) == Numbers{1, -1, -1, 0, 1, 30});
  CHECK(typical.groups[0].z.isZero());
  CHECK(typical.response.size() == 0);
  CHECK(row_of(design.rows_for(grid, {.unseen = {"s"}}).groups[0].z, 0) == Numbers{1, 3});

  const ly::Table people = grid.with(labels("s", {"9", "2", "9"}));
  CHECK(design.rows_for(people, {.allow_new_levels = true}).groups[0].level == std::vector{3, 1, 3});
  CHECK_THROWS_WITH(design.rows_for(people), mentions("no level \"9\""));
  CHECK_THROWS_WITH(design.rows_for(grid.with(labels("f", {"a", "d", "a"})), {.ignored = {"s"}}),
                    mentions("row 2") && mentions("no level \"d\""));
}

TEST_CASE("A planned design takes responses later") {
  const ly::Design planned =
      ly::Design::planned({"log(rt) ~ x + (1 | s)"}, example_table(), family_outline());
  CHECK(planned.rows().response.size() == 0);
  const ly::Vector values = ly::Vector::LinSpaced(12, -1, 1);
  const ly::Design design = planned.with_response(values);
  CHECK(design_of(design.formulas(), design.data()).rows().response == values);
  CHECK_THROWS_WITH(planned.with_response(ly::Vector(3)), mentions("12 responses"));
}

TEST_CASE("Dropping a term keeps the names of the rest") {
  const auto dropped = [](const std::string& formula, const char* term, const ly::DropOptions& options = {}) {
    return ly::drop_term(Names{formula}, term, options).front();
  };
  CHECK(dropped("y ~ x + k + (1 + x + k || s)", "x") == "y ~ k + (1 + k || s)");
  CHECK(dropped("y ~ x + (0 + x | s)", "x", {.only_variation = true}) == "y ~ x");
  CHECK(dropped("y ~ x + (1 | s)", "1", {.only_variation = true}) == "y ~ x");
  CHECK(dropped("y ~ f * g", "g:f") == "y ~ f * g - g:f");
  CHECK(dropped("y ~ x + k + x:k", "x") == "y ~ x + k + x:k - x");
  CHECK(dropped("y ~ x + (x | s) + (x | g)", "x", {.only_variation = true, .group = "g"}) ==
        "y ~ x + (x | s) + (1 | g)");
  CHECK(ly::drop_term(Names{"y ~ a * b", "a + b ~ x + (x | p | s)"}, "x", {.parameter = "b"}) ==
        Names{"y ~ a * b", "a ~ x + (x | p | s)", "b ~ (1 | p | s)"});
  CHECK_THROWS_WITH(dropped("y ~ side", "sdie"), mentions("did you mean \"side\""));

  const ly::Design design =
      design_of({"y ~ f + g * x + (f | s)"}, example_table(), {.contrasts = {{"f", "sum"}}});
  CHECK(coefficient_names(drop_term(design, family_outline(), "f")) ==
        Names{"b_Intercept", "b_gv", "b_x", "b_gv:x"});
  CHECK_THROWS_WITH(drop_term(design, family_outline(), "x"), mentions("drop its interactions first"));
}

TEST_CASE("scale() standardises each column of a polynomial") {
  const ly::Design plain = design_of({"y ~ poly(x, 2)"}), scaled = design_of({"y ~ scale(poly(x, 2))"});
  CHECK(scaled.coefficient_name(2) == "b_scale(poly(x, 2))2");
  CHECK(scaled.rows().x.rightCols(2).isApprox(std::sqrt(11) * plain.rows().x.rightCols(2)));
  CHECK(scaled.rows_for(example_table().head(2)).x.isApprox(scaled.rows().x.topRows(2)));
}
