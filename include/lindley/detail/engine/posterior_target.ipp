#pragma once

#include "lindley/detail/engine/posterior_target.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/special.hpp"
#include "lindley/detail/engine/row_parameters.hpp"
#include "lindley/detail/engine/start.hpp"
#include "lindley/detail/engine/transport/level_sweeps.hpp"
#include "lindley/detail/sampler/optimise.hpp"

namespace lindley::detail {

LINDLEY_INLINE PosteriorTarget::PosteriorTarget(std::shared_ptr<const Posterior> posterior, int threads,
                                                const std::map<std::string, double>& starting_values)
    : posterior_(std::move(posterior)),
      threads_(threads),
      population_(posterior_->population()),
      scales_(Vector::Zero(population_.scale_count())),
      data_(posterior_->evaluator(threads)),
      transport_(posterior_->population().layout(), posterior_->transported_groups()),
      point_(population_.point()) {
  if (learns()) fitted_ = observed_ = empty_window();
  for (Index g = 0; learns() && !posterior_->products() && g < posterior_->transported_groups(); ++g)
    level_modes_.emplace_back(posterior_->population().layout(), g);
  const Variables& variables = population_.model().variables();
  if (!starting_values.empty()) starting_values_.assign(variables.names.size(), not_a_number);
  for (const auto& [name, value] : starting_values) {
    starting_values_[position_of_variable(variables, name)] = value;
  }
}

// Where all is integrated out or constant, the sampler gets a standard normal to turn on.
LINDLEY_INLINE Index PosteriorTarget::dimension() const {
  return std::max<Index>(population_.dimension(), 1) + transport_.dimension();
}

// A normal likelihood is its own approximation, so only a large metric needs the longer warm-up.
LINDLEY_INLINE Index PosteriorTarget::usual_warmup() const {
  const bool is_quick = posterior_->method() == Method::partly_collapsed && dense_dimension() <= 25;
  return is_quick ? 150 : Target::usual_warmup();
}

// Returns the log prior of the position.
LINDLEY_INLINE double PosteriorTarget::move_to(const Vector& position) {
  const double log_prior = population_.evaluate(position.data(), point_);
  return learns() ? log_prior + transport_.forward(position.data() + dense_dimension(), point_) : log_prior;
}

LINDLEY_INLINE double PosteriorTarget::log_density(const Vector& position, Vector& gradient) {
  double total = move_to(position);
  total += data_->evaluate(point_);
  if (learns()) transport_.pull_back(point_, gradient.data() + dense_dimension());
  population_.pull_back(point_, gradient.data());
  if (population_.dimension() > 0) return total;
  gradient[0] = -position[0];
  return total - 0.5 * position[0] * position[0] - log_sqrt_two_pi;
}

LINDLEY_INLINE int PosteriorTarget::jump_between_level_modes(Vector& position, bool is_reversed, Rng& rng) {
  // Where no level is known to have two modes, a look now and then is enough.
  const bool looks = rng.below(16) == 0;
  int spent = 0;
  for (std::size_t g = 0; g < level_modes_.size(); ++g) {
    const LevelModes& modes = level_modes_[is_reversed ? level_modes_.size() - 1 - g : g];
    if (!looks && modes.empty()) continue;
    if (spent == 0) move_to(position);
    spent += modes.jump(*data_, point_, rng);
  }
  if (spent > 0) transport_.invert(point_, position.data() + dense_dimension());
  return spent;
}

LINDLEY_INLINE int PosteriorTarget::jump(Vector& position, JumpEffort effort, Rng& rng) {
  if (level_modes_.empty()) return 0;
  int spent = effort.may_leave && effort.is_reversed ? jump_between_level_modes(position, true, rng) : 0;
  if (effort.sweeps > 0) {
    const LatentLayout::Group& group = population_.layout().primary();
    move_to(position);
    spent += redraw_primary_levels(*data_, transport_, point_, position.tail(group.levels * group.effects),
                                   effort.sweeps, rng);
  }
  if (effort.may_leave && !effort.is_reversed) spent += jump_between_level_modes(position, false, rng);
  return spent;
}

LINDLEY_INLINE void PosteriorTarget::explore(Vector& position, Rng& rng) {
  if (level_modes_.empty()) return;
  move_to(position);
  bool has_moved = false;
  for (LevelModes& modes : level_modes_) has_moved = modes.search(*data_, point_, rng) || has_moved;
  if (has_moved) transport_.invert(point_, position.data() + dense_dimension());
}

LINDLEY_INLINE std::unique_ptr<Target> PosteriorTarget::twin() const {
  return std::make_unique<PosteriorTarget>(posterior_, threads_);
}

LINDLEY_INLINE void PosteriorTarget::adopt(Target& twin, Vector& position) {
  if (!learns()) return;
  auto& other = dynamic_cast<PosteriorTarget&>(twin);
  other.move_to(position);
  transport_.invert(other.point_, position.data() + dense_dimension());
}

LINDLEY_INLINE Index PosteriorTarget::recorded_size() const {
  return std::ssize(population_.model().variables().names);
}

LINDLEY_INLINE void PosteriorTarget::record(const Vector& position, Rng& rng, std::span<double> values) {
  move_to(position);
  data_->complete(point_, rng);
  population_.write(point_, values);
}

LINDLEY_INLINE Vector PosteriorTarget::position_of(std::span<const double> draw) {
  Vector position = Vector::Zero(dimension());
  population_.read(draw, position.data());
  if (learns()) {
    population_.evaluate(position.data(), point_);
    population_.read_effects(draw, point_);
    transport_.invert(point_, position.data() + dense_dimension());
  }
  return position;
}

// Like a recorded draw, but what is integrated out stays at its guess.
LINDLEY_INLINE std::vector<double> PosteriorTarget::sampled_values(const Vector& position) {
  std::vector<double> draw(recorded_size());
  move_to(position);
  population_.write(point_, draw);
  return draw;
}

LINDLEY_INLINE Vector PosteriorTarget::with_starting_values(const Vector& position) {
  if (starting_values_.empty()) return position;
  std::vector<double> draw = sampled_values(position);
  for (std::size_t i = 0; i < draw.size(); ++i) {
    if (!std::isnan(starting_values_[i])) draw[i] = starting_values_[i];
  }
  try {
    return position_of(draw);
  } catch (const Error& error) {
    throw Error(std::string("in the starting values, ") + error.what());
  }
}

LINDLEY_INLINE int PosteriorTarget::usual_starts() const { return usual_starts_of(population_.model()); }

// A curve that can pass through every response has a density without bound, as their spread goes to zero.
LINDLEY_INLINE bool PosteriorTarget::may_be_funnel() const {
  const AnyModel& model = population_.model();
  return model.wiring().curve && model.design().rows().size <= dense_dimension();
}

LINDLEY_INLINE Vector PosteriorTarget::rough_start(int number, Rng& rng) {
  restore({});
  Vector position = Vector::Zero(dimension());
  position.head(population_.dimension()) = rough_coordinates(population_, number, rng);
  return number == 0 ? with_starting_values(position) : position;
}

// With effects, an optimum is only ever rough, and single precision finds it as well.
LINDLEY_INLINE Optimum PosteriorTarget::settle_quickly(Vector position, bool explores) {
  set_precision(learns() ? Precision::single : Precision::full);
  Optimum optimum = settle(*this, population_, std::move(position), explores);
  set_precision(Precision::full);
  return optimum;
}

LINDLEY_INLINE Optimum PosteriorTarget::seek_optimum(int number, const Vector& best, Rng& rng) {
  Vector position = rough_start(number, rng);
  borrow_from_best(*this, number, best, position, rng);
  return settle_quickly(std::move(position), number == start_with_large_sds);
}

LINDLEY_INLINE std::vector<Vector> PosteriorTarget::mirror_starts(const Vector& known, bool is_only_one,
                                                                  Rng& rng) {
  if (is_only_one && usual_starts() <= starts_of_a_dear_curve) return {};
  return mirror_images(posterior_->population(), known, rng);
}

LINDLEY_INLINE Optimum PosteriorTarget::seek_from(Vector position) {
  restore({});
  position.tail(transport_.dimension()).setZero();
  return settle_quickly(std::move(position), false);
}

LINDLEY_INLINE Optimum PosteriorTarget::seek_shoulder(const Optimum& mode, Rng& rng) {
  return find_shoulder(*this, population_, mode, rough_start(start_with_large_sds, rng));
}

LINDLEY_INLINE Vector PosteriorTarget::start(const Optimum& mode, bool takes_users_start, Rng& rng) {
  Vector position = mode.position;
  if (dense_dimension() <= largest_automatic_dense_block) rescale_covariances(position);
  Vector own_effects = position;
  for (double& z : own_effects.tail(transport_.dimension())) z = rng.normal();
  position =
      disperse(*this, approach(*this, position, own_effects, 10 + static_cast<double>(dimension())), rng);
  return takes_users_start ? with_starting_values(position) : position;
}

LINDLEY_INLINE void PosteriorTarget::rescale_covariances(Vector& position) {
  const Matrix precision = curvature(*this, position, dense_dimension());
  const std::vector<double> draw = sampled_values(position);
  scales_ = population_.estimate_scales(position, precision);
  population_.rescale(scales_);
  position = position_of(draw);
  observe(position);
  refit(position);
}

LINDLEY_INLINE std::string PosteriorTarget::explain_failure(const Vector& position) {
  return impossible_row(population_.model(), sampled_values(position))
      .value_or("the log density or its gradient is not finite there");
}

LINDLEY_INLINE PosteriorTarget::Window PosteriorTarget::empty_window() const {
  const Vector latent = Vector::Zero(population_.layout().size);
  return {0, Vector::Zero(dense_dimension()), latent, latent, Vector::Zero(data_->curvature_size())};
}

LINDLEY_INLINE void PosteriorTarget::observe(const Vector& position) {
  if (!learns()) return;
  move_to(position);
  observed_.count += 1;
  observed_.coordinates += position.head(dense_dimension());
  observed_.latent += point_.latent;
  data_->add_curvature(point_, observed_.scores, observed_.curvature);
}

LINDLEY_INLINE void PosteriorTarget::fit_transport() {
  const LatentLayout& layout = population_.layout();
  if (fitted_.count == 0) return transport_.set_approximation(empty_approximation(layout));
  Point centre = population_.point();
  const Vector coordinates = fitted_.coordinates / fitted_.count;
  population_.evaluate(coordinates.data(), centre);
  centre.latent = fitted_.latent / fitted_.count;
  transport_.set_approximation(
      approximate(layout, centre, data_->information(fitted_.curvature), fitted_.scores / fitted_.count));
}

LINDLEY_INLINE void PosteriorTarget::refit(Vector& position) {
  if (observed_.count == 0) return;
  move_to(position);
  fitted_ = std::exchange(observed_, empty_window());
  fit_transport();
  transport_.invert(point_, position.data() + dense_dimension());
}

LINDLEY_INLINE std::vector<double> PosteriorTarget::learnt() const {
  StateArchive archive;
  Vector scales = scales_;
  archive(scales);
  for (Window window : {fitted_, observed_}) window.exchange(archive);
  for (LevelModes modes : level_modes_) modes.exchange(archive);
  return archive.saved();
}

LINDLEY_INLINE void PosteriorTarget::Window::exchange(StateArchive& archive) {
  archive(count);
  for (Vector* sums : {&coordinates, &latent, &scores, &curvature}) {
    const Index size = sums->size();
    if (count > 0) archive(*sums);
    StateArchive::require(sums->size() == size);
  }
}

// Nothing that is learnt gives the first coordinates.
LINDLEY_INLINE void PosteriorTarget::restore(std::span<const double> learnt) {
  scales_.setZero();
  if (learns()) fitted_ = observed_ = empty_window();
  for (LevelModes& modes : level_modes_) modes.clear();
  if (!learnt.empty()) {
    StateArchive archive(learnt);
    archive(scales_);
    fitted_.exchange(archive);
    observed_.exchange(archive);
    for (LevelModes& modes : level_modes_) modes.exchange(archive);
    StateArchive::require(archive.exhausted() && scales_.size() == population_.scale_count());
  }
  population_.rescale(scales_);
  if (learns()) fit_transport();
}

}  // namespace lindley::detail
