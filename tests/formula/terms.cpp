#include "lindley/formula/design.hpp"

#include <cmath>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/family/catalogue.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

Table uneven_rows() {
  std::vector<double> x, y, group;
  for (int i = 0; i < 40; ++i) {
    x.push_back(i * i / 100.0);
    y.push_back(std::sin(i));
    group.push_back(i % 4);
  }
  return {{"x", x}, {"y", y}, {"g", group}};
}

Design design_of(const std::string& formula, const std::string& family = "normal") {
  return {{formula}, uneven_rows(), family_from({family})};
}

}  // namespace

TEST_CASE("bs() without inner knots gives Bernstein's polynomials, and ns() is straight beyond its data") {
  const Design cubic = design_of("y ~ bs(x)");
  for (Index row = 0; row < 40; ++row) {
    const double t = square(static_cast<double>(row) / 39);
    CHECK_THAT(cubic.rows().x(row, 1), WithinAbs(3 * t * (1 - t) * (1 - t), 1e-11));
    CHECK_THAT(cubic.rows().x(row, 3), WithinAbs(t * t * t, 1e-11));
  }
  const Design natural = design_of("y ~ ns(x, df = 4)");
  const Matrix near = natural.rows_for({{"x", {15.21 - 1e-3, 15.21, 15.21 + 1e-3, 30.0}}}).x;
  const Matrix slopes = natural.rows_for({{"x", {15.21, 30.0}}}, {.slope_in = "x"}).x;
  CHECK((near.row(0) - 2 * near.row(1) + near.row(2)).norm() < 1e-10);
  CHECK((near.row(3) - near.row(1) - (30 - 15.21) * slopes.row(0)).norm() < 1e-9);
  CHECK((slopes.row(0) - slopes.row(1)).norm() < 1e-12);
}

TEST_CASE("a smooth's effects are centred, and their squares add up to its roughness") {
  const Design design = design_of("y ~ s(x, k = 7)");
  CHECK(design.coefficient_name(1) == "bs_sx_1");
  CHECK(design.sd_name(0, 0) == "sds_sx_1");
  CHECK_FALSE(design.is_grouped());
  CHECK(design.rows().groups[0].z.colwise().sum().norm() < 1e-9);
  std::vector<double> grid(4001);
  for (std::size_t i = 0; i < grid.size(); ++i) grid[i] = 15.21 * static_cast<double>(i) / 4000;
  const Matrix slopes = design.rows_for({{"x", grid}}, {.slope_in = "x"}).groups[0].z;
  const Matrix bends = slopes.bottomRows(4000) - slopes.topRows(4000);
  const Matrix roughness = bends.transpose().lazyProduct(bends);
  CHECK((roughness / roughness(0, 0) - Matrix::Identity(5, 5)).norm() < 1e-3);
}

TEST_CASE("terms that cannot be served are named") {
  CHECK_THROWS_WITH(design_of("y ~ s(g)"), mentions("s(g) needs 10 distinct values"));
  CHECK_THROWS_WITH(design_of("y ~ gp(x)"), mentions("gp() is not supported"));
  CHECK_THROWS_WITH(design_of("y ~ (1 | mm(g, x))"), mentions("mm() is not supported"));
  CHECK_THROWS_WITH(design_of("y ~ mo(x)"), mentions("whole numbers"));
  CHECK_THROWS_WITH(design_of("y ~ mi(x)"), mentions("x | mi() ~ 1"));
  CHECK_THROWS_WITH(design_of("y ~ cs(x)"), mentions("ordinal"));
  CHECK_THROWS_WITH(design_of("y ~ (1 | gr(g, by = x > 5))"), mentions("one level for each group"));
  CHECK_THROWS_WITH(design_of("x ~ y", "wiener"), mentions("dec("));
  CHECK_THROWS_WITH(design_of("y | cens(g) ~ x"), mentions("row 4"));
}
