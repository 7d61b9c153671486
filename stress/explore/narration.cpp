#include "explore/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "findings/notation.hpp"
#include "model/fields.hpp"
#include "model/frame.hpp"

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

/// Tells of an access to a frame of structs in terms of the step's own. `offset` is from the
/// frame's start. A machine gives the bytes themselves of up to 16, and the code of more.
void place_among_structs(const Step& step, int offset, int size, NarratedEvent& event) {
  const Cell part{offset - step.bytes().offset, size};
  const bool within = part.offset >= 0 && part.offset + size <= step.coding.size;
  if (!within) {
    event.object = fmt::format("bytes {}..{}", part.offset, part.offset + size - 1);
    return;
  }
  for (Bits* value : {&event.before, &event.after}) {
    const ValueBytes bytes = bytes_of(*value, size > block_size);
    *value = size == step.coding.size ? value_of(step, bytes.data()) : code_of(bytes);
  }
  if (size == step.coding.size) {
    event.cell = step.cell();
  } else {
    event.part = part;
    event.object = part_name(*step.custom, part);
  }
}

/// Leaves out all that happens while a series makes the calls that its proof does not show.
std::vector<std::size_t> events_to_tell(std::span<const MemoryEvent> events) {
  std::uint32_t calls = 0;
  for (const MemoryEvent& event : events) {
    calls = event.narrated.in_series ? event.narrated.in_series->index + 1 : calls;
  }
  std::vector<std::size_t> told;
  std::uint32_t latest = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    latest = events[i].narrated.in_series.value_or(SeriesCall{latest}).index;
    if (is_shown_in_series(latest, calls)) {
      told.push_back(i);
    }
  }
  return told;
}

}  // namespace

std::vector<NarratedEvent> narrate(std::span<const MemoryEvent> events, const Scenario& scenario,
                                   std::uintptr_t block, const DebugInfo& debug_info) {
  std::map<std::uintptr_t, std::string> names;
  std::map<std::string, int> uses;
  std::vector<NarratedEvent> story;
  for (const std::size_t i : events_to_tell(events)) {
    auto [location, narrated] = events[i];
    if (narrated.in_series) {
      narrated.in_series->operands = series_call(scenario, narrated.in_series->index).operands;
    }
    // As if the block were in one piece.
    if (const BlockSite site = scenario.setting.site.value_or(BlockSite{});
        location.address - block - site.gap < blocks_in_frame(scenario) * block_size) {
      location.address -= site.gap;
    }
    const std::uintptr_t offset = location.address - block;
    if (is_coded(scenario) && offset < blocks_in_frame(scenario) * block_size) {
      place_among_structs(scenario.steps[narrated.step], static_cast<int>(offset),
                          static_cast<int>(location.size), narrated);
    } else if (offset < block_size && offset + location.size <= block_size) {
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
