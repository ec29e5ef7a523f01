#include "lindley/plot/study.hpp"

#include <cmath>

#include "figure_checks.hpp"
#include "lindley/study/run.hpp"

using namespace lindley;

TEST_CASE("a study's curves run along the size that varies, with a series for each other") {
  Study study{
      .conditions = {}, .replicates = 40, .replicate = [](Index condition, Rng rng, const StopToken&) {
        const bool hit = rng.uniform() < 0.2 * static_cast<double>(condition + 1);
        return ReplicateResult{.measures = {{"power", hit ? 1.0 : 0.0}, {"width", rng.uniform()}}};
      }};
  for (const double trials : {5, 10}) {
    for (const double participants : {20, 40})
      study.conditions.push_back({{"participants", participants}, {"items", 8}, {"trials", trials}});
  }
  const StudySummary found = summary(run_study(study));
  const Figure figure = plot_study_curves(found, {.goal = 0.8});
  CHECK(figure.facets.size() == 1);
  const FigureRows points(figure, {{"mark", "mean"}, {"series", "trials 10"}});
  CHECK(points.all("x") == std::vector<double>{20, 40});
  CHECK(points.all("y")[1] == found["power"][3].mean);
  CHECK(points.all("lower")[0] == found["power"][2].interval.lower);
  check_picture(figure);
  check_picture(plot_study_curves(found, {.measures = {"width"}, .along = "trials"}));
  CHECK_THROWS_WITH(plot_study_curves(found, {.measures = {"powr"}}), mentions("did you mean"));
}

TEST_CASE("only ranks that are not uniform leave their band") {
  const Study study{
      .replicates = 300, .replicate = [](Index, Rng rng, const StopToken&) {
        return ReplicateResult{.measures = {{"rank(right)", rng.uniform()}, {"rank(wrong)", rng.beta(1, 2)}}};
      }};
  const Figure figure = plot_study(summary(run_study(study)));
  for (const std::string name : {"right", "wrong"}) {
    const std::vector<double> ranks = FigureRows(figure, {{"facet", name}, {"mark", "ranks"}}).all("y");
    const std::vector<double> upper = FigureRows(figure, {{"facet", name}, {"mark", "chance"}}).all("upper");
    CHECK(std::equal(ranks.begin(), ranks.end(), upper.begin(), std::less_equal()) == (name == "right"));
  }
  check_picture(figure);
}
