// What a stale read in an interleaving comes of.
#pragma once

#include "findings/interleaving.hpp"

namespace atomverify {

/// Each is an index into the interleaving's events.
struct StaleRead {
  std::size_t read = 0;
  std::size_t missed_write = 0;
  /// Where order is lacking: the access by which the writer goes on, and the one by which the
  /// reader comes after that. For a lock, its release and its taking.
  std::size_t handed_over = 0;
  std::size_t taken_over = 0;
};

/// Nothing if no read is stale, or if the write that it missed is not among the events.
std::optional<StaleRead> stale_read_in(const Scenario& scenario, const Interleaving& interleaving);

}  // namespace atomverify
