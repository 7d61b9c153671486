// An engine's record of every pair: what evidence it has, or why it is no longer raced.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/plan.hpp"
#include "findings/finding.hpp"

namespace atomverify {

struct PairRecord {
  Pair pair;
  /// By suspect: either entry may be the one that is not atomic, and a scenario that would show
  /// one need not show the other.
  std::array<std::uint64_t, 2> catches{};
  std::uint32_t visits = 0;
  /// If not, it is raced but not counted: it is another shard's and could explain one of ours, or
  /// it tries a further order.
  bool in_shard = true;
  /// If not, another group gathers its evidence.
  bool in_group = true;
  bool set_aside = false;
  /// Every schedule of its scenarios was run.
  bool exhausted = false;

  /// Whether the worker's evidence counts it.
  [[nodiscard]] bool own() const { return in_shard && in_group; }

  [[nodiscard]] bool is_explored(bool in_first_round) const {
    return in_group && (in_shard || in_first_round);
  }

  [[nodiscard]] bool lacks_evidence() const { return in_group && !set_aside && !has_evidence(); }

  [[nodiscard]] bool has_evidence() const {
    return exhausted || (catches[0] >= required_catches && catches[1] >= required_catches);
  }
};

/// The entries that have failed or timed out together in earlier jobs.
FaultIndex known_faults(const Entries& entries, const Plan& plan);

/// Those of them that did not return.
FaultIndex unsafe_entry_sets(const Entries& entries, const Plan& plan);

/// The plan's pairs that belong to its shard.
std::vector<Pair> own_pairs(const Entries& entries, const Plan& plan);

/// The cases of a plan that no violation has decided yet, and the time that they leave to search.
class OpenCases {
 public:
  OpenCases(const Entries& entries, const Plan& plan);

  void record(const Witness& witness);

  /// Whether one of them binds the pair.
  [[nodiscard]] bool need(const Pair& pair) const { return any_implies(cases_, pair.weakest); }

  /// Whether the search is only for further findings, and is to be brief.
  [[nodiscard]] bool in_a_hurry() const { return cases_.empty() && plan_.budget_once_decided; }

  [[nodiscard]] Seconds budget() const {
    return cases_.empty() ? plan_.budget_once_decided.value_or(plan_.budget) : plan_.budget;
  }

 private:
  const Entries& entries_;
  const Plan& plan_;
  std::vector<Case> cases_;
};

class PairTable {
 public:
  PairTable(const Entries& entries, const Plan& plan);

  [[nodiscard]] std::vector<PairRecord>& records() { return records_; }

  void record(const Witness& witness);

  /// Whether these entries have nothing new to show together.
  [[nodiscard]] bool settles(const EntrySet& entry_set) const { return faults_.settles(entry_set); }

  /// Sets aside the pairs that the witnesses recorded since the last call settle.
  void refresh();

  [[nodiscard]] const OpenCases& open_cases() const { return open_cases_; }

  [[nodiscard]] PairEvidence evidence(bool last);

  /// Whether an entry of the entry set is wrong alone, and raced all the same.
  [[nodiscard]] bool tolerates_any(const EntrySet& entry_set) const;

 private:
  std::vector<PairRecord> records_;
  FaultIndex faults_;
  OpenCases open_cases_;
  EntrySet wrong_alone_;
  Tolerance tolerance_;
  bool itemised_;
  bool stale_ = true;
};

}  // namespace atomverify
