#pragma once

#include "lindley/detail/sampler/optima.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <stdexcept>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/sampler/optimise.hpp"

namespace lindley::detail {

LINDLEY_INLINE double roughness_of(const Target& target) {
  return std::sqrt(static_cast<double>(target.dimension() - target.dense_dimension()));
}

LINDLEY_INLINE void weigh_by_curvature(Target& target, Mode& mode) {
  const Index leading = target.dense_dimension(),
              size = leading <= largest_automatic_dense_block ? leading : 0;
  mode.ellipsoid = {
      mode.optimum.position.head(leading),
      {covariance_factor(curvature(target, mode.optimum.position, size)), Vector::Ones(leading - size)}};
  mode.log_mass = mode.optimum.log_density + mode.ellipsoid.log_volume();
}

class OptimumSearch {
 public:
  OptimumSearch(Target& target, Rng& rng) : target_(target), rng_(rng), leading_(target.dense_dimension()) {}

  Optima run(const StopToken& stop) && {
    constexpr int attempts = 100;
    const int most = 40 * target_.usual_starts();
    for (int number = 0, finite = 0; number < (finite == 0 ? attempts : most) && !has_enough(finite);
         ++number) {
      if (stop.stop_requested()) throw Cancelled();
      Optimum found = seek(number);
      if (!std::isfinite(found.log_density)) continue;
      ++finite;
      if (is_singularity(found)) {
        has_singularity_ = true;
        ++arrivals_;
      } else {
        add({std::move(found)}, borrows_from_best(target_, number));
      }
    }
    const bool is_complete = modes_.size() < 2 || arrivals_ > 1;
    add_images(stop);
    return {std::move(modes_), has_singularity_, is_complete};
  }

 private:
  using Place = std::vector<Mode>::iterator;

  [[nodiscard]] double highest() const {
    return modes_.empty() ? -infinity : modes_.front().optimum.log_density;
  }

  // The optima beside the highest that could matter. They follow it in the list.
  [[nodiscard]] Index rivals() const {
    const auto matters = [&](const Mode& mode) {
      return mode.optimum.log_density > highest() - negligible_log_mass;
    };
    return std::max<Index>(std::ranges::count_if(modes_, matters) - 1, 0);
  }

  // A second optimum of any height earns more starts, and so does each that rivals the highest. Several
  // rivals suggest a symmetry or a period, with further images to find. While few starts have led to the
  // highest, a still higher one may be as hard to find.
  [[nodiscard]] bool has_enough(int starts) const {
    constexpr int fewest_arrivals = 3;
    const int usual = target_.usual_starts(), more = modes_.size() > 1 ? std::min(usual, 40) : 0;
    const Index starts_for_each = rivals() >= 3 ? std::min(4 * usual, 50) : 12;
    return arrivals_ >= fewest_arrivals && starts >= usual + more + starts_for_each * rivals();
  }

  // Images of a mode lie near one another in most coordinates, so each rival lends to starts too.
  Vector lender() {
    if (modes_.empty()) return {};
    return modes_[rivals() == 0 ? 0 : rng_.below(rivals() + 1)].optimum.position;
  }

  // Of the highest optimum and its rivals, and again if that leads to a higher one. A period shows when each
  // of two optima is reflected in the other.
  void add_images(const StopToken& stop) {
    constexpr Index most_mirrored = 16;
    for (double before = -infinity; highest() > before + negligible_log_mass;) {
      before = highest();
      std::vector<Vector> starts;
      for (Index k = 0; k < std::min(rivals() + 1, most_mirrored); ++k) {
        const Vector &best = modes_.front().optimum.position, &known = modes_[k].optimum.position;
        append_all(starts, target_.mirror_starts(known, modes_.size() == 1, rng_));
        if (k > 0) starts.insert(starts.end(), {2 * best - known, 2 * known - best});
      }
      for (Vector& start : starts) {
        if (stop.stop_requested()) throw Cancelled();
        Optimum found = guarded([&] { return target_.seek_from(std::move(start)); });
        if (found.log_density > highest() - 2 * negligible_log_mass && !is_singularity(found))
          add({std::move(found)}, true);
      }
    }
  }

