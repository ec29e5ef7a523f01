#pragma once

#include "lindley/detail/evidence/comparable.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/evidence/normalisation.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/model/summary.hpp"

namespace lindley::detail {

// The product of the responses' densities is a joint density only if each can come after its predictors.
inline void require_no_circle(const Design& design) {
  std::vector<const Design*> left = mapped(design.responses(), [](const Design& one) { return &one; });
  const auto waits = [&](const Design* response) {
    return std::ranges::any_of(left, [&](const Design* other) {
      return other != response && std::ranges::any_of(response->variables(), [&](const DataVariable& used) {
               return used.role != DataVariable::Role::trials &&
                      has_name(names_in(other->response()), used.name);
             });
    });
  };
  for (auto ready = left.begin(); (ready = std::ranges::find_if_not(left, waits)) != left.end();)
    left.erase(ready);
  if (left.empty()) return;
  throw Error(
      "the responses " + joined(mapped(left, &Design::response_name), ", ") +
      " predict each other in a circle, so they have no joint probability; take one of these terms out");
}

inline void require_thresholds_in_order(const AnyModel& response, std::string_view purpose) {
  const auto must_increase = [](const FamilyParameter& parameter) {
    return parameter.role == FamilyParameter::Role::cutpoint && parameter.increasing;
  };
  if (response.design().family_use().category_specific &&
      std::ranges::any_of(response.likelihood().parameters(), must_increase)) {
    throw Error(
        std::string(purpose) + " needs priors that add up to one, but with cs() the " +
        response.family().spec.name +
        " family rules out the values that put thresholds out of order; use acat, sratio or cratio, or "
        "compare by cross-validation");
  }
}

LINDLEY_INLINE void require_proper_priors(const AnyModel& model, std::string_view purpose) {
  require_proper(prior_table(model), purpose);
  require_no_circle(model.design());
  for (const AnyModel& response : model.each_response()) {
    require_thresholds_in_order(response, purpose);
    normalising_measures(response);
  }
}

// How to state this prior, in code and in an analysis file.
inline std::pair<std::string, std::string> lines_stating(const Prior& prior) {
  const PriorTarget& target = prior.target;
  const std::string distribution = in_quotes(to_text(prior.distribution, 3));
  std::string code = ".class_name = " + in_quotes(target.class_name),
              json = "\"class\": " + in_quotes(target.class_name);
  for (const auto& [field, value] :
       {std::pair{"coef", &target.coef}, std::pair{"group", &target.group}, std::pair{"dpar", &target.dpar},
        std::pair{"nlpar", &target.nlpar}, std::pair{"resp", &target.resp}}) {
    if (value->empty()) continue;
    code += std::string(", .") + field + " = " + in_quotes(*value);
    json += ", " + in_quotes(field) + ": " + in_quotes(*value);
  }
  return {"\n  set_prior(" + distribution + ", {" + code + "})",
          "\n  {\"prior\": " + distribution + ", " + json + "}"};
}

inline std::string advice_to_state(std::span<const Prior> priors) {
  std::string code, json;
  for (const Prior& prior : priors) {
    const auto lines = lines_stating(prior);
    code += lines.first;
    json += lines.second;
  }
  return "with your own numbers in" + code + "\nor, in an analysis file," + json;
}

LINDLEY_INLINE void require_stated_prior(const std::string& parameter, const Prior& prior) {
  if (!prior.is_default) return;
  throw Error(parameter +
              " is under test but has only a default prior, which would decide the Bayes factor. " +
              "State what you expect, " + advice_to_state({&prior, 1}));
}

inline std::string rows_used_text(const NamedModel& named) {
  const Design& design = named.model.design();
  std::vector<std::string> gaps;
  for (const auto& [column, count] : design.dropped().by_column) {
    gaps.push_back(counted(count, "row") + " without " + in_quotes(column));
  }
  return in_quotes(named.name) + " has " + counted(design.rows().size, "row") +
         (gaps.empty() ? "" : " after dropping " + joined(gaps, " and "));
}

// Responses alone can't tell, since two rows may well have the same one.
inline bool have_same_rows(const Design& a, const Design& b) {
  if (a.rows().size != b.rows().size) return false;
  const RowOrigin &first = a.data().origin(), &second = b.data().origin();
  // The lines of different sources say nothing about each other. A saved fit names only files with rows,
  // and without their folders.
  const auto may_be_same = [](const std::string& x, const std::string& y) {
    return x.empty() || y.empty() || without_folders(x) == without_folders(y);
  };
  if (!std::ranges::equal(first.files, second.files, may_be_same)) return true;
  if (first.files.empty() && a.dropped().total + b.dropped().total == 0) return true;
  const auto line = [](const RowOrigin& origin, Index row) {
    return origin.lines.empty() ? row + 1 : origin.lines[row];
  };
  for (Index row = 0; row < a.rows().size; ++row) {
    if (line(first, row) != line(second, row)) return false;
  }
  return true;
}

inline std::string measure_text(const BaseMeasure& measure) {
  if (measure.discrete) return "probabilities";
  const std::vector<std::string> masses = mapped(measure.point_masses, exact_text);
  return "densities" + (masses.empty() ? "" : " with point masses at " + joined(masses, " and ")) +
         (measure.unit == 1 ? "" : ", per " + exact_text(measure.unit) + " units");
}

inline void require_same_measure(std::span<const NamedModel> models) {
  std::vector<std::vector<BaseMeasure>> measures;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const std::vector<BaseMeasure>& own = measures.emplace_back(normalising_measures(models[i].model));
    for (std::size_t j = 0; j < i; ++j) {
      if (std::ranges::find_first_of(own, measures[j]) != own.end()) continue;
      throw Error("the models " + in_quotes(models[j].name) + " and " + in_quotes(models[i].name) +
                  " can't be compared: one gives " + measure_text(measures[j].front()) + ", and the other " +
                  measure_text(own.front()));
    }
  }
}

