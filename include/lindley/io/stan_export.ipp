#pragma once

#include "lindley/io/stan_export.hpp"

#include <algorithm>
#include <ostream>
#include <string>
#include <system_error>

#include "lindley/core/files.hpp"
#include "lindley/detail/formats/stan_names.hpp"
#include "lindley/io/formats.hpp"

namespace lindley {
namespace detail {

// Readers insist on a version of Stan: it is the one whose layout this follows. They also want a metric,
// which is the identity in the sampler's whitened coordinates.
inline void write_stan_settings(std::ostream& stream, const Fit& fit, int chain) {
  const SamplerOptions& settings = fit.settings();
  stream << stan_csv_signature << version << " in the layout of CmdStan\n"
         << "# stan_version_major = 2\n# stan_version_minor = 32\n# stan_version_patch = 0\n"
         << "# model = lindley_model\n# method = sample\n#   sample\n"
         << "#     num_samples = " << fit.run().draws
         << "\n#     num_warmup = " << std::max<Index>(fit.run().warmup, 1) << '\n'
         << "#     save_warmup = 0\n#     thin = 1\n#     adapt\n#       engaged = 1\n"
         << "#     algorithm = hmc\n#       hmc\n#         engine = nuts\n#           nuts\n"
         << "#             max_depth = " << settings.max_treedepth << "\n#         metric = unit_e\n"
         << "# id = " << chain + 1 << "\n# random\n#   seed = " << settings.seed << '\n';
  if (fit.run().warmup == 0)
    stream << "# There was no warm-up, but cmdstanpy reads no file that says so above\n";
  for (const std::string& warning : fit.draws().warnings())
    stream << "# Warning: " << stan_comment_text(warning) << '\n';
}

inline void write_stan_chain(std::ostream& stream, const Fit& fit, int chain,
                             const std::vector<std::string>& columns) {
  write_stan_settings(stream, fit, chain);
  const std::vector<std::string>& names = fit.draws().names();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] != names[i]) stream << stan_name_comment(columns[i], names[i]);
  }
  const Run& run = fit.run();
  const Index first = chain * run.draws;
  stream << "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,"
         << joined(columns, ",")
         << "\n# Adaptation terminated\n# Step size = " << exact_text(run.statistics[first].step_size)
         << "\n# No free parameters for unit metric\n";

  const Matrix& values = fit.draws().values();
  std::string line;
  const auto add = [&line](double value) {
    append_csv_number(line, value);
    line += ',';
  };
  for (Index row = first; row < first + run.draws; ++row) {
    const Transition& step = run.statistics[row];
    line.clear();
    for (const double value : {step.log_density, step.acceptance, step.step_size}) add(value);
    for (const int count : {step.depth, step.leapfrogs, step.divergent ? 1 : 0})
      line += std::to_string(count) + ',';
    add(step.energy);
    for (Index column = 0; column < std::ssize(columns); ++column) add(values(row, column));
    line.back() = '\n';
    stream << line;
  }
  // A fit holds no times, but cmdstanpy finds the end of the draws by these lines.
  stream << "# \n#  Elapsed Time: NaN seconds (Warm-up)\n#                NaN seconds (Sampling)\n"
            "#                NaN seconds (Total)\n# \n";
}

// Those of an earlier export with more chains would be read along with the new ones.
inline void remove_later_chains(const std::filesystem::path& stem, int chains) {
  for (int chain = chains + 1;; ++chain) {
    const std::filesystem::path path = stan_csv_paths(stem, chain).back();
    std::error_code error;
    if (!std::filesystem::exists(path, error)) return;
    const std::string start = bytes_at_stake(path, 1000);
    if (!start.starts_with(stan_csv_signature) ||
        start.find("\n# id = " + std::to_string(chain) + '\n') == std::string::npos)
      continue;
    if (!std::filesystem::remove(path, error))
      throw WriteError("cannot remove " + path.string() + ": " + error.message());
  }
}

}  // namespace detail

LINDLEY_INLINE std::vector<std::filesystem::path> write_stan_csv(const Fit& fit,
                                                                 const std::filesystem::path& stem,
                                                                 const StanExportOptions& options) {
  std::vector<std::string> columns = detail::stan_column_names(fit.model());
  if (!options.group_effects) columns.resize(fit.model().variables().population);
  std::vector<std::filesystem::path> paths = stan_csv_paths(stem, fit.run().chains);
  for (const std::filesystem::path& path : paths) check_writable(path);
  for (int chain = 0; chain < fit.run().chains; ++chain) {
    write_file(paths[chain],
               [&](std::ostream& stream) { detail::write_stan_chain(stream, fit, chain, columns); });
  }
  detail::remove_later_chains(stem, fit.run().chains);
  return paths;
}

LINDLEY_INLINE std::vector<std::filesystem::path> stan_csv_paths(std::filesystem::path stem, int chains) {
  if (stem.extension() == ".csv") stem.replace_extension();
  if (!stem.has_filename()) stem /= "chain";
  std::vector<std::filesystem::path> paths;
  for (int chain = 1; chain <= chains; ++chain)
    paths.push_back(utf8_path(stem.string() + "-" + std::to_string(chain) + ".csv"));
  return paths;
}

}  // namespace lindley
