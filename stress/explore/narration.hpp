// What happened to memory in a run of any machine, and how that is told to a reader.
#pragma once

#include <span>

#include "explore/memory/location.hpp"

namespace atomverify {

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
