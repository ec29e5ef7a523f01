// The library leaves its host's streams, signals and threads alone, and ignores its locale.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <iostream>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include "lindley/lindley.hpp"
#include "support/catch.hpp"
#include "support/experiment.hpp"
#include "support/scratch_folder.hpp"

namespace {

namespace ly = lindley;

std::atomic<int> threads_started = 0;

// All that an analysis writes, from its data file to its answers. It has over 1,000 rows and draws, which a
// locale would group.
std::string analysis_text(const std::string& family, const std::string& response, int threads) {
  const ScratchFolder folder;
  ly::write_csv(experiment(24, 50), folder / "trials.csv");
  const auto path = folder.write("analysis.json", R"({"data": "trials.csv", "family": ")" + family +
                                                      R"(", "formula": ")" + response +
                                                      R"json( ~ cond + I(0.5 * x) + (1 | subj)",
      "priors": [{"prior": "normal(0, 1.5)"}], "sampler": {"adapt_delta": 0.85}})json");
  const ly::Analysis analysis = ly::read_analysis(path);
  ly::save_fit(ly::sample(ly::model_of(analysis), {.draws = 300, .threads = threads}), folder / "model.fit");
  const ly::Fit fit = ly::load_fit(folder / "model.fit", {.threads = threads});
  const ly::FitSummary summary = ly::summary(fit, {.threads = threads});

  std::ostringstream text;
  text << folder.read("trials.csv")
       << ly::to_json_text(analysis).substr(ly::to_json_text(analysis).find("family")) << summary
       << ly::to_json_text(summary) << ly::to_latex(summary) << ly::prior_table(fit.model())
       << ly::rope(fit["b_condb"], {-0.1, 0.1}) << ly::savage_dickey(fit, "condb = 0.5", {.threads = threads})
       << ly::marginal_likelihood(fit, {.threads = threads}) << ly::loo(fit, {.threads = threads})
       << ly::pairs(ly::marginal_means(fit, "cond", {.threads = threads}));
  ly::write_draws_csv(text, fit.draws());
  ly::write_draws_json(text, fit.draws());
  return text.str();
}

std::string collapsed_text(int threads) { return analysis_text("lognormal", "rt", threads); }
std::string transported_text(int threads) { return analysis_text("bernoulli", "hit", threads); }

// Names the first difference, since the texts are too long to show.
void check_same(const std::string& found, const std::string& expected) {
  const auto same =
      std::mismatch(found.begin(), found.end(), expected.begin(), expected.end()).first - found.begin();
  const std::size_t from = std::max<std::ptrdiff_t>(same - 40, 0);
  CHECK(found.substr(from, 80) == expected.substr(from, 80));
}

// Sets the locale of both C and C++.
class GlobalLocale {
 public:
  explicit GlobalLocale(const std::locale& locale) : before_(std::locale::global(locale)) {}
  ~GlobalLocale() { std::locale::global(before_); }

 private:
  std::locale before_;
};

struct GermanNumbers : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

// Sends the standard output and error to a file.
class Redirection {
 public:
  explicit Redirection(const std::filesystem::path& path) {
    std::fflush(nullptr);
    const int file = open(path.c_str(), O_WRONLY | O_CREAT, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
  }
  ~Redirection() {
    std::fflush(nullptr);
    dup2(output_, STDOUT_FILENO);
    dup2(error_, STDERR_FILENO);
    close(output_);
    close(error_);
  }

 private:
  int output_ = dup(STDOUT_FILENO);
  int error_ = dup(STDERR_FILENO);
};

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

}  // namespace

// Stands before the C library's, to count its calls.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                              void* argument) noexcept {
  ++threads_started;
  const auto original = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return original(thread, attributes, start, argument);
}

TEST_CASE("a C++ locale with a decimal comma changes nothing") {
  const std::string expected = collapsed_text(1);
  const GlobalLocale german(std::locale(std::locale::classic(), new GermanNumbers));
  REQUIRE((std::ostringstream() << 1234.5).str() == "1.234,5");
  check_same(collapsed_text(1), expected);
}

TEST_CASE("the system's German locale changes nothing") {
  const ScratchFolder locales;
  const std::string command = "localedef -i de_DE -f ISO-8859-1 '" + (locales / "de_DE").string() + "'";
  if (std::system(command.c_str()) != 0) {
    WARN("skipped: localedef cannot make a German locale");
    return;
  }
  const std::string expected = collapsed_text(1);
  setenv("LOCPATH", (locales / "").c_str(), 1);
  const GlobalLocale german(std::locale("de_DE"));
  unsetenv("LOCPATH");
  REQUIRE(std::to_string(0.5) == "0,500000");
  check_same(collapsed_text(1), expected);
}

TEST_CASE("nothing is printed and no signal handler is set, even by a fit with problems") {
  const ScratchFolder folder;
  const auto handlers = signal_handlers();
  bool failed = false;
  {
    const Redirection redirection(folder / "printed");
    transported_text(2);
    const ly::Model<ly::Normal> model("y ~ x + (1 | subj)", experiment(5, 8));
    failed = ly::sample(model, {.warmup = 10, .draws = 10, .max_treedepth = 1}).failed();
    std::cout << "only this";
  }
  CHECK(failed);
  CHECK(folder.read("printed") == "only this");
  CHECK((signal_handlers() == handlers));
}

TEST_CASE("one thread starts no other, and gives the results of two") {
  const auto text = GENERATE(&collapsed_text, &transported_text);
  threads_started = 0;
  const std::string alone = text(1);
  CHECK(threads_started == 0);
  check_same(text(2), alone);
  CHECK(threads_started > 0);
}

TEST_CASE("concurrent analyses agree with serial ones") {
  auto collapsed = std::async(std::launch::async, collapsed_text, 2);
  auto transported = std::async(std::launch::async, transported_text, 2);
  const std::vector<std::string> texts{collapsed_text(1), transported_text(1)};
  const std::vector<std::string> concurrent{collapsed.get(), transported.get()};
  const std::vector<std::string> serial{collapsed_text(1), transported_text(1)};
  for (std::size_t i = 0; i < serial.size(); ++i) {
    check_same(texts[i], serial[i]);
    check_same(concurrent[i], serial[i]);
  }
}

TEST_CASE("concurrent fits may share a model") {
  const auto method = GENERATE(ly::Method::collapsed, ly::Method::partly_collapsed, ly::Method::transported);
  const ly::Model<ly::Normal> model("y ~ cond + (cond | subj) + (1 | item)", experiment(10, 8), {},
                                    {.method = method});
  const auto draws_with = [&](std::uint64_t seed) {
    return ly::sample(model, {.chains = 2, .draws = 100, .seed = seed, .threads = 3}).draws().values();
  };
  auto first = std::async(std::launch::async, draws_with, 1);
  auto second = std::async(std::launch::async, draws_with, 2);
  const ly::Matrix one = first.get(), two = second.get();
  CHECK((one == draws_with(1)));
  CHECK((two == draws_with(2)));
  CHECK((one != two));
}
