#pragma once

#include "lindley/family/psychometric.hpp"

#include "lindley/core/error.hpp"
#include "lindley/detail/family/beta_counts.hpp"
#include "lindley/detail/family/sigmoid.hpp"
#include "lindley/detail/family/single_sigmoid.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

LINDLEY_INLINE PsychometricFunction::PsychometricFunction(const FamilySpec& spec) : spec_(spec) {
  if (spec.name != "psychometric") throw Error("the " + spec.name + " family has no psychometric function");
  if (!spec.link.empty() || !spec.bounds.empty()) {
    throw Error("the psychometric family takes no link or bounds; its curve sets its shape");
  }
  if (spec.curve.empty())
    throw Error("the psychometric family needs a curve: normal, logistic, gumbel or weibull");
  const std::array<std::string, 4> curves{"normal", "logistic", "gumbel", "weibull"};
  const Index curve = detail::position_of(spec.curve, curves, "curve");
  sigmoid_ = std::array{Link::probit, Link::logit, Link::cloglog, Link::cloglog}[curve];
  log_stimulus_ = spec.curve == WeibullCurve::name;

  const std::array<std::string, 6> options{"alternatives", "falling",     "guess",
                                           "lapse",        "model_guess", "overdispersed"};
  for (const auto& constant : spec.constants) {
    const std::string& name = constant.first;
    const double value = constant.second;
    detail::position_of(name, options, "psychometric option");
    const auto require = [&](bool valid, const std::string& what) {
      if (!valid)
        throw Error(detail::in_quotes(name) + " must be " + what + ", not " + detail::exact_text(value));
    };
    if (name == "model_guess" || name == "falling" || name == "overdispersed") {
      require(value == 0 || value == 1, "0 or 1");
      (name == "falling" ? falling_ : (name == "model_guess" ? model_guess_ : overdispersed_)) = value == 1;
    } else if (name == "alternatives") {
      require(detail::is_count(value) && value >= 2, "a whole number from 2 up");
      guess_ = 1 / value;
    } else {
      require(value >= 0 && value < 1, "a rate from 0 to below 1");
      (name == "lapse" ? lapse_ : guess_) = value;
    }
  }
  if (spec.constants.count("alternatives") + spec.constants.count("guess") + (model_guess_ ? 1 : 0) > 1) {
    throw Error(R"("alternatives", "guess" and "model_guess" each set the guess rate; give only one)");
  }
}

LINDLEY_INLINE std::vector<PsychometricFunction> PsychometricFunction::common_forms(bool with_lapses) {
  std::vector<PsychometricFunction> forms;
  for (const std::string_view curve :
       {NormalCurve::name, LogisticCurve::name, GumbelCurve::name, WeibullCurve::name}) {
    for (int alternatives = 1; alternatives <= 8; ++alternatives) {
      for (const double falling : {0, 1}) {
        FamilySpec spec{
            .name = "psychometric", .curve = std::string(curve), .constants = {{"falling", falling}}};
        if (alternatives > 1) spec.constants["alternatives"] = alternatives;
        if (!with_lapses) spec.constants["lapse"] = 0;
        forms.emplace_back(spec);
      }
    }
  }
  return forms;
}

LINDLEY_INLINE std::string PsychometricFunction::equation(const std::string& stimulus) const {
  const std::string sigmoid =
      sigmoid_ == Link::probit ? "Φ(z)" : (sigmoid_ == Link::logit ? "inv_logit(z)" : "(1 − exp(−exp(z)))");
  std::string guess = guess_ ? detail::exact_text(*guess_) : "inv_logit(gamma)";
  if (spec_.constants.contains("alternatives"))
    guess = "1/" + detail::exact_text(spec_.constants.at("alternatives"));
  return "P(success) = " + std::string(symmetric() ? "lapse / 2 +" : "guess + (1 − guess)") +
         " (1 − lapse) " + (falling_ ? "(1 − " + sigmoid + ")" : sigmoid) + ", where z = exp(beta) (" +
         (log_stimulus_ ? "log(" + stimulus + ")" : stimulus) + " − alpha)" +
         (symmetric() ? "" : ", guess = " + guess) +
         " and lapse = " + (lapse_ ? detail::exact_text(*lapse_) : "inv_logit(lambda)") +
         (overdispersed_ ? "; counts are beta-binomial with precision phi" : "");
}

