// lindley export: parts of a fit as a table file, from which R and Python make their own objects.
#include <span>
#include <utility>

#include "command.hpp"
#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/predictions.hpp"
#include "output.hpp"
#include "question_options.hpp"

namespace cli {
namespace {

namespace ly = lindley;
using Tables = ly::detail::TableFileWriter;

ly::Sheet empty_sheet(const std::string& key, const std::vector<std::string>& columns) {
  return {.key = key, .columns = ly::detail::mapped(columns, [](const auto& name) {
                        return ly::SheetColumn{name, name};
                      })};
}

// A row for each response. `parameter` is the one that its main formula predicts.
ly::Sheet responses_sheet(const ly::AnyModel& whole) {
  ly::Sheet sheet = empty_sheet("responses", {"name", "family", "parameter", "link", "has_categories"});
  for (const ly::AnyModel& model : whole.each_response()) {
    const ly::FamilyParameter& main = model.likelihood().parameters().front();
    sheet.rows.push_back({model.design().response_name(), model.family().spec.name, main.name,
                          link_name(main.link), model.family().has_categories()});
  }
  return sheet;
}

ly::Sheet parameters_sheet(const ly::AnyModel& whole) {
  ly::Sheet sheet = empty_sheet("parameters", {"response", "name", "link"});
  for (const ly::AnyModel& model : whole.each_response()) {
    for (const ly::FamilyParameter& parameter : model.likelihood().parameters())
      sheet.rows.push_back({model.design().response_name(), parameter.name, link_name(parameter.link)});
  }
  return sheet;
}

// A column for each response, with NaN in the rows that lack it.
void add_observed(Tables& tables, const ly::Design& whole) {
  const std::vector<ly::Design> responses = whole.each_response();
  ly::Matrix values = ly::Matrix::Constant(whole.rows().size, std::ssize(responses), ly::not_a_number);
  for (ly::Index j = 0; j < values.cols(); ++j) {
    const ly::Vector& own = responses[j].rows().response;
    for (ly::Index row = 0; row < own.size(); ++row)
      values(values.cols() > 1 ? responses[j].rows_in_whole()[row] : row, j) = own[row];
  }
  tables.add({.key = "observed"}, ly::detail::mapped(responses, &ly::Design::response_name), values);
}

// The columns that a prediction may need.
ly::Sheet columns_sheet(const ly::Design& design) {
  using Role = ly::DataVariable::Role;
  ly::Sheet sheet = empty_sheet("columns", {"name", "role"});
  for (const auto& [name, role, levels] : design.variables()) {
    const char* const other = role == Role::grouping ? "grouping" : "addition";
    sheet.rows.push_back({name, role == Role::factor ? "factor" : role == Role::numeric ? "numeric" : other});
  }
  return sheet;
}

// Takes the names of group effects apart, since their labels may hold commas and brackets.
ly::Sheet levels_sheet(const ly::AnyModel& model) {
  const ly::Design& design = model.design();
  const ly::Variables& variables = model.variables();
  ly::Sheet sheet = empty_sheet("levels", {"variable", "grouping", "effect", "level"});
  for (std::size_t g = 0; g < design.factors().size(); ++g) {
    const ly::Grouping& grouping = design.groupings()[g];
    for (ly::Index effect = 0; effect < std::ssize(grouping.effects); ++effect) {
      const std::string label = ly::detail::effect_label(design, grouping.effects[effect]);
      for (ly::Index level = 0; level < std::ssize(grouping.levels); ++level) {
        sheet.rows.push_back({variables.names[variables.groups[g].effect(level, effect)], grouping.name,
                              label, grouping.levels[level]});
      }
    }
  }
  return sheet;
}

// Ids such as 007 become labels, since as numbers they would not find their levels again.
ly::Table fitted_rows(const ly::Design& design) {
  ly::Table table = design.data();
  for (const ly::DataVariable& variable : design.variables()) {
    const ly::Column& column = table[variable.name];
    if (!variable.levels.empty() && column.is_numeric() && !column.cells().labels.levels.empty())
      table = table.with(column.as_labels());
  }
  return table;
}

void add_model(Tables& tables, const ly::ModelDraws& source) {
  const ly::AnyModel& model = source.model();
  ly::Sheet sizes = empty_sheet("sizes", {"rows", "chains", "draws"});
  sizes.rows.push_back(
      {model.design().rows().size, ly::Index{source.draws().chains()}, source.draws().size()});
  tables.add(sizes);
  tables.add(responses_sheet(model));
  tables.add(parameters_sheet(model));
  tables.add(columns_sheet(model.design()));
  tables.add(levels_sheet(model));
}

void add_draws(Tables& tables, const std::string& key, const ly::Draws& draws, ly::Index first,
               ly::Index end) {
  tables.add({.key = key, .warnings = draws.warnings()}, std::span(draws.names()).subspan(first, end - first),
             draws.values().middleCols(first, end - first));
}

// Under Stan's names, which other tools know.
void add_sampler(Tables& tables, const ly::Run& run) {
  const std::vector<std::string> names{"lp__",         "accept_stat__", "stepsize__", "treedepth__",
                                       "n_leapfrog__", "divergent__",   "energy__"};
  ly::Matrix values(std::ssize(run.statistics), std::ssize(names));
  for (ly::Index row = 0; row < values.rows(); ++row) {
    const ly::Transition& step = run.statistics[row];
    values.row(row) << step.log_density, step.acceptance, step.step_size, step.depth, step.leapfrogs,
        (step.divergent ? 1 : 0), step.energy;
  }
  tables.add({.key = "sampler"}, names, values);
}

// "draw_ids" count from 1. Choosing first spares the work and the memory of all the others.
ly::ModelDraws chosen_draws(const ly::ModelDraws& source, const ly::JsonValue* ids) {
  if (ids == nullptr) return source;
  const ly::Draws& all = source.draws();
  const std::vector<ly::JsonValue> wanted = ids->as_one_or_list();
  if (wanted.empty()) ids->refuse("give at least one draw");
  ly::Matrix values(std::ssize(wanted), all.values().cols());
  for (ly::Index row = 0; row < values.rows(); ++row) {
    const int id = wanted[row].as_int();
    if (id < 1 || id > all.size()) ids->refuse("the draws count from 1 to " + std::to_string(all.size()));
    values.row(row) = all.values().row(id - 1);
  }
  return {source.model(), ly::Draws(all.names(), std::move(values), 1).with_warnings(all.warnings()),
          source.is_prior() ? ly::ModelDraws::Origin::prior : ly::ModelDraws::Origin::posterior};
}

// A column for each row; or for each row of each of the "categories" in turn.
void add_predictions(Tables& tables, const ly::ModelDraws& whole, const ly::JsonValue& keys, int threads) {
  namespace detail = ly::detail;
  keys.allow_keys({"outcome", "target", "target_of", "data", "allow_new_levels", "per_trial", "seed",
                   "draw_ids", "resp"});
  const ly::JsonValue* resp = keys.find("resp");
  const ly::ModelDraws source = whole.response(resp != nullptr ? resp->as_text() : "");
  const ly::AnswerOptions usual;
  detail::Inquiry inquiry(keys, source.model(), nullptr, detail::Inquiry::Stage::prior, usual);
  const ly::PredictOptions options{.outcome = detail::read_outcome(inquiry).value_or(ly::Outcome()),
                                   .target = detail::read_targets(inquiry),
                                   .rows = detail::read_new_rows(inquiry),
                                   .allow_new_levels = inquiry.flag("allow_new_levels"),
                                   .per_trial = inquiry.flag("per_trial"),
                                   .seed = inquiry.seed(),
                                   .threads = threads};
  const ly::PredictedDraws predicted =
      ly::predict_draws(chosen_draws(source, keys.find("draw_ids")), options);
  add_draws(tables, "predictions", predicted.values, 0, predicted.rows.rows());
  ly::Sheet categories = empty_sheet("categories", {"label"});
  if (predicted.rows.rows() > options.rows.value_or(source.design().data()).rows()) {
    for (const std::string& label : predicted.rows.columns().back().cells().labels.levels)
      categories.rows.push_back({label});
  }
  tables.add(categories);
}

class ExportCommand : public Command {
 public:
  Description describe() override {
    const std::vector<std::string> parts{"model",   "data",    "observed",   "draws",
                                         "effects", "sampler", "predictions"};
    return {"export",
            "Print parts of a fit as a table file, for R and Python",
            {{"FIT", "", "A fit file; or an analysis file, for draws from its prior", &file_, true},
             {"PART", "", "Any of", &parts_, true, parts},
             {"--question", "FILE", "The keys of predict, and draw_ids, as a JSON object", &question_},
             {"--prior", "", "The file is an analysis file", &prior_},
             {"--threads", "N", "Threads (all cores)", &threads_}},
            {"lindley export model.fit draws sampler > draws.table",
             "lindley export model.fit predictions --question keys.json > predictions.table"}};
  }

