// lindley catalogue: the families and the questions that this program knows.
#include "lindley/family/catalogue.hpp"

#include <array>

#include "command.hpp"
#include "lindley/ask/questions.hpp"
#include "output.hpp"

namespace cli {
namespace {

namespace ly = lindley;

std::string name_of(ly::QuestionKey::Form form) {
  constexpr std::array names{"flag",  "number",     "numbers",      "text",
                             "texts", "named_text", "named_values", "json"};
  return names.at(static_cast<std::size_t>(form));
}

class CatalogueCommand : public Command {
 public:
  Description describe() override {
    return {"catalogue",
            "List the families, and the questions with their keys",
            printer_.after({}),
            {"lindley catalogue", "lindley catalogue --json"}};
  }

  Status run() override {
    ly::Sheet families{.key = "families", .title = "Families", .columns = {{"name", "Family"}}};
    for (const std::string& name : ly::family_names()) families.rows.push_back({name});
    ly::Sheet questions{.key = "questions",
                        .title = "Questions",
                        .columns = {{"name", "Question"}, {"subject", "Subject"}, {"summary", "Answer"}}};
    ly::Sheet keys{
        .key = "keys",
        .title = "Keys",
        .columns = {{"question", "Question"}, {"name", "Key"}, {"form", "Form"}, {"help", "Meaning"}}};
    for (const ly::QuestionKind& kind : ly::question_kinds()) {
      if (kind.answer == nullptr) continue;
      questions.rows.push_back({kind.name, kind.subject, kind.summary});
      for (const ly::QuestionKey& key : kind.keys)
        keys.rows.push_back({kind.name, key.name, name_of(key.form), key.help});
    }
    printer_.print(std::vector{families, questions, keys});
    return Status::success;
  }

 private:
  Printer printer_;
};

const Registered<CatalogueCommand> registered;

}  // namespace
}  // namespace cli
