#pragma once

#include "lindley/study/study.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <set>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline void require_distinct_measures(const Measures& measures) {
  std::set<std::string_view> names;
  for (const StudyMeasure& measure : measures) {
    if (!names.insert(measure.name).second) throw Error("two measures are named " + in_quotes(measure.name));
  }
}

LINDLEY_INLINE void require_runnable(const Study& study) {
  if (!study.replicate) throw Error("the study has no function to run as a replicate");
  if (study.conditions.empty()) throw Error("the study has no condition");
  if (study.replicates < 1 || study.replicates > most_replicates / std::ssize(study.conditions)) {
    throw Error("replicates is " + std::to_string(study.replicates) + "; give from 1 up to " +
                std::to_string(most_replicates) + " over all conditions");
  }
  const auto same_name = [](const StudyMeasure& a, const StudyMeasure& b) { return a.name == b.name; };
  const Measures& first = study.conditions.front();
  for (const Measures& condition : study.conditions) {
    if (!std::ranges::equal(first, condition, same_name))
      throw Error("the study's conditions must all have the same names, in the same order");
  }
}

LINDLEY_INLINE std::vector<std::string> replicate_status_names() {
  return {"passed", "failed_checks", "error"};
}

LINDLEY_INLINE std::string condition_text(const Measures& condition) {
  const auto words = [](const StudyMeasure& part) { return part.name + " " + rounded_text(part.value, 15); };
  return joined(mapped(condition, words), ", ");
}

LINDLEY_INLINE StudyResults collect_results(const Study& study, std::vector<ReplicateResult> done) {
  std::erase_if(done, [&](const ReplicateResult& result) { return result.number >= study.replicates; });
  const auto place = [](const ReplicateResult& result) { return std::pair(result.condition, result.number); };
  std::stable_sort(done.begin(), done.end(),
                   [&](const auto& a, const auto& b) { return place(a) < place(b); });
  const auto same = [&](const auto& a, const auto& b) { return place(a) == place(b); };
  done.erase(std::unique(done.begin(), done.end(), same), done.end());
  return {study.conditions, study.replicates, std::move(done), study.warnings};
}

}  // namespace detail

LINDLEY_INLINE bool StudyMeasure::operator==(const StudyMeasure& other) const {
  return name == other.name && (value == other.value || (std::isnan(value) && std::isnan(other.value)));
}

LINDLEY_INLINE std::optional<double> ReplicateResult::find(std::string_view name) const {
  for (const StudyMeasure& measure : measures) {
    if (measure.name == name) return measure.value;
  }
  return std::nullopt;
}

LINDLEY_INLINE Index StudyResults::failed() const {
  return std::ranges::count_if(replicates, [](const ReplicateResult& result) {
    return result.status != ReplicateResult::Status::passed;
  });
}

LINDLEY_INLINE std::vector<std::string> StudyResults::measure_names() const {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const ReplicateResult& result : replicates) {
    for (const StudyMeasure& measure : result.measures) {
      if (seen.insert(measure.name).second) names.push_back(measure.name);
    }
  }
  return names;
}

LINDLEY_INLINE Rng replicate_stream(std::uint64_t seed, Index condition, Index number) {
  return Rng(seed).stream(condition).stream(number);
}

LINDLEY_INLINE ReplicateResult run_replicate(const Study& study, Index condition, Index number,
                                             const StopToken& stop) {
  if (condition < 0 || condition >= std::ssize(study.conditions))
    throw Error("the study has no condition " + std::to_string(condition) + "; they count from 0");
  if (stop.stop_requested()) throw Cancelled();
  ReplicateResult result;
  try {
    result = study.replicate(condition, replicate_stream(study.seed, condition, number), stop);
    detail::require_distinct_measures(result.measures);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;  // a fault of this machine, which another run need not share
  } catch (const std::exception& error) {
    result = {.status = ReplicateResult::Status::error, .message = error.what()};
  }
  result.condition = condition;
  result.number = number;
  result.measures.shrink_to_fit();
  return result;
}

LINDLEY_INLINE Table replicate_table(const StudyResults& results) {
  std::vector<Column> columns;
  const auto add = [&](const std::string& name, const auto& cell_of) {
    columns.emplace_back(name, detail::mapped(results.replicates, cell_of));
  };
  using Result = const ReplicateResult&;
  for (std::size_t i = 0; i < results.conditions.at(0).size(); ++i) {
    add(results.conditions[0][i].name,
        [&](Result result) { return results.conditions[result.condition][i].value; });
  }
  const std::vector<std::string> statuses = detail::replicate_status_names();
  add("replicate", [](Result result) { return static_cast<double>(result.number); });
  add("status", [&](Result result) { return statuses[static_cast<std::size_t>(result.status)]; });
  add("message", [](Result result) { return result.message; });
  for (const std::string& name : results.measure_names())
    add(name, [&](Result result) { return result.find(name).value_or(not_a_number); });
  return columns;
}

}  // namespace lindley
