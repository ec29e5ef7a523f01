// lindley describe: descriptive statistics of an analysis file's data.
#include "lindley/data/describe.hpp"

#include "command.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/io/analysis_file.hpp"
#include "output.hpp"

namespace cli {
namespace {

namespace ly = lindley;

// The left side of a formula, less any `| trials(n)`.
std::string response_of(const std::string& formula) {
  const ly::Expression left = ly::detail::two_sided_formula(formula).arguments.front();
  return to_text(left.is_call("|") ? left.arguments.front() : left);
}

class DescribeCommand : public Command {
 public:
  Description describe() override {
    return {
        "describe",
        "Describe a variable of an analysis file's data, by group",
        printer_.after({
            {"ANALYSIS", "", "The analysis file, whose filters and derived columns apply", &analysis_, true},
            {"VARIABLE", "", "A column or an expression (the model's response)", &variable_},
            {"--by", "COLUMN", "Columns that form the groups", &by_},
        }),
        {"lindley describe analysis.json --by condition",
         "lindley describe analysis.json 'log(rt)' --by subject condition --format csv"}};
  }

  Status run() override {
    const ly::Analysis analysis = ly::read_preparation(analysis_);
    if (variable_.empty() && analysis.formulas.empty())
      throw ly::Error("name a variable, since " + analysis_.string() + " has no formula");
    const std::string variable = variable_.empty() ? response_of(analysis.formulas.front()) : variable_;
    const ly::Table table = ly::data_of(analysis);
    for (const std::string& note : table.origin().notes) tell(note);
    printer_.print(ly::describe(table, variable, by_));
    return Status::success;
  }

 private:
  Path analysis_;
  std::string variable_;
  std::vector<std::string> by_;
  Printer printer_;
};

const Registered<DescribeCommand> registered;

}  // namespace
}  // namespace cli
