// What commands print, and the status with which they end.
#pragma once

#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "command.hpp"
#include "lindley/detail/formats/table_file.hpp"
#include "lindley/io/json.hpp"
#include "lindley/model/model.hpp"

namespace cli {

// The options --json and --format, and printing in the format that they choose.
class Printer {
 public:
  [[nodiscard]] std::vector<Option> after(std::vector<Option> options);
  // Refuses options that disagree. A command calls it before any long work.
  void check() const;
  [[nodiscard]] bool is_chosen() const { return json_ || !format_.empty(); }
  [[nodiscard]] bool is_binary() const { return format_ == "binary"; }

  template <lindley::Tabular Result>
  void print(const Result& result) const {
    const std::vector<lindley::Sheet> sheets = lindley::sheets_of(result);
    print(sheets, [&] { return lindley::to_json_value(sheets); });
  }

  // `json` stands for several sheets. A single one, which may be long, is its own JSON.
  void print(const std::vector<lindley::Sheet>& sheets,
             const std::function<lindley::JsonValue()>& json) const;

 private:
  bool json_ = false;
  std::string format_;
};

// The table file on the standard output, which the first call starts.
lindley::detail::TableFileWriter& binary_output();

// A line on the standard error.
void tell(std::string message);

// Tells what is wrong with a model, before any time goes into fitting it.
void tell_problems(const lindley::AnyModel& model);

// How a command on a fit ends: `verdict(fit.failed())`. A failure is also told.
Status verdict(bool failed_checks);

}  // namespace cli