LINDLEY_INLINE void PsychometricFunction::check_count(Parameters parameters) const {
  const int needed = curve_parameter_count();
  if (std::ssize(parameters) < needed) {
    throw Error("this psychometric function has " + detail::counted(needed, "parameter") + ", not " +
                std::to_string(parameters.size()));
  }
}

LINDLEY_INLINE double PsychometricFunction::threshold(Parameters parameters) const {
  check_count(parameters);
  return log_stimulus_ ? exp(parameters[0]) : parameters[0];
}

LINDLEY_INLINE double PsychometricFunction::sigma(Parameters parameters) const {
  check_count(parameters);
  return exp(-parameters[1]);
}

LINDLEY_INLINE double PsychometricFunction::stimulus_at(Parameters parameters, double height) const {
  const double x = sigma(parameters) * to_link_scale(sigmoid_, height) + parameters[0];
  return log_stimulus_ ? exp(x) : x;
}

LINDLEY_INLINE double PsychometricFunction::jnd(Parameters parameters) const {
  return (stimulus_at(parameters, 0.75) - stimulus_at(parameters, 0.25)) / 2;
}

LINDLEY_INLINE double PsychometricFunction::width(Parameters parameters) const {
  return stimulus_at(parameters, 0.95) - stimulus_at(parameters, 0.05);
}

LINDLEY_INLINE double PsychometricFunction::slope(Parameters parameters) const {
  const double per_z = floor_and_range(parameters).second * natural_per_link(sigmoid_, 0);
  return (falling_ ? -per_z : per_z) / sigma(parameters) / (log_stimulus_ ? threshold(parameters) : 1);
}

LINDLEY_INLINE double PsychometricFunction::lapse_rate(Parameters parameters) const {
  check_count(parameters);
  return lapse_ ? *lapse_ : inv_logit(parameters[2]);
}

LINDLEY_INLINE double PsychometricFunction::guess_rate(Parameters parameters) const {
  check_count(parameters);
  return model_guess_ ? inv_logit(parameters[guess_position()]) : guess_.value_or(0);
}

LINDLEY_INLINE std::pair<double, double> PsychometricFunction::floor_and_range(Parameters parameters) const {
  const double lapse = lapse_rate(parameters);
  const double guess = guess_rate(parameters);
  return {symmetric() ? lapse / 2 : guess, (1 - guess) * (1 - lapse)};
}

LINDLEY_INLINE double PsychometricFunction::proportion(Parameters parameters, double stimulus) const {
  const auto [floor, range] = floor_and_range(parameters);
  const double z = exp(parameters[1]) * ((log_stimulus_ ? log(stimulus) : stimulus) - parameters[0]);
  const double height = to_natural_scale(sigmoid_, z);
  return floor + range * (falling_ ? 1 - height : height);
}

LINDLEY_INLINE double PsychometricFunction::level(Parameters parameters, double proportion) const {
  const auto [floor, range] = floor_and_range(parameters);
  const double height = (proportion - floor) / range;
  if (!(height > 0 && height < 1)) return not_a_number;
  return stimulus_at(parameters, falling_ ? 1 - height : height);
}

// The failures of a falling curve rise, so it exchanges successes with failures, and its floor with its gap.
struct PsychometricFunction::Kernel {
  static constexpr int parameter_count = 4;
  static constexpr int cell_size = 3;  // successes, failures; the stimulus, or for a Weibull its logarithm
  static constexpr int weight_count = 2;

