#pragma once

#include "lindley/predict/replicates.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/effect_spread.hpp"
#include "lindley/detail/predict/row_terms.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

// Weights that are not whole, or that sum to millions, can stand for no repeats.
inline bool weights_are_repeats(const Design& design) {
  constexpr double most_rows = 1e6;
  const std::vector<double> weights = mapped(observations(design.rows()), &Observation::weight);
  return std::ranges::all_of(weights, is_count) && total(weights) > 0 && total(weights) <= most_rows;
}

LINDLEY_INLINE std::vector<Index> replicated_rows(const Design& design) {
  std::vector<double> repeats(design.rows().size, 1);
  if (design.family_use().weighted && !design.is_sequential()) {
    const bool are_repeats = weights_are_repeats(design);
    for (Index row = 0; row < design.rows().size; ++row) {
      const double weight = design.rows().observation(row).weight;
      repeats[row] = are_repeats || weight == 0 ? weight : 1;
    }
  }
  for (const Index row : missing_response_rows(design)) repeats[row] = 0;
  std::vector<Index> rows;
  for (Index row = 0; row < design.rows().size; ++row)
    rows.insert(rows.end(), static_cast<std::size_t>(repeats[row]), row);
  if (rows.empty()) throw Error("every row has a weight of zero, so there is nothing to replicate");
  return rows;
}

LINDLEY_INLINE Vector observed_at(const AnyModel& model, std::span<const Index> rows) {
  const Vector all = observed_responses(model);
  return all.size() == 0 ? Vector() : copy_of(mapped(rows, [&](Index row) { return all[row]; }));
}

LINDLEY_INLINE Vector decisions_at(const Design& design, std::span<const Index> rows) {
  if (design.rows().response.size() == 0 || design.family_use().decisions.empty()) return {};
  return copy_of(mapped(rows, [&](Index row) { return design.rows().observation(row).decision; }));
}

LINDLEY_INLINE std::vector<std::string> columns_without_feedback(const Design& design) {
  if (!design.has_state() || !design.plan().state->feedback.empty()) return {};
  const StatePlan& plan = *design.plan().state;
  std::vector<std::string> read, columns;
  for (const Expression& update : plan.updates) append_new(read, names_in(update));
  if (!has_name(read, plan.inputs[StatePlan::response].name) &&
      !has_name(read, plan.inputs[StatePlan::decision].name))
    return {};
  for (const StatePlan::Input& input : std::span(plan.inputs).subspan(StatePlan::decision + 1))
    append_new(columns, names_in(input.source));
  return columns;
}

LINDLEY_INLINE Replicator::Replicator(ModelDraws source, const Outcome& outcome,
                                      const ReplicateOptions& options)
    : source_(std::move(source)),
      outcome_(outcome_function(source_.model(), outcome)),
      options_(options),
      targets_(resolve_targets(source_.design(), options.target, For::these)),
      factors_(targets_.size()),
      size_(options.draws == 0 ? source_.draws().size() : std::min(options.draws, source_.draws().size())),
      of_responses_(outcome == Outcome::observation()),
      rows_(replicated_rows(source_.design())) {
  const Design& design = source_.design();
  if (const Index all = std::ssize(rows_), kept = options.most_rows;
      kept > 0 && all > kept && !design.is_sequential()) {
    // One at random from each stretch, since even steps could keep in time with the conditions.
    Rng rng = Rng(options.seed).stream(4);
    for (Index i = 0; i < kept; ++i)
      rows_[i] = rows_[i * all / kept + rng.below((i + 1) * all / kept - i * all / kept)];
    rows_.resize(kept);
  }
  if (of_responses_ && design.family_use().censored && design.rows().response.size() > 0)
    censoring_.emplace(design, rows_, source_.model().likelihood().support());
  if (options.draws < 0)
    throw Error("draws is " + std::to_string(options.draws) + "; give a count, or 0 for all");
  if (outcome.kind == Outcome::Kind::log_likelihood && source_.design().rows().response.size() == 0) {
    throw Error("a planned design has no responses, so it has no log likelihood");
  }
  for (Index g = 0; g < std::ssize(targets_); ++g) {
    if (targets_[g] == For::population) {
      throw Error(
          "a data set comes from particular participants, not from their average; use the target \"new\"");
    }
    if (targets_[g] == For::new_level) factors_[g] = effect_factors(source_, g);
  }
}

