// Every interleaving of small scenarios.
#pragma once

#include "findings/evidence.hpp"
#include "findings/line_coverage.hpp"

namespace atomverify {

/// The stages of exploration, each with larger scenarios.
enum class Depth : std::uint8_t { pair, series, trio, mix };

template <>
struct Naming<Depth> {
  static constexpr std::array names{"one call against one", "one call against up to four",
                                    "three threads of one call",
                                    "three threads of up to two calls"};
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

struct ExploreEvidence {
  std::uint64_t schedules = 0;
  /// 0 unless the machine keeps its states, and so follows a spin to its end.
  std::uint64_t states = 0;
  std::vector<StageEvidence> stages;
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
ATOMVERIFY_MEMBERS(ExploreEvidence, schedules, states, stages, longest_spin, spurious_failures,
                   sees_weak_cas, seconds, memory_model, stale_reads, operands, lines)

}  // namespace atomverify
