// Operands that stand in a relation which needs no constant, and races that keep a call's operands.
#pragma once

#include <optional>
#include <vector>

#include "generators/scenarios.hpp"

namespace atomverify {

/// A call that is worth racing with just these values.
struct Lead {
  /// Of one step.
  Scenario call;
  /// What the partner is to leave in the cell, call after call. If empty, it makes one call that
  /// would show a lost update.
  std::vector<Bits> interference;
  /// Whether the partner is to have the same operands.
  bool mirrored = false;
};

/// Whether the step may be given any value that `is_portable` accepts. If not, its values must come
/// from values.hpp.
bool takes_any_value(const Step& step);

/// The step alone, on a cell that holds `old`, among guard bytes.
Scenario solo_of(Step step, Bits old, Operands operands);

/// The entry alone: on plain numbers first, then with the cell and the operand equal, opposite, a
/// bit or a half apart, with a carry or a borrow between parts, an addend that rounding absorbs,
/// zeros of both signs, NaNs, and so on.
std::vector<Scenario> related_solos(const Entries& entries, EntryIndex entry);

/// The entry against a partner that leaves an equal value with other bits, changes one half only,
/// leaves the entry's own result or operand, or brings the first value back.
std::vector<Lead> related_interference(const Entries& entries, EntryIndex entry);

/// The call starts on another value, and the partner brings about the one that it has now. Each
/// suits other partners.
std::vector<Lead> arrivals_at(const Scenario& call);

/// The lead as the pair's suspect, on thread 0. Empty if the partner cannot do what the lead asks,
/// or not within what is portable.
std::optional<Scenario> race_of(const Entries& entries, const Lead& lead, const Pair& pair,
                                Suspect suspect, Rng& rng);

/// The partner goes on for up to so many calls, each of which changes the cell. The first costs the
/// lead a retry, and the next falls into the window of that.
Scenario with_further_calls(Scenario race, std::size_t calls, Rng& rng);

/// Whether the race is of two calls, and would show if the first were not atomic.
bool exposes_lead(const Scenario& race);

}  // namespace atomverify
