#include "explore/narration.hpp"

#include <algorithm>
#include <map>

namespace atomverify {
namespace {

bool is_contended(std::span<const MemoryEvent> events, const Scenario& scenario,
                  const MemoryEvent& event) {
  const NarratedEvent& own = event.narrated;
  return std::ranges::any_of(events, [&](const MemoryEvent& other) {
    return scenario.steps[other.narrated.step].thread != scenario.steps[own.step].thread &&
           other.location.overlaps(event.location) &&
           !(only_reads(other.narrated.action) && only_reads(own.action));
  });
}

}  // namespace

std::vector<NarratedEvent> narrate(std::span<const MemoryEvent> events, const Scenario& scenario,
                                   std::uintptr_t block, const DebugInfo& debug_info) {
  std::map<std::uintptr_t, std::string> names;
  std::map<std::string, int> uses;
  std::vector<NarratedEvent> story;
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto [location, narrated] = events[i];
    if (const std::uintptr_t offset = location.address - block;
        offset < block_size && offset + location.size <= block_size) {
      narrated.cell = Cell{static_cast<int>(offset), static_cast<int>(location.size)};
    } else if (is_plain(narrated.action) && !is_contended(events, scenario, events[i])) {
      continue;
    } else if (narrated.instruction.empty()) {
      std::string& name = names[location.address];
      if (name.empty()) {
        const auto [variable, kind] = debug_info.object_of(i);
        name = variable.empty() ? kind : variable;
        if (const int count = ++uses[name]; variable.empty() || count > 1) {
          name += '#' + std::to_string(count);
        }
      }
      narrated.object = name;
    }
    narrated.source = debug_info.line_of(i);
    story.push_back(std::move(narrated));
  }
  return story;
}

}  // namespace atomverify
