// Turns a number into a design: its sizes, formulas, generating values, awkward data and priors.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "kinds.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/study/true_values.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/analysis.hpp"
#include "lindley/model/simulate.hpp"
#include "lindley/study/simulator.hpp"

namespace trust {

struct Case {
  std::string description;
  Analysis analysis;
  Table data;
  Vector generating;           // a whole draw
  std::vector<Vector> images;  // others with the same curve
};

class CaseGenerator {
 public:
  CaseGenerator(const Kind& kind, Index number)
      : rng_(Rng(1).stream(number)),
        covariate_rng_(Rng(3).stream(number)),
        blueprint_(kind.draw(rng_, kind.name)) {}

  Case generate() && {
    choose_structure();
    Analysis analysis{.family = blueprint_.family,
                      .formulas = formulas(),
                      .options = {.state = blueprint_.state},
                      .priors = curve_priors()};
    Table data = trial_table();
    AnyModel model = detail::planned_model(
        {family_from(analysis.family), analysis.formulas, analysis.priors, analysis.options}, data);

    Vector values = generating_values(model);
    Vector columns = simulate_responses(model, values, rng_), responses = columns.head(data.rows());
    contaminate(responses, data);
    columns.head(data.rows()) = responses;
    const Design simulated = model.design().with_response(columns);
    for (const std::string& name : simulated.simulated_columns()) data = data.with(simulated.data()[name]);
    if (observe(data, analysis.formulas)) {
      const AnyModel whole = std::exchange(model, model_of(analysis, data));
      values = carried_over(values, whole, model);
    }
    choose_priors(model, values, analysis.priors);
    std::vector<Vector> images = images_of(values);
    return {detail::joined(notes_, ", "), std::move(analysis), std::move(data), std::move(values),
            std::move(images)};
  }

 private:
  using Response = Blueprint::Response;

  // Returns whether the fitted model differs from the simulated one.
  bool observe(Table& data, std::vector<std::string>& formulas) const {
    const Blueprint::Observed& observed = blueprint_.observed;
    for (const auto& [name, expression] : observed.columns) data = derive(data, name, expression);
    if (!observed.filter.empty()) data = filter(data, observed.filter);
    formulas[0].replace(formulas[0].find(observed.simulated), observed.simulated.size(), observed.fitted);
    detail::append_all(formulas, observed.formulas);
    return !observed.fitted.empty() || !observed.formulas.empty();
  }

  // Coefficients that are new are zero, and other new variables have a typical value of their prior.
  static Vector carried_over(const Vector& values, const AnyModel& from, const AnyModel& to) {
    const Draws prior = draw_from_prior(to, {.draws = 20});
    const std::vector<std::string>& names = from.variables().names;
    Vector result = Vector::Zero(std::ssize(to.variables().names));
    for (Index v = 0; v < result.size(); ++v) {
      if (const auto found = std::ranges::find(names, prior.names()[v]); found != names.end()) {
        result[v] = values[found - names.begin()];
      } else if (v >= std::ssize(to.design().coefficients()) && v < to.variables().population) {
        result[v] = median(prior.column(v));
      }
    }
    return result;
  }

  [[nodiscard]] std::vector<Vector> images_of(const Vector& values) const {
    if (blueprint_.images == nullptr) return {};
    return detail::mapped(blueprint_.images(values), [&](const Vector& intercepts) {
      Vector image = values;
      image.head(intercepts.size()) = intercepts;
      return image;
    });
  }

  // Whether the design has this feature, which its description then names.
  bool feature(const std::string& name, bool possible, double probability) {
    const bool has = chance(rng_, probability) && possible;
    if (has) notes_.push_back(name);
    return has;
  }

  [[nodiscard]] bool is_bounded() const {
    const Response response = blueprint_.response;
    return response != Response::real && response != Response::positive && response != Response::count;
  }
  [[nodiscard]] bool is_linear() const { return blueprint_.curve.empty(); }

