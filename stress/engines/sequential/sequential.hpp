// One thread: every entry on edge values and random ones, at every offset among guard bytes.
#pragma once

#include "findings/evidence.hpp"

namespace atomverify {

struct SequentialEvidence {
  /// How many are done. Every shard does them all.
  Bound entries;
  std::uint64_t calls = 0;
  /// How many were also called at each call site.
  Bound inlined;
};
ATOMVERIFY_MEMBERS(SequentialEvidence, entries, calls, inlined)

}  // namespace atomverify
