#pragma once

#include "lindley/predict/row_engine.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "lindley/detail/predict/effect_spread.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/predict/row_terms.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"

#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

inline constexpr Index rows_per_piece = 8;
inline constexpr Index most_predicted_values = Index{1} << 29;  // 4 GB

LINDLEY_INLINE DesignRows design_rows_for(const Design& design, const RowOptions& options,
                                          const std::string& slope_in) {
  const Table& table = options.rows ? *options.rows : design.data();
  const std::vector<For> targets = resolve_targets(design, options.target, For::these);
  DesignRows rows = rows_for_targets(
      design, table, targets,
      {.allow_new_levels = options.allow_new_levels,
       .read_response = options.outcome.kind == Outcome::Kind::log_likelihood || design.is_sequential(),
       .slope_in = slope_in});
  keep_own_effects(design, targets, rows);
  supply_common_bounds(design, table, rows);
  return rows;
}

inline RowInputs row_inputs_for(const ModelDraws& source, const RowOptions& options,
                                const OutcomeFunction& outcome, std::optional<DesignRows> rows) {
  const Design& design = source.design();
  std::vector<For> targets = resolve_targets(design, options.target, For::these);
  const bool needs_response = outcome.kind == Outcome::Kind::log_likelihood;
  if (options.rows && !rows) rows = design_rows_for(design, options);
  if (needs_response && (rows ? *rows : design.rows()).response.size() == 0) {
    throw Error("a log likelihood needs the response " + in_quotes(design.response_name()) + " in the rows");
  }
  if (needs_response && rows) {
    const std::vector<Observation> all = observations(*rows);
    for (Index row = 0; row < rows->size; ++row) {
      if (const auto objection = source.model().likelihood().objection(all[row])) {
        throw Error(options.rows->place(row) + ", response " + design.response_name() + ": " + *objection);
      }
    }
  }
  RowInputs::Context context{.scores_responses = needs_response};
  // Residuals from any other target would carry the participants' own effects.
  const bool wants_residuals = !options.ignores_autoregression && !source.is_prior() &&
                               std::ranges::count(targets, For::these) == std::ssize(targets);
  const Table& table = options.rows ? *options.rows : design.data();
  if (follows_sequences(source, outcome, table, rows ? *rows : design.rows(), wants_residuals))
    context.history = table;
  return {source,
          std::move(rows),
          std::move(targets),
          outcome.uses,
          Rng(options.seed).stream(0),
          std::move(context)};
}

// At most `count` evenly spaced rows.
inline Matrix thinned_rows(const Matrix& all, Index count) {
  Matrix kept(std::min(count, all.rows()), all.cols());
  for (Index i = 0; i < kept.rows(); ++i) kept.row(i) = all.row(i * all.rows() / kept.rows());
  return kept;
}

inline void require_weighted_rows(Index rows, std::span<const Index> combination_of_row,
                                  std::span<const double> weight_of_row, Index combinations) {
  const auto is_combination = [&](Index combination) {
    return combination >= 0 && combination < combinations;
  };
  if (std::ssize(combination_of_row) != rows || std::ssize(weight_of_row) != rows ||
      !std::ranges::all_of(combination_of_row, is_combination))
    throw Error("each of the " + counted(rows, "row") + " needs a weight and one of the combinations");
}

LINDLEY_INLINE void append_columns(Matrix& all, const Matrix& more) {
  all.conservativeResize(more.rows(), all.cols() + more.cols());
  all.rightCols(more.cols()) = more;
}

LINDLEY_INLINE void require_room_for(Index draws, Index columns) {
  if (draws * columns <= most_predicted_values) return;
  throw Error(counted(draws, "draw") + " of " + counted(columns, "prediction") +
              " would take over 4 GB; ask for a summary, or for fewer at a time");
}

}  // namespace detail

struct RowEngine::Worker {
  const RowEngine& engine;
  detail::RowInputs::Scratch scratch;
  detail::FamilyParameters family_parameters;
  std::vector<Observation> observations;
  Matrix curve_data;
  Rng rng;

