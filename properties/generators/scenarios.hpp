// RapidCheck generators of portable scenarios. At size 0 they prefer small numbers. Each refers to
// `entries`, and throws rc::GenerationFailure if it finds no scenario.
#pragma once

#include <rapidcheck/Gen.h>

#include <optional>
#include <vector>

#include "generators/rng.hpp"
#include "model/contract.hpp"

namespace atomverify {

/// The entry alone, on every combination of edge values at every aligned offset, simplest first.
std::vector<Scenario> edge_scenarios(const Entries& entries, EntryIndex entry, Rng& rng);

/// The entry alone, on random values.
rc::Gen<Scenario> solo_scenarios(const Entries& entries, EntryIndex entry);

/// Which of a pair's entries should be seen if it is not atomic.
enum class Suspect : std::uint8_t { first, second };

/// The pair's steps, without operands: the suspect on thread 0, the other on thread 1.
std::vector<Step> place_suspect_first(Rng& rng, const Entries& entries, const Pair& pair,
                                      Suspect suspect);

/// One step against one, such that the pair's control would show; where possible, in the suspect.
rc::Gen<Scenario> pair_scenarios(const Entries& entries, const Pair& pair, Suspect suspect);

/// Up to four steps of one entry against up to four of the other, which drives retry loops round.
rc::Gen<Scenario> burst_scenarios(const Entries& entries, const Pair& pair);

/// One step of the suspect against up to four of the other entry. Where possible each of those
/// changes the cell and leaves the suspect something to change, so each costs it a retry.
rc::Gen<Scenario> retry_scenarios(const Entries& entries, const Pair& pair, Suspect suspect);

/// Three threads of one step: the suspect twice, and the other entry.
rc::Gen<Scenario> trio_scenarios(const Entries& entries, const Pair& pair, Suspect suspect);

/// These steps, with values such that where possible each changes its cell, and in its own way.
rc::Gen<Scenario> telling_scenarios(std::vector<Step> steps);

/// Steps drawn from `entry_set` on `threads` threads, most of them on overlapping cells. Any two
/// entries of the entry set must be allowed to meet.
rc::Gen<Scenario> mixed_scenarios(const Entries& entries, EntrySet entry_set, int threads,
                                  int longest = max_steps_per_thread);

/// Empty if the generator finds none.
std::optional<Scenario> draw(const rc::Gen<Scenario>& generator, Rng& rng, int size);

}  // namespace atomverify
