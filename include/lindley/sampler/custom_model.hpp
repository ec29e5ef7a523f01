// A user's own model, from named parameters and a log density of their values, and its fit.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "lindley/core/list_densities.hpp"
#include "lindley/core/log_densities.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/sampler/by_name.hpp"
#include "lindley/sampler/sample.hpp"
#include "lindley/sampler/unknowns.hpp"

namespace lindley {

// A log density that can be called with numbers of this type.
template <class Function, class Number>
concept DensityOf = std::is_invocable_r_v < Number,
        Function&, const ByName<const Number>
& > ;

// A LogDensity on unconstrained space that keeps every Jacobian, so its integral is the model's evidence.
// Chains call the user's functions at the same time.
class CustomModel {
 public:
  using Values = ByName<const double>;
  using Slopes = ByName<double>;
  using Differentiated = Dual<double, 8>;
  // Called once for each draw, to `keep` quantities that the density doesn't need, random ones among them.
  using Generator = std::function<void(const Values&, Rng&)>;

  struct Scratch {
    Vector values, slopes;
    std::vector<Differentiated> duals;
    std::vector<Reverse> taped;
    detail::AdjointTape tape;
    detail::DensityRecord record;
  };

  // The function adds its derivatives to the slopes, which begin at zero.
  LINDLEY_INLINE CustomModel(const std::vector<Unknown>& unknowns,
                             std::function<double(const Values&, const Slopes&)> with_gradient,
                             Generator generate = {});
  // The function is generic in its number type, and one call gives the whole gradient. While a Dual has room
  // for all the partials it is up to three times as fast as a tape. A function of Duals alone is called once
  // for every 8 values.
  template <class Function>
  requires DensityOf<Function, Differentiated> || DensityOf<Function, Reverse> CustomModel(
      const std::vector<Unknown>& unknowns, Function generic, Generator generate = {})
      : space_(unknowns), generate_(std::move(generate)) {
    if constexpr (DensityOf<Function, Differentiated>) {
      if (!DensityOf<Function, Reverse> || std::ssize(names()) <= Differentiated::size) {
        forward_ = std::move(generic);
        return;
      }
    }
    if constexpr (DensityOf<Function, Reverse>) reverse_ = std::move(generic);
  }

  [[nodiscard]] Index dimension() const { return space_.dimension(); }
  [[nodiscard]] static Scratch scratch() { return {}; }
  LINDLEY_INLINE double log_density(const Vector& position, Vector& gradient, Scratch& scratch) const;

  [[nodiscard]] const std::vector<std::string>& names() const { return space_.names(); }
  [[nodiscard]] LINDLEY_INLINE Vector constrain(const Vector& position) const;
  // The positions of the model's draws, a row for each.
  [[nodiscard]] LINDLEY_INLINE Matrix unconstrain(const Draws& draws) const;
  // NaN where the values leave it open.
  [[nodiscard]] LINDLEY_INLINE Vector partial_position(const std::map<std::string, double>& values) const;

  // The log density without a gradient. The scratch's record then holds what the function marked, and with
  // `rng` also what the generator kept.
  LINDLEY_INLINE double evaluate(const Vector& position, Scratch& scratch, Rng* rng = nullptr) const;
  // The model without one observation. There is none where the gradient is the user's own.
  [[nodiscard]] LINDLEY_INLINE std::optional<CustomModel> without(Index observation) const;

 private:
  // These call the user's function at the scratch's values, and fill its slopes.
  LINDLEY_INLINE double call(Scratch& scratch, detail::DensityRecord* record, bool for_gradient) const;
  LINDLEY_INLINE double call_forward(Scratch& scratch, detail::DensityRecord* record,
                                     bool for_gradient) const;
  LINDLEY_INLINE double call_reverse(Scratch& scratch, detail::DensityRecord* record,
                                     bool for_gradient) const;

  detail::UnknownSpace space_;
  // The model has one of these three.
  std::function<double(const Values&, const Slopes&)> with_gradient_;
  std::function<Differentiated(const ByName<const Differentiated>&)> forward_;
  std::function<Reverse(const ByName<const Reverse>&)> reverse_;
  Generator generate_;
  std::optional<Index> left_out_;
};

// As a DensityFit it has the parameters alone, which are all that the checks of convergence cover.
class CustomFit : public DensityFit {
 public:
  // `kept` has a row for each draw, or nothing. `model` may be null.
  LINDLEY_INLINE CustomFit(DensityFit parameters, const Draws& kept, SamplerOptions settings,
                           std::shared_ptr<const CustomModel> model);

  // The parameters, and then the kept quantities.
  [[nodiscard]] const Draws& draws() const { return all_draws_; }
  [[nodiscard]] Quantity operator[](std::string_view name) const { return all_draws_[name]; }
  [[nodiscard]] const DrawsSummary& summary() const { return all_summary_; }

  [[nodiscard]] const DensityFit& parameters() const { return *this; }
  [[nodiscard]] const SamplerOptions& settings() const { return settings_; }
  // A fit that was loaded without its model has none, and `model` is an Error.
  [[nodiscard]] bool has_model() const { return model_ != nullptr; }
  [[nodiscard]] LINDLEY_INLINE const CustomModel& model() const;

 private:
  Draws all_draws_;
  DrawsSummary all_summary_;
  SamplerOptions settings_;
  std::shared_ptr<const CustomModel> model_;
};

// The fit holds a copy of the model, so what its functions refer to must last as long as the fit is used.
LINDLEY_INLINE CustomFit sample(const CustomModel& model, const SamplerOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const CustomFit& fit);

namespace detail {

// Evaluates the model at each row of `positions`, on threads. `take` receives the row and its record.
// Generators run if there is a seed. All records keep what that of the first row does.
LINDLEY_INLINE void for_each_record(const CustomModel& model, const Matrix& positions,
                                    std::optional<std::uint64_t> seed, int threads,
                                    const std::function<void(Index, const DensityRecord&)>& take);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/custom_model.ipp"
#endif
