// What happened to memory in a run of any machine, and how that is told to a reader.
#pragma once

#include <span>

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

struct MemoryEvent {
  Location location;
  /// Without its cell, object and source.
  NarratedEvent narrated;
};

/// What a machine knows of the source behind each event, by the event's index.
class DebugInfo {
 public:
  struct Object {
    /// Empty if unknown.
    std::string variable;
    /// What to call it then.
    std::string kind = "object";
  };

  virtual ~DebugInfo() = default;
  [[nodiscard]] virtual Object object_of(std::size_t event) const = 0;
  [[nodiscard]] virtual SourceLine line_of(std::size_t event) const = 0;
};

/// Leaves out the plain accesses that concern one thread only, and gives each object a name of its
/// own. `block` is the address of the scenario's block, or of its first part. The events of a
/// series need the index of their call, and only its first and last calls are told.
std::vector<NarratedEvent> narrate(std::span<const MemoryEvent> events, const Scenario& scenario,
                                   std::uintptr_t block, const DebugInfo& debug_info);

}  // namespace atomverify
