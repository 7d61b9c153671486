// What each engine did, which is what a pass rests on.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "findings/witness.hpp"
#include "model/contract.hpp"

namespace atomverify {

/// After n catches of a control, a rerun catches it with a probability of about 1 - e^-n.
inline constexpr std::uint64_t required_catches = 12;

struct SequentialEvidence {
  /// How many of the planned entries are done, in the plan's order.
  std::size_t entries_finished = 0;
  std::uint64_t calls = 0;
};

/// The pairs that one case binds.
struct Coverage {
  std::size_t pairs = 0;
  /// Nothing went wrong, and the control was caught often enough, or every schedule was run.
  std::size_t held = 0;
  /// Failed, timed out, or left out because a simpler pair did.
  std::size_t set_aside = 0;
  /// The least that any pair's control was caught, among those not set aside.
  std::uint64_t fewest_catches = 0;
  /// A few of the pairs that lack evidence.
  std::vector<Pair> lacking_examples;

  [[nodiscard]] std::size_t lacking() const { return pairs - held - set_aside; }

  Coverage& operator+=(const Coverage& more) {
    constexpr std::size_t examples = 3;
    if (more.pairs > more.set_aside) {
      fewest_catches =
          pairs > set_aside ? std::min(fewest_catches, more.fewest_catches) : more.fewest_catches;
    }
    pairs += more.pairs;
    held += more.held;
    set_aside += more.set_aside;
    for (const Pair& pair : more.lacking_examples) {
      if (lacking_examples.size() < examples) {
        lacking_examples.push_back(pair);
      }
    }
    return *this;
  }
};

struct RaceTotals {
  std::uint64_t scenarios = 0;
  std::uint64_t rounds = 0;
  std::uint64_t operations = 0;
  std::uint64_t control_rounds = 0;
  std::uint64_t control_catches = 0;
  /// The part of those that is of the lost-update control.
  std::uint64_t lost_update_rounds = 0;
  std::uint64_t lost_update_catches = 0;
  double seconds = 0;

  RaceTotals& operator+=(const RaceTotals& more) {
    scenarios += more.scenarios;
    rounds += more.rounds;
    operations += more.operations;
    control_rounds += more.control_rounds;
    control_catches += more.control_catches;
    lost_update_rounds += more.lost_update_rounds;
    lost_update_catches += more.lost_update_catches;
    seconds += more.seconds;
    return *this;
  }
};

/// What one engine knows of the pairs.
struct PairEvidence {
  std::array<Coverage, 4> by_case;
  /// At the end of an itemised job: the overlapping pairs that held, less those of case 3 alone.
  std::vector<Pair> held;

  [[nodiscard]] const Coverage& coverage(Case contract) const {
    return by_case.at(static_cast<std::size_t>(contract));
  }
};

struct StressEvidence : PairEvidence {
  RaceTotals totals;
};

/// The stages of exploration, each with larger scenarios.
enum class Depth : std::uint8_t { pair, series, trio, mix };

template <>
struct Naming<Depth> {
  static constexpr std::array names{"one call against one", "one call against up to four",
                                    "three threads of one call",
                                    "three threads of up to two calls"};
};

struct StageEvidence {
  /// The pairs that the first round had open, and those whose scenarios it exhausted.
  std::size_t pairs = 0;
  std::size_t pairs_exhausted = 0;
  /// Exhausted, in all rounds.
  std::uint64_t scenarios = 0;
};

struct ExploreEvidence : PairEvidence {
  std::array<StageEvidence, Naming<Depth>::names.size()> stages;
  int threads = 0;
  std::uint64_t schedules = 0;
  std::uint64_t spurious_failures = 0;
  double seconds = 0;
};

struct TsanEvidence {
  std::size_t pairs = 0;
  std::size_t pairs_watched = 0;
  std::uint64_t scenarios = 0;
  /// Whether the sanitizer reported a race that the harness made on purpose.
  bool control_caught = false;

  [[nodiscard]] bool suffices() const { return control_caught && pairs_watched == pairs; }
};

/// Entries that cannot be spoken for.
struct NotCovered {
  /// Empty if no engine can.
  std::optional<Engine> engine;
  EntrySet entry_set;
  std::string why;
};

/// Something that the subject used and that ran, but whose meaning the backend could not put to the
/// test: a warp function with one lane, a scope, a test of the address space.
struct Unexercised {
  std::string what;
  std::string file;
  int line = 0;

  auto operator<=>(const Unexercised&) const = default;
};

struct StormEvidence {
  /// A storm counts as one scenario and one round.
  RaceTotals totals;
  /// The pairs of entries that a storm can check, and how many of them had one to themselves.
  std::size_t pairs = 0;
  std::size_t pairs_stormed = 0;
  std::uint64_t most_calls = 0;
  std::uint64_t most_lanes = 0;

  [[nodiscard]] bool suffices() const {
    return pairs_stormed == pairs && totals.control_catches >= required_catches;
  }
};

/// One point of a benchmark.
struct Timing {
  EntryIndex entry = 0;
  std::size_t addresses = 0;
  std::size_t lanes = 0;
  std::size_t calls = 0;
  /// Of each run, ascending.
  std::vector<double> seconds;

  [[nodiscard]] double median() const { return seconds.at(seconds.size() / 2); }
  [[nodiscard]] double calls_per_second() const { return static_cast<double>(calls) / median(); }
};

/// A rerun of one witness.
struct ReplayEvidence {
  RaceTotals totals;
  /// Whether the misbehaviour would have shown again.
  bool sufficient = false;
  /// If the witness was explored.
  std::uint64_t schedules = 0;
};

}  // namespace atomverify