  explicit Worker(const RowEngine& owner)
      : engine(owner),
        scratch(owner.inputs_.scratch()),
        family_parameters(owner.inputs_.source().model()),
        observations(owner.outcome_.uses_row ? owner.draws() : 0),
        rng(owner.rng_) {}

  void move_to(Index row) {
    engine.inputs_.fill(row, scratch);
    rng = engine.rng_.stream(row);
    if (!engine.outcome_.uses_row) return;
    if (engine.curve_data_.size() > 0) curve_data = engine.curve_data_.row(row);
    const Observation next = engine.observation_at(row);
    if (next != observations.front()) std::fill(observations.begin(), observations.end(), next);
  }

  void operator()(const Matrix& inputs, double* results) {
    const auto rows = std::span(observations).first(observations.empty() ? 0 : inputs.rows());
    engine.outcome_.evaluate({inputs, curve_data, rows, family_parameters}, rng, results);
  }

  [[nodiscard]] detail::NormalIntegral integral(Index row, const detail::RowInputs::Scales& scales = {}) {
    return {scratch.inputs, engine.inputs_.varying(), engine.inputs_.varying_factors(row, scales),
            engine.averaged(), std::ref(*this)};
  }

  // One for each thread. A deque, since they must not move.
  static std::deque<Worker> crew(const RowEngine& engine, int size) {
    std::deque<Worker> workers;
    for (int member = 0; member < size; ++member) workers.emplace_back(engine);
    return workers;
  }
};

LINDLEY_INLINE RowEngine::RowEngine(const ModelDraws& source, const RowOptions& options,
                                    std::optional<DesignRows> numbers)
    : RowEngine(source, options, std::move(numbers),
                detail::outcome_function(source.model(), options.outcome)) {}

LINDLEY_INLINE RowEngine::RowEngine(const ModelDraws& source, const RowOptions& options,
                                    std::optional<DesignRows> numbers, detail::OutcomeFunction outcome)
    : outcome_(std::move(outcome)),
      inputs_(detail::row_inputs_for(source, options, outcome_, std::move(numbers))),
      curve_data_(outcome_.uses_row ? source.model().curve_data(inputs_.rows()) : Matrix()),
      per_trial_(options.per_trial),
      rng_(Rng(options.seed).stream(1)),
      threads_(detail::thread_count(options.threads)) {
  if (per_trial_ && outcome_.kind == Outcome::Kind::log_likelihood) {
    throw Error("a log likelihood needs each row's own trials; it cannot be per trial");
  }
  if (inputs_.sequences() && !inputs_.varying().empty()) {
    throw Error(outcome_.description +
                " depends on earlier trials, so it cannot be averaged over the population; use the target "
                "\"new\" or \"typical\"");
  }
  if (options.rows && outcome_.uses_row)
    row_notes_ = detail::notes_on_lacking_terms(source.design(), *options.rows,
                                                outcome_.kind == Outcome::Kind::observation);
  const bool averages = !inputs_.varying().empty() && outcome_.kind != Outcome::Kind::observation;
  if (!averages || has_closed_form()) return;
  scale_nodes_ = detail::student_scale_nodes(inputs_.varying_degrees());
  rule_ = choose_rule();
}

