// A model: a family, formulas and priors, bound to a table.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/detail/tape/tape.hpp"
#include "lindley/family/erase.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/model/variables.hpp"
#include "lindley/prior/priors.hpp"

namespace lindley {

// The main formula, then one for each further parameter that is modelled.
struct Formulas {
  std::vector<std::string> texts;

  Formulas(const char* main) : texts{main} {}
  Formulas(std::string main) : texts{std::move(main)} {}
  Formulas(std::initializer_list<std::string> all) : texts(all) {}
  Formulas(std::vector<std::string> all) : texts(std::move(all)) {}
};

// How the posterior is put to the sampler. All give the same posterior, at different speeds.
enum class Method {
  automatic,
  collapsed,         // coefficients and group effects are integrated out
  partly_collapsed,  // the largest grouping is integrated out, and the others are transported
  transported,       // group effects are sampled, in coordinates that make them nearly independent
};

LINDLEY_INLINE std::string method_name(Method method);
LINDLEY_INLINE Method method_from(std::string_view name);

struct ModelOptions {
  bool nonlinear = false;
  std::map<std::string, ContrastCoding> contrasts{};  // by factor
  Method method = Method::automatic;
  State state{};
  std::optional<bool> rescor{};  // see DesignOptions

  [[nodiscard]] DesignOptions of_design() const { return {nonlinear, contrasts, state, rescor}; }
};

// A model of any family. Immutable and cheap to copy.
class AnyModel {
 public:
  // The likelihood's inputs are the design's predictors, then the family's scalars, all on their link
  // scales, and then any states.
  struct Wiring {
    static constexpr int from_curve = -1;
    std::vector<int> sources{};           // for each of the family's parameters, its input
    std::optional<detail::Tape> curve{};  // of a nonlinear model
    std::vector<int> curve_inputs{};      // for each of the curve's parameters
    int states = 0;                       // which the curve takes after those
    int inputs = 0;

    [[nodiscard]] Index scalars(Index predictors) const { return inputs - states - predictors; }
  };

  LINDLEY_INLINE AnyModel(const AnyFamily& family, Formulas formulas, const Table& table,
                          std::vector<Prior> priors = {}, const ModelOptions& options = {});
  // The design may be `Design::planned`, which can be simulated from but not fitted.
  LINDLEY_INLINE AnyModel(AnyFamily family, Design design, std::vector<Prior> priors,
                          Method method = Method::automatic);

  [[nodiscard]] const AnyFamily& family() const { return parts_->family; }
  [[nodiscard]] const Design& design() const { return parts_->design; }
  [[nodiscard]] const Likelihood& likelihood() const { return *parts_->likelihood; }
  [[nodiscard]] const std::vector<Prior>& stated_priors() const { return parts_->stated_priors; }
  [[nodiscard]] const Priors& priors() const { return parts_->priors; }
  [[nodiscard]] const Variables& variables() const { return parts_->variables; }
  [[nodiscard]] const Wiring& wiring() const { return parts_->wiring; }
  [[nodiscard]] Method method() const { return parts_->method; }

  // Empty for one response. Otherwise a model of each, whose variables are some of this one's. They serve to
  // predict, and cannot be fitted. The likelihood of the whole has their parameters, but cannot predict.
  [[nodiscard]] const std::vector<AnyModel>& responses() const { return parts_->responses; }
  [[nodiscard]] std::vector<AnyModel> each_response() const {
    return responses().empty() ? std::vector{*this} : responses();
  }
  // By its name in the formula or in those of its parameters. A model of one response needs none.
  [[nodiscard]] LINDLEY_INLINE const AnyModel& response(std::string_view name) const;
  // Where this model's draws have the variables of one of its responses.
  [[nodiscard]] LINDLEY_INLINE std::vector<Index> places_of(const AnyModel& response) const;
  [[nodiscard]] LINDLEY_INLINE bool has_rescor() const;

  // Whether the coefficients and group effects can be integrated out in closed form.
  [[nodiscard]] LINDLEY_INLINE bool can_collapse() const;
  // The same, and it is a plain linear model: no weights, standard errors, smooths or monotonic effects.
  [[nodiscard]] LINDLEY_INLINE bool is_gaussian() const;
  // The data of a nonlinear curve at some rows: a column for each of its tape's `data_terms`.
  [[nodiscard]] LINDLEY_INLINE Matrix curve_data(const DesignRows& rows) const;

  // These reuse the design. With other responses, default priors are scaled anew.
  [[nodiscard]] LINDLEY_INLINE AnyModel with_priors(std::vector<Prior> priors) const;
  [[nodiscard]] LINDLEY_INLINE AnyModel with_response(const Vector& values) const;

 private:
  struct Parts {
    AnyFamily family;
    Design design;
    std::vector<Prior> stated_priors;
    Method method;
    std::shared_ptr<const Likelihood> likelihood{};
    Priors priors{};
    Variables variables{};
    Wiring wiring{};
    std::vector<AnyModel> responses{};
  };

  std::shared_ptr<const Parts> parts_;
};

template <Family F>
class Model : public AnyModel {
 public:
  Model(F family, Formulas formulas, const Table& table, std::vector<Prior> priors = {},
        const ModelOptions& options = {})
      : AnyModel(erase_family(std::move(family)), std::move(formulas), table, std::move(priors), options) {}

  Model(Formulas formulas, const Table& table, std::vector<Prior> priors = {},
        const ModelOptions& options = {})
      : Model(F{}, std::move(formulas), table, std::move(priors), options) {}
};

// One family for each of several responses: `AnyModel(families(LogNormal{}, Bernoulli{}), formulas, table)`.
template <Family... F>
AnyFamily families(F... each) {
  return family_for_each_response({erase_family(std::move(each))...});
}

namespace detail {
// A tape's data terms at some rows, from columns with these names.
LINDLEY_INLINE Matrix tape_data(const Tape& tape, std::span<const std::string> names, const Matrix& columns);
}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/model.ipp"
#endif
