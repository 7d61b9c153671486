// A depth-first search through the schedules of one scenario, for a machine that can only run from
// the start. Each run repeats the last one's choices up to the deepest that has an untried option.
#pragma once

#include <limits>

#include "explore/explorer.hpp"
#include "explore/judge.hpp"

namespace atomverify {

/// In choices. Each call of a series adds to it.
constexpr std::size_t longest_run(std::uint32_t series_calls) {
  return max_choices + std::size_t{64} * series_calls;
}

/// A choice that the machine offers.
struct Option {
  Choice choice;
  /// The instruction that it runs, by which a run is known to repeat an earlier one.
  std::uintptr_t code = 0;
  /// An earlier run has shown that it leads nowhere.
  bool futile = false;
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// One of `options`, which is not empty. This one stays with a thread for as long as it can.
  virtual Choice choose(std::span<const Choice> so_far, std::span<const Option> options);
};

/// A machine that has been given a scenario.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual RunEnd run(Scheduler& scheduler) = 0;

  // The run so far, or the last one.
  [[nodiscard]] virtual const Outcome& outcome() const = 0;
  [[nodiscard]] virtual const Schedule& schedule() const = 0;

  /// Whether taking both options, in either order, leads to the same state.
  [[nodiscard]] virtual bool commute(Choice first, Choice second) const = 0;

  /// Whether a choice of this run led nowhere, so that other runs cover all that can follow.
  [[nodiscard]] virtual bool is_redundant() const = 0;

  /// For each choice of the last run: whether another thread's in its place could lead elsewhere.
  /// Empty if any could.
  [[nodiscard]] virtual std::vector<bool> contested_choices() const { return {}; }

  /// How many calls of the scenario's series have returned.
  [[nodiscard]] virtual std::uint32_t series_calls() const { return 0; }
};

enum class Pruning : std::uint8_t {
  none,
  futile_options,
  /// Also: of schedules that differ only in the order of choices that commute, one is enough.
  sleep_sets,
};

struct SearchLimits {
  Pruning pruning = Pruning::sleep_sets;
  /// Covers every schedule with up to so many switches; not to be combined with sleep sets.
  int switches = std::numeric_limits<int>::max();
  std::uint64_t schedules = std::numeric_limits<std::uint64_t>::max();
  /// So many are run if the search cannot be completed; see sampling.hpp.
  std::uint64_t samples = 0;
  /// If not, a thread that spins waits for as long as another can go on.
  bool spins_on = true;
};

enum class SearchEnd : std::uint8_t {
  exhausted,
  stopped,       ///< By the visitor.
  too_large,     ///< Too many schedules, or one too long.
  unrepeatable,  ///< The same choices led to different code.
  out_of_time,
};

struct SearchResult {
  SearchEnd end{};
  std::uint64_t schedules = 0;
  /// Whether samples followed, and came to their end.
  bool sampled = false;
  /// About how many accesses it made.
  std::uint64_t effort = 0;

  void count(const Schedule& schedule);
};

/// `visit` is shown each run while the machine still holds it, and returns whether to stop.
SearchResult search(Machine& machine, const SearchLimits& limits,
                    const std::function<bool(RunEnd)>& visit);

/// Looks for the same kind of failure with no switch, then with one, and so on. The machine has the
/// candidate's scenario and setup.
Witness minimise_switches(Machine& machine, Witness candidate,
                          std::uint64_t schedules = max_schedules);

}  // namespace atomverify
