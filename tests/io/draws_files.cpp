#include <set>
#include <sstream>

#include "io/trials.hpp"
#include "lindley/io/draws_export.hpp"
#include "lindley/io/json.hpp"
#include "lindley/io/stan_export.hpp"
#include "lindley/io/stan_import.hpp"
#include "lindley/model/sample.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

namespace {

Draws two_chains() {
  Matrix values(4, 2);
  values << 0.1, 1, 0.2, not_a_number, 1e-300, 3, -4, infinity;
  return Draws({"b_x", "r_s[a,x]"}, values, 2).with_warnings({"Careful."});
}

// Independent normal draws after three of warm-up, laid out as CmdStan does.
std::string stan_chain(std::uint64_t seed, int draws, bool diverges = false) {
  std::string text =
      "# method = sample (Default)\r\n#     num_warmup = 5\r\n#     save_warmup = true\r\n#     thin = 2\r\n"
      "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,mu,L.1.1,L.2.1\r\n";
  for (int i = 0; i < 3; ++i) text += "-inf,0,1,0,1,1,nan,99,1,99\r\n";
  text += "# Adaptation terminated\r\n# 1, 1\r\n";
  Rng rng(seed);
  const auto number = [&] { return std::to_string(rng.normal()); };
  for (int i = 0; i < draws; ++i) {
    text += std::string("-1,0.9,0.5,2,3,") + (diverges && i == 7 ? "1," : "0,");
    for (const char* after : {",", ",1,", "\r\n"}) text += number() + after;
  }
  return text + "# \r\n#  Elapsed Time: 0.1 seconds (Warm-up)\r\n\r\n";
}

}  // namespace

TEST_CASE("draws are written as a draws_df and as JSON") {
  std::ostringstream csv, json;
  write_draws_csv(csv, two_chains());
  CHECK(
      csv.str() ==
      "b_x,\"r_s[a,x]\",.chain,.iteration,.draw\n0.1,1,1,1,1\n0.2,NaN,1,2,2\n1e-300,3,2,1,3\n-4,Inf,2,2,4\n");
  write_draws_json(json, two_chains(), {.variables = {"r_s[a,x]"}});
  CHECK(parse_json(json.str(), "") == parse_json(R"({"chains": 2, "draws": 2, "warnings": ["Careful."],
                                                     "variables": {"r_s[a,x]": [[1, null], [3, null]]}})",
                                                 ""));
}

TEST_CASE("Stan CSV has Stan's names, and reads back with the fit's own") {
  const ScratchFolder folder;
  const Fit fit = sample(odd_model(), {.chains = 2, .draws = 30});
  const auto paths = write_stan_csv(fit, folder / "out.csv");
  CHECK(folder.names() == std::set<std::string>{"out-1.csv", "out-2.csv"});
  CHECK_THAT(folder.read("out-2.csv"),
             mentions("energy__,b_Intercept,b_x,b_conditiona_b,b_conditiona_b_2,") &&
                 mentions("sigma,r_person.1.1,r_person.2.1,") && mentions("# id = 2\n"));
  const StanFit read = read_stan_csv(paths);
  CHECK(read.draws().names() == fit.draws().names());
  CHECK((read.draws().values() == fit.draws().values()));
  CHECK(read.statistics.at(47).energy == fit.run().statistics[47].energy);
  CHECK(read.statistics.at(47).leapfrogs == fit.run().statistics[47].leapfrogs);
  CHECK(read_stan_csv(write_stan_csv(fit, folder / "out", {.group_effects = false})).draws().names() ==
        population_variables(fit.model()));
}

TEST_CASE("another sampler's Stan CSV is read without its warm-up, and checked") {
  const ScratchFolder folder;
  const auto first = folder.write("1.csv", stan_chain(1, 1000));
  const StanFit fit = read_stan_csv({first, folder.write("2.csv", stan_chain(2, 1000))});
  CHECK(fit.draws().names() == std::vector<std::string>{"mu", "L[1,1]", "L[2,1]"});
  CHECK(fit.draws().size() == 2000);
  CHECK_THAT(mean(fit["mu"]), WithinAbs(0, 4 / std::sqrt(2000)));
  CHECK_FALSE(fit.failed());

  const StanFit diverged = read_stan_csv({first, folder.write("2.csv", stan_chain(2, 1000, true))});
  CHECK(diverged.failed());
  CHECK(parse_json(to_json_text(summary(diverged)), "").at("divergences").as_int() == 1);
  CHECK_THAT(diverged["mu"].warnings.at(0), mentions("diverged"));
}