// Numbers that stand for labels, from `first` up, or for themselves if there are none.
struct CodedValues {
  std::vector<double> codes;
  std::span<const std::string> labels;
  int first = 0;

  [[nodiscard]] std::string text(std::size_t row) const {
    return labels.empty() ? exact_text(codes[row]) : labels[static_cast<std::size_t>(codes[row] - first)];
  }
};

// Families number the same labels in different ways, and different labels may be the same data recoded.
inline std::optional<Index> first_difference(const CodedValues& a, const CodedValues& b) {
  const Index by_code = std::ranges::mismatch(a.codes, b.codes).in1 - a.codes.begin();
  if (by_code == std::ssize(a.codes)) return std::nullopt;
  for (std::size_t row = 0; row < a.codes.size(); ++row) {
    if (a.text(row) != b.text(row)) return std::max(by_code, static_cast<Index>(row));
  }
  return std::nullopt;
}

// Standard errors, bounds of truncation and a family's other columns belong to a model, not to the data.
inline void require_same_response(const AnyModel& a, const AnyModel& b, const std::string& pair) {
  const Design &first = a.design(), &second = b.design();
  const std::vector<Observation> ours = observations(first.rows()), theirs = observations(second.rows());
  const auto require_same = [&](const std::string& what, const CodedValues& x, const CodedValues& y) {
    const std::optional<Index> row = first_difference(x, y);
    if (!row) return;
    if (what == "values" && first.response_name() != second.response_name()) {
      throw Error(pair + " are of different responses, " + first.response_name() + " and " +
                  second.response_name() +
                  "; model the same one, and let the family transform it, as lognormal does");
    }
    throw Error(pair + " saw different " + what + " of " + first.response_name() + ", first at " +
                first.data().place(*row) +
                (what == "values" ? "; fit both to the same rows, in the same order and units"
                                  : "; give both the same " + what));
  };
  const auto require_same_numbers = [&](const std::string& what, const auto& number) {
    require_same(what, {mapped(ours, number), {}}, {mapped(theirs, number), {}});
  };
  if (first.rows().response.size() > 0 && second.rows().response.size() > 0) {
    require_same(
        "values",
        {mapped(ours, &Observation::response), first.response_labels(), first.plan().response.first_value},
        {mapped(theirs, &Observation::response), second.response_labels(),
         second.plan().response.first_value});
  }
  if (a.likelihood().traits().has_decisions() != b.likelihood().traits().has_decisions()) {
    throw Error(pair + " can't be compared: one explains the decisions as well as " + first.response_name() +
                ", and the other does not");
  }
  require_same("decisions", {mapped(ours, &Observation::decision), first.family_use().decisions},
               {mapped(theirs, &Observation::decision), second.family_use().decisions});
  require_same_numbers("trials", &Observation::trials);
  require_same_numbers("weights", &Observation::weight);
  require_same_numbers("censoring", &Observation::censoring);
  require_same_numbers("censoring", [](const Observation& row) { return row.censoring == 2 ? row.end : 0; });
}

