#pragma once

#include "lindley/sampler/custom_model.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

LINDLEY_INLINE CustomModel::CustomModel(const std::vector<Unknown>& unknowns,
                                        std::function<double(const Values&, const Slopes&)> with_gradient,
                                        Generator generate)
    : space_(unknowns), with_gradient_(std::move(with_gradient)), generate_(std::move(generate)) {}

LINDLEY_INLINE double CustomModel::call(Scratch& scratch, detail::DensityRecord* record,
                                        bool for_gradient) const {
  if (record != nullptr) record->begin(left_out_);
  scratch.slopes.setZero(scratch.values.size());
  if (forward_) return call_forward(scratch, record, for_gradient);
  if (reverse_) return call_reverse(scratch, record, for_gradient);
  return with_gradient_({space_, scratch.values.data(), record}, {space_, scratch.slopes.data()});
}

LINDLEY_INLINE double CustomModel::call_forward(Scratch& scratch, detail::DensityRecord* record,
                                                bool for_gradient) const {
  const Index size = scratch.values.size();
  scratch.duals.assign(scratch.values.data(), scratch.values.data() + size);
  Differentiated result;
  for (Index first = 0; first < (for_gradient ? size : 1); first += Differentiated::size) {
    if (first > 0 && record != nullptr) record->begin(left_out_);
    const Index count = std::min<Index>(Differentiated::size, size - first);
    for (Index i = 0; i < count; ++i) scratch.duals[first + i].partials[i] = 1;
    result = forward_({space_, scratch.duals.data(), record});
    for (Index i = 0; i < count; ++i) {
      scratch.slopes[first + i] = result.partials[i];
      scratch.duals[first + i].partials[i] = 0;
    }
  }
  return result.value;
}

LINDLEY_INLINE double CustomModel::call_reverse(Scratch& scratch, detail::DensityRecord* record,
                                                bool for_gradient) const {
  const Index size = scratch.values.size();
  scratch.tape.begin(size);
  scratch.taped.resize(size);
  // Constants leave nothing on the tape.
  for (Index i = 0; i < size; ++i) {
    scratch.taped[i] =
        for_gradient ? Reverse::variable(scratch.values[i], scratch.tape, i) : Reverse(scratch.values[i]);
  }
  const Reverse result = reverse_({space_, scratch.taped.data(), record});
  result.gradient({scratch.slopes.data(), scratch.taped.size()});
  return result.value;
}

LINDLEY_INLINE double CustomModel::log_density(const Vector& position, Vector& gradient,
                                               Scratch& scratch) const {
  const double log_jacobian = space_.constrain(position, scratch.values);
  const double value = call(scratch, left_out_ ? &scratch.record : nullptr, true);
  gradient.resize(dimension());
  space_.pull_back(position, scratch.values, scratch.slopes, gradient);
  return value + log_jacobian;
}

LINDLEY_INLINE double CustomModel::evaluate(const Vector& position, Scratch& scratch, Rng* rng) const {
  const double log_jacobian = space_.constrain(position, scratch.values);
  const double value = call(scratch, &scratch.record, false) + log_jacobian;
  if (!std::isfinite(value)) return value;  // the function may have returned early
  if (generate_ && rng != nullptr) generate_({space_, scratch.values.data(), &scratch.record}, *rng);
  scratch.record.finish();
  return value;
}

LINDLEY_INLINE std::optional<CustomModel> CustomModel::without(Index observation) const {
  if (with_gradient_ || left_out_) return std::nullopt;
  CustomModel rest = *this;
  rest.left_out_ = observation;
  return rest;
}

LINDLEY_INLINE Vector CustomModel::constrain(const Vector& position) const {
  Vector values;
  space_.constrain(position, values);
  return values;
}

LINDLEY_INLINE Matrix CustomModel::unconstrain(const Draws& draws) const {
  std::vector<const double*> columns;
  columns.reserve(names().size());
  for (const std::string& name : names()) columns.push_back(&draws.values()(0, draws.position(name)));
  Matrix positions(draws.size(), dimension());
  Vector values(std::ssize(columns));
  for (Index draw = 0; draw < draws.size(); ++draw) {
    for (Index i = 0; i < values.size(); ++i) values[i] = columns[i][draw];
    const Vector position = space_.unconstrain(values);
    for (Index i = 0; i < position.size(); ++i) positions(draw, i) = position[i];
  }
  return positions;
}

LINDLEY_INLINE Vector CustomModel::partial_position(const std::map<std::string, double>& values) const {
  return space_.unconstrain(space_.values_by_name(values));
}

