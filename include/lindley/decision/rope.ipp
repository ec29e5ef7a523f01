#pragma once

#include "lindley/decision/rope.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/draws/summary.hpp"

namespace lindley {
namespace detail {

inline std::string rope_bounds_text(Interval region) {
  return "[" + rounded_text(region.lower) + ", " + rounded_text(region.upper) + "]";
}

LINDLEY_INLINE void require_rope(Interval region) {
  if (region.lower > region.upper) {
    throw Error("the ROPE " + rope_bounds_text(region) + " is reversed; give the lower bound first");
  }
  if (!(region.width() > 0) || std::isnan(region.midpoint())) {
    throw Error("the ROPE " + rope_bounds_text(region) +
                " needs two different bounds, at least one of them finite");
  }
}

inline Equivalence equivalence_of(Interval hdi, Interval region) {
  if (hdi.lower > region.upper || hdi.upper < region.lower) return Equivalence::rejected;
  return region.contains(hdi.lower) && region.contains(hdi.upper) ? Equivalence::accepted
                                                                  : Equivalence::undecided;
}

// Both ends are included.
inline double count_draws_between(QuantityView x, double lower, double upper) {
  Index count = 0;
  for (Index i = 0; i < x.size(); ++i) count += x.values()[i] >= lower && x.values()[i] <= upper ? 1 : 0;
  return static_cast<double>(count);
}

inline double share_beyond_ends(QuantityView x, double lower, double upper) {
  const auto draws = static_cast<double>(x.size());
  return (draws - count_draws_between(x, lower, upper)) / draws;
}

// An end of the HDI is noisier than the quantile at which it lies, hence three errors rather than two.
inline bool is_borderline(QuantityView x, Interval hdi, Interval region) {
  const auto margin = [&](double end) {
    const double error = mcse_quantile(x, share_beyond_ends(x, end, infinity));
    return std::isnan(error) ? 0 : 3 * error;
  };
  const double low = margin(hdi.lower), high = margin(hdi.upper);
  return equivalence_of({hdi.lower - low, hdi.upper + high}, region) !=
         equivalence_of({hdi.lower + low, hdi.upper - high}, region);
}

inline double share_inside_rope(QuantityView x, Interval among, Interval region) {
  return count_draws_between(x, std::max(among.lower, region.lower), std::min(among.upper, region.upper)) /
         count_draws_between(x, among.lower, among.upper);
}

inline void check_equivalence(RopeResult& result, double min_ess) {
  const auto passed_if = [](bool holds) { return holds ? RopeCheck::passed : RopeCheck::failed; };
  result.ess_check = passed_if(result.ess_bulk > min_ess && result.ess_tail > min_ess);
  if (std::isinf(result.rope.width())) return;
  result.width_check = passed_if(result.hdi.width() < result.rope.width() / 2);
  if (result.decision != Equivalence::accepted) return;
  const double off_centre =
      std::abs(result.hdi.midpoint() - result.rope.midpoint()) / (result.rope.width() / 2);
  result.position_check =
      off_centre >= 0.5 && off_centre <= 0.8 ? RopeCheck::caution : passed_if(off_centre < 0.5);
}

inline RescaledEffect rescaled_effect(const Quantity& change, double level) {
  const SortedDraws sorted(change);
  return {sorted.median(), sorted.hdi(level)};
}

inline void rescale_log_effect(RopeResult& result, const Quantity& effect, const RopeOptions& options) {
  const Quantity relative =
      transformed(options.log_ratio.value_or(effect), effect.name, [](double x) { return std::expm1(x); });
  result.percent_change = rescaled_effect(100 * relative, options.level);
  if (!options.log_baseline) return;
  const Quantity change = exp(*options.log_baseline) * relative;
  if (std::ranges::count_if(change.values, [](double x) { return !std::isfinite(x); }) > 0) {
    throw Error("the baseline " + in_quotes(options.log_baseline->name) + " or the effect " +
                in_quotes(effect.name) + " overflows; both must be on the log scale");
  }
  result.response_change = rescaled_effect(change, options.level);
  merge_warnings(result.warnings, change.warnings);
}

// A record shows every field; a table only those that fit a line.
inline void add_rope_row(Sheet& sheet, const RopeResult& result, bool percent, bool response) {
  std::vector<SheetCell> cells;
  const auto always = [&](std::string_view key, std::string_view heading, SheetCell cell,
                          Style style = Style::general) {
    if (sheet.rows.empty()) sheet.columns.push_back({std::string(key), std::string(heading), style});
    cells.push_back(std::move(cell));
  };
  const auto in_record = [&](std::string_view key, std::string_view heading, SheetCell cell,
                             Style style = Style::general) {
    if (sheet.record) always(key, heading, std::move(cell), style);
  };
  const auto rescaled = [&](const std::string& key, std::string_view heading,
                            const std::optional<RescaledEffect>& effect) {
    always(key, heading, effect ? effect->median : SheetCell());
    always(key + "_lower", "  l-HDI", effect ? effect->hdi.lower : SheetCell());
    always(key + "_upper", "  u-HDI", effect ? effect->hdi.upper : SheetCell());
  };
  const SheetColumn lower = lower_column(result.level, "HDI"), upper = upper_column(result.level, "HDI");
  const std::string inside = "Inside, of the " + percent_text(result.level);
  always("name", "Effect", result.name);
  always("estimate", "Estimate", result.mean, Style::estimate);
  in_record("sd", "Est.Error", result.sd, Style::estimate);
  always(lower.key, lower.heading, result.hdi.lower, lower.style);
  always(upper.key, upper.heading, result.hdi.upper, upper.style);
  in_record("rope_low", "ROPE from", result.rope.lower);
  in_record("rope_high", "ROPE to", result.rope.upper);
  always("below", "Draws below", result.below, Style::share);
  always("inside", "Draws inside", result.inside, Style::share);
  always("above", "Draws above", result.above, Style::share);
  in_record("hdi_inside", inside + " HDI", result.hdi_inside, Style::share);
  in_record("equal_tailed_inside", inside + " equal-tailed interval", result.equal_tailed_inside,
            Style::share);
  always("decision", "Equivalence", to_text(result.decision));
  in_record("borderline", "Borderline", result.borderline);
  in_record("hdi_width", "HDI width", result.hdi.width());
  in_record("ess_bulk", "Bulk ESS", result.ess_bulk, Style::whole);
  in_record("ess_tail", "Tail ESS", result.ess_tail, Style::whole);
  in_record("width_check", "Width check", to_text(result.width_check));
  in_record("ess_check", "ESS check", to_text(result.ess_check));
  in_record("position_check", "Position check", to_text(result.position_check));
  if (percent) rescaled("percent", "% change", result.percent_change);
  if (response) rescaled("response", "Response change", result.response_change);
  sheet.rows.push_back(std::move(cells));
}

inline void add_rope_notes(Sheet& sheet, const RopeResult& result) {
  merge_warnings(sheet.warnings, result.warnings);
  if (result.borderline) {
    sheet.notes.push_back(result.name +
                          ": the HDI ends within Monte Carlo error of a bound, so another run "
                          "may decide otherwise. Run more draws.");
  }
  if (result.decision != Equivalence::accepted) return;
  const auto doubt = [&](RopeCheck check, const char* reason) {
    if (check == RopeCheck::failed || check == RopeCheck::caution) {
      sheet.notes.push_back(result.name + ": accept equivalence with care, since " + reason + ".");
    }
  };
  doubt(result.width_check, "the HDI is over half as wide as the ROPE; collect more data");
  doubt(result.ess_check, "the ESS is low; run more draws");
  doubt(result.position_check, "the HDI lies towards a bound; the effect may be small but real");
}

inline Sheet rope_sheet(std::span<const RopeResult> rows, bool record) {
  Sheet sheet{.key = "rope", .title = "Region of practical equivalence", .record = record};
  const bool percent = std::ranges::any_of(rows, [](auto& row) { return row.percent_change.has_value(); });
  const bool response = std::ranges::any_of(rows, [](auto& row) { return row.response_change.has_value(); });
  if (!record && !rows.empty()) sheet.title += " " + rope_bounds_text(rows[0].rope);
  if (percent) sheet.notes.emplace_back("Changes are medians, each with its own HDI.");
  for (const RopeResult& row : rows) {
    add_rope_row(sheet, row, percent, response);
    add_rope_notes(sheet, row);
  }
  return sheet;
}

// `b_sigma_x` beside `b_sigma_Intercept` acts on sigma, not on the response.
inline bool acts_on_other_parameter(const std::string& coefficient, const Draws& draws) {
  const std::size_t end = coefficient.find('_', 2);
  return end != std::string::npos && draws.find(coefficient.substr(0, end) + "_Intercept");
}

}  // namespace detail

LINDLEY_INLINE std::string to_text(Equivalence decision) {
  constexpr const char* words[] = {"rejected", "accepted", "undecided"};
  return words[static_cast<int>(decision)];
}

LINDLEY_INLINE std::string to_text(RopeCheck check) {
  constexpr const char* words[] = {"passed", "caution", "failed", "not applicable"};
  return words[static_cast<int>(check)];
}

LINDLEY_INLINE RopeResult rope(const Quantity& effect, Interval region, const RopeOptions& options) {
  detail::require_rope(region);
  detail::require_finite_draws(effect);
  if (!(options.min_ess >= 0))
    throw Error("min_ess must be 0 or more, not " + detail::rounded_text(options.min_ess));
  const VariableSummary summary = summarise(effect, {.level = options.level}).rows[0];
  RopeResult result{.name = effect.name,
                    .rope = region,
                    .level = options.level,
                    .mean = summary.mean,
                    .sd = summary.sd,
                    .hdi = summary.hdi,
                    .below = detail::share_beyond_ends(effect, region.lower, infinity),
                    .inside = detail::share_inside_rope(effect, {-infinity, infinity}, region),
                    .above = detail::share_beyond_ends(effect, -infinity, region.upper),
                    .hdi_inside = detail::share_inside_rope(effect, summary.hdi, region),
                    .equal_tailed_inside = detail::share_inside_rope(effect, summary.equal_tailed, region),
                    .decision = detail::equivalence_of(summary.hdi, region),
                    .borderline = detail::is_borderline(effect, summary.hdi, region),
                    .ess_bulk = summary.ess_bulk,
                    .ess_tail = summary.ess_tail,
                    .warnings = effect.warnings};
  detail::check_equivalence(result, options.min_ess);
  if (options.log_scale || options.log_baseline || options.log_ratio)
    detail::rescale_log_effect(result, effect, options);
  return result;
}

LINDLEY_INLINE RopeTable rope(const std::vector<Quantity>& effects, Interval region,
                              const RopeOptions& options) {
  if (effects.empty()) throw Error("a ROPE table needs at least one effect");
  RopeTable table;
  for (const Quantity& effect : effects) table.rows.push_back(rope(effect, region, options));
  return table;
}

LINDLEY_INLINE RopeTable rope(const Draws& draws, Interval region, const RopeOptions& options) {
  std::vector<std::string> coefficients = draws.names();
  std::erase_if(coefficients, [](const std::string& name) {
    return !name.starts_with("b_") && !name.starts_with("bsp_") && !name.starts_with("bcs_");
  });
  std::vector<Quantity> effects;
  for (const Index position : detail::chosen_positions(draws, coefficients))
    effects.push_back(draws.quantity(position));
  RopeTable table = rope(effects, region, options);
  for (RopeResult& row : table.rows) {
    const bool intercept = row.name.ends_with("_Intercept");  // a level, not a change
    if (intercept) row.percent_change.reset();
    if (intercept || detail::acts_on_other_parameter(row.name, draws)) row.response_change.reset();
  }
  return table;
}

LINDLEY_INLINE RopeSensitivity rope_under_priors(const std::vector<Quantity>& effects, Interval region,
                                                 const RopeOptions& options) {
  detail::DistinctTexts names;
  for (const Quantity& effect : effects) names.add(effect.name);
  if (effects.size() < 2 || names.size() < effects.size()) {
    throw Error(
        "give the effect under at least two priors, each with its own name: renamed(effect, \"wide\")");
  }
  if (options.log_baseline || options.log_ratio)
    throw Error("a baseline belongs to one fit; use log_scale to compare priors");
  RopeSensitivity result{rope(effects, region, options).rows, true};
  for (RopeResult& row : result.rows) {
    result.robust = result.robust && row.decision == result.rows[0].decision;
    for (std::string& warning : row.warnings) warning.insert(0, row.name + ": ");
  }
  return result;
}

LINDLEY_INLINE Sheet tabulate(const RopeResult& result) { return detail::rope_sheet({&result, 1}, true); }

LINDLEY_INLINE Sheet tabulate(const RopeTable& table) { return detail::rope_sheet(table.rows, false); }

LINDLEY_INLINE Sheet tabulate(const RopeSensitivity& sensitivity) {
  Sheet sheet = detail::rope_sheet(sensitivity.rows, false);
  sheet.key = "rope_under_priors";
  if (!sheet.columns.empty()) sheet.columns[0].heading = "Prior";
  sheet.notes.emplace_back(sensitivity.robust
                               ? "The decision is the same under every prior."
                               : "The decision depends on the prior: report them all, or collect more data.");
  return sheet;
}

}  // namespace lindley