// Its responses in an order that any model of them shares.
inline std::vector<AnyModel> sorted_responses(const AnyModel& model) {
  std::vector<AnyModel> responses = model.each_response();
  std::ranges::sort(responses, {}, [](const AnyModel& one) { return one.design().response_name(); });
  return responses;
}

// A model gives the measured values in me() a density too.
inline std::vector<std::string> measured_covariates(const Design& design) {
  auto names = mapped(filtered(design.latents(), &LatentVariable::has_own_prior), &LatentVariable::name);
  std::ranges::sort(names);
  return names;
}

inline std::vector<std::string> explained_names(const AnyModel& model) {
  auto names =
      mapped(sorted_responses(model), [](const AnyModel& one) { return one.design().response_name(); });
  append_all(names, measured_covariates(model.design()));
  return names;
}

inline void require_same_pair(const NamedModel& a, const NamedModel& b) {
  const Design &first = a.model.design(), &second = b.model.design();
  const std::string pair = "the models " + in_quotes(a.name) + " and " + in_quotes(b.name);
  const std::vector<std::string> names = explained_names(a.model), others = explained_names(b.model);
  const std::vector<std::string> measured = measured_covariates(first);
  if ((names.size() + others.size() > 2 && names != others) || measured != measured_covariates(second)) {
    throw Error(pair + " explain different data: one " + joined(names, " and ") + ", and the other " +
                joined(others, " and ") + "; give both the same responses, and the same covariates in me()");
  }
  if (!have_same_rows(first, second)) {
    throw Error(pair + " saw different rows: " + rows_used_text(a) + ", and " + rows_used_text(b) +
                "; fit both to the same complete rows");
  }
  const std::vector<AnyModel> ours = sorted_responses(a.model), theirs = sorted_responses(b.model);
  for (std::size_t r = 0; r < ours.size(); ++r) {
    if (ours.size() > 1 && ours[r].design().rows_in_whole() != theirs[r].design().rows_in_whole())
      throw Error(pair + " have " + names[r] + " in different rows; fit both to the same table");
    require_same_response(ours[r], theirs[r], pair);
  }
  const auto differing = std::ranges::find_if(measured, [&](const std::string& name) {
    return !std::ranges::equal(first.data()[name].numbers(), second.data()[name].numbers());
  });
  if (differing != measured.end())
    throw Error(pair + " saw different values of " + *differing +
                ", which me() explains; use the same units");
}

LINDLEY_INLINE void require_same_observations(std::span<const NamedModel> models) {
  if (models.size() < 2) throw Error("a comparison needs at least two models");
  for (std::size_t i = 1; i < models.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (models[i].name == models[j].name) throw Error("two models are named " + in_quotes(models[i].name));
    }
    require_same_pair(models.front(), models[i]);
  }
  for (std::size_t r = 0; r < models.front().model.each_response().size(); ++r) {
    require_same_measure(mapped(models, [r](const NamedModel& named) {
      return NamedModel{named.name, sorted_responses(named.model)[r]};
    }));
  }
}

