#pragma once

#include "lindley/io/analysis_parts.hpp"

#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

inline ContrastCoding contrasts_from_json(const JsonValue& value) {
  if (value.kind == JsonValue::Kind::text) {
    if (value.spelling.empty()) value.refuse("name the contrasts, or leave this out");
    const std::vector<std::string> any_levels{"1", "2"};
    value.blame([&] { contrast_matrix(value.as_text(), any_levels); });
    return value.as_text();
  }
  ContrastCoding coding;
  const bool bare = value.kind == JsonValue::Kind::list;
  if (!bare) value.allow_keys({"matrix", "columns"});
  const JsonValue& matrix = bare ? value : value.at("matrix");
  for (const JsonValue& row : matrix.as_list()) {
    coding.matrix.push_back(row.kind == JsonValue::Kind::number ? std::vector{row.as_number()}
                                                                : row.as_numbers());
  }
  if (coding.matrix.empty()) matrix.refuse("give a row for each level");
  if (const JsonValue* columns = bare ? nullptr : value.find("columns")) coding.columns = columns->as_texts();
  return coding;
}

inline JsonValue contrasts_json(const ContrastCoding& coding) {
  if (coding.matrix.empty()) return JsonValue::text(coding.name);
  JsonValue result = JsonValue::object(), rows = JsonValue::list();
  for (const std::vector<double>& row : coding.matrix) rows.items.push_back(JsonValue::numbers(row));
  result.add("matrix", std::move(rows));
  if (!coding.columns.empty()) result.add("columns", JsonValue::texts(coding.columns));
  return result;
}

inline std::vector<std::string> levels_from_json(const JsonValue& value) {
  std::vector<std::string> levels = mapped(value.as_list(), &JsonValue::as_label);
  if (levels.empty()) value.refuse("name the levels, or leave this out to have them sorted");
  return levels;
}

LINDLEY_INLINE void read_analysis_factors(const JsonValue& value, Analysis& analysis) {
  for (const JsonValue& entry : value.as_object()) {
    Analysis::FactorColumn& factor = analysis.factors.emplace_back(Analysis::FactorColumn{entry.key});
    if (entry.kind == JsonValue::Kind::list) {
      factor.levels = levels_from_json(entry);
      continue;
    }
    entry.allow_keys({"levels", "reference", "contrasts"});
    if (const JsonValue* levels = entry.find("levels")) factor.levels = levels_from_json(*levels);
    if (const JsonValue* reference = entry.find("reference")) factor.reference = reference->as_label();
    if (const JsonValue* coding = entry.find("contrasts"))
      analysis.options.contrasts[entry.key] = contrasts_from_json(*coding);
  }
}

LINDLEY_INLINE JsonValue analysis_factors_json(const Analysis& analysis) {
  JsonValue result = JsonValue::object();
  const auto entry = [&](const std::string& column) -> JsonValue& {
    for (JsonValue& member : result.items) {
      if (member.key == column) return member;
    }
    result.add(column, JsonValue::object());
    return result.items.back();
  };
  for (const Analysis::FactorColumn& factor : analysis.factors) {
    JsonValue& written = entry(factor.column);
    if (!factor.levels.empty()) written.add("levels", JsonValue::texts(factor.levels));
    if (factor.reference) written.add("reference", JsonValue::text(*factor.reference));
  }
  for (const auto& [column, coding] : analysis.options.contrasts)
    entry(column).add("contrasts", contrasts_json(coding));
  return result;
}

}  // namespace detail

LINDLEY_INLINE FamilySpec::NamedTexts detail::named_texts_from_json(const JsonValue& value) {
  return mapped(value.as_object(),
                [](const JsonValue& member) { return std::pair(member.key, member.as_label()); });
}

LINDLEY_INLINE JsonValue detail::named_texts_json(const FamilySpec::NamedTexts& texts) {
  JsonValue result = JsonValue::object();
  for (const auto& [name, text] : texts) result.add(name, JsonValue::text(text));
  return result;
}

LINDLEY_INLINE State state_from_json(const JsonValue& value) {
  value.allow_keys({"by", "order", "start", "update", "feedback", "missed"});
  const auto definitions = [](const JsonValue& object) {
    for (const JsonValue& member : object.as_object())
      member.blame([&] { parse_expression(member.as_label()); });
    return detail::named_texts_from_json(object);
  };
  State state{.start = definitions(value.at("start")), .update = definitions(value.at("update"))};
  if (state.start.empty()) value.at("start").refuse(R"(give each state its first value, as in {"q": 0.5})");
  if (const JsonValue* by = value.find("by")) state.by = by->as_texts();
  if (const JsonValue* order = value.find("order")) state.order = order->as_text();
  if (const JsonValue* feedback = value.find("feedback")) state.feedback = definitions(*feedback);
  if (const JsonValue* missed = value.find("missed")) {
    const std::vector<std::string> rules{"refuse", "skip"};
    state.skips_missed = missed->blame([&, rule = missed->as_text()] {
      return detail::position_of(rule, rules, "rule");
    }) == 1;
  }
  return state;
}