  PsychometricFunction curve;

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    const std::vector<double> stimuli = detail::mapped(rows, &Observation::stimulus);
    const DataScale scale =
        curve.log_stimulus_ ? detail::log_mean_and_sd(stimuli) : detail::mean_and_sd(stimuli);
    std::vector result{
        detail::predicted_parameter("alpha", curve.log_stimulus_ ? Link::log : Link::identity, scale)};
    const auto add_shape = [&](std::string name, Link link, DataScale plausible) {
      result.push_back(detail::predicted_parameter(std::move(name), link, plausible));
      result.back().saturates = true;
    };
    // An experiment's stimuli span its curve, so sigma is somewhat less than their SD.
    add_shape("beta", Link::log, {std::log(2 / scale.spread), 0.4});
    if (!curve.lapse_) add_shape("lambda", Link::logit, {-4, 0.5});
    if (curve.model_guess_) add_shape("gamma", Link::logit, {-2, 0.5});
    return result;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const {
    if (!std::isfinite(row.stimulus))
      return "the stimulus " + detail::exact_text(row.stimulus) + " is not finite";
    if (curve.log_stimulus_ && row.stimulus < 0) {
      return "the stimulus " + detail::exact_text(row.stimulus) +
             " is negative, which a Weibull curve does not allow";
    }
    const bool starts_at_zero = curve.symmetric() ? curve.lapse_ == 0.0 : curve.guess_ == 0.0;
    const bool at_zero = curve.log_stimulus_ && row.stimulus == 0;
    if (at_zero && curve.falling_ && curve.lapse_ == 0.0 && row.response < row.trials) {
      return "a failure at a stimulus of 0, which a falling Weibull curve allows only through a lapse";
    }
    if (at_zero && !curve.falling_ && starts_at_zero && row.response > 0) {
      return "a success at a stimulus of 0, which a Weibull curve allows only through a guess or a lapse";
    }
    return std::nullopt;
  }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const {
    const Lanes stimulus = rows[&Observation::stimulus];
    cell[2] = curve.log_stimulus_ ? log(stimulus) : stimulus;
    const Lanes log_ways = detail::write_successes(rows, cell);
    if (curve.falling_) std::swap(cell[0], cell[1]);
    return log_ways;
  }

  // The density in log space. A failure has probability gap + range (1 - F).
  template <LaneNumber T>
  [[nodiscard]] std::array<T, 5> prepare(const std::array<T, 4>& parameters) const {
    const auto log_rate = [](bool modelled, const T& predictor, double fixed) -> detail::LogChances<T> {
      if (modelled) return detail::log_probabilities(Link::logit, predictor);
      return {T(log(fixed)), T(log1p(-fixed))};
    };
    const auto lapse = log_rate(!curve.lapse_, parameters[2], curve.lapse_.value_or(0));
    const T slope = exp(parameters[1]);
    if (curve.symmetric()) {
      const T log_half_lapse = lapse.yes - std::numbers::ln2;
      return {parameters[0], slope, log_half_lapse, log_half_lapse, lapse.no};
    }
    const auto guess =
        log_rate(curve.model_guess_, parameters[curve.guess_position()], curve.guess_.value_or(0));
    std::array<T, 5> prepared{parameters[0], slope, guess.yes, guess.no + lapse.yes, guess.no + lapse.no};
    if (curve.falling_) std::swap(prepared[2], prepared[3]);
    return prepared;
  }

  template <LaneNumber T>
  [[nodiscard]] detail::LogChances<T> chances_at(const std::array<T, 5>& prepared, Lanes stimulus) const {
    const auto& [alpha, slope, log_floor, log_gap, log_range] = prepared;
    const T z = select(stimulus == -infinity, T(-infinity), slope * (stimulus - alpha));
    const auto sigmoid = detail::log_probabilities(curve.sigmoid_, z);
    return {log_sum_exp(log_floor, log_range + sigmoid.yes), log_sum_exp(log_gap, log_range + sigmoid.no)};
  }

