// Every interleaving of small scenarios.
#pragma once

#include "findings/evidence.hpp"
#include "findings/line_coverage.hpp"

namespace atomverify {

/// The stages of exploration, each with larger scenarios.
enum class Depth : std::uint8_t { pair, series, trio, mix, long_mix };

template <>
struct Naming<Depth> {
  static constexpr std::array names{"one call against one", "one call against up to four",
                                    "three threads of one call", "three threads of up to two calls",
                                    "three threads of up to three calls"};
};

struct StageEvidence {
  Depth bounds{};
  /// The pairs that the first round had open, and those whose scenarios it exhausted.
  PairCount pairs;
  PairCount pairs_exhausted;
  /// Exhausted, in all rounds.
  std::uint64_t scenarios = 0;
};
ATOMVERIFY_MEMBERS(StageEvidence, bounds, pairs, pairs_exhausted, scenarios)

/// Of the scenarios whose operands were steered, related, literal or drawn from the seed.
struct OperandEvidence {
  /// Exhausted.
  std::uint64_t calls_alone = 0;
  std::uint64_t races = 0;
  /// The calls with a branch or an equality of their own.
  Bound discoveries;
  /// Each entry of each pair, and those that were raced on all relations.
  PairCount relation_sides;
  PairCount relation_sides_raced;
  /// Whether the time sufficed for the first round.
  bool finished = true;
};
ATOMVERIFY_MEMBERS(OperandEvidence, calls_alone, races, discoveries, relation_sides,
                   relation_sides_raced, finished)

/// The stages of histories.hpp.
enum class HistoryStage : std::uint8_t {
  first_use,
  wraps,
  edges,
  far_apart,
  watched,
  every_lap,
  one_window,
  four_threads,
};

template <>
struct Naming<HistoryStage> {
  static constexpr std::array names{"first use",     "counter wraps", "line and page edges",
                                    "distant cells", "watched calls", "starved calls",
                                    "stalled calls", "four threads"};
};

struct HistoryEvidence {
  HistoryStage stage{};
  /// Those that the stage is for, and those of them whose scenarios it exhausted or sampled.
  std::uint64_t pairs = 0;
  std::uint64_t pairs_reached = 0;
  /// Scenarios.
  std::uint64_t exhausted = 0;
  std::uint64_t sampled = 0;
  NameSet sampled_pairs;
};
ATOMVERIFY_MEMBERS(HistoryEvidence, stage, pairs, pairs_reached, exhausted, sampled, sampled_pairs)

struct ExploreEvidence {
  std::uint64_t schedules = 0;
  /// 0 unless the machine keeps its states, and so follows a spin to its end.
  std::uint64_t states = 0;
  std::vector<StageEvidence> stages;
  std::vector<HistoryEvidence> histories;
  /// The operations and types of the scenarios of `stages` that were too large, and were sampled.
  NameSet sampled;
  Bound longest_spin;
  std::uint64_t spurious_failures = 0;
  /// False if the compiler's instrumentation does not tell a weak CAS from a strong one.
  bool sees_weak_cas = true;
  double seconds = 0;
  /// The model under which a failure would have counted.
  MemoryModel memory_model = MemoryModel::sc;
  std::uint64_t stale_reads = 0;
  std::optional<OperandEvidence> operands;
  std::optional<LineCoverage> lines;
};
ATOMVERIFY_MEMBERS(ExploreEvidence, schedules, states, stages, histories, sampled, longest_spin,
                   spurious_failures, sees_weak_cas, seconds, memory_model, stale_reads, operands,
                   lines)

}  // namespace atomverify
