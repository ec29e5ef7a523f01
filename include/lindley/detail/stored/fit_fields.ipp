#pragma once

#include "lindley/detail/stored/fit_fields.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <memory>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/expression/groups.hpp"
#include "lindley/detail/stored/version1.hpp"

namespace lindley::detail {

template <class Archive>
concept FitArchive = std::same_as<Archive, BinaryWriter> || std::same_as<Archive, BinaryReader>;
template <class Value, class Type>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Type>;

// Tags and members, in turn.
void tagged(FitArchive auto& archive, const char* tag, auto&& member, auto&&... others) {
  archive.field(tag, member);
  if constexpr (sizeof...(others) > 0) tagged(archive, others...);
}

// Choices are stored by name. These lists follow their enumerations.
inline std::vector<std::string> stored_names(Method /*unused*/) {
  return {"automatic", "collapsed", "partly_collapsed", "transported"};
}
inline std::vector<std::string> stored_names(Metric /*unused*/) { return {"automatic", "diagonal", "dense"}; }
inline std::vector<std::string> stored_names(Values::Type /*unused*/) {
  return {"number", "logical", "label"};
}
inline std::vector<std::string> stored_names(ColumnCells::Type /*unused*/) {
  return {"number", "logical", "label"};
}
inline std::vector<std::string> stored_names(Expression::Kind /*unused*/) {
  return {"number", "name", "label", "call"};
}

template <class Choice>
concept StoredByName = requires(Choice choice) {
  stored_names(choice);
};

void store(BinaryWriter& writer, StoredByName auto choice) {
  writer(stored_names(choice).at(static_cast<std::size_t>(choice)));
}

template <StoredByName Choice>
void store(BinaryReader& reader, Choice& choice) {
  choice = static_cast<Choice>(position_of(reader.next<std::string>(), stored_names(choice), "choice"));
}

// One member of all transitions, as a list: tags on each would be most of the file.
template <class List, class Member>
struct EachTransition {
  List* transitions;
  Member Transition::*member;
};
template <class List, class Member>
EachTransition(List*, Member Transition::*) -> EachTransition<List, Member>;

template <class List, class Member>
void store(BinaryWriter& writer, const EachTransition<List, Member>& each) {
  writer(each.transitions->size());
  for (const Transition& transition : *each.transitions) writer(transition.*each.member);
}

template <class List, class Member>
void store(BinaryReader& reader, EachTransition<List, Member>& each) {
  const std::size_t count = reader.get_count();
  reader.require(each.transitions->empty() || each.transitions->size() == count);
  each.transitions->resize(count);
  for (Transition& transition : *each.transitions) reader(transition.*each.member);
}

// These lists are the format. A field may be added, but none may change its tag, its type or the meaning of
// its absence.

void fields(FitArchive auto& archive, MaybeConst<FamilySpec> auto& spec) {
  tagged(archive, "name", spec.name, "link", spec.link, "curve", spec.curve, "bounds", spec.bounds,
         "constants", spec.constants, "parameters", spec.parameters, "log_density", spec.log_density,
         "probabilities", spec.probabilities, "parts", spec.parts);
}

void fields(FitArchive auto& archive, MaybeConst<State> auto& state) {
  tagged(archive, "by", state.by, "order", state.order, "start", state.start, "update", state.update,
         "feedback", state.feedback, "skips_missed", state.skips_missed);
}

void fields(FitArchive auto& archive, MaybeConst<ContrastCoding> auto& coding) {
  tagged(archive, "name", coding.name, "matrix", coding.matrix, "columns", coding.columns);
}

void fields(FitArchive auto& archive, MaybeConst<ColumnCells> auto& column) {
  tagged(archive, "type", column.type, "numbers", column.numbers, "levels", column.labels.levels, "codes",
         column.labels.codes, "declared", column.declared, "check_case", column.check_case, "is_factor",
         column.is_factor);
}

void fields(FitArchive auto& archive, MaybeConst<Values> auto& values) {
  tagged(archive, "numbers", values.numbers, "type", values.type, "levels", values.levels, "is_factor",
         values.is_factor);
}

void fields(FitArchive auto& archive, MaybeConst<GroupValues> auto& known) {
  tagged(archive, "keys", known.keys, "values", known.values, "may_lack", known.may_lack);
}

// As a tree, since the text of a frozen call doesn't give its values.
void fields(FitArchive auto& archive, MaybeConst<Expression> auto& node) {
  tagged(archive, "kind", node.kind, "number", node.number, "text", node.text, "keyword", node.keyword,
         "bracketed", node.bracketed, "frozen", node.frozen, "arguments", node.arguments);
}

void fields(FitArchive auto& archive, MaybeConst<RowOrigin::LevelCount> auto& count) {
  tagged(archive, "column", count.column, "before", count.before, "lost", count.lost);
}

void fields(FitArchive auto& archive, MaybeConst<RowOrigin::Derivation> auto& step) {
  tagged(archive, "column", step.column, "expression", step.expression, "replaces", step.replaces);
}

void fields(FitArchive auto& archive, MaybeConst<RowOrigin::Filter> auto& filter) {
  tagged(archive, "condition", filter.condition, "dropped", filter.dropped, "rows", filter.rows, "levels",
         filter.levels);
}

void fields(FitArchive auto& archive, MaybeConst<RowOrigin> auto& origin) {
  tagged(archive, "files", origin.files, "file", origin.file, "lines", origin.lines, "filters",
         origin.filters, "derivations", origin.derivations, "notes", origin.notes);
}

void fields(FitArchive auto& archive, MaybeConst<Learnt> auto& learnt) {
  tagged(archive, "expressions", learnt.expressions, "labels", learnt.labels, "numbers", learnt.numbers);
}

void fields(FitArchive auto& archive, MaybeConst<Prior> auto& prior) {
  tagged(archive, "class", prior.target.class_name, "coef", prior.target.coef, "group", prior.target.group,
         "dpar", prior.target.dpar, "nlpar", prior.target.nlpar, "resp", prior.target.resp, "distribution",
         prior.distribution, "lb", prior.lb, "ub", prior.ub, "on_variance", prior.on_variance, "is_default",
         prior.is_default, "source", prior.source);
}

void fields(FitArchive auto& archive, MaybeConst<SamplerOptions> auto& settings) {
  tagged(archive, "chains", settings.chains, "warmup", settings.warmup, "draws", settings.draws, "seed",
         settings.seed, "adapt_delta", settings.adapt_delta, "max_treedepth", settings.max_treedepth, "init",
         settings.init, "target_ess", settings.target_ess, "metric", settings.metric, "retries",
         settings.retries, "thin_effects", settings.thin_effects);
}

void fields(FitArchive auto& archive, MaybeConst<FitRecipe> auto& recipe) {
  tagged(archive, "family", recipe.family, "family_probe", recipe.family_probe, "formulas", recipe.formulas,
         "nonlinear", recipe.design.nonlinear, "contrasts", recipe.design.contrasts, "state",
         recipe.design.state, "rescor", recipe.design.rescor, "learnt", recipe.learnt, "data", recipe.data,
         "dropped", recipe.dropped.total, "dropped_by_column", recipe.dropped.by_column, "stated_priors",
         recipe.stated_priors, "explicit_priors", recipe.explicit_priors, "method", recipe.method, "settings",
         recipe.settings, "variables", recipe.variables);
}

void fields(FitArchive auto& archive, MaybeConst<Run> auto& run) {
  const auto each = [&](auto member) { return EachTransition{&run.statistics, member}; };
  tagged(archive, "log_density", each(&Transition::log_density), "energy", each(&Transition::energy),
         "acceptance", each(&Transition::acceptance), "energy_error", each(&Transition::energy_error),
         "step_size", each(&Transition::step_size), "depth", each(&Transition::depth), "leapfrogs",
         each(&Transition::leapfrogs), "divergent", each(&Transition::divergent), "mode",
         each(&Transition::mode));
  tagged(archive, "chains", run.chains, "warmup", run.warmup, "draws", run.draws, "filled", run.filled,
         "thin", run.thin, "warmup_gradients", run.warmup_gradients, "sampling_gradients",
         run.sampling_gradients, "restarts", run.restarts, "discarded_divergences", run.discarded_divergences,
         "modes", run.modes.values, "crossing_chances", run.modes.crossing_chances, "log_mass_left_out",
         run.modes.log_mass_left_out, "states", run.states, "target_ess", run.target_ess, "monitored",
         run.monitored, "draws_limit", run.draws_limit, "least_ess", run.least_ess, "thin_effects",
         run.thin_effects, "monitored_values", run.monitored_values);
}

void file_fields(FitArchive auto& archive, auto& recipe, auto& method, auto& run, auto& values,
                 auto& agenda) {
  std::string written_by(version);
  archive.record([&] {
    tagged(archive, "written_by?", written_by, "recipe", recipe, "method", method, "run", run, "agenda",
           agenda, "values", values);
  });
}

inline void store(BinaryReader& reader, std::shared_ptr<const GroupValues>& known) {
  known = std::make_shared<const GroupValues>(reader.next<GroupValues>());
}

inline void store(BinaryWriter& writer, const Distribution& distribution) {
  writer(distribution.name(), distribution.parameters());
}

inline void store(BinaryReader& reader, Distribution& distribution) {
  const auto name = reader.next<std::string>();
  distribution = Distribution(name, reader.next<std::vector<double>>());
}

inline void store(BinaryWriter& writer, const Table& table) {
  writer(table.origin(), table.names());
  for (const Column& column : table.columns()) writer(column.cells());
}

inline void store(BinaryReader& reader, Table& table) {
  auto origin = reader.next<RowOrigin>();
  std::vector<Column> columns;
  for (const std::string& name : reader.next<std::vector<std::string>>())
    columns.emplace_back(name, reader.next<ColumnCells>());
  table = Table(std::move(columns), std::move(origin));
}

inline bool is_consistent(const Values& values, std::size_t size) {
  const auto levels = static_cast<double>(values.type == Values::Type::logical ? 2 : values.levels.size());
  return values.numbers.size() == size && std::ranges::all_of(values.numbers, [&](double x) {
           return values.type == Values::Type::number || std::isnan(x) ||
                  (x >= 0 && x < levels && x == std::floor(x));
         });
}

inline bool is_consistent(const Expression& node) {
  if (node.frozen) {
    const GroupValues& known = *node.frozen;
    const auto fits = [&](const Values& values) {
      return is_consistent(values, known.values.numbers.size());
    };
    if (node.arguments.size() != known.keys.size() || !fits(known.values) ||
        !std::ranges::all_of(known.keys, fits))
      return false;
  }
  return (!node.is_call("~") || node.arguments.size() == 2) &&
         std::ranges::all_of(node.arguments,
                             [](const Expression& argument) { return is_consistent(argument); });
}

inline bool is_consistent(const ModeRecord& modes, Index variables) {
  const Index sampled = modes.crossing_chances.rows();
  return modes.crossing_chances.cols() == sampled && modes.values.rows() <= variables &&
         (!modes.has_several() || modes.values.cols() >= sampled);
}

inline bool is_consistent(const FitRecord& record) {
  const Run& run = record.run;
  const Index rows = run.values.rows();
  return std::ranges::all_of(record.recipe.family.parts,
                             [](const auto& part) { return part.parts.empty(); }) &&
         std::ranges::all_of(record.recipe.data.origin().derivations,
                             [](const auto& step) { return is_consistent(step.expression); }) &&
         std::ranges::all_of(record.recipe.learnt.expressions,
                             [](const auto& entry) { return is_consistent(entry.second); }) &&
         run.chains == record.recipe.settings.chains && run.draws > 0 && run.draws <= rows &&
         rows == run.chains * run.draws && std::ssize(run.statistics) == rows &&
         run.values.cols() == std::ssize(record.recipe.variables) && run.filled >= 0 &&
         run.filled <= run.draws && is_consistent(run.modes, run.values.cols()) && run.monitored >= 0 &&
         run.monitored <= run.values.cols() && has_its_monitored_values(run);
}

LINDLEY_INLINE void write_fit_record(const std::filesystem::path& path, bool finished,
                                     const FitRecipe& recipe, Method method, const Run& run,
                                     const Matrix& values, const Agenda& agenda) {
  const std::string questions = agenda == Agenda() ? "" : agenda_text(agenda);
  write_file(path, [&](std::ostream& stream) {
    BinaryWriter writer(stream);
    writer(finished);
    file_fields(writer, recipe, method, run, values, questions);
    writer.finish();
  });
}

LINDLEY_INLINE FitRecord read_fit_record(const std::filesystem::path& path) {
  BinaryReader reader(path);
  FitRecord record{.finished = reader.next<bool>()};
  try {
    std::string questions;
    if (reader.format() == 1) {
      read_version_1(reader, record, questions);
    } else {
      file_fields(reader, record.recipe, record.method, record.run, record.run.values, questions);
    }
    if (!questions.empty()) record.agenda = parse_agenda(questions, path.string() + ", its questions");
    validate(record.recipe.settings);
  } catch (const DamagedFile&) {
    throw;
  } catch (const Error& error) {
    throw Error(path.string() + " holds what this version cannot use: " + error.what());
  }
  reader.require(reader.exhausted() && is_consistent(record));
  return record;
}

}  // namespace lindley::detail