  template <LaneNumber T>
  T cell_density(const std::array<T, 5>& prepared, const Lanes* cell) const {
    const detail::LogChances<T> chances = chances_at(prepared, cell[2]);
    return weighted(cell[0], chances.yes) + weighted(cell[1], chances.no);
  }

  static Likelihood::Successes successes() { return Likelihood::Successes::under_own_sigmoid; }

  // Plain probabilities, unless one of them is about to underflow. Any lapse rate prevents that.
  LINDLEY_HOT bool differentiate_run(const Lanes* cells, int count, const std::array<Lanes, 4>& parameters,
                                     Dual<Lanes, 4>& result, detail::Precision precision = {}) const {
    const auto rate = [](bool modelled, Lanes predictor, double fixed) {
      return modelled ? logistic_tails(predictor) : Tails{fixed, 1 - fixed, 0};
    };
    const Tails lapse = rate(!curve.lapse_, parameters[2], curve.lapse_.value_or(0));
    const Tails guess =
        rate(curve.model_guess_, parameters[curve.guess_position()], curve.guess_.value_or(0));
    const bool symmetric = curve.symmetric();
    Shape shape{.alpha = parameters[0],
                .slope = exp(parameters[1]),
                .floor = symmetric ? 0.5 * lapse.lower : guess.lower,
                .gap = (symmetric ? 0.5 : guess.upper) * lapse.lower,
                .range = guess.upper * lapse.upper};
    if (curve.falling_) std::swap(shape.floor, shape.gap);
    Sums sums;
    if (precision == detail::Precision::full || !add_up_singles(cells, count, shape, sums)) {
      sums = curve.sigmoid_ == Link::probit  ? add_up<Link::probit>(cells, count, shape)
             : curve.sigmoid_ == Link::logit ? add_up<Link::logit>(cells, count, shape)
                                             : add_up<Link::cloglog>(cells, count, shape);
    }
    if (!all(sums.smallest > detail::smallest_plain_probability)) return false;
    if (curve.falling_) std::swap(sums.by_floor, sums.by_gap);

    const Lanes by_lapse = symmetric ? 0.5 * (sums.by_floor + sums.by_gap) : guess.upper * sums.by_gap;
    const Lanes by_gamma = guess.density * (sums.by_floor - lapse.lower * sums.by_gap);
    result.value = sums.value;
    result.partials = {-shape.slope * sums.by_z, sums.by_log_slope,
                       curve.lapse_ ? by_gamma : lapse.density * by_lapse, curve.lapse_ ? 0 : by_gamma};
    return true;
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return detail::binomial_cdf(row, curve.proportion(p, row.stimulus));
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const {
    return row.trials * curve.proportion(p, row.stimulus);
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    return detail::binomial_median(row.trials, curve.proportion(p, row.stimulus));
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    return rng.binomial(row.trials, curve.proportion(p, row.stimulus));
  }

  struct Shape {
    Lanes alpha, slope, floor, gap, range;
  };

  struct Sums {
    Lanes value = 0, by_z = 0, by_log_slope = 0, by_floor = 0, by_gap = 0, smallest = 1;
  };

  LINDLEY_HOT bool add_up_singles(const Lanes* cells, int count, const Shape& shape, Sums& sums) const {
    detail::SigmoidSums own;
    if (!detail::add_up_singles(curve.sigmoid_, {cells, cell_size, cells + 2, cell_size, count},
                                {-shape.slope * shape.alpha, shape.slope, shape.floor, shape.gap}, own))
      return false;
    sums = {own.value, own.slopes.offset, shape.slope * (own.slopes.scale - shape.alpha * own.slopes.offset),
            own.slopes.floor, own.slopes.gap};
    return true;
  }

  // Two short loops overlap their iterations far better than one long one.
  template <Link Sigmoid>
  static Sums add_up(const Lanes* cells, int count, const Shape& shape) {
    constexpr int batch = 32;
    std::array<Tails, batch> tails;
    std::array<Lanes, batch> z;
    Sums sums;
    for (; count > 0; count -= batch) {
      const int size = std::min(count, batch);
      for (int c = 0; c < size; ++c) {
        // A finite stand-in for the log of a stimulus of zero, whose density of zero must silence it.
        z[c] = detail::at_least(shape.slope * (cells[c * cell_size + 2] - shape.alpha), -1e300);
        tails[c] = detail::link_tails(Sigmoid, z[c]);
      }
      for (int c = 0; c < size; ++c, cells += cell_size) {
        const auto& [lower, upper, density] = tails[c];
        const auto term =
            detail::binomial_term(cells[0], cells[1], multiply_add(shape.range, lower, shape.floor),
                                  multiply_add(shape.range, upper, shape.gap));
        sums.value += term.value;
        sums.by_z = multiply_add(term.slope, density, sums.by_z);
        sums.by_log_slope = multiply_add(term.slope, density * z[c], sums.by_log_slope);
        sums.by_floor = multiply_add(term.slope, upper, sums.by_floor);
        sums.by_gap = multiply_add(-term.slope, lower, sums.by_gap);
        sums.smallest = detail::at_most(sums.smallest, term.product);
      }
    }
    sums.by_z *= shape.range;
    sums.by_log_slope *= shape.range;
    return sums;
  }
};

// The curve gives the mean of each row's own probability, which is beta with precision phi.
struct PsychometricFunction::OverdispersedKernel {
  static constexpr int parameter_count = 5;
  static constexpr int cell_size = 4;  // rows; the binomial kernel's cell
  static constexpr int weight_count = 1;

