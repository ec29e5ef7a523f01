#pragma once

#include "lindley/detail/predict/row_terms.hpp"

#include "lindley/core/error.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline bool is_bound(const AdditionCoding& coding) {
  return coding.addition.member == &Observation::lower || coding.addition.member == &Observation::upper;
}

inline bool is_common_bound(const Design& design, std::size_t addition) {
  const Vector& values = design.rows().additions[addition].second;
  return is_bound(design.plan().additions[addition]) && (values.array() == values[0]).all();
}

inline bool lacks_term(const Table& table, const AdditionCoding& coding) {
  return !table.has(coding.name) && !has_columns_for(coding.expression, table);
}

inline std::vector<std::string> data_columns_in(const Design& design,
                                                const std::vector<Expression>& expressions) {
  std::vector<std::string> columns;
  for (const Expression& expression : expressions) {
    for (const std::string& name : names_in(substituted(expression, design.definitions()))) {
      if (design.data().has(name)) columns.push_back(design.data()[name].name());
    }
  }
  return columns;
}

LINDLEY_INLINE std::vector<std::string> columns_of_family(const Design& design) {
  std::vector<Expression> read = design.plan().family_columns;
  for (const AdditionCoding& coding : design.plan().additions) {
    if (coding.addition.member == &Observation::threshold_group) read.push_back(coding.expression);
  }
  return data_columns_in(design, read);
}

LINDLEY_INLINE std::vector<std::string> columns_of_bounds(const Design& design) {
  return data_columns_in(design,
                         mapped(filtered(design.plan().additions, is_bound), &AdditionCoding::expression));
}

LINDLEY_INLINE std::vector<Index> missing_response_rows(const Design& design) {
  std::vector<Index> rows;
  for (std::size_t v = 0; v < design.latents().size(); ++v) {
    if (is_latent_response(design.latents()[v]))
      append_all(rows,
                 mapped(filtered(design.latent_values(v), &LatentValue::is_missing), &LatentValue::row));
  }
  return rows;
}

LINDLEY_INLINE void supply_common_bounds(const Design& design, const Table& table, DesignRows& rows) {
  for (std::size_t a = 0; a < rows.additions.size(); ++a) {
    if (lacks_term(table, design.plan().additions[a]) && is_common_bound(design, a))
      rows.additions[a].second.setConstant(design.rows().additions[a].second[0]);
  }
}

LINDLEY_INLINE std::vector<std::string> notes_on_lacking_terms(const Design& design, const Table& table,
                                                               bool of_observations) {
  const DesignPlan& plan = design.plan();
  std::vector<std::string> notes;
  const auto note = [&](const std::string& name, const char* meaning) {
    notes.push_back("These rows have no " + name + ", so " + meaning + ".");
  };
  for (std::size_t a = 0; a < plan.additions.size(); ++a) {
    const AdditionCoding& coding = plan.additions[a];
    if (!lacks_term(table, coding) || plan.definitions.contains(coding.name)) continue;
    if (coding.addition.member == &Observation::threshold_group)
      throw Error("the rows need " + in_quotes(coding.name) +
                  ", since each of its levels has its own cutpoints");
    if (is_bound(coding) && !is_common_bound(design, a)) note(coding.name, "they are not truncated there");
    if (coding.addition.member == &Observation::standard_error && of_observations)
      note(coding.name, "they have no sampling error");
  }
  for (const Expression& column : plan.family_columns) {
    if (plan.allows_missing_columns && !has_columns_for(column, table))
      note(to_text(column), "it counts as missing");
  }
  return notes;
}

}  // namespace lindley::detail