inline const PriorTable::Row* prior_row_named(const PriorTable& table, const std::string& parameter) {
  const auto found = std::ranges::find_if(
      table.rows, [&](const PriorTable::Row& row) { return row.parameter == parameter; });
  return found == table.rows.end() ? nullptr : &*found;
}

// Two defaults with the same meaning are left to `require_alike_defaults`.
inline bool is_under_test(const PriorTable::Row& row, const AnyModel& model, const PriorTable& table,
                          const AnyModel& other) {
  const PriorTable::Row* twin = prior_row_named(table, row.parameter);
  // The default for the steps of mo() has no width to choose: it takes all shapes as equally likely.
  if (twin == nullptr) return row.prior.target.class_name != "simo";
  const FamilySpec &ours = model.family().spec, &theirs = other.family().spec;
  const bool same_meaning = ours.name == theirs.name && ours.link == theirs.link &&
                            ours.curve == theirs.curve && ours.parts == theirs.parts;
  return twin->text != row.text && !(same_meaning && twin->prior.is_default);
}

// Roughly how far exchanging two wide priors can move a log Bayes factor.
inline double prior_discrepancy(const Distribution& a, const Distribution& b) {
  if (a == b || !a.is_scalar() || !b.is_scalar()) return 0;
  const double ours = a.quantile(0.75) - a.quantile(0.25), theirs = b.quantile(0.75) - b.quantile(0.25);
  const double shift = (a.quantile(0.5) - b.quantile(0.5)) / std::min(ours, theirs);
  return std::abs(std::log(ours / theirs)) + shift * shift;
}

// A default is scaled by what the other columns leave of its own, so it changes with the other terms.
inline void require_alike_defaults(const std::string& name, const PriorTable& table,
                                   const std::string& other_name, const PriorTable& other) {
  constexpr double negligible = 0.1;
  std::vector<std::pair<double, const PriorTable::Row*>> gaps;
  double total = 0;
  for (const PriorTable::Row& row : table.rows) {
    const PriorTable::Row* twin = prior_row_named(other, row.parameter);
    if (twin == nullptr || !row.prior.is_default || !twin->prior.is_default) continue;
    total +=
        gaps.emplace_back(prior_discrepancy(row.prior.distribution, twin->prior.distribution), &row).first;
  }
  if (total <= negligible) return;
  std::stable_sort(gaps.begin(), gaps.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Prior> differing;
  for (const auto& [gap, row] : gaps) {
    if (total > negligible) differing.push_back(row->prior);
    total -= gap;
  }
  const PriorTable::Row& worst = *gaps.front().second;
  throw Error("the default prior of " + worst.parameter + " is " + to_text(worst.prior.distribution, 3) +
              " in " + in_quotes(name) + " but " +
              to_text(prior_row_named(other, worst.parameter)->prior.distribution, 3) + " in " +
              in_quotes(other_name) +
              ", and such differences would sway the Bayes factor. Derive the smaller model with drop_term "
              "(\"drop\" in a question), which keeps the priors, or give both models the same ones, " +
              advice_to_state(differing));
}

LINDLEY_INLINE void require_comparable_evidence(std::span<const NamedModel> models) {
  require_same_observations(models);
  std::vector<PriorTable> tables;
  for (const NamedModel& named : models) {
    tables.push_back(prior_table(named.model));
    require_proper_priors(named.model, "a Bayes factor with " + in_quotes(named.name));
  }
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (const PriorTable::Row& row : tables[i].rows) {
      for (std::size_t j = 0; row.prior.is_default && j < models.size(); ++j) {
        if (!is_under_test(row, models[i].model, tables[j], models[j].model)) continue;
        require_stated_prior("in " + in_quotes(models[i].name) + ", " + row.parameter, row.prior);
      }
    }
  }
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (std::size_t j = i + 1; j < models.size(); ++j)
      require_alike_defaults(models[i].name, tables[i], models[j].name, tables[j]);
  }
}

}  // namespace lindley::detail