LINDLEY_INLINE int Replicator::chains() const {
  return size_ % source_.draws().chains() == 0 ? source_.draws().chains() : 1;
}

LINDLEY_INLINE std::vector<std::string> Replicator::notes() const {
  std::vector<std::string> notes = origin_notes(source_);
  const Design& design = source_.design();
  notes.push_back(targets_note(design, targets_));
  if (design.family_use().weighted) {
    notes.emplace_back(weights_are_repeats(design) && !design.is_sequential()
                           ? "Each row is repeated as often as its weight says."
                           : "Each row counts once, whatever its weight.");
  }
  if (censoring_)
    notes.emplace_back(
        "Simulated responses are censored as the data were, and each censored response counts as its limit.");
  if (!design.is_sequential()) return notes;
  if (!of_responses_ && design.rows().response.size() > 0) {
    notes.emplace_back("Each row is predicted from the recorded rows before it.");
    return notes;
  }
  notes.emplace_back("Each trial follows from the simulated trials before it.");
  if (const std::vector<std::string> reused = columns_without_feedback(design); !reused.empty()) {
    notes.push_back("The state has no feedback, so replicates reuse the recorded " + joined(reused, " and ") +
                    ", whatever response was simulated. Give it a feedback if that depends on the response.");
  }
  return notes;
}

LINDLEY_INLINE Vector Replicator::variables_of(Index draw, Rng& rng) const {
  Vector values = source_.draws().values().row(draw);
  for (std::size_t g = 0; g < targets_.size(); ++g) {
    const Variables::Group& group = source_.model().variables().groups[g];
    Eigen::Map<Matrix> effects(&values[group.effects], group.levels, group.size);
    if (targets_[g] == For::typical) effects.setZero();
    if (targets_[g] == For::new_level) {
      const Vector degrees = effect_degrees(source_, static_cast<Index>(g));
      effects =
          draw_effects(factors_[g].row(draw).replicate(group.levels, 1),
                       degrees.size() > 0 ? Vector::Constant(group.levels, degrees[draw]).eval() : degrees,
                       group.size, rng);
    }
  }
  // A response in mi() is measured anew, and its mean has no error.
  for (const LatentVariable& latent : source_.design().latents()) {
    if (!is_latent_response(latent) || outcome_.kind == Outcome::Kind::log_likelihood) continue;
    const Variables::Group& group = source_.model().variables().groups[latent.grouping];
    for (double& error : values.segment(group.effects, group.levels))
      error = outcome_.kind == Outcome::Kind::observation ? rng.normal() : 0;
  }
  return values;
}

