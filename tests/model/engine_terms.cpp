#include "lindley/detail/engine/data_sum.hpp"

#include <array>
#include <cmath>
#include <vector>

#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/family/catalogue.hpp"
#include "support/experiment.hpp"
#include "support/matrices.hpp"

using namespace lindley;
using namespace lindley::detail;

namespace {

AnyModel counts_in(const Table& table) {
  return {family_from({"poisson"}), "count ~ x + (cond | subj) + (1 | item)", table};
}

Point random_point(const Population& population) {
  Point point = population.point();
  Rng rng(1);
  for (const LatentLayout::Group& group : population.layout().groups) {
    for (Index e = 0; e < group.effects; ++e) {
      for (Index level = 0; level < group.levels; ++level)
        point.latent[group.at(level, e)] = 0.3 * rng.normal();
    }
  }
  point.latent[1] = 0.2;
  return point;
}

// The information at a point, times that point.
Vector curvature_product(DataEvaluator& data, const Point& point) {
  Vector sums = Vector::Zero(data.curvature_size()), scores = 0 * point.latent, product = scores;
  data.add_curvature(point, scores, sums);
  for (const GroupInformation& group : data.information(sums)) {
    group.add_blocks_product(1, &point.latent[group.group.offset], &product[group.group.offset]);
    group.subtract_cross_product(point.latent.data(), &product[group.group.offset]);
  }
  return product;
}

}  // namespace

TEST_CASE("a term's cells add up to its rows' Poisson log likelihoods, in all and for each level") {
  const AnyModel model = counts_in(experiment(13, 10));
  const Population population(model);
  Point point = random_point(population);
  std::vector<double> draw(model.variables().names.size());
  population.write(point, draw);
  const Vector pointwise = RowScorer(model)(draw);

  const DesignRows& rows = model.design().rows();
  const LatentLayout::Group& primary = population.layout().primary();
  Vector expected = Vector::Zero(primary.stride), by_level = expected;
  for (Index row = 0; row < rows.size; ++row) {
    double mean = draw[0] + draw[1] * rows.x(row, 1);
    for (std::size_t g = 0; g < rows.groups.size(); ++g) {
      for (Index e = 0; e < rows.groups[g].z.cols(); ++e)
        mean +=
            rows.groups[g].z(row, e) * draw[model.variables().groups[g].effect(rows.groups[g].level[row], e)];
    }
    const double count = rows.response[row];
    CHECK_THAT(pointwise[row], WithinAbs(count * mean - std::exp(mean) - log_gamma(count + 1), 1e-11));
    expected[rows.groups[primary.grouping].level[row]] += pointwise[row];
  }
  const auto data = data_terms(model, population.layout()).front().evaluator(population, 1);
  CHECK_THAT(data->evaluate(point), WithinAbs(expected.sum(), 1e-9));
  data->add_by_level(point, population.layout().outer_count(), by_level);
  CHECK(gap(by_level, expected) < 1e-9);
}

TEST_CASE("two terms that share a population are one term with the rows of both") {
  // Each part has all the levels, but its participants meet other items.
  const Table table = experiment(16, 10);
  std::array<std::vector<Index>, 2> parts;
  for (Index row = 0; row < table.rows(); ++row)
    parts[(table["subj"].numbers()[row] <= 8) == (table["item"].numbers()[row] <= 6) ? 1 : 0].push_back(row);
  const AnyModel model = counts_in(table);
  const Population population(model);
  const LatentLayout& layout = population.layout();
  const std::array both{data_terms(counts_in(table.take(parts[0])), layout).front(),
                        data_terms(counts_in(table.take(parts[1])), layout).front()};
  DataSum summed(both, population, 1);
  const auto whole = data_terms(model, layout).front().evaluator(population, 1);

  Point first = random_point(population), second = first;
  CHECK_THAT(summed.evaluate(first), WithinAbs(whole->evaluate(second), 1e-9));
  CHECK(gap(first.latent_derivatives, second.latent_derivatives) < 1e-9);
  Vector of_sum = Vector::Zero(layout.groups[0].stride), of_whole = of_sum;
  summed.add_by_level(first, 0, of_sum);
  whole->add_by_level(first, 0, of_whole);
  CHECK(gap(of_sum, of_whole) < 1e-9);
  const Vector product = curvature_product(*whole, first);
  CHECK(product.norm() > 1);
  CHECK(gap(curvature_product(summed, first), product) < 1e-6);
}
