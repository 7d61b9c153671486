// What exploration of host code cannot see.
#pragma once

#include <span>

#include "deadline.hpp"
#include "findings/evidence.hpp"

namespace atomverify {

class NativeMachine;

/// Why the accesses that were seen are not all that matters.
enum class BlindSpot : std::uint8_t {
  unannounced_write,
  unannounced_read,
  no_access,
  wide_access,
  within_double_word,
  lock_kept,
  condition_variable,
  timed_spin,
};

NotCovered not_covered(BlindSpot spot, EntryIndex entry);

/// The instrumented build sees neither inline assembly nor prebuilt libraries. Their writes show
/// as changes between accesses, and their reads when the bytes not announced hold garbage.
std::optional<NotCovered> blind_spot_of(NativeMachine& machine, std::span<const Scenario> solos,
                                        Deadline deadline);

}  // namespace atomverify