  Optimum seek(int number) {
    const auto optimum = [&] { return target_.seek_optimum(number, lender(), rng_); };
    return number == 0 ? optimum() : guarded(optimum);
  }

  // The later starts lie where a density's author may never have expected it to be asked.
  template <std::invocable Seek>
  static Optimum guarded(const Seek& seek) {
    try {
      return seek();
    } catch (const std::domain_error&) {
      return {};
    } catch (const std::overflow_error&) {
      return {};
    }
  }

  // An optimiser that follows a density without bound ends on a spike of rounding errors.
  bool is_singularity(const Optimum& found) {
    if (!target_.may_be_funnel()) return false;
    Vector nudge(found.position.size()), gradient(nudge.size());
    for (Index i = 0; i < nudge.size(); ++i) nudge[i] = 1e-11 * found.position[i] * rng_.normal();
    const double height = finite_log_density(target_, found.position, gradient);
    const double floor = height - 1 - 1e-9 * std::abs(height);
    return finite_log_density(target_, found.position + nudge, gradient) < floor &&
           finite_log_density(target_, found.position - nudge, gradient) < floor;
  }

  // In the coordinates that the target has just fitted to `found`.
  bool has_valley_between(const Optimum& found, const Optimum& known) {
    Vector position = found.position, gradient(position.size());
    const double floor = finite_log_density(target_, position, gradient) +
                         std::min(0.0, known.log_density - found.log_density) - 1 -
                         0.1 * roughness_of(target_);
    // Uneven, so that the peaks of a periodic density cannot hide its valleys.
    for (const double part : {0.47, 0.21, 0.77, 0.06, 0.93}) {
      position.head(leading_) =
          (1 - part) * found.position.head(leading_) + part * known.position.head(leading_);
      if (finite_log_density(target_, position, gradient) < floor) return true;
    }
    return false;
  }

  // The known mode that this is again, or the list's end.
  Place recognise(Mode& mode) {
    if (modes_.empty()) return modes_.end();
    const auto distance = [&](const Mode& other) {
      return (other.optimum.position - mode.optimum.position).head(leading_).squaredNorm();
    };
    const auto nearest = std::min_element(modes_.begin(), modes_.end(), [&](const Mode& a, const Mode& b) {
      return distance(a) < distance(b);
    });
    if (!has_valley_between(mode.optimum, nearest->optimum)) return nearest;
    if (nearest != modes_.begin() && !has_valley_between(mode.optimum, modes_.front().optimum))
      return modes_.begin();
    if (!target_.learns()) return modes_.end();
    // Effects that are only roughly integrated out leave false valleys within one mode.
    weigh_by_curvature(target_, mode);
    return std::find_if(modes_.begin(), modes_.end(), [&](const Mode& other) {
      return other.ellipsoid.centre.size() > 0 ? other.ellipsoid.reaches(mode.optimum.position)
                                               : mode.ellipsoid.reaches(other.optimum.position);
    });
  }

  void add(Mode mode, bool has_borrowed) {
    auto known = recognise(mode);
    const double gain = mode.optimum.log_density - highest();
    // A tie with the highest, as of a mirror image, is no sign of a higher one. Nor is the way into a funnel.
    if (known != modes_.begin() && gain > 1 && (mode.optimum.converged || !target_.may_be_funnel()))
      arrivals_ = 0;
    if (!has_borrowed && (known == modes_.begin() || gain > -0.1)) ++arrivals_;

    if (known == modes_.end()) known = modes_.emplace(modes_.end());
    mode.arrivals = known->arrivals += has_borrowed ? 0 : 1;
    if (mode.optimum.log_density <= known->optimum.log_density) return;
    mode.learnt = target_.learnt();
    *known = std::move(mode);
    for (; known != modes_.begin() && known->optimum.log_density > known[-1].optimum.log_density; --known)
      std::iter_swap(known, known - 1);
  }

  Target& target_;
  Rng& rng_;
  Index leading_;
  std::vector<Mode> modes_;
  bool has_singularity_ = false;
  int arrivals_ = 0;  // of independent starts at the highest
};

LINDLEY_INLINE Optima find_optima(Target& target, Rng& rng, const StopToken& stop) {
  return OptimumSearch(target, rng).run(stop);
}

}  // namespace lindley::detail
