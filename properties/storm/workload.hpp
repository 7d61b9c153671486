// Storms whose values, in any order of up to `max_storm_calls`, neither overflow nor round.
#pragma once

#include "generators/rng.hpp"
#include "storm/storm.hpp"

namespace atomverify {

inline constexpr std::size_t max_storm_calls = std::size_t{1} << 20;

/// Whether such a storm of these entries exists, and can be checked.
bool can_storm(const Entries& entries, const EntrySet& entry_set);

/// Whether it can still be checked if its results go unused.
bool can_storm_unused(const Entries& entries, const EntrySet& entry_set);

struct StormShape {
  std::size_t threads = 1;
  std::size_t calls_per_thread = 1;
  bool results_unused = false;
  bool may_aim_cas = false;
};

/// Calls that keep changing the cell, where the operation allows.
Workload draw_workload(const Entries& entries, EntryIndex entry, std::size_t threads,
                       std::size_t calls_per_thread, Rng& rng);

Storm draw_storm(const Entries& entries, const EntrySet& entry_set, StormShape shape, Rng& rng);

/// Whether each entry that can write changes the cell in one call of 16, if the threads take turns.
/// Some never do: a series of `bit_and` has soon cleared every bit.
bool can_keep_writing(const Storm& storm);

}  // namespace atomverify