  void choose_structure() {
    const bool crossed = chance(rng_, 0.15) && is_linear() && blueprint_.may_cross;
    do {
      participants_ = static_cast<Index>(log_uniform(rng_, 1, 201));
      trials_ = static_cast<Index>(log_uniform(rng_, 2, 201));
    } while (((crossed || !blueprint_.merges) && participants_ * trials_ > blueprint_.most_rows) ||
             participants_ < blueprint_.least_participants ||
             participants_ * trials_ < blueprint_.least_rows);
    notes_.push_back(std::to_string(participants_) + " x " + std::to_string(trials_));
    items_ = feature("items", crossed && participants_ > 1, 1) ? std::min<Index>(trials_, 24) : 0;
    slopes_ = feature("slopes", is_linear() && participants_ > 1, 0.35);
    bar_ = chance(rng_, 0.3) ? " || " : blueprint_.bar;
  }

  [[nodiscard]] std::vector<std::string> formulas() const {
    const std::string left = !blueprint_.left.empty()                     ? blueprint_.left
                             : blueprint_.response == Response::successes ? "y | trials(n)"
                                                                          : "y";
    std::vector<std::string> texts;
    if (!is_linear()) texts.push_back(left + " ~ " + blueprint_.curve);
    for (const Modelled& parameter : blueprint_.modelled) {
      const bool main = parameter.name == "mu";
      std::string text = main ? left + " ~ cond" + blueprint_.terms : parameter.name + " ~ 1";
      if (parameter.varies && participants_ > 1)
        text += main && slopes_ ? " + (1 + cond" + bar_ + blueprint_.grouping + ")"
                                : " + (1" + blueprint_.bar + blueprint_.grouping + ")";
      texts.push_back(text + (main && items_ > 0 ? " + (1 | item)" : ""));
    }
    return texts;
  }

  [[nodiscard]] std::vector<Prior> curve_priors() const {
    std::vector<Prior> priors;
    for (const Modelled& parameter : blueprint_.modelled) {
      if (parameter.usual_prior)
        priors.push_back(prior(coefficient("Intercept").of(parameter.name), *parameter.usual_prior));
    }
    return priors;
  }

  // A response of successes has a row for each condition, stimulus or item, and its trials are dealt to them.
  Table trial_table() {
    const std::vector<double>& xs = blueprint_.xs;
    const Index cells = items_ > 0 ? items_ : std::max<Index>(std::ssize(xs), 2);
    const Index rows = blueprint_.response == Response::successes ? std::min(trials_, cells) : trials_;
    std::vector<Index> subject, item, n;
    std::vector<double> cond, x;
    for (Index person = 0; person < participants_; ++person) {
      for (Index row = 0; row < rows; ++row) {
        subject.push_back(person);
        item.push_back(items_ > 0 ? row % items_ : 0);
        n.push_back((trials_ - row + rows - 1) / rows);
        cond.push_back((person + row) % 2 == 0 ? -0.5 : 0.5);
        x.push_back(blueprint_.random_xs ? between(rng_, xs.front(), xs.back())
                    : xs.empty()         ? 0
                                         : xs[(person * rows + row) % xs.size()]);
      }
    }
    Table table{{"subject", subject}, {"item", item}, {"cond", cond}, {"x", x}, {"n", n}};
    for (const char* name : {"z", "error"})
      table = table.with({name, detail::mapped(x, [&](double) { return covariate_rng_.normal(); })});
    for (const auto& [name, expression] : {std::pair{"trial", "row_number(by = subject)"},
                                           {"half", "subject %% 2"},
                                           {"late", "floor(row_number() / 2) %% 2"},
                                           {"grade", "1 + floor(row_number() / 2) %% 4"}})
      table = derive(table, name, expression);
    return table;
  }

  [[nodiscard]] const Modelled& modelled(const Design& design, const DesignColumn& column) const {
    const auto found =
        std::ranges::find(blueprint_.modelled, design.predictors()[column.predictor].name, &Modelled::name);
    return found == blueprint_.modelled.end() ? blueprint_.modelled.front() : *found;
  }

