#include "parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"

namespace cli {
namespace {

namespace detail = lindley::detail;

constexpr const char* overview = R"(Examples:
  lindley fit analysis.json --out model.fit
  lindley summary model.fit --json
  lindley fit --help

Exit status: 0 success, 2 bad input, 3 the fit failed its checks, 4 output could not be written.)";

// CLI11 would take -x for a short option. No argument can hold a NUL, so one in front marks it as a value.
constexpr char value_mark = '\0';

std::string unmarked(const std::string& word) { return word.substr(word.starts_with(value_mark) ? 1 : 0); }

// In reverse order, as CLI11 takes them.
std::vector<std::string> words_to_parse(int count, const char* const* arguments, bool expressions) {
  std::vector<std::string> words;
  for (int i = count - 1; i > 0; --i) {
    std::string& word = words.emplace_back(arguments[i]);
    if (expressions && word.starts_with('-') && !word.starts_with("--") && word != "-h")
      word.insert(0, 1, value_mark);
  }
  return words;
}

void add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag_callback(
        option.names, [set = *flag] { *set = true; }, option.help);
    return;
  }
  const CLI::callback_t take = [option](const CLI::results_t& texts) {
    for (const std::string& text : texts) assign(option, unmarked(text));
    return true;
  };
  const std::string choices = option.choices.empty() ? "" : ": " + detail::joined(option.choices, ", ");
  CLI::Option* added = app.add_option(option.names, take, option.help + choices);
  added->type_name(option.value)->required(option.required);
  if (std::holds_alternative<std::vector<std::string>*>(option.target) ||
      std::holds_alternative<std::vector<Path>*>(option.target))
    added->expected(1, -1)->allow_extra_args();
}

void add_command(CLI::App& program, const Command::Description& description) {
  CLI::App& app = *program.add_subcommand(description.name, description.summary);
  app.group("Commands");
  app.footer("Examples:\n  " + detail::joined(description.examples, "\n  "));
  for (const Option& option : description.options) add_option(app, option);
}

// Comes before CLI11's own complaints, since a misspelt option also makes a required one go missing.
void refuse_unknown_words(const CLI::App& program) {
  const std::vector<std::string> unknown = program.remaining(true);
  const auto word =
      std::find_if(unknown.begin(), unknown.end(), [](const auto& each) { return each != "--"; });
  if (word == unknown.end()) return;
  const CLI::App& app = program.get_subcommands().empty() ? program : *program.get_subcommands().front();
  std::vector<std::string> known;
  if (word->starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
    const std::string name = word->substr(0, word->find('='));
    throw lindley::Error(app.get_name() + " has no option " + name + detail::suggestion(name, known));
  }
  if (&app != &program)
    throw lindley::Error(detail::in_quotes(unmarked(*word)) + " is one argument too many for " +
                         app.get_name());
  for (const CLI::App* command : program.get_subcommands({})) known.push_back(command->get_name());
  throw lindley::Error("no command " + detail::in_quotes(*word) + detail::suggestion(*word, known));
}

}  // namespace

Command* parse(int count, const char* const* arguments) {
  CLI::App program("Fast, exact hierarchical Bayesian models", "lindley");
  program.set_version_flag("--version", "lindley " + std::string(lindley::version));
  program.allow_extras()->require_subcommand(0, 1)->footer(overview);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  std::map<std::string, Command*> by_name;
  for (Command* command : commands()) by_name[command->describe().name] = command;
  // Setting up every command would take as long as reading a small table.
  const auto named = count > 1 ? by_name.find(arguments[1]) : by_name.end();
  Command* const chosen = named != by_name.end() ? named->second : nullptr;
  for (const auto& [name, command] : by_name) {
    if (chosen == nullptr || command == chosen) add_command(program, command->describe());
  }

  try {
    program.parse(
        words_to_parse(count, arguments, chosen != nullptr && chosen->describe().takes_expressions));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(program);
    throw lindley::Error(std::string(error.what()) + "; see --help");
  }
  refuse_unknown_words(program);
  if (program.get_subcommands().empty()) throw lindley::Error("give a command\n\n" + program.help());
  return by_name.at(program.get_subcommands().front()->get_name());
}

}  // namespace cli