LINDLEY_INLINE void Replicator::for_each(const Visitor& visit) const {
  const AnyModel& model = source_.model();
  const Design& fitted = model.design();
  const Design design = rows_ == all_positions(fitted.rows().size) ? fitted : fitted.with_rows(rows_);
  const DesignRows& rows = design.rows();
  const std::vector<Observation> all = observations(rows);
  const Matrix curve_data = model.curve_data(rows);
  const std::vector<double> numbers = category_numbers(model);
  const bool has_decisions = of_responses_ && model.likelihood().traits().has_decisions();
  const int members = static_cast<int>(std::min<Index>(thread_count(options_.threads), size_));
  std::deque<FamilyParameters> scratch;
  std::deque<FittedRows> whole_rows;
  for (int member = 0; member < members; ++member) {
    scratch.emplace_back(model);
    if (design.is_sequential() || has_decisions) whole_rows.emplace_back(model, design.data(), rows);
  }
  const Rng streams = Rng(options_.seed).stream(3);
  parallel_for(size_, members, [&](Index replicate, int member) {
    const Index draw = replicate * source_.draws().size() / size_;
    Rng rng = streams.stream(draw);
    const Vector drawn = variables_of(draw, rng);
    const Numbers<const double> variables(drawn);
    Vector values(rows.size), decisions;
    if (whole_rows.empty()) {
      outcome_.evaluate({inputs_at(model, rows, variables), curve_data, all, scratch[member]}, rng,
                        values.data());
    } else if (FittedRows& own = whole_rows[member]; of_responses_) {
      const std::vector<Observation> simulated = own.simulate(variables, rng);
      values = copy_of(mapped(simulated, &Observation::response));
      express_in_numbers(numbers, Numbers<double>(values));
      if (has_decisions) decisions = copy_of(mapped(simulated, &Observation::decision));
    } else {
      if (rows.response.size() > 0) {
        own.at(variables);
      } else {
        own.simulate(variables, rng);
      }
      outcome_.evaluate({own.inputs(), curve_data, all, scratch[member]}, rng, values.data());
    }
    if (censoring_) censoring_->record(values, rng);
    visit(replicate, values, decisions);
  });
}

}  // namespace detail

LINDLEY_INLINE ReplicatedData replicated_data(const ModelDraws& source, const ReplicateOptions& options) {
  const detail::Replicator replicator(source, Outcome::observation(), options);
  const std::vector<Index>& rows = replicator.rows();
  const std::vector<std::string>& labels = source.design().family_use().decisions;
  detail::require_room_for(replicator.size(), std::ssize(rows));
  ReplicatedData data{.response = detail::response_title(source.model()),
                      .observed = detail::observed_at(source.model(), rows),
                      .replicates = Matrix(std::ssize(rows), replicator.size()),
                      .notes = replicator.notes(),
                      .warnings = source.draws().warnings(),
                      .rows = rows,
                      .decision_labels = labels,
                      .observed_decisions = detail::decisions_at(source.design(), rows)};
  if (!labels.empty()) data.decisions.resizeLike(data.replicates);
  replicator.for_each([&](Index replicate, const Vector& values, const Vector& decisions) {
    data.replicates.col(replicate) = values;
    if (decisions.size() > 0) data.decisions.col(replicate) = decisions;
  });
  return data;
}

LINDLEY_INLINE Sheet tabulate(const ReplicatedData& data) {
  Sheet sheet{.key = "replicates",
              .title = "Replicates of " + data.response,
              .notes = data.notes,
              .warnings = data.warnings};
  sheet.rows.resize(static_cast<std::size_t>(data.replicates.rows()));
  const auto add = [&](const SheetColumn& column, const double* values, const double* decisions) {
    sheet.columns.push_back(column);
    if (decisions != nullptr)
      sheet.columns.push_back({column.key + "_decision", column.heading + ", decision"});
    for (std::size_t row = 0; row < sheet.rows.size(); ++row) {
      sheet.rows[row].emplace_back(values[row]);
      if (decisions != nullptr)
        sheet.rows[row].emplace_back(data.decision_labels.at(static_cast<std::size_t>(decisions[row])));
    }
  };
  const bool has_decisions = data.decisions.size() > 0;
  if (data.observed.size() > 0)
    add({"observed", "Observed"}, data.observed.data(),
        has_decisions ? data.observed_decisions.data() : nullptr);
  for (Index r = 0; r < data.replicates.cols(); ++r) {
    add({"replicate_" + std::to_string(r + 1), std::to_string(r + 1)}, data.replicates.col(r).data(),
        has_decisions ? data.decisions.col(r).data() : nullptr);
  }
  return sheet;
}

}  // namespace lindley
