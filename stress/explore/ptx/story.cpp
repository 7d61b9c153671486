#include "explore/ptx/story.hpp"

#include <set>
#include <tuple>

#include "explore/narration.hpp"
#include "ptx/diagnosis.hpp"

namespace atomverify::ptx {
namespace {

class LaneDebugInfo final : public DebugInfo {
 public:
  LaneDebugInfo(const Memory& memory, const StateSpace::Story& story)
      : memory_(memory), story_(story) {}

  [[nodiscard]] Object object_of(std::size_t event) const override {
    return {variable_at(memory_, story_[event].lane->thread.event.address)};
  }
  [[nodiscard]] SourceLine line_of(std::size_t event) const override {
    return ptx::line_of(story_[event].lane->thread);
  }

 private:
  const Memory& memory_;
  const StateSpace::Story& story_;
};

/// Of a companion, only what changes the block or ends the run is of interest. A lane that runs in
/// step may repeat itself for as long as its 31 neighbours take, and lanes that spin for ever may
/// do so many times within one choice.
StateSpace::Story abridged(const LaneStates& lanes, const StateSpace::Story& story,
                           unsigned threads) {
  const bool in_step = lanes.lanes().size() > threads;
  std::set<std::tuple<const LaneState*, Bits, Bits>> told;
  std::set<const Instruction*> waits;
  const auto stale = std::ranges::find(story, true, &Happening::stale);
  StateSpace::Story kept;
  for (const Happening& each : story) {
    const bool new_wait =
        each.action == AccessKind::wait && waits.insert(each.lane->thread.event.instruction).second;
    const bool may_be_missed =
        stale != story.end() && each.location / block_size == stale->location / block_size;
    const bool changes_block =
        each.before != each.after && (lanes.frame().holds(each.location) || may_be_missed);
    const bool repeats = !told.emplace(each.lane, each.before, each.after).second &&
                         each.action != AccessKind::wait &&
                         (in_step || each.action == AccessKind::collective);
    if ((each.lane->lane < threads && !repeats) || changes_block || new_wait || each.stale) {
      kept.push_back(each);
    }
  }
  return kept;
}

MemoryEvent event_of(const Happening& happening, const LaneStates& lanes, unsigned threads) {
  const Thread& thread = happening.lane->thread;
  const Instruction& instruction = *thread.event.instruction;
  MemoryEvent event{
      .narrated = {.step = static_cast<std::uint8_t>(lanes.call_of(*happening.lane).step),
                   .action = happening.action,
                   .before = happening.before,
                   .after = happening.after,
                   .lanes = happening.lanes,
                   .stale = happening.stale}};
  NarratedEvent& narrated = event.narrated;
  if (lanes.scenario().setting.series && narrated.step == 1) {
    narrated.in_series = SeriesCall{happening.lane->calls_started - 1};
  }
  if (happening.lane->lane >= threads) {
    narrated.by_lane = static_cast<std::uint8_t>(thread.lane());
  }
  if (thread.event.kind == EventKind::access) {
    event.location = {happening.location, static_cast<std::uint32_t>(instruction.width() / 8)};
    narrated.failed =
        happening.action == AccessKind::cas && happening.before != thread.event.control;
    return event;
  }
  narrated.instruction = instruction.opcode == Opcode::branch ? "a loop" : instruction.spelling;
  narrated.gives_value =
      !instruction.destinations.empty() && instruction.opcode != Opcode::active_mask;
  if (instruction.opcode == Opcode::shuffle && happening.action == AccessKind::collective) {
    const unsigned source = shuffle_source(thread.event, thread.lane()).value_or(thread.lane());
    narrated.failed = (happening.lanes >> source & 1) == 0;
  }
  return event;
}

}  // namespace

void tell(const Subject& subject, const LaneStates& lanes, const StateSpace::Story& story,
          Interleaving& interleaving) {
  const Scenario& scenario = lanes.scenario();
  const auto threads = static_cast<unsigned>(scenario.threads());
  const StateSpace::Story kept = abridged(lanes, story, threads);
  std::vector<MemoryEvent> events;
  for (const Happening& happening : kept) {
    events.push_back(event_of(happening, lanes, threads));
  }
  interleaving.events = narrate(events, scenario, lanes.frame().location(),
                                LaneDebugInfo(subject.program.memory(), kept));
  interleaving.positions.clear();
  for (const Lane& lane : std::span(lanes.lanes()).first(threads)) {
    interleaving.positions.push_back({lane.block, lane.index / warp_size, lane.index % warp_size});
  }
}

std::optional<Latitude> latitude_in(const StateSpace::Story& story) {
  // The last is the nearest to where it went wrong.
  const auto last = std::find_if(story.rbegin(), story.rend(),
                                 [](const Happening& each) { return each.unusual; });
  if (last == story.rend()) {
    return std::nullopt;
  }
  const bool split = last->action == AccessKind::split_write;
  return Latitude{split ? LatitudeKind::narrow_scope : LatitudeKind::divergence,
                  line_of(last->lane->thread)};
}

}  // namespace atomverify::ptx
