// One observed misbehaviour, with its proof.
#pragma once

#include <optional>
#include <string>

#include "findings/mechanism.hpp"
#include "model/names.hpp"
#include "model/scenario.hpp"
#include "oracle/oracle.hpp"
#include "orders/axioms.hpp"
#include "probe/policy.hpp"
#include "storm/storm_proof.hpp"

namespace atomverify {

enum class FindingKind : std::uint8_t {
  wrong_result,
  neighbour_damaged,
  never_succeeds,
  crash,
  hang,
  not_atomic,
  deadlock,
  data_race,    ///< Only under --fail-on-race.
  requirement,  ///< Only under --require.
  weak_order,   ///< An operation or fence is weaker than it claims.
};

template <>
struct Naming<FindingKind> {
  static constexpr std::array names{
      "wrong-result", "neighbour-damaged", "never-succeeds", "crash",       "hang",
      "not-atomic",   "deadlock",          "data-race",      "requirement", "weak-order"};
};

struct RacingAccess {
  SourceLine source;
  /// `read` and `write` are plain; `load` and `store` atomic.
  AccessKind action{};
};
ATOMVERIFY_MEMBERS(RacingAccess, source, action)

/// Ordered by source line.
using RacingAccesses = std::array<RacingAccess, 2>;

/// What ThreadSanitizer reports: two accesses, one of them plain, that nothing puts in order.
struct DataRace {
  RacingAccesses accesses;
  /// The first scenario that showed it.
  Scenario scenario;
};
ATOMVERIFY_MEMBERS(DataRace, accesses, scenario)

struct Unmet {
  Requirement required;
  Answer answer;
};
ATOMVERIFY_MEMBERS(Unmet, required, answer)

/// So many serial orders are shown with a witness.
inline constexpr std::size_t shown_orders = 12;

struct Witness {
  FindingKind kind{};
  /// Set by the supervisor, from the job that showed it.
  Engine engine{};
  /// For a storm, its outline.
  Scenario scenario;
  /// Absent for a storm, and if the scenario did not come to its end.
  std::optional<Outcome> outcome;
  /// Of `rounds` runs of the scenario, how many misbehaved.
  std::uint64_t seen = 1;
  std::uint64_t rounds = 1;
  /// How a crash ended the process.
  std::string detail;
  bool shrunk = false;
  std::optional<StormProof> storm_proof;
  std::optional<Interleaving> interleaving;
  std::optional<RacingAccesses> race;
  std::optional<Unmet> unmet;
  std::optional<Misreading> misreading;
  /// With an outcome: the first serial orders, and one more if there is one. They come from the
  /// worker, since only it can call an adapter's own meanings.
  std::vector<SerialRun> orders;
  /// Takes their place if the scenario has a series. The outcome has only its first call.
  std::optional<SeriesProof> series_proof;
  /// In their place, for a litmus test: what forbids the outcome.
  std::optional<axioms::Axiom> axiom;
};
ATOMVERIFY_MEMBERS(Witness, kind, engine, scenario, outcome, seen, rounds, detail, shrunk,
                   storm_proof, interleaving, race, unmet, misreading, orders, series_proof, axiom)

/// If not, it is a witness only because of what the user asked or claimed, and explains no other.
inline bool breaks_atomicity(const Witness& witness) {
  return !witness.race && !witness.unmet && witness.kind != FindingKind::weak_order;
}

/// All of its entries, except that the partners in a litmus test have done no wrong.
inline EntrySet blamed_in(const Witness& witness) {
  const std::optional<Litmus>& litmus = witness.scenario.litmus;
  return litmus && !litmus->blamed.empty() ? litmus->blamed : entries_in(witness.scenario);
}

/// Whether it rests on a memory model.
inline bool has_stale_read(const Witness& witness) {
  return witness.interleaving && has_stale_read(witness.interleaving->schedule);
}

/// Whether a call gave a wrong result with no other thread about.
inline bool is_wrong_alone(const Witness& witness) {
  return witness.scenario.threads() == 1 && witness.outcome && breaks_atomicity(witness);
}

enum class Tolerance : std::uint8_t {
  none,
  /// Findings may turn out to be expected, and so must hide as little as they can: an entry that is
  /// wrong alone is still raced, and a case that is broken still needs its evidence.
  expected_findings,
};

/// Whether the witness's entries have nothing more to show together.
inline bool settles_its_entries(const Witness& witness, Tolerance tolerance) {
  return breaks_atomicity(witness) && (tolerance == Tolerance::none || !is_wrong_alone(witness));
}

/// The kind of a run that cannot end.
inline FindingKind kind_of_wait(const Scenario& scenario) {
  return scenario.threads() == 1 ? FindingKind::hang : FindingKind::deadlock;
}

/// The kind of an outcome that is not permitted.
inline FindingKind kind_of(const Scenario& scenario, const Outcome& outcome) {
  if (scenario.litmus) {
    return FindingKind::weak_order;
  }
  if (((scenario.initial ^ outcome.final) & ~touched_bytes(scenario)) != 0) {
    return FindingKind::neighbour_damaged;
  }
  if (scenario.threads() == 1) {
    return FindingKind::wrong_result;
  }
  return has_contention(scenario) ? FindingKind::not_atomic : FindingKind::neighbour_damaged;
}

}  // namespace atomverify