  [[nodiscard]] double scalar(const std::string& name) const {
    const auto found = std::find_if(blueprint_.scalars.rbegin(), blueprint_.scalars.rend(),
                                    [&](const auto& each) { return name.starts_with(each.first); });
    if (found == blueprint_.scalars.rend()) throw Error("the blueprint has no value for " + name);
    return found->second;
  }

  Vector generating_values(const AnyModel& model) {
    const Design& design = model.design();
    const Variables& variables = model.variables();
    Vector values = Vector::Zero(std::ssize(variables.names));
    // A threshold or a cutpoint goes down to make responses go up.
    const double lift = feature("ceiling", is_bounded(), 0.2) ? between(rng_, 3, 6) : 0;
    Modelled& first = blueprint_.modelled.front();
    first.value += (is_linear() ? lift : -lift) * first.unit;

    const double effect = feature("large effect", is_linear(), 0.25) ? between(rng_, 2, 5) : rng_.normal();
    for (Index c = 0; c < std::ssize(design.coefficients()); ++c) {
      const DesignColumn& column = design.coefficients()[c];
      const Modelled& parameter = modelled(design, column);
      values[c] = column.baseline ? parameter.value : effect * parameter.unit;
    }
    for (Index v = variables.scalars; v < variables.population; ++v)
      values[v] = scalar(variables.names[v]) - (design.is_ordinal() ? first.value : 0);
    detail::fill_hidden_variables(model, values);

    const bool near_zero = feature("SDs near zero", participants_ > 1, 0.2);
    const bool clustered = feature("two kinds of people", participants_ > 1 && !near_zero, 0.1);
    for (std::size_t g = 0; g < design.groupings().size(); ++g)
      draw_effects(design, design.groupings()[g], variables.groups[g], near_zero, clustered, values);
    return values;
  }

  void draw_effects(const Design& design, const Grouping& grouping, const Variables::Group& places,
                    bool near_zero, bool clustered, Vector& values) {
    for (const auto [first, size] : grouping.blocks) {
      const double correlation = size == 2 ? values[places.correlations] = between(rng_, -0.95, 0.95) : 0;
      for (Index e = first; e < first + size; ++e) {
        const double relative = near_zero ? log_uniform(rng_, 0.001, 0.05) : log_uniform(rng_, 0.2, 2);
        values[places.sd(e)] = relative * modelled(design, grouping.effects[e]).unit;
      }
      for (Index level = 0; level < places.levels; ++level) {
        double z = rng_.normal();
        if (clustered) z = 0.1 * z + (chance(rng_, 0.5) ? -1 : 1);
        for (Index e = first; e < first + size; ++e) {
          values[places.effect(level, e)] = z * values[places.sd(e)];
          z = correlation * z + std::sqrt(1 - correlation * correlation) * rng_.normal();
        }
      }
    }
  }

  [[nodiscard]] double displaced(double response, double residuals) const {
    const double shift = residuals * blueprint_.noise;
    if (blueprint_.response == Response::real) return response + shift;
    if (blueprint_.response == Response::positive) return response * std::exp(shift);
    return std::floor((response + 1) * std::exp(shift));
  }

  double guess(double trials) {
    if (blueprint_.response == Response::slider) return between(rng_, 0, slider_end);
    if (blueprint_.response == Response::share) return between(rng_, 0.01, 0.99);
    if (blueprint_.response == Response::angle) return between(rng_, -std::numbers::pi, std::numbers::pi);
    if (blueprint_.response != Response::category) return rng_.binomial(trials, 0.5);
    return static_cast<double>(1 +
                               rng_.below(static_cast<Index>(blueprint_.family.constants.at("categories"))));
  }