LINDLEY_INLINE std::vector<std::string> RowEngine::notes() const {
  std::vector<std::string> notes = detail::origin_notes(inputs_.source());
  const Design& design = inputs_.source().design();
  notes.push_back(detail::targets_note(design, inputs_.targets()));
  for (std::size_t g = 0; g < inputs_.targets().size(); ++g) {
    const Index unseen = std::ssize(inputs_.rows().groups[g].new_levels);
    if (inputs_.targets()[g] != For::these || unseen == 0) continue;
    notes.push_back("Effects were drawn afresh for " + detail::counted(unseen, "unseen level") + " of " +
                    design.grouping_names()[g] + ".");
  }
  if (per_trial_ && outcome_.uses_row && design.rows().has_trials()) notes.emplace_back("Per trial.");
  detail::append_all(notes, row_notes_);
  if (inputs_.sequences()) {
    notes.emplace_back("Each row is predicted from the recorded rows before it.");
  } else if (design.autoregressive_order() > 0) {
    notes.emplace_back("ar() plays no part: each row is predicted as the first of its series.");
  }
  if (design.family_use().censored && outcome_.uses_row && outcome_.kind != Outcome::Kind::log_likelihood)
    notes.emplace_back("Predictions are of the true value, without censoring.");
  return notes;
}

LINDLEY_INLINE Warnings RowEngine::warnings() const {
  Warnings warnings = inputs_.source().draws().warnings();
  if (rule_ && !rule_->accurate) {
    warnings.push_back(
        "The population average of " + outcome_.description +
        " did not converge: it jumps, is undefined for some participants, or is ruled by extreme "
        "ones. Predict for the typical or a new participant instead.");
  }
  return warnings;
}

LINDLEY_INLINE Observation RowEngine::observation_at(Index row) const {
  Observation result = inputs_.rows().observation(row);
  if (outcome_.kind != Outcome::Kind::log_likelihood) result.response = 0;
  if (per_trial_) result.trials = 1;
  return result;
}

LINDLEY_INLINE bool RowEngine::has_closed_form() const {
  using Shape = detail::OutcomeFunction::Shape;
  const bool is_normal =
      std::ranges::all_of(inputs_.varying_degrees(), [](const Vector& one) { return one.size() == 0; });
  return (outcome_.shape == Shape::linear || (outcome_.shape != Shape::other && is_normal)) &&
         inputs_.varying() == std::vector{outcome_.main_input};
}

LINDLEY_INLINE detail::Averaged RowEngine::averaged() const {
  if (outcome_.kind == Outcome::Kind::log_likelihood) return detail::Averaged::logarithms;
  return outcome_.scale.is_circular ? detail::Averaged::angles : detail::Averaged::numbers;
}

LINDLEY_INLINE detail::Partition<Index> RowEngine::distinct_rows() const {
  const DesignRows& rows = inputs_.rows();
  if (const auto& sequences = inputs_.sequences())
    return {{sequences->order().begin(), sequences->order().end()}, detail::all_positions(rows.size + 1)};
  if (outcome_.kind == Outcome::Kind::observation) {
    return detail::partition_by<Index>(detail::all_positions(rows.size), rows.size);
  }
  detail::RowGroups classes = inputs_.classes();
  if (outcome_.uses_row) {
    detail::split_by_columns(classes, curve_data_);
    detail::split_by_columns(classes, rows.stimulus);
    detail::split_by_columns(classes, Matrix(rows.columns.transpose()));
    for (const auto& [addition, values] : rows.additions) {
      const bool is_recorded = addition.member == &Observation::weight || detail::is_simulated(addition) ||
                               addition.member == &Observation::end;
      if (is_recorded && outcome_.kind != Outcome::Kind::log_likelihood) continue;
      if (!per_trial_ || addition.member != &Observation::trials) detail::split_by_columns(classes, values);
    }
  }
  if (outcome_.kind == Outcome::Kind::log_likelihood) detail::split_by_columns(classes, rows.response);
  return detail::partition_by<Index>(classes.of_row, std::ssize(classes));
}