  Kernel binomial;

  template <LaneNumber T>
  struct Prepared {
    std::array<T, 5> curve;
    T log_phi;
  };

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    std::vector<FamilyParameter> result = binomial.parameters(rows);
    result.push_back(detail::beta_counts_precision());
    return result;
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const {
    return binomial.objection(row);
  }

  Lanes write_cell(const RowLanes& rows, Lanes* cell) const {
    cell[0] = 1;
    return binomial.write_cell(rows, cell + 1);
  }

  template <LaneNumber T>
  [[nodiscard]] Prepared<T> prepare(const std::array<T, 5>& p) const {
    return {binomial.prepare<T>({p[0], p[1], p[2], p[3]}), p[binomial.curve.curve_parameter_count()]};
  }

  template <LaneNumber T>
  T cell_density(const Prepared<T>& prepared, const Lanes* cell) const {
    const detail::LogChances<T> chances = binomial.chances_at(prepared.curve, cell[3]);
    return cell[0] * detail::beta_counts_density(chances, prepared.log_phi, cell[1], cell[2]);
  }

  [[nodiscard]] detail::BetaShapes shapes(const Observation& row, Predictors p) const {
    const double mu = std::min(binomial.curve.proportion(p, row.stimulus), 1.0);
    const double phi = exp(p[binomial.curve.curve_parameter_count()]);
    return {mu * phi, (1 - mu) * phi};
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return detail::beta_counts_cdf(row, shapes(row, p));
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const { return binomial.mean(row, p); }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    return detail::beta_counts_median(row.trials, shapes(row, p));
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    const auto [a, b] = shapes(row, p);
    return rng.binomial(row.trials, rng.beta(a, b));
  }
};

LINDLEY_INLINE AnyFamily PsychometricFunction::erase() const {
  const AnyFamily traits{.spec = spec_,
                         .response = AnyFamily::Response::count,
                         .support = {0, infinity},
                         .additions = {Addition::trials()},
                         .has_stimulus = true,
                         .measure = BaseMeasure{.discrete = true}};
  const Kernel kernel{*this};
  return overdispersed_ ? detail::erase_kernel(OverdispersedKernel{kernel}, traits)
                        : detail::erase_kernel(kernel, traits);
}

}  // namespace lindley
