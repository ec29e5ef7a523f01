#pragma once

#include "lindley/sampler/sample.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/sampler/problems.hpp"
#include "lindley/detail/sampler/ridge.hpp"
#include "lindley/detail/sampler/running_on.hpp"
#include "lindley/draws/convergence.hpp"

namespace lindley {

LINDLEY_INLINE DensityFit::DensityFit(Run run, std::vector<std::string> names, const SamplerOptions& options,
                                      TargetFactory density)
    : density_(std::move(density)), run_(std::move(run)), problems_(detail::sampler_problems(run_, options)) {
  if (names.empty()) {
    for (Index i = 1; i <= run_.values.cols(); ++i) names.push_back("x[" + std::to_string(i) + "]");
  }
  if (const Index extra = run_.values.cols() - std::ssize(names); extra > 0) {
    positions_ = run_.values.rightCols(extra);
    run_.values.conservativeResize(Eigen::NoChange, std::ssize(names));
  }
  draws_ = Draws(std::move(names), std::exchange(run_.values, {}), run_.chains);
  summary_ = summarise(draws_, {.threads = options.threads});
  for (Problem& problem : detail::mode_problems(run_, draws_)) problems_.push_back(std::move(problem));
  for (Problem& problem : convergence_problems(summary_)) problems_.push_back(std::move(problem));

  Warnings failures;
  for (const Problem& problem : problems_) {
    if (problem.severity == Problem::Severity::note) continue;
    summary_.warnings.push_back(problem.finding + " " + problem.advice);
    if (problem.severity == Problem::Severity::failure) failures.push_back(problem.finding);
  }
  if (!failures.empty()) failures.severity = summary_.warnings.severity = Severity::failure;
  draws_ = draws_.with_warnings(std::move(failures));
}

namespace detail {

// No transport opens a density's funnels, so its tails need more bands than a formula's.
inline Modes bands_of_density(Target& target, const Matrix& positions) {
  return cut_into_bands(positions, {0, 5, 20, 80, 250, 750, 920, 980, 995, 1000},
                        [&](std::span<const std::size_t> columns) {
                          Vector middle = positions.col(static_cast<Index>(columns[columns.size() / 2])),
                                 gradient(middle.size());
                          const double log_density = finite_log_density(target, middle, gradient);
                          return Mode{{std::move(middle), log_density}};
                        });
}

}  // namespace detail

LINDLEY_INLINE DensityFit detail::sample_density(const TargetFactory& factory,
                                                 const std::vector<std::string>& names,
                                                 const SamplerOptions& options,
                                                 const TargetFactory& own_copy) {
  Run run = run_chains(factory, options, names.empty() ? all_recorded : std::ssize(names));
  const Index columns = run.values.cols();
  DensityFit fit(std::move(run), names, options, own_copy);
  Allowance allowance{.affordable = affordable_density_gradients, .cheap = affordable_density_gradients / 40};
  while (is_worth_running_on(fit.run(), fit.summary(), fit.problems(), allowance)) {
    run = fit.run();
    run.values.resize(fit.draws().size(), columns);
    run.values.leftCols(fit.draws().values().cols()) = fit.draws().values();
    run.values.rightCols(fit.positions().cols()) = fit.positions();
    if (needs_bands(run, fit.summary(), allowance)) {
      // The first draws seldom reach the end of a funnel, so a second cut follows.
      allowance.least_thin = 8;
      const std::vector<Index> ridge = main_ridge(run, fit.draws());
      const Matrix positions =
          fit.positions()(rows_in_modes(run, ridge), Eigen::seqN(0, fit.positions().cols())).transpose();
      run = with_chains_in(bands_of_density(*factory(1), positions), std::move(run), factory, options, ridge);
    }
    fit = DensityFit(run_twice_as_long(std::move(run), factory, supervision_of(options)), names, options,
                     own_copy);
  }
  return fit;
}

LINDLEY_INLINE bool DensityFit::failed() const {
  return std::any_of(problems_.begin(), problems_.end(),
                     [](const Problem& problem) { return problem.severity == Problem::Severity::failure; });
}

LINDLEY_INLINE Sheet tabulate(const DensityFit& fit) {
  Sheet sheet = tabulate(fit.summary());
  for (const Problem& problem : fit.problems()) {
    if (problem.severity == Problem::Severity::note)
      sheet.notes.push_back(problem.finding + " " + problem.advice);
  }
  return sheet;
}

}  // namespace lindley