LINDLEY_INLINE detail::NormalRule RowEngine::choose_rule() const {
  constexpr Index most_rows = 24, most_draws = 32;
  const detail::Partition<Index> distinct = distinct_rows();
  const Index count = std::min(most_rows, distinct.size());
  std::deque<Worker> workers = Worker::crew(*this, static_cast<int>(count));
  std::vector<detail::NormalIntegral> examples;
  const detail::RowInputs::Scales wide = detail::wide_student_scales(inputs_.varying_degrees());
  for (Index i = 0; i < count; ++i) {
    const Index row = distinct[i * (distinct.size() - 1) / std::max<Index>(count - 1, 1)].front();
    workers[i].move_to(row);
    detail::NormalIntegral& example = examples.emplace_back(workers[i].integral(row, wide));
    example.inputs = detail::thinned_rows(example.inputs, most_draws);
    example.factors = detail::thinned_rows(example.factors, most_draws);
  }
  const AnyModel& model = inputs_.source().model();
  const Support& support = model.likelihood().support();
  const bool is_centre = outcome_.kind == Outcome::Kind::mean || outcome_.kind == Outcome::Kind::median;
  const bool is_bounded =
      outcome_.kind == Outcome::Kind::probability || averaged() != detail::Averaged::numbers ||
      (is_centre &&
       (model.likelihood().traits().counts_successes() || support.upper - support.lower < infinity));
  if (!scale_nodes_.empty() && !is_bounded &&
      std::ranges::any_of(examples, detail::grows_faster_than_linearly)) {
    throw Error(outcome_.description +
                " has no population average, since effects with a t distribution give it an infinite mean; "
                "ask for the linear predictor, or use the target \"typical\" or \"new\"");
  }
  return detail::choose_normal_rule(examples);
}

LINDLEY_INLINE void RowEngine::evaluate(Index row, Worker& worker, Vector& results) const {
  using Shape = detail::OutcomeFunction::Shape;
  worker.move_to(row);
  if (rule_ && !scale_nodes_.empty()) {
    detail::RunningAverage average(draws(), averaged());
    for (const detail::ScaleNode& node : scale_nodes_)
      average.add(detail::integrate(worker.integral(row, node.scales), *rule_), node.weights);
    results = average.result();
    return;
  }
  if (rule_) {
    results = detail::integrate(worker.integral(row), *rule_);
    return;
  }
  Matrix& inputs = worker.scratch.inputs;
  const std::vector<int>& varying = inputs_.varying();
  if (!varying.empty() && outcome_.kind == Outcome::Kind::observation) {
    // An observation from the population is one from a participant of its own.
    const auto scales = detail::mapped(inputs_.varying_degrees(), [&](const Vector& degrees) {
      return detail::draw_student_scales(degrees, worker.rng);
    });
    const Matrix effects =
        detail::draw_with_factors(inputs_.varying_factors(row, scales), std::ssize(varying), worker.rng);
    for (Index i = 0; i < effects.cols(); ++i) inputs.col(varying[i]) += effects.col(i);
  } else if (!varying.empty() && outcome_.shape != Shape::linear) {
    const Vector variance = inputs_.varying_factors(row).col(0).cwiseAbs2();
    auto input = inputs.col(outcome_.main_input).array();
    if (outcome_.shape == Shape::exponential) input += variance.array() / 2;
    if (outcome_.shape == Shape::probit) input /= (1 + variance.array()).sqrt();
  }
  results.resize(draws());
  worker(inputs, results.data());
}

LINDLEY_INLINE void RowEngine::for_each_row(const Visitor& visit) const {
  const detail::Partition<Index> distinct = distinct_rows();
  // A thread that enters a sequence in its middle must first run through the rows before.
  const Index size = rule_ ? 1 : detail::rows_per_piece * (inputs_.sequences() ? 32 : 1);
  const Index pieces = (distinct.size() + size - 1) / size;
  const int members = static_cast<int>(std::min<Index>(threads_, pieces));
  std::deque<Worker> workers = Worker::crew(*this, members);
  std::vector<Vector> results(workers.size());
  detail::parallel_for(pieces, members, [&](Index piece, int member) {
    for (Index i = piece * size; i < std::min(distinct.size(), (piece + 1) * size); ++i) {
      evaluate(distinct[i].front(), workers[member], results[member]);
      visit(distinct[i], results[member], member);
    }
  });
}

