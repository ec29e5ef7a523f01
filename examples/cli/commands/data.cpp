// lindley data: the prepared table of an analysis file, or a look at the columns of a data file.
#include "command.hpp"
#include "lindley/core/files.hpp"
#include "lindley/data/overview.hpp"
#include "lindley/detail/table/sharing.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/io/analysis_file.hpp"
#include "output.hpp"
#include "output_files.hpp"

namespace cli {
namespace {

namespace ly = lindley;

// Trials may be JSON too, but theirs is a list, or has no key "data".
bool is_analysis_file(const std::filesystem::path& path) {
  if (path.extension() != ".json" || !std::filesystem::is_regular_file(path)) return false;
  const std::string text = ly::detail::bytes_at_stake(path, ly::most_json_bytes);
  const std::size_t first = text.find_first_of("[{");
  return first != std::string::npos && text[first] == '{' && text.find("\"data\"") != std::string::npos;
}

std::string effect_of(const ly::RowOrigin::Filter& filter) {
  std::string text = filter.condition + " dropped " + std::to_string(filter.dropped) + " of " +
                     ly::detail::counted(filter.rows, "row");
  for (const ly::RowOrigin::LevelCount& count : filter.levels) {
    if (count.lost == 0 || !ly::detail::is_named_like_an_id(count.column)) continue;
    text += ", and with them " + std::to_string(count.lost) + " of " +
            ly::detail::counted(count.before, "level") + " of " + count.column;
  }
  return text;
}

class DataCommand : public Command {
 public:
  Description describe() override {
    return {
        "data",
        "Write the prepared table of an analysis file, or list the columns of a data file",
        printer_.after({
            {"FILE", "", "An analysis file; or a data file, a folder or a pattern in quotes", &file_, true},
            {"-o,--out", "FILE", "Write the table here, as CSV", &out_},
            {"--columns", "", "List the prepared table's columns, types, levels and gaps", &columns_},
            {"--encoding", "NAME", "Of a data file (UTF-8)", &encoding_},
            {"--skip", "N", "Lines above a data file's header", &skip_},
            {"--sheet", "NAME", "Of a workbook", &sheet_},
            outputs_.force_option(),
        }),
        {"lindley data p01.csv", "lindley data 'raw/{participant}_{session}.csv'",
         "lindley data analysis.json --out prepared.csv"}};
  }

  Status run() override {
    printer_.check();
    const bool is_analysis = is_analysis_file(file_);
    const ly::Table table = is_analysis ? prepared() : bare();
    if (!out_.empty()) {
      ly::write_csv(table, out_);
      mark_as_written(out_, Output::prepared_data);
    }
    if (columns_ || !is_analysis) {
      printer_.print(ly::overview(table));
      return Status::success;
    }
    tell_history(table);
    if (printer_.is_chosen()) {
      printer_.print(table);
    } else if (out_.empty()) {
      std::cout << ly::to_csv(table);
    }
    return Status::success;
  }

 private:
  ly::Table prepared() {
    if (!encoding_.empty() || skip_ || !sheet_.empty())
      throw ly::Error(
          R"(--encoding, --skip and --sheet are for a data file; an analysis file gives them under "data")");
    const ly::Analysis analysis = ly::read_preparation(file_);
    outputs_.protect_analysis(analysis);
    outputs_.claim(out_, Output::prepared_data);
    return ly::data_of(analysis);
  }

  ly::Table bare() {
    ly::DataSource source{.files = {file_}, .options = {.skip = skip_}, .sheet = sheet_};
    if (!encoding_.empty()) source.options.encoding = encoding_;
    outputs_.protect_data(source);
    outputs_.claim(out_, Output::prepared_data);
    return ly::read_data(source);
  }

  static void tell_history(const ly::Table& table) {
    for (const std::string& note : table.origin().notes) tell(note);
    for (const ly::RowOrigin::Filter& filter : table.origin().filters) tell(effect_of(filter));
    for (const ly::Column& column : table.columns()) {
      try {
        column.check_usable();
      } catch (const ly::Error& error) {
        tell(std::string("written as it is, but in doubt: ") + error.what());
      }
    }
  }

  Path file_, out_;
  std::string encoding_, sheet_;
  std::optional<int> skip_;
  bool columns_ = false;
  OutputFiles outputs_;
  Printer printer_;
};

const Registered<DataCommand> registered;

}  // namespace
}  // namespace cli