LINDLEY_INLINE CustomFit::CustomFit(DensityFit parameters, const Draws& kept, SamplerOptions settings,
                                    std::shared_ptr<const CustomModel> model)
    : DensityFit(std::move(parameters)),
      all_draws_(DensityFit::draws()),
      all_summary_(DensityFit::summary()),
      settings_(std::move(settings)),
      model_(std::move(model)) {
  // These belong to the run that has ended.
  settings_.progress = {};
  settings_.checkpoint = {};
  settings_.stop = {};
  if (kept.names().empty()) return;
  if (kept.size() != all_draws_.size()) throw Error("kept quantities need a value for each draw");
  std::vector<std::string> names = all_draws_.names();
  detail::append_all(names, kept.names());
  Matrix values(kept.size(), std::ssize(names));
  values << all_draws_.values(), kept.values();
  all_draws_ =
      Draws(std::move(names), std::move(values), all_draws_.chains()).with_warnings(all_draws_.warnings());
  detail::append_all(all_summary_.rows,
                     summarise(all_draws_, {.variables = kept.names(), .threads = settings_.threads}).rows);
}

LINDLEY_INLINE const CustomModel& CustomFit::model() const {
  if (!model_) throw Error("this needs the fit's model, which no file can hold; pass it to load_custom_fit");
  return *model_;
}

namespace detail {

LINDLEY_INLINE void for_each_record(const CustomModel& model, const Matrix& positions,
                                    std::optional<std::uint64_t> seed, int threads,
                                    const std::function<void(Index, const DensityRecord&)>& take) {
  // The stream is none that the sampler used.
  const Rng streams = Rng(seed.value_or(0)).stream(~std::uint64_t{7});
  const auto visit = [&](Index row, CustomModel::Scratch& scratch) {
    Rng rng = streams.stream(static_cast<std::uint64_t>(row));
    if (!std::isfinite(model.evaluate(positions.row(row), scratch, seed ? &rng : nullptr)))
      throw Error("the log density is not finite at one of its own draws; have its data changed?");
    take(row, scratch.record);
  };
  CustomModel::Scratch first;
  visit(0, first);
  std::vector scratches(thread_count(threads), first);
  parallel_for(positions.rows() - 1, threads, [&](Index i, int member) { visit(i + 1, scratches[member]); });
}

inline std::vector<std::string> names_of_kept(const CustomModel& model, const DensityRecord& record) {
  std::vector<std::string> names =
      mapped(record.kept_order(), [&](Index place) { return record.kept_name(place); });
  DistinctTexts taken(model.names());
  for (const std::string& name : names) {
    if (!taken.add(name).is_new) {
      throw Error(in_quotes(name) +
                  " is kept twice, or is a parameter; give it another name, or the number of an element");
    }
  }
  return names;
}

// So that a mistake in what is kept or observed costs no sampling.
inline void try_marks(const CustomModel& model, const SamplerOptions& options) {
  const Vector given = model.partial_position(options.init);
  CustomModel::Scratch scratch;
  Rng rng(options.seed);
  try {
    if (std::isfinite(model.evaluate(given.array().isNaN().select(0.1, given), scratch, &rng)))
      names_of_kept(model, scratch.record);
  } catch (const std::domain_error&) {  // the user never chose this point
  } catch (const std::overflow_error&) {
  }
}

inline Draws kept_draws(const CustomModel& model, const DensityFit& fit, const SamplerOptions& options) {
  std::vector<std::string> names;
  std::vector<Index> order;
  for_each_record(model, fit.positions().topRows(1), options.seed, 1,
                  [&](Index, const DensityRecord& record) {
                    names = names_of_kept(model, record);
                    order = record.kept_order();
                  });
  if (names.empty()) return {};
  Matrix values(fit.draws().size(), std::ssize(names));
  for_each_record(model, fit.positions(), options.seed, options.threads,
                  [&](Index draw, const DensityRecord& record) {
                    if (options.stop.stop_requested()) throw Cancelled();
                    for (Index i = 0; i < values.cols(); ++i) values(draw, i) = record.kept()[order[i]];
                  });
  return {std::move(names), std::move(values), fit.draws().chains()};
}

}  // namespace detail

LINDLEY_INLINE CustomFit sample(const CustomModel& model, const SamplerOptions& options) {
  validate(options);
  detail::try_marks(model, options);
  DensityFit fit = sample<CustomModel>(model, options);
  const Draws kept = detail::kept_draws(model, fit, options);
  return {std::move(fit), kept, options, std::make_shared<const CustomModel>(model)};
}

LINDLEY_INLINE Sheet tabulate(const CustomFit& fit) {
  Sheet sheet = tabulate(fit.parameters());
  sheet.rows = tabulate(fit.summary()).rows;
  return sheet;
}

}  // namespace lindley
