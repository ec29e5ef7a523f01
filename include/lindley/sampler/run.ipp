#pragma once

#include "lindley/sampler/run.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstring>
#include <exception>
#include <mutex>
#include <numbers>
#include <optional>
#include <string>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/system/platform.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/sampler/chain.hpp"

namespace lindley {
namespace detail {

// Spreads consecutive blocks of `old_length` to `new_length` each, in place, and blanks what is added.
template <std::regular Element>
void spread_blocks(Element* elements, Index blocks, Index old_length, Index new_length) {
  for (Index block = blocks - 1; block >= 0; --block) {
    Element* moved = elements + block * new_length;
    std::memmove(moved, elements + block * old_length, old_length * sizeof(Element));
    std::fill(moved + old_length, moved + new_length, Element{});
  }
}

// From `old_draws` to `draws` rows for each chain.
inline void lengthen_chains(Matrix& values, Index columns, Index chains, Index old_draws, Index draws,
                            Team& team) {
  const Index rows = chains * draws;
  // As a single row, a matrix grows by reallocation, so the draws are not held twice.
  values.resize(1, values.size());
  values.conservativeResize(Eigen::NoChange, rows * columns);
  values.resize(rows, columns);
  if (old_draws > 0) return spread_blocks(values.data(), chains * columns, old_draws, draws);
  // The first touch of each page is most of a quick fit's serial time, so the threads share it.
  team.run(team.size(), [&](Index piece, int) {
    const Index first = piece * columns / team.size();
    std::fill_n(values.data() + first * rows, ((piece + 1) * columns / team.size() - first) * rows, 0.0);
  });
}

inline void make_room_for_draws(Run& run, Index columns, Index draws, Team& team) {
  const Index rows = run.chains * draws;
  const Index numbers = columns + (run.thin_effects > 1 ? run.thin_effects * run.monitored : 0);
  const double bytes =
      static_cast<double>(rows) * static_cast<double>(numbers * sizeof(double) + sizeof(Transition));
  constexpr double surely_there = 1e7;  // asking reads files, which a study of small fits would notice
  if (bytes > surely_there && bytes > usable_memory()) {
    throw Error(std::to_string(rows * run.thin_effects) + " draws of " + std::to_string(columns) +
                " values need more than the " + rounded_text(usable_memory() / 1e9, 2) +
                " GB of memory available; ask for fewer draws" +
                (columns > run.monitored ? ", or raise thin_effects" : ""));
  }
  lengthen_chains(run.values, columns, run.chains, run.draws, draws, team);
  if (run.thin_effects > 1) {
    lengthen_chains(run.monitored_values, run.monitored, run.chains, run.monitored_draws(),
                    draws * run.thin_effects, team);
  }
  run.statistics.resize(rows);
  spread_blocks(run.statistics.data(), run.chains, run.draws, draws);
  run.draws = draws;
}

// Of `values`, to hold so many more draws of each chain.
inline Index rows_for_draws(const Run& run, Index draws) {
  return (draws + run.thin_effects - 1) / run.thin_effects;
}

// Unasked, it leaves enough draws for the effects to be checked.
inline Index thinning_of_effects(const SamplerOptions& options, Index effects) {
  if (effects == 0) return 1;
  if (options.thin_effects > 0) return options.thin_effects;
  constexpr Index values_in_1_gb = 125'000'000;
  const Index draws = Index{options.chains} * options.draws;
  return std::max<Index>(std::min(1 + draws * effects / values_in_1_gb, draws / fewest_draws_to_screen), 1);
}

// Bulk or tail, of the monitored columns that vary. NaN, as from too few draws or a stuck chain, counts as
// none.
inline double least_monitored_ess(const Run& run) {
  const Matrix& values = run.thin_effects > 1 ? run.monitored_values : run.values;
  double least = infinity;
  for (Index column = 0; column < run.monitored; ++column) {
    if (run.draws > 1 && (values.col(column).array() == values(0, column)).all()) continue;
    const QuantityView draws(std::span(values.col(column).data(), values.rows()), run.chains);
    for (const double ess : {ess_bulk(draws), ess_tail(draws)}) least = std::min(least, ess > 0 ? ess : 0);
  }
  return least;
}

inline ModeRecord describe_modes(const Modes& modes, Target& target, Index monitored) {
  ModeRecord record{.log_mass_left_out = modes.log_mass_left_out};
  const Index kept = std::ssize(modes.kept), count = kept + (modes.log_mass_left_out > -infinity ? 1 : 0);
  if (count == 1) return record;
  record.values.resize(monitored, count);
  std::vector<double> values(target.recorded_size());
  Rng rng(0);
  for (Index k = 0; k < count; ++k) {
    const Mode& mode = k < kept ? modes.kept[k] : modes.runner_up;
    target.restore(mode.learnt);
    target.record(mode.optimum.position, rng, values);
    std::copy_n(values.data(), monitored, record.values.col(k).data());
  }
  return record;
}

// The record of two iterations, of which the later's draw is kept.
inline Transition merged(const Transition& earlier, Transition later) {
  later.energy_error = std::max(earlier.energy_error, later.energy_error);
  later.depth = std::max(earlier.depth, later.depth);
  later.leapfrogs += earlier.leapfrogs;
  later.divergent = earlier.divergent || later.divergent;
  return later;
}

// Chains advance together in rounds, and all decisions are taken between rounds, so timing affects none.
// Within a round, each thread takes short turns at whichever chain is furthest behind.
class ChainRunner {
 public:
  ChainRunner(Run run, Supervision supervision)
      : run_(std::move(run)),
        supervision_(std::move(supervision)),
        threads_(thread_count(supervision_.threads)),
        team_(std::min(threads_, run_.chains)),
        lanes_(run_.chains),
        buffers_(team_.size()) {}