LINDLEY_INLINE JsonValue to_json_value(const State& state) {
  JsonValue result = JsonValue::object();
  if (state.empty()) return result;
  if (!state.by.empty()) result.add("by", JsonValue::texts(state.by));
  if (!state.order.empty()) result.add("order", JsonValue::text(state.order));
  result.add("start", detail::named_texts_json(state.start));
  result.add("update", detail::named_texts_json(state.update));
  if (!state.feedback.empty()) result.add("feedback", detail::named_texts_json(state.feedback));
  if (state.skips_missed) result.add("missed", JsonValue::text("skip"));
  return result;
}

LINDLEY_INLINE Prior prior_from_json(const JsonValue& value) {
  value.allow_keys({"prior", "class", "coef", "group", "dpar", "nlpar", "resp", "lb", "ub", "on", "source"});
  const auto text = [&](const char* key, const std::string& otherwise = {}) {
    const JsonValue* member = value.find(key);
    return member != nullptr ? member->as_text() : otherwise;
  };
  const JsonValue& stated = value.at("prior");
  const std::string distribution = stated.as_text();
  Prior prior{
      .target = {text("class", "b"), text("coef"), text("group"), text("dpar"), text("nlpar"), text("resp")},
      .distribution = stated.blame([&] { return parse_distribution(distribution); }),
      .source = text("source")};
  if (prior.target.class_name.empty()) value.at("class").refuse(R"(give a class, or leave it out for "b")");
  if (const JsonValue* lb = value.find("lb")) prior.lb = lb->as_number();
  if (const JsonValue* ub = value.find("ub")) prior.ub = ub->as_number();
  if (const JsonValue* on = value.find("on")) {
    const std::vector<std::string> scales{"sd", "variance"};
    const std::string scale = on->as_text();
    prior.on_variance = on->blame([&] { return detail::position_of(scale, scales, "scale"); }) == 1;
  }
  return prior;
}

LINDLEY_INLINE JsonValue to_json_value(const Prior& prior) {
  JsonValue result = JsonValue::object();
  const auto add = [&](const char* key, const std::string& text) {
    if (!text.empty()) result.add(key, JsonValue::text(text));
  };
  add("prior", to_text(prior.distribution));
  add("class", prior.target.class_name);
  add("coef", prior.target.coef);
  add("group", prior.target.group);
  add("dpar", prior.target.dpar);
  add("nlpar", prior.target.nlpar);
  add("resp", prior.target.resp);
  if (prior.lb) result.add("lb", JsonValue::number(*prior.lb));
  if (prior.ub) result.add("ub", JsonValue::number(*prior.ub));
  add("on", prior.on_variance ? "variance" : "");
  add("source", prior.source);
  return result;
}

LINDLEY_INLINE SamplerOptions sampler_options_from_json(const JsonValue& value) {
  value.allow_keys({"chains", "warmup", "draws", "seed", "threads", "adapt_delta", "max_treedepth", "init",
                    "target_ess", "metric", "retries", "thin_effects"});
  SamplerOptions options;
  for (const JsonValue& member : value.items) {
    if (member.kind == JsonValue::Kind::null) continue;
    if (member.key == "chains") options.chains = member.as_int();
    if (member.key == "warmup") options.warmup = member.as_int();
    if (member.key == "draws") options.draws = member.as_int();
    if (member.key == "seed") options.seed = member.as_seed();
    if (member.key == "threads") options.threads = member.as_int();
    if (member.key == "adapt_delta") options.adapt_delta = member.as_number();
    if (member.key == "max_treedepth") options.max_treedepth = member.as_int();
    if (member.key == "target_ess") options.target_ess = member.as_number();
    if (member.key == "retries") options.retries = member.as_int();
    if (member.key == "thin_effects") options.thin_effects = member.as_int();
    if (member.key == "metric")
      options.metric = member.blame([name = member.as_text()] { return metric_from(name); });
    if (member.key == "init") {
      for (const JsonValue& start : member.as_object()) options.init[start.key] = start.as_number();
    }
    member.blame([&] { validate(options); });
  }
  return options;
}

LINDLEY_INLINE JsonValue to_json_value(const SamplerOptions& options) {
  const SamplerOptions usual;
  JsonValue result = JsonValue::object(), init = JsonValue::object();
  for (const auto& [name, start] : options.init) init.add(name, JsonValue::number(start));
  if (options.chains != usual.chains) result.add("chains", JsonValue::whole(options.chains));
  if (options.warmup) result.add("warmup", JsonValue::whole(*options.warmup));
  if (options.draws != usual.draws) result.add("draws", JsonValue::whole(options.draws));
  if (options.seed != usual.seed) result.add("seed", JsonValue::whole(options.seed));
  if (options.threads != usual.threads) result.add("threads", JsonValue::whole(options.threads));
  if (options.adapt_delta) result.add("adapt_delta", JsonValue::number(*options.adapt_delta));
  if (options.max_treedepth != usual.max_treedepth)
    result.add("max_treedepth", JsonValue::whole(options.max_treedepth));
  if (!init.items.empty()) result.add("init", std::move(init));
  if (options.target_ess != usual.target_ess) result.add("target_ess", JsonValue::number(options.target_ess));
  if (options.metric != usual.metric) result.add("metric", JsonValue::text(metric_name(options.metric)));
  if (options.retries != usual.retries) result.add("retries", JsonValue::whole(options.retries));
  if (options.thin_effects != usual.thin_effects)
    result.add("thin_effects", JsonValue::whole(options.thin_effects));
  return result;
}

}  // namespace lindley
