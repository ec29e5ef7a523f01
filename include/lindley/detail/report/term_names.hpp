// The names of terms and parameters as a reader needs them: "condition (B vs A)" for b_conditionB.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

// As stated, or treatment contrasts; a scheme's name is the library's own, not R's.
LINDLEY_INLINE ContrastCoding coding_of_factor(const Design& design, const DataVariable& factor);

// "Intercept", "condition (B vs A) × age".
LINDLEY_INLINE std::string column_label(const Design& design, const DesignColumn& column);

// For a sentence: "the intercept of alpha", "the effect of age".
LINDLEY_INLINE std::string column_phrase(const Design& design, const DesignColumn& column);

class ReadableNames {
 public:
  LINDLEY_INLINE explicit ReadableNames(const AnyModel& model);

  // For a sentence, of a variable before the group effects: "the SD of the intercept across participants".
  [[nodiscard]] std::string phrase(const std::string& variable) const {
    return phrases_.contains(variable) ? phrases_.at(variable) : variable;
  }

  // Changes each name that stands as a word of its own. A text that holds a formula stays as it is.
  LINDLEY_INLINE void translate(std::string& text) const;
  // The column "name" stays for CSV, and documents get the readable names in its place. Warnings keep the
  // names that the user has to type to act on them.
  LINDLEY_INLINE void translate(Sheet& sheet) const;
  LINDLEY_INLINE void translate(Figure& figure) const;
  LINDLEY_INLINE void translate(Section& section, bool with_prose) const;

 private:
  LINDLEY_INLINE void add(const std::string& name, const std::string& label, std::string phrase = {});
  LINDLEY_INLINE void add_grouping(const Design& design, Index grouping);
  LINDLEY_INLINE void add_scalar(const AnyModel& model, Index scalar);

  std::map<std::string, std::string, std::less<>> labels_;
  std::map<std::string, std::string> phrases_;
  std::set<std::size_t, std::greater<>> lengths_;  // of the names
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/term_names.ipp"
#endif