  Status run() override {
    if (!question_.empty() && !ly::detail::has_item(parts_, "predictions"))
      throw ly::Error("--question is for the part predictions");
    if (prior_ && ly::detail::has_item(parts_, "sampler"))
      throw ly::Error("draws from the prior are exact, so they have no sampler's statistics");
    const ly::JsonValue keys = keys_in_file(question_);
    if (prior_) {
      const ly::Analysis analysis = ly::read_analysis(file_);
      const ly::SamplerOptions& settings = analysis.sampler;
      print(ly::prior_draws(ly::model_of(analysis),
                            {.draws = settings.chains * settings.draws, .seed = settings.seed}),
            {}, keys);
      return Status::success;
    }
    const ly::Fit fit = ly::load_fit(file_, {.threads = threads_});
    print(fit, fit.run(), keys);
    return verdict(fit.failed());
  }

 private:
  void print(const ly::ModelDraws& source, const ly::Run& run, const ly::JsonValue& keys) const {
    const ly::Design& design = source.design();
    const ly::Index population = source.model().variables().population;
    Tables& tables = binary_output();
    for (const std::string& part : parts_) {
      if (part == "model") add_model(tables, source);
      if (part == "data") tables.add(part, fitted_rows(design));
      if (part == "observed") add_observed(tables, design);
      if (part == "draws") add_draws(tables, part, source.draws(), 0, population);
      if (part == "effects")
        add_draws(tables, part, source.draws(), population, source.draws().values().cols());
      if (part == "sampler") add_sampler(tables, run);
      if (part == "predictions") add_predictions(tables, source, keys, threads_);
    }
  }

  Path file_, question_;
  std::vector<std::string> parts_;
  bool prior_ = false;
  int threads_ = 0;
};

const Registered<ExportCommand> registered;

}  // namespace
}  // namespace cli
