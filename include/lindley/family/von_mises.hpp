// The von Mises family, for angles. Its density is proportional to exp(kappa cos(y - mu)).
#pragma once

#include "lindley/detail/family/circle.hpp"
#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean direction, and kappa (log link), the concentration. The mean and median are the circular ones,
// and the CDF starts at -pi.
struct VonMises {
  Link link = Link::tan_half;  // or identity, under which mu may be any angle

  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // rows, sums of 1 - cos(y) and of sin(y)
  static constexpr int weight_count = 3;

  template <LaneNumber T>
  struct Prepared {
    detail::CirclePoint<T> mu;
    T kappa, log_peak;
  };

  [[nodiscard]] AnyFamily traits() const { return detail::circular_traits("von_mises", link); }

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    return detail::circular_parameters(rows, link, 1);
  }

  static std::optional<std::string> objection(const Observation& row) {
    return detail::angle_objection("the response", row.response);
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = detail::versine_of(rows.response());
    cell[2] = sin(rows.response());
    return 0;
  }

  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT Prepared<T> prepare(const std::array<T, 2>& parameters) const {
    const T kappa = exp(parameters[1]);
    return {detail::circle_point(link, parameters[0]), kappa, detail::von_mises_log_peak(kappa)};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    const T distance = prepared.mu.distance_to(cell[0], cell[1], cell[2]);
    return detail::finite_or_impossible(cell[0] * prepared.log_peak - prepared.kappa * distance);
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return detail::von_mises_probability(-std::numbers::pi - mean(row, p), row.response + std::numbers::pi,
                                         exp(p[1]));
  }
  [[nodiscard]] double mean(const Observation&, Predictors p) const {
    return detail::wrapped_angle(to_natural_scale(link, p[0]));
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const { return mean(row, p); }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    return detail::wrapped_angle(mean(row, p) + detail::von_mises_draw(exp(p[1]), rng));
  }
};

}  // namespace lindley