  // With `regions`, there is no search for modes.
  Run start(const TargetFactory& factory, const SamplerOptions& options, Index monitored,
            const Modes* regions = nullptr) {
    std::shared_ptr<Target> searcher = factory(threads_);
    const Modes modes = regions != nullptr ? *regions : find_modes(searcher, options);
    const Index columns = searcher->recorded_size();
    if (monitored < all_recorded || monitored > columns)
      throw Error("more values are monitored than recorded");
    run_.monitored = monitored == all_recorded ? columns : monitored;
    if (regions == nullptr) run_.modes = describe_modes(modes, *searcher, run_.monitored);
    searcher.reset();
    open_chains(factory, [&](std::unique_ptr<Target> target, int number) {
      return Chain(std::move(target), options, number, modes);
    });
    run_.warmup = lanes_[0].chain->warmup();
    constexpr Index values_in_2_gb = 250'000'000;
    run_.draws_limit = std::min(std::max<Index>(20'000, Index{10} * options.draws),
                                values_in_2_gb / (run_.chains * (columns + 8)));
    run_.thin_effects = thinning_of_effects(options, columns - run_.monitored);
    make_room_for_draws(run_, columns, rows_for_draws(run_, options.draws), team_);
    return finish();
  }

  Run resume(const TargetFactory& factory) {
    open_chains(factory, [&](std::unique_ptr<Target> target, int number) {
      StateArchive::require(target && target->recorded_size() == run_.values.cols());
      return Chain::restore(std::move(target), run_.states[number]);
    });
    for (Lane& lane : lanes_) {
      StateArchive::require(
          lane.chain->warmup() == run_.warmup && lane.chain->iteration() == lanes_[0].chain->iteration() &&
          lane.chain->crossing_chances().rows() == lanes_[0].chain->crossing_chances().rows());
      lane.done = std::min(lane.chain->iteration(), run_.warmup) + run_.filled;
    }
    return finish();
  }

 private:
  static constexpr Index round_length = 100;
  static constexpr Index turn_length = 10;

  struct alignas(64) Lane {
    std::optional<Chain> chain;
    Index done = 0;  // iterations of warm-up, and then draws
    bool taken = false;
  };

  void open_chains(const TargetFactory& factory,
                   const std::function<Chain(std::unique_ptr<Target>, int)>& open) {
    // Chains are opened in any order, but the failure that is reported is that of the first.
    std::vector<std::exception_ptr> failures(lanes_.size());
    team_.run(run_.chains, [&](Index number, int) {
      try {
        check_for_stop();
        std::unique_lock guard(lock_);
        if (static_cast<Index>(first_in(failures, [](const auto& e) { return !!e; })) < number) return;
        std::unique_ptr<Target> target = factory(std::max(1, threads_ / run_.chains));
        guard.unlock();
        lanes_[number].chain = open(std::move(target), static_cast<int>(number));
      } catch (...) {
        const std::lock_guard guard(lock_);
        failures[number] = std::current_exception();
      }
    });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  Run finish() {
    auto last_checkpoint = std::chrono::steady_clock::now();
    while (has_work()) {
      const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - last_checkpoint;
      if (supervision_.checkpoint && waited.count() >= supervision_.checkpoint_seconds) {
        save_chains();
        supervision_.checkpoint(run_);
        last_checkpoint = std::chrono::steady_clock::now();
      }
      run_round();
    }
    save_chains();
    return std::move(run_);
  }

  // Makes room for more draws if the ESS falls short.
  bool has_work() {
    if (run_.filled < run_.draws) return true;
    if (run_.target_ess == 0) return false;
    run_.least_ess = least_monitored_ess(run_);
    if (run_.least_ess >= run_.target_ess || run_.draws >= run_.draws_limit) return false;
    const double growth = std::min(1.1 * run_.target_ess / run_.least_ess, 4.0);
    const auto draws = static_cast<Index>(std::ceil(growth * static_cast<double>(run_.draws)));
    make_room_for_draws(run_, run_.values.cols(), std::min(draws, run_.draws_limit), team_);
    return true;
  }

  void run_round() {
    const Index done = lanes_[0].done;
    const Index kept = done < run_.warmup ? 0 : std::min(run_.filled + round_length, run_.draws);
    const Index goal = kept == 0 ? std::min(done + round_length, run_.warmup) : run_.warmup + kept;
    team_.run(team_.size(), [&](Index, int member) { take_turns(goal, buffers_[member]); });
    run_.filled = kept;
  }

  void take_turns(Index goal, Matrix& buffer) {
    try {
      std::unique_lock guard(lock_);
      while (Lane* lane = furthest_behind(goal)) {
        const Index count = std::min(turn_length, goal - lane->done);
        lane->taken = true;
        guard.unlock();
        advance(*lane, count, buffer);
        guard.lock();
        lane->taken = false;
        lane->done += count;
        report_progress(goal);
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  Lane* furthest_behind(Index goal) {
    Lane* furthest = nullptr;
    for (Lane& lane : lanes_) {
      if (!lane.taken && lane.done < (furthest != nullptr ? furthest->done : goal)) furthest = &lane;
    }
    return failed_ ? nullptr : furthest;
  }

  // A turn's draws are gathered first, since the values of one draw lie far apart in the result.
  void advance(Lane& lane, Index count, Matrix& buffer) {
    const bool keeps = lane.done >= run_.warmup;
    const Index row = (&lane - lanes_.data()) * run_.draws + lane.done - run_.warmup;
    const Index columns = run_.values.cols();
    buffer.resize(columns, turn_length);
    for (Index draw = 0; draw < count; ++draw) {
      check_for_stop();
      Transition transition = lane.chain->step();
      if (!keeps) continue;
      for (Index part = 0; part < run_.thin_effects; ++part) {
        for (Index more = part == 0 ? 1 : 0; more < run_.thin; ++more)
          transition = merged(transition, lane.chain->step());
        lane.chain->record({buffer.data() + draw * columns, static_cast<std::size_t>(columns)});
        if (run_.thin_effects == 1) continue;
        run_.monitored_values.row((row + draw) * run_.thin_effects + part) =
            buffer.col(draw).head(run_.monitored);
      }
      run_.statistics[row + draw] = transition;
    }
    for (Index column = 0; keeps && column < columns; ++column) {
      for (Index draw = 0; draw < count; ++draw) run_.values(row + draw, column) = buffer(column, draw);
    }
  }

  void check_for_stop() const {
    if (supervision_.stop.stop_requested()) throw Cancelled();
  }

  void report_progress(Index goal) const {
    if (!supervision_.progress) return;
    Progress progress{.total = run_.chains * (run_.warmup + run_.draws), .warming_up = goal <= run_.warmup};
    for (const Lane& lane : lanes_) progress.done += lane.done;
    supervision_.progress(progress);
  }

  void save_chains() {
    run_.states.clear();
    run_.warmup_gradients = run_.sampling_gradients = run_.restarts = 0;
    run_.modes.crossing_chances = 0 * lanes_[0].chain->crossing_chances();
    for (const Lane& lane : lanes_) {
      run_.restarts += lane.chain->restarts();
      run_.modes.crossing_chances += lane.chain->crossing_chances() / run_.chains;
      run_.states.push_back(lane.chain->save());
      run_.warmup_gradients += lane.chain->warmup_gradients();
      run_.sampling_gradients += lane.chain->sampling_gradients();
    }
  }

  Run run_;
  Supervision supervision_;
  int threads_;
  Team team_;
  std::vector<Lane> lanes_;
  std::vector<Matrix> buffers_;  // one for each thread
  std::mutex lock_;
  std::atomic<bool> failed_{false};
};

inline void check_resumable(const Run& run, const Supervision& supervision) {
  validate(
      SamplerOptions{.threads = supervision.threads, .checkpoint_seconds = supervision.checkpoint_seconds});
  StateArchive::require(run.chains > 0 && std::ssize(run.states) == run.chains && run.draws > 0 &&
                        run.values.rows() == run.chains * run.draws &&
                        std::ssize(run.statistics) == run.values.rows() && run.filled >= 0 &&
                        run.filled <= run.draws && run.thin >= 1 && run.thin <= most_iterations &&
                        run.monitored <= run.values.cols() && has_its_monitored_values(run));
}

// Moves `count` of them to the start of each chain. Where they would begin before it, its first rows stay.
inline void keep_every_other_row(Matrix& values, Index chains, Index first_kept, Index count) {
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index first = 0; first < values.rows(); first += values.rows() / chains) {
      for (Index draw = 0; draw < count; ++draw)
        values(first + draw, column) = values(first + std::max(2 * draw + first_kept, draw), column);
    }
  }
}

LINDLEY_INLINE Run run_twice_as_long(Run run, const TargetFactory& factory, const Supervision& supervision) {
  const Index odd = run.draws % 2;
  run.filled = run.draws / 2 + odd;
  run.thin *= 2;
  keep_every_other_row(run.values, run.chains, 1 - odd, run.filled);
  keep_every_other_row(run.monitored_values, run.chains, 1 - odd * run.thin_effects,
                       run.filled * run.thin_effects);
  for (Index first = 0; first < run.values.rows(); first += run.draws) {
    const auto source = [&](Index draw) { return first + 2 * draw + 1 - odd; };
    for (Index draw = odd; draw < run.filled; ++draw)
      run.statistics[first + draw] = merged(run.statistics[source(draw) - 1], run.statistics[source(draw)]);
    std::fill(run.statistics.begin() + first + run.filled, run.statistics.begin() + first + run.draws,
              Transition());
  }
  return resume(std::move(run), factory, supervision);
}

inline Run warm_up_afresh(const Run& run, const TargetFactory& factory, SamplerOptions options,
                          const Modes* regions) {
  // Another seed, or the new draws could repeat those that are kept.
  options.seed = Rng(options.seed).stream(static_cast<std::uint64_t>(run.filled * run.thin))();
  options.draws = options.thin_effects = 1;
  options.checkpoint = {};
  options.progress = {};
  return ChainRunner({.chains = run.chains}, supervision_of(options))
      .start(factory, options, run.monitored, regions);
}

// Makes the modes of a ridge one, the first. Returns the new number of each.
inline std::vector<int> join_modes(const std::vector<Index>& ridge, Run& run) {
  ModeRecord& record = run.modes;
  const Index before = record.crossing_chances.rows(), after = before + 1 - std::ssize(ridge);
  std::vector<Index> kept{ridge.front()};
  std::vector<int> numbers(before);
  for (Index k = 0; k < before; ++k) {
    if (has_item(ridge, k)) continue;
    numbers[k] = static_cast<int>(kept.size());
    kept.push_back(k);
  }
  Matrix chances = Matrix::Zero(after, after);
  for (Index from = 0; from < before; ++from) {
    for (Index to = 0; to < before; ++to) {
      double& chance = chances(numbers[from], numbers[to]);
      if (numbers[from] != numbers[to]) chance = std::max(chance, record.crossing_chances(from, to));
    }
  }
  record.crossing_chances = std::move(chances);
  if (record.values.cols() > before) kept.push_back(before);
  if (record.values.cols() > 0)
    record.values = record.values(Eigen::seqN(0, record.values.rows()), kept).eval();
  for (Transition& draw : run.statistics) draw.mode = numbers[std::clamp<Index>(draw.mode, 0, before - 1)];
  return numbers;
}

LINDLEY_INLINE Run with_chains_in(const Modes& bands, Run run, const TargetFactory& factory,
                                  const SamplerOptions& options, std::vector<Index> ridge) {
  if (bands.kept.empty()) return run;
  if (ridge.empty()) ridge = all_positions(run.modes.crossing_chances.rows());
  const Modes old = Chain::restore(factory(1), run.states.front()).modes();
  const std::vector<int> numbers = join_modes(ridge, run);
  Modes all = bands;
  all.crossing_chances = run.modes.crossing_chances;
  bool is_cut_twice = false;
  for (std::size_t k = 0; k < old.kept.size(); ++k) {
    const auto& [mode, band] = old.parts[k];
    const bool is_earlier_band = mode == ridge.front() && !band.is_whole();
    if (numbers[mode] == 0 && !is_earlier_band) continue;
    is_cut_twice = is_cut_twice || is_earlier_band;
    all.kept.push_back(old.kept[k]);
    all.parts.push_back({numbers[mode], band});
  }
  // Earlier bands may be of another coordinate, which still needs them, so they keep half of the density.
  for (Modes::Part& part : all.parts) {
    if (is_cut_twice && part.mode == 0) part.band.log_weight -= std::numbers::ln2;
  }
  run.states = warm_up_afresh(run, factory, options, &all).states;
  return run;
}

LINDLEY_INLINE Run with_usable_chains(Run run, const TargetFactory& factory, const SamplerOptions& options) {
  if (std::ranges::all_of(run.states, Chain::can_restore)) return run;
  Run fresh = warm_up_afresh(run, factory, options, nullptr);
  run.warmup = fresh.warmup;
  run.modes = std::move(fresh.modes);
  run.states = std::move(fresh.states);
  return run;
}

}  // namespace detail

LINDLEY_INLINE Index Run::divergences() const {
  return std::ranges::count_if(statistics, [](const Transition& draw) { return draw.divergent; });
}

LINDLEY_INLINE Run run_chains(const TargetFactory& factory, const SamplerOptions& options, Index monitored) {
  validate(options);
  Run run{.chains = options.chains, .target_ess = options.target_ess};
  return detail::ChainRunner(std::move(run), supervision_of(options)).start(factory, options, monitored);
}

LINDLEY_INLINE Run resume(Run run, const TargetFactory& factory, const Supervision& supervision) {
  detail::check_resumable(run, supervision);
  return detail::ChainRunner(std::move(run), supervision).resume(factory);
}

LINDLEY_INLINE Run extend(Run run, const TargetFactory& factory, int more_draws,
                          const Supervision& supervision) {
  validate(SamplerOptions{.draws = more_draws});
  detail::check_resumable(run, supervision);
  detail::Team alone(1);
  detail::make_room_for_draws(run, run.values.cols(), run.draws + detail::rows_for_draws(run, more_draws),
                              alone);
  return resume(std::move(run), factory, supervision);
}

}  // namespace lindley