LINDLEY_INLINE void RowEngine::for_each_row_in_turn(const Visitor& visit) const {
  const detail::Partition<Index> distinct = distinct_rows();
  // Each thread would have to run through every sequence.
  detail::Team team(inputs_.sequences() ? 1 : static_cast<int>(std::min<Index>(threads_, distinct.size())));
  std::deque<Worker> workers = Worker::crew(*this, team.size());
  std::vector<Vector> batch(team.size() == 1 ? 1 : 2 * detail::rows_per_piece * team.size());
  for (Index first = 0; first < distinct.size(); first += std::ssize(batch)) {
    const Index count = std::min<Index>(std::ssize(batch), distinct.size() - first);
    team.run(count,
             [&](Index i, int member) { evaluate(distinct[first + i].front(), workers[member], batch[i]); });
    for (Index i = 0; i < count; ++i) visit(distinct[first + i], batch[i], 0);
  }
}

LINDLEY_INLINE Matrix RowEngine::matrix() const {
  detail::require_room_for(draws(), rows());
  Matrix result(draws(), rows());
  for_each_row([&](std::span<const Index> rows, const Vector& values, int) {
    for (const Index row : rows) result.col(row) = values;
  });
  return result;
}

LINDLEY_INLINE Matrix RowEngine::weighted_sums(std::span<const Index> combination_of_row,
                                               std::span<const double> weight_of_row,
                                               Index combinations) const {
  detail::require_weighted_rows(rows(), combination_of_row, weight_of_row, combinations);
  detail::require_room_for(draws(), combinations);
  Matrix sums = Matrix::Zero(draws(), combinations);
  if (outcome_.shape == detail::OutcomeFunction::Shape::linear && !inputs_.has_new_levels() &&
      !inputs_.sequences() && outcome_.main_input < std::ssize(inputs_.source().design().predictors())) {
    const detail::Partition<Index> members = detail::partition_by<Index>(combination_of_row, combinations);
    Vector work = Vector::Zero(inputs_.source().draws().values().cols());
    for (Index combination = 0; combination < combinations; ++combination) {
      sums.col(combination) =
          inputs_.weighted_sum(outcome_.main_input, members[combination], weight_of_row, work);
    }
    return sums;
  }
  for_each_weighted(combination_of_row, weight_of_row, combinations,
                    [&](Index combination, double weight, const Vector& values) {
                      sums.col(combination) += weight * values;
                    });
  return sums;
}

LINDLEY_INLINE Matrix RowEngine::mean_directions(std::span<const Index> combination_of_row,
                                                 std::span<const double> weight_of_row,
                                                 Index combinations) const {
  detail::require_weighted_rows(rows(), combination_of_row, weight_of_row, combinations);
  detail::require_room_for(draws(), 3 * combinations);
  std::vector averages(combinations, detail::RunningAverage(draws(), detail::Averaged::angles));
  for_each_weighted(combination_of_row, weight_of_row, combinations,
                    [&](Index combination, double weight, const Vector& values) {
                      averages[combination].add(values, weight);
                    });
  Matrix directions(draws(), combinations);
  for (Index c = 0; c < combinations; ++c) directions.col(c) = averages[c].result();
  return directions;
}

// Rows that share their draws and their combination come once, with the sum of their weights.
LINDLEY_INLINE void RowEngine::for_each_weighted(
    std::span<const Index> combination_of_row, std::span<const double> weight_of_row, Index combinations,
    const std::function<void(Index combination, double weight, const Vector& draws)>& add) const {
  std::vector<double> pending(static_cast<std::size_t>(combinations));
  for_each_row_in_turn([&](std::span<const Index> rows, const Vector& values, int) {
    for (const Index row : rows) pending[combination_of_row[row]] += weight_of_row[row];
    for (const Index row : rows) {
      const double weight = std::exchange(pending[combination_of_row[row]], 0);
      if (weight != 0) add(combination_of_row[row], weight, values);
    }
  });
}

}  // namespace lindley
