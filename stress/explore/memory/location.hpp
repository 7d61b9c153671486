// Places in the memory of any machine, and the kinds of access to them.
#pragma once

#include "findings/interleaving.hpp"

namespace atomverify {

/// A run of bytes in a machine's memory.
struct Location {
  std::uintptr_t address = 0;
  std::uint32_t size = 0;

  [[nodiscard]] bool overlaps(Location other) const {
    return address < other.address + other.size && other.address < address + size;
  }
  bool operator==(const Location&) const = default;
};

/// The value at `location` after `bytes` were written to `written`, which overlaps it. Neither has
/// more than 16 bytes.
inline Bits overwritten(Location location, Bits value, Location written, Bits bytes) {
  const auto moved = [&](Bits bits) {
    return written.address < location.address ? bits >> 8 * (location.address - written.address)
                                              : bits << 8 * (written.address - location.address);
  };
  const Bits mask =
      moved(low_bytes(static_cast<int>(written.size))) & low_bytes(static_cast<int>(location.size));
  return (value & ~mask) | (moved(bytes) & mask);
}

constexpr bool is_plain(AccessKind action) {
  return action == AccessKind::read || action == AccessKind::write;
}

constexpr bool only_reads(AccessKind action) {
  return action == AccessKind::read || action == AccessKind::load;
}

}  // namespace atomverify