TEST_CASE("Stan CSV is checked with whichever of the sampler's columns it has") {
  const ScratchFolder folder;
  const auto chain = [&](std::uint64_t seed, const std::string& flag, int diverging) {
    Rng rng(seed);
    std::string text = "lp__," + flag + ",mu,never\n";
    for (int i = 0; i < 1000; ++i)
      text += (i == diverging ? "0,1," : "0,0,") + std::to_string(rng.normal()) + ",nan\n";
    return folder.write(std::to_string(seed) + ".csv", text);
  };
  CHECK_FALSE(read_stan_csv({chain(1, "divergent__", -1), chain(2, "divergent__", -1)}).failed());
  const StanFit diverged = read_stan_csv({chain(1, "divergent__", -1), chain(2, "divergent__", 5)});
  CHECK((diverged.failed() && diverged.divergences == 1));
  CHECK(read_stan_csv({chain(1, "other__", -1)}).problems.back().kind == "divergences_unknown");
}

TEST_CASE("chains that were cut short or are copies are refused") {
  const ScratchFolder folder;
  const auto first = folder.write("1.csv", stan_chain(1, 20));
  CHECK_THROWS_WITH(read_stan_csv({first, first}), mentions("same draws"));
  CHECK_THROWS_WITH(read_stan_csv({first, folder.write("copy.csv", stan_chain(1, 20))}),
                    mentions("same draws"));
  CHECK_NOTHROW(read_stan_csv({folder.write("2.csv", "# num_samples = 39\n" + stan_chain(2, 20))}));
  for (const std::string setting : {"# num_samples = 41\n", "# iter=47\n"})
    CHECK_THROWS_WITH(read_stan_csv({folder.write("2.csv", setting + stan_chain(2, 20))}),
                      mentions("call for 21"));
}

TEST_CASE("an export of Stan CSV removes an earlier one's further chains, and only those") {
  const ScratchFolder folder;
  write_stan_csv(sample(odd_model(), {.chains = 4, .draws = 10}), folder / "out");
  folder.write("out-3.csv", "mine");
  write_stan_csv(sample(odd_model(), {.chains = 1, .warmup = 0, .draws = 10}), folder / "out");
  CHECK(folder.names() == std::set<std::string>{"out-1.csv", "out-3.csv"});
  CHECK_THAT(folder.read("out-1.csv"), mentions("num_warmup = 1\n") && mentions("no warm-up"));
}

TEST_CASE("what is not a whole Stan CSV file is refused") {
  const ScratchFolder folder;
  const auto first = folder.write("1.csv", stan_chain(1, 20));
  const auto with = [&](const std::string& text) {
    return read_stan_csv({first, folder.write("2.csv", text)});
  };
  CHECK_THROWS_WITH(with(stan_chain(2, 19)), mentions("2.csv has 19 draws"));
  CHECK_THROWS_WITH(with("lp__,mu\n1,2\n"), mentions("other columns"));
  CHECK_THROWS_WITH(with("lp__,mu\n1,2\n3"), mentions("2.csv, line 3: 1 value for 2 columns"));
  CHECK_THROWS_WITH(with("lp__,mu\n1,x\n"), mentions("\"x\" in column \"mu\""));
  CHECK_THROWS_WITH(with("rt,subject\n1,2\n"), mentions("not Stan CSV"));
  CHECK_THROWS_WITH(with("# method = variational\nlp__,mu\n0,2\n"), mentions("variational"));
  CHECK_THROWS_WITH(with(""), mentions("no draws"));
  if (std::filesystem::exists("/dev/zero"))
    CHECK_THROWS_WITH(read_stan_csv({"/dev/zero"}), mentions("line 1: a line is over 100 MB"));
}

TEST_CASE("Stan CSV may have lines of any usual length") {
  const ScratchFolder folder;
  for (const std::size_t length : {65534, 65535, 65536, 200000}) {
    const std::string text = "lp__," + std::string(length - 5, 'a') + "\n1,2\n3,4";
    const StanFit fit = read_stan_csv({folder.write("long.csv", text)});
    CHECK(fit.draws().names().back().size() == length - 5);
    CHECK(fit.draws().size() == 2);
  }
}
