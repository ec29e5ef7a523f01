// Every response term and kind of term with every kind of question. Each answer is given or refused, before
// sampling as after it, and the model's traits alone say which.
#include <algorithm>
#include <cmath>
#include <optional>

#include "every_model.hpp"
#include "lindley/ask/questions.hpp"
#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/model/sample.hpp"

using namespace lindley;

namespace {

Fit short_fit(const AnyModel& model) {
  return sample(model, {.chains = 1, .warmup = 60, .draws = 60, .threads = 1});
}

std::optional<Answer> ask(const Fit& fit, const std::string& keys, bool exists = true) {
  INFO(keys);
  const std::vector<JsonValue> questions{parse_json("{" + keys + "}", "a.json")};
  const auto answer = [&] { return answer_questions(fit, questions, {.threads = 1}).front(); };
  if (!exists) {
    CHECK_THROWS_AS(check_questions(fit.model(), questions), Error);
    CHECK_THROWS_AS(answer(), Error);
    return std::nullopt;
  }
  std::optional<Answer> result;
  CHECK_NOTHROW(check_questions(fit.model(), questions));
  CHECK_NOTHROW(result = answer());
  if (!result) return result;
  CHECK_THAT(result->sentence,
             !mentions("nan") && !mentions("inf,") && !mentions("step_") && !mentions("zm"));
  for (const Sheet& sheet : result->sheets)
    CHECK_THAT(detail::joined(sheet.notes, " "), !mentions("left out:"));
  return result;
}

// Of one response's last row, over the draws: by the engine's own rows, which predictions don't use.
double mean_of_last_row(const ModelDraws& source) {
  detail::FittedRows rows(source.model());
  Vector means(source.design().rows().size), lasts(source.draws().size());
  for (Index s = 0; s < lasts.size(); ++s) {
    const Vector draw = source.draws().values().row(s);
    source.model().likelihood().mean(rows.at({draw.data(), static_cast<std::size_t>(draw.size())}),
                                     means.data());
    lasts[s] = means[means.size() - 1];
  }
  return lasts.mean();
}

}  // namespace

TEST_CASE("every kind of term answers every question, or refuses it for its traits") {
  const ModelKind kind = GENERATE(from_range(model_kinds()));
  INFO(kind.formulas.texts.front());
  const Fit fit = short_fit(kind.model());
  const bool has_one = fit.model().responses().empty();
  const std::string key = fit.model().design().each_response().front().response_key();
  const std::string resp = has_one ? "" : R"(, "resp": ")" + key + '"';
  const ModelDraws source = ModelDraws(fit).response(key);
  const AnyModel& model = source.model();
  const Design& design = model.design();
  const bool has_mean = !detail::is_nominal(model) && !detail::is_circular(model);
  const bool has_effects = design.is_grouped() && !design.groupings().front().effects.front().is_penalised();

  const auto predictions = ask(fit, R"("ask": "predict")" + resp);
  if (predictions && has_mean)
    CHECK_THAT(result_json(*predictions).items.back().at("estimate").as_number(),
               WithinAbs(mean_of_last_row(source), 1e-8));
  ask(fit, R"("ask": "predict")", has_one);
  ask(fit, R"("ask": "means", "by": "cond", "pairs": true)" + resp, !design.has_state());
  ask(fit, R"("ask": "averages")" + resp);
  ask(fit, R"("ask": "effects")", has_effects);
  ask(fit, R"("ask": "psychometric")" + resp, false);
  ask(fit, R"("ask": "membership")" + resp, !model.likelihood().components().empty());
  ask(fit, R"("ask": "states")" + resp, design.has_state());
  ask(fit, R"("ask": "forest")" + resp, design.family_use().has_standard_errors);
  ask(fit, R"("ask": "rope", "low": -0.1, "high": 0.1)");
  ask(fit, R"("ask": "hypothesis", "claims": "`)" + fit.draws().names().front() + R"(` > 0")");
  ask(fit, R"("ask": "loo", "refits": 0)");
  ask(fit, R"("ask": "loo", "refits": 0, "r_squared": true)", has_mean && !design.family_use().censored);
  ask(fit, R"("ask": "sensitivity")");
  ask(fit, R"("ask": "check", "prior": true, "draws": 20)");
  const auto checks = ask(fit, R"("ask": "check")");
  if (checks) CHECK(checks->sheets.size() == fit.model().each_response().size());
}

TEST_CASE("a question about several responses names each, or takes the one that is named") {
  const Fit fit = short_fit(Model<Normal>("mvbind(y, rt) ~ cond", balanced_trials()));
  const JsonValue checks = result_json(ask(fit, R"("ask": "check", "statistics": "max")").value());
  for (const std::string response : {"y", "rt"}) {
    CHECK(checks.at("predictive_check_" + response).items[0].at("observed").as_number() ==
          std::ranges::max(fit.model().design().data()[response].numbers()));
  }
  const JsonValue means = result_json(ask(fit, R"("ask": "means", "by": "cond", "resp": "rt")").value());
  CHECK_THAT(means.items[0].at("estimate").as_number(), WithinAbs(median(fit["b_rt_Intercept"]), 1e-10));
  CHECK_THAT(ask(fit, R"("ask": "loo", "refits": 0, "r_squared": true)").value().sentence,
             mentions("for y and") && mentions("for rt"));
  CHECK_THROWS_WITH(check_questions(fit.model(), parse_json(R"([{"ask": "means"}])", "a.json").as_list()),
                    mentions("resp: y, rt"));
}

TEST_CASE("a rival keeps the model's state unless it has its own") {
  const Fit fit = short_fit(learning_model(learners(4, 14)));
  const auto compare = [](const std::string& changes) {
    return R"("ask": "compare", "loo": true, "refits": 0, "models": {"other": {)" + changes + "}}";
  };
  ask(fit, compare(R"json("formula": ["choice ~ exp(gain) * (q1 - q0)", "rate + gain ~ 1"],
      "priors": [{"prior": "normal(0, 1)", "nlpar": "rate"}, {"prior": "normal(0, 1)", "nlpar": "gain"}])json"));
  ask(fit, compare(R"json("formula": ["choice ~ gain * last", "gain ~ 1"],
      "priors": {"prior": "normal(0, 1)", "nlpar": "gain"},
      "state": {"by": "subj", "order": "trial", "start": {"last": 0}, "update": {"last": "(choice == 'right') - 0.5"}})json"));
}