  // What no model of the sweep expects.
  void contaminate(Vector& responses, const Table& trials) {
    const Index rows = responses.size() / participants_;
    const auto rows_of_a_few = [&] { return rows * (1 + rng_.below(1 + participants_ / 6)); };
    if (feature("outliers", !is_bounded(), 0.25)) {
      for (Index left = 1 + responses.size() / 40; left > 0; --left) {
        double& response = responses[rng_.below(responses.size())];
        const double residuals = between(rng_, 4, 12);
        response = displaced(response, chance(rng_, 0.2) ? -residuals : residuals);
      }
    }
    if (feature("two-cluster people", !is_bounded(), 0.15)) {
      const double gap = between(rng_, 5, 12);
      for (Index row = 0, end = rows_of_a_few(); row < end; ++row)
        responses[row] = displaced(responses[row], row % rows < rows / 2 ? -gap / 2 : gap / 2);
    }
    if (feature("guessers", is_bounded(), 0.3)) {
      const bool counted = blueprint_.response == Response::successes;
      for (Index row = 0, end = rows_of_a_few(); row < end; ++row)
        responses[row] = guess(counted ? trials["n"].numbers()[row] : 1);
    }
  }

  void choose_priors(const AnyModel& model, const Vector& values, std::vector<Prior>& priors) {
    if (feature("vague priors", true, 0.2)) {
      priors = vague_priors(model);
    } else if (chance(rng_, 0.45)) {
      const Prior tight = tight_prior(model, values);
      std::erase_if(priors, [&](const Prior& usual) {
        return usual.target.dpar + usual.target.nlpar == tight.target.dpar + tight.target.nlpar &&
               tight.target.class_name == "b";
      });
      priors.push_back(tight);
    }
  }

  std::vector<Prior> vague_priors(const AnyModel& model) {
    const Design& design = model.design();
    const double width = log_uniform(rng_, 10, 100);
    std::vector<Prior> priors;
    for (std::size_t c = 0; c < design.coefficients().size(); ++c) {
      if (detail::has_item(model.variables().hidden, static_cast<Index>(c))) continue;
      const Modelled& parameter = modelled(design, design.coefficients()[c]);
      const std::optional<Distribution>& usual = parameter.usual_prior;
      priors.push_back(prior(model.priors().coefficients[c].stated().target,
                             usual ? normal(usual->parameters()[0], 3 * usual->parameters()[1])
                                   : normal(0, std::abs(parameter.value) + width * parameter.unit)));
    }
    for (std::size_t g = 0; g < design.factors().size(); ++g) {
      const std::vector<DesignColumn>& effects = design.groupings()[g].effects;
      for (std::size_t e = 0; e < effects.size(); ++e) {
        priors.push_back(prior(model.priors().groups[g].sds[e].stated().target,
                               cauchy(0, width / 4 * modelled(design, effects[e]).unit)));
      }
    }
    return priors;
  }

  // On one coefficient or SD, up to 20 of its own SDs from the generating value.
  Prior tight_prior(const AnyModel& model, const Vector& values) {
    const Design& design = model.design();
    const double off = between(rng_, -20, 20), width = log_uniform(rng_, 0.03, 0.5);
    const bool on_sd = chance(rng_, 0.15) && participants_ > 1;
    Index v = on_sd ? model.variables().groups[0].sds : rng_.below(std::ssize(design.coefficients()));
    while (detail::has_item(model.variables().hidden, v)) --v;
    notes_.push_back("prior of " + model.variables().names[v] + " " + detail::rounded_text(off, 2) +
                     " SDs off");
    if (on_sd) {
      return prior(model.priors().groups[0].sds[0].stated().target,
                   lognormal(std::log(values[v]) + off * width / 2, width / 2));
    }
    const double spread = width * modelled(design, design.coefficients()[v]).unit;
    return prior(model.priors().coefficients[v].stated().target, normal(values[v] + off * spread, spread));
  }

  Rng rng_;
  Rng covariate_rng_;
  Blueprint blueprint_;
  Index participants_ = 0;
  Index trials_ = 0;  // of each
  Index items_ = 0;
  bool slopes_ = false;
  std::string bar_;
  std::vector<std::string> notes_;
};

}  // namespace trust
