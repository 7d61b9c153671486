#include "explore/ptx/state_space.hpp"

#include <utility>

namespace atomverify::ptx {
namespace {

constexpr std::size_t max_state_bytes = std::size_t{256} << 20;
constexpr std::uint64_t max_instructions = 100'000'000;
/// Lanes may force each other on for ever, and that too must come to states that repeat.
constexpr int max_forced_steps = 64;
constexpr std::uint8_t interleaved_rounds = 12;
constexpr unsigned max_rounds_in_turn = 1024;

const Event parked;

bool orders_everything(MemoryModel model, const Instruction& access) {
  return model == MemoryModel::native && access.qualifiers.has("volatile");
}

}  // namespace

AccessKind action_of(const Instruction& access) {
  const bool strong = access.qualifiers.has("relaxed acquire release mmio");
  switch (access.opcode) {
    case Opcode::load: return strong ? AccessKind::load : AccessKind::read;
    case Opcode::store: return strong ? AccessKind::store : AccessKind::write;
    default: return access.qualifiers.has("cas") ? AccessKind::cas : AccessKind::update;
  }
}

StateSpace::StateSpace(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
                       Placement placement, RunMemory start, Story* story)
    : interpreter_(interpreter),
      freedom_(placement.freedom),
      story_(story),
      lanes_(subject, interpreter, scenario, placement),
      threads_(static_cast<unsigned>(scenario.threads())),
      model_(threads_ > 1 ? subject.model : MemoryModel::sc),
      start_(std::move(start)),
      counts_at_start_(interpreter.counts()) {
  const std::vector<Lane>& lanes = lanes_.lanes();
  State state;
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    const auto warp = std::ranges::find_if(warps_, [&](const Warp& each) {
      const Lane& other = lanes[each.members[0]];
      return other.block == lanes[lane].block &&
             other.index / warp_size == lanes[lane].index / warp_size;
    });
    warp_indices_.push_back(static_cast<std::size_t>(warp - warps_.begin()));
    Warp& own = warp == warps_.end() ? warps_.emplace_back() : *warp;
    own.members.push_back(lane);
    own.in_step = lane >= threads_;
    several_blocks_ = several_blocks_ || lanes[lane].block != lanes[0].block;
    state.lanes.push_back(lanes_.first(lane));
  }
  lanes_.frame().lay_out_in(start_);
  state.memory = memories_.intern({}, {});
  settle(state);
}

Status StateSpace::status(Id id) const {
  const State& state = states_[id];
  Status status = Status::completed;
  for (unsigned lane = 0; lane < state.lanes.size(); ++lane) {
    if (const EventKind kind = event(state, lane).kind; kind >= EventKind::exited) {
      return kind == EventKind::fault ? Status::faulted : Status::unsupported;
    }
    status = lanes_.has_finished(lanes_[state.lanes[lane]]) ? status : Status::running;
  }
  return status;
}

const LaneState& StateSpace::stopped_lane(Id id) const {
  unsigned lane = 0;
  while (event(states_[id], lane).kind < EventKind::exited) {
    ++lane;
  }
  return lanes_[states_[id].lanes[lane]];
}

WarpEvents StateSpace::events_of(const State& state, const Warp& warp) const {
  WarpEvents events;
  events.fill(&parked);
  for (const unsigned member : warp.members) {
    events[number_of(member)] = &event(state, member);
  }
  return events;
}

bool StateSpace::can_access(const State& state, unsigned lane) const {
  const Thread& own = lanes_[state.lanes[lane]].thread;
  if (own.event.kind != EventKind::access) {
    return false;
  }
  for (unsigned other = 0; several_blocks_ && other < state.lanes.size(); ++other) {
    const LaneState& rival = lanes_[state.lanes[other]];
    if (other != lane && rival.half_done && rival.thread.block == own.block &&
        rival.thread.event.address / block_size == own.event.address / block_size) {
      return false;
    }
  }
  return true;
}

/// Whether no lane of the warp could still catch up with this one, which is at `activemask`.
bool StateSpace::has_reconverged(const State& state, unsigned lane) const {
  return std::ranges::none_of(warp_of(lane).members, [&](unsigned member) {
    const Event& other = event(state, member);
    return other.kind == EventKind::access ||
           (other.kind == EventKind::active_mask &&
            std::less()(other.instruction, event(state, lane).instruction));
  });
}

bool StateSpace::can_read_mask(const State& state, unsigned lane) const {
  return event(state, lane).kind == EventKind::active_mask &&
         (freedom_ == Freedom::all || has_reconverged(state, lane));
}

/// The lanes that move with this one whatever the others do; none if there is a choice, or a wait.
Lanes StateSpace::forced_lanes(const State& state, unsigned lane) const {
  const Warp& warp = warp_of(lane);
  const Lanes own = 1U << number_of(lane);
  switch (event(state, lane).kind) {
    case EventKind::fence:
    case EventKind::long_loop: return own;
    case EventKind::active_mask: return warp.members.size() == 1 ? own : 0;
    case EventKind::collective: {
      const Attendance attendance = attendance_of(events_of(state, warp), number_of(lane));
      return attendance.awaited == 0 ? attendance.present : 0;
    }
    case EventKind::returned: {
      const auto is_ready = [&](unsigned member) {
        const LaneState& other = lanes_[state.lanes[member]];
        return other.thread.frames.empty() && !lanes_.has_finished(other);
      };
      return warp.in_step && std::ranges::all_of(warp.members, is_ready) ? ~Lanes{0} : 0;
    }
    default: return 0;
  }
}

std::optional<std::pair<unsigned, Lanes>> StateSpace::forced_step(const State& state) const {
  for (unsigned lane = 0; lane < state.lanes.size(); ++lane) {
    if (const Lanes together = forced_lanes(state, lane); together != 0) {
      return std::pair(lane, together);
    }
  }
  return std::nullopt;
}

bool StateSpace::choices(Id id, std::vector<Choice>& into) const {
  const State& state = states_[id];
  into.clear();
  if (const auto forced = forced_step(state)) {
    const unsigned thread =
        forced->first < threads_ ? forced->first : warp_of(forced->first).members[0];
    into.push_back({static_cast<std::uint16_t>(thread), ChoiceKind::spin});
    return true;
  }
  bool complete = true;
  for (unsigned lane = 0; lane < state.lanes.size(); ++lane) {
    const Warp& warp = warp_of(lane);
    const auto who = static_cast<std::uint16_t>(thread_of(lane));
    const bool reads_mask = can_read_mask(state, lane);
    complete = complete && (reads_mask || event(state, lane).kind != EventKind::active_mask);
    if (reads_mask && !warp.in_step) {
      const Lanes beside = lanes_beside(events_of(state, warp), number_of(lane));
      // Each set is offered once, by its first thread, and the largest first.
      Lanes later = 0;
      for (const unsigned member : warp.members) {
        later |= member > lane ? beside & 1U << number_of(member) : 0;
      }
      for (Lanes others = later, left = 1; left != 0;
           left = others, others = (others - 1) & later) {
        if (const Lanes set = others | 1U << number_of(lane);
            freedom_ == Freedom::all || set == beside) {
          into.push_back({who, ChoiceKind::active_mask, set});
        }
      }
    } else if ((reads_mask || can_access(state, lane)) &&
               std::ranges::count(into, Choice{who}) == 0) {
      into.push_back({who});
    }
  }
  return complete;
}

Id StateSpace::after(Id id, Choice choice) {
  State state = states_[id];
  first_move_ = moves_.size();
  if (choice.kind == ChoiceKind::active_mask) {
    move_together(state, choice.who, choice.which);
  } else if (choice.kind == ChoiceKind::access && warp_of(choice.who).in_step) {
    take_turn(state, warp_indices_[choice.who]);
  } else if (choice.kind == ChoiceKind::access) {
    access(state, choice.who);
  }
  return settle(state);
}

std::optional<unsigned> StateSpace::loading_lane(const State& state, unsigned thread) const {
  for (const unsigned lane : warp_of(thread).members) {
    if (thread_of(lane) == thread && can_access(state, lane) &&
        event(state, lane).instruction->opcode == Opcode::load) {
      return lane;
    }
  }
  return std::nullopt;
}

std::optional<Location> StateSpace::next_load(Id id, unsigned thread) const {
  const std::optional<unsigned> lane = loading_lane(states_[id], thread);
  if (!lane || orders_everything(model_, *event(states_[id], *lane).instruction)) {
    return std::nullopt;
  }
  return accessed_by(states_[id], *lane);
}

std::optional<Id> StateSpace::after_stale_read(Id id, unsigned thread, Id memory) {
  State state = states_[id];
  const std::optional<unsigned> lane = loading_lane(state, thread);
  if (!lane) {
    return std::nullopt;
  }
  const Location location = accessed_by(state, *lane);
  const Bits found = read(memory, location);
  if (found == read(state.memory, location)) {
    return std::nullopt;
  }
  if (story_ != nullptr) {
    const LaneState& own = lanes_[state.lanes[*lane]];
    story_->push_back({.lane = &own,
                       .action = action_of(*own.thread.event.instruction),
                       .location = location.address,
                       .before = found,
                       .after = found,
                       .stale = true});
  }
  resume(state, *lane, {found});
  return settle(state);
}

void StateSpace::take_turn(State& state, std::size_t warp) {
  const bool early = state.rounds.at(warp) < interleaved_rounds;
  State earlier = state;
  for (unsigned round = 1; round <= (early ? 1 : max_rounds_in_turn); ++round) {
    move_in_step(state, warps_[warp]);
    state.rounds[warp] += early ? 1 : 0;
    take_forced_steps(state);
    if (state.lanes == earlier.lanes && state.memory == earlier.memory) {
      state.rounds = earlier.rounds;
      return;
    }
    if (state.rounds[warp] == 0) {
      return;
    }
    // Brent's way to see a cycle of any length.
    if (std::has_single_bit(round)) {
      earlier = state;
    }
  }
}

void StateSpace::move_in_step(State& state, const Warp& warp) {
  const State before = state;
  Lanes moved = 0;
  for (const unsigned lane : warp.members) {
    if ((moved >> number_of(lane) & 1) == 0 && can_read_mask(before, lane)) {
      const Lanes beside = lanes_beside(events_of(before, warp), number_of(lane));
      move_together(state, lane, beside);
      moved |= beside;
    }
  }
  for (const unsigned lane : warp.members) {
    if ((moved >> number_of(lane) & 1) == 0 && can_access(state, lane)) {
      access(state, lane);
    }
  }
}

/// Anything but an access.
void StateSpace::move_together(State& state, unsigned lane, Lanes together) {
  const EventKind kind = event(state, lane).kind;
  if (kind == EventKind::fence) {
    pass_fence(state, lane);
    return;
  }
  if (kind == EventKind::collective) {
    record_meeting(state, lane, together);
  }
  const WarpEvents events = events_of(state, warp_of(lane));
  const bool diverges =
      story_ != nullptr && kind == EventKind::active_mask &&
      (!has_reconverged(state, lane) || together != lanes_beside(events, number_of(lane)));
  depends_on_layout_ = depends_on_layout_ || kind != EventKind::long_loop;
  if (kind == EventKind::returned) {
    state.rounds.at(warp_indices_[lane]) = 0;
  }
  for (const unsigned member : warp_of(lane).members) {
    if ((together >> number_of(member) & 1) == 0) {
      continue;
    }
    Response response{kind == EventKind::active_mask ? together : 0};
    if (kind == EventKind::collective) {
      response = collective_response(events, together, number_of(member));
    }
    if (story_ != nullptr && (kind == EventKind::collective || kind == EventKind::active_mask)) {
      story_->push_back({&lanes_[state.lanes[member]], AccessKind::collective, 0, 0, response.value,
                         together, diverges});
    }
    resume(state, member, response);
  }
}

void StateSpace::access(State& state, unsigned lane) {
  const LaneState& own = lanes_[state.lanes[lane]];
  const Event& access = own.thread.event;
  const Instruction& instruction = *access.instruction;
  const Location location = bytes_accessed(own.thread);
  const Cell cell = cell_of(location);
  const Word aligned = run_of(location);
  const Bits around = read(state.memory, aligned);
  const Bits found = own.half_done.value_or(cell.read(around));
  const bool shared = is_in_window(access.address, shared_window);
  const bool narrow = !shared && instruction.opcode == Opcode::update &&
                      ordering_of(instruction).scope == Scope::block;
  depends_on_layout_ = depends_on_layout_ || (several_blocks_ && (shared || narrow));

  AccessKind action = own.half_done ? AccessKind::split_write : action_of(instruction);
  const bool writes =
      instruction.opcode != Opcode::load && (action != AccessKind::cas || found == access.control);
  Bits stored = found;
  const Id replaced = state.memory;
  if (writes && narrow && several_blocks_ && freedom_ == Freedom::all && !own.half_done) {
    action = AccessKind::split_read;
  } else if (writes) {
    stored = stored_by(access, found);
    state.memory = write(state.memory, aligned, cell.write(around, stored));
  }
  record_access(state, lane, replaced);
  if (story_ != nullptr) {
    const bool overtaken = found != cell.read(around);
    story_->push_back({&own, action, location.address, found, stored, 0, overtaken});
  }
  if (action == AccessKind::split_read) {
    state.lanes[lane] = lanes_.halfway(state.lanes[lane], found);
  } else {
    resume(state, lane, {instruction.destinations.empty() ? 0 : found});
  }
}

/// Where a fence falls between two accesses makes no difference to the model, so it is no choice.
void StateSpace::resume(State& state, unsigned lane, const Response& response) {
  state.lanes[lane] = lanes_.next(state.lanes[lane], response);
  for (int i = 0; i < max_forced_steps && event(state, lane).kind == EventKind::fence; ++i) {
    pass_fence(state, lane);
  }
}

void StateSpace::pass_fence(State& state, unsigned lane) {
  record(lane, {.kind = MoveKind::fence, .ordering = ordering_of(*event(state, lane).instruction)});
  if (story_ != nullptr) {
    story_->push_back({&lanes_[state.lanes[lane]], AccessKind::fence});
  }
  state.lanes[lane] = lanes_.next(state.lanes[lane], {});
}

/// The lanes of a warp in step mostly repeat each other's moves.
void StateSpace::record(unsigned lane, Move move) {
  move.thread = static_cast<std::uint8_t>(thread_of(lane));
  if (model_ != MemoryModel::sc && (moves_.size() == first_move_ || moves_.back() != move)) {
    moves_.push_back(move);
  }
}

void StateSpace::record_access(const State& state, unsigned lane, Id replaced) {
  const Instruction& instruction = *event(state, lane).instruction;
  record(lane, {.kind = instruction.opcode == Opcode::load    ? MoveKind::load
                        : instruction.opcode == Opcode::store ? MoveKind::store
                                                              : MoveKind::update,
                .ordering = ordering_of(instruction),
                .replaced = replaced == state.memory ? std::nullopt : std::optional(replaced),
                .location = accessed_by(state, lane)});
  if (orders_everything(model_, instruction)) {
    record(lane, {MoveKind::order_everything});
  }
}

void StateSpace::record_meeting(const State& state, unsigned lane, Lanes together) {
  if (warp_of(lane).in_step || std::has_single_bit(together)) {
    return;
  }
  // No memory lies so low.
  const Move move{.kind = MoveKind::update,
                  .ordering = ordering_of(*event(state, lane).instruction),
                  .location = {warp_indices_[lane], 1}};
  for (int round = 0; round < 2; ++round) {
    for (const unsigned member : warp_of(lane).members) {
      if ((together >> number_of(member) & 1) != 0) {
        record(member, move);
      }
    }
  }
}

void StateSpace::take_forced_steps(State& state) {
  for (int steps = 0; steps < max_forced_steps; ++steps) {
    const auto forced = forced_step(state);
    if (!forced) {
      break;
    }
    move_together(state, forced->first, forced->second);
  }
}

Id StateSpace::settle(State& state) {
  take_forced_steps(state);
  Hasher hasher;
  hasher.add(Word{std::bit_cast<std::uint32_t>(state.rounds)} << 32 | state.memory);
  for (const Id part : state.lanes) {
    hasher.add(part);
  }
  return states_.intern(state, hasher);
}

Bits StateSpace::read(Id memory, Word location) const {
  const Writes& writes = memories_[memory];
  const auto found = std::ranges::find(writes, location, &Writes::value_type::first);
  return found == writes.end() ? start_.run_at(location) : found->second;
}

Bits StateSpace::read(Id memory, Location location) const {
  return cell_of(location).read(read(memory, run_of(location)));
}

Id StateSpace::write(Id memory, Word location, Bits bytes) {
  Writes writes = memories_[memory];
  auto position = std::ranges::lower_bound(writes, location, {}, &Writes::value_type::first);
  if (position != writes.end() && position->first == location) {
    position = writes.erase(position);
  }
  if (bytes != start_.run_at(location)) {
    writes.insert(position, {location, bytes});
  }
  Hasher hasher;
  for (const auto& [where, what] : writes) {
    hasher.add(where);
    hasher.add_wide(what);
  }
  const Id known = memories_.size();
  const Id id = memories_.intern(writes, hasher);
  bytes_ += id == known ? sizeof writes + writes.size() * sizeof writes[0] : 0;
  return id;
}

WeakMemory::Blocks StateSpace::blocks() const {
  const std::vector<Lane>& lanes = lanes_.lanes();
  WeakMemory::Blocks blocks{};
  for (unsigned thread = 0; thread < threads_; ++thread) {
    blocks.at(thread) = static_cast<std::uint8_t>(
        std::ranges::find(lanes, lanes[thread].block, &Lane::block) - lanes.begin());
  }
  return blocks;
}

unsigned StateSpace::unfinished(Id id) const {
  unsigned threads = 0;
  for (unsigned lane = 0; const Id each : states_[id].lanes) {
    threads |= lanes_.has_finished(lanes_[each]) ? 0 : 1U << thread_of(lane);
    ++lane;
  }
  return threads;
}

Outcome StateSpace::outcome(Id id) const {
  Outcome outcome{.final = lanes_.frame().block_in(
                      [&](Word location) { return read(states_[id].memory, location); })};
  for (unsigned thread = 0; thread < threads_; ++thread) {
    std::ranges::copy(lanes_[states_[id].lanes[thread]].replies,
                      std::back_inserter(outcome.replies));
  }
  return outcome;
}

std::vector<CompanionReply> StateSpace::companion_replies(Id id) const {
  std::vector<CompanionReply> replies;
  for (unsigned lane = threads_; lane < lanes_.lanes().size(); ++lane) {
    auto reply = lanes_[states_[id].lanes[lane]].replies.begin();
    for (const LaneCall& call : lanes_.lanes()[lane].calls) {
      if (call.judged) {
        replies.push_back({call.step, *reply++});
      }
    }
  }
  return replies;
}

StateSpace::Story StateSpace::waits(Id id) const {
  const State& state = states_[id];
  const bool spinning = forced_step(state).has_value();
  Story waits;
  for (unsigned lane = 0; lane < state.lanes.size(); ++lane) {
    const LaneState& own = lanes_[state.lanes[lane]];
    const Event& stop = own.thread.event;
    // While lanes spin on their own, others that could move are not scheduled.
    if (own.thread.frames.empty() || (spinning && forced_lanes(state, lane) == 0)) {
      continue;
    }
    Happening& wait = waits.emplace_back(Happening{&own, AccessKind::wait});
    if (stop.kind == EventKind::access) {
      wait.location = location_of(stop.address, own.thread.block);
    } else if (stop.kind == EventKind::collective) {
      wait.lanes = attendance_of(events_of(state, warp_of(lane)), number_of(lane)).awaited;
    }
  }
  return waits;
}

bool StateSpace::depends_on_layout() const {
  return depends_on_layout_ ||
         interpreter_.counts().positions_read != counts_at_start_.positions_read;
}

bool StateSpace::is_too_large(Effort effort, std::size_t more) const {
  const std::size_t share = effort == Effort::full ? 1 : 64;
  // With the search's own edges and marks.
  const std::size_t each_state = 160 + sizeof(Id) * lanes_.lanes().size();
  more += bytes_ + lanes_.bytes() + moves_.size() * sizeof(Move);
  return more + each_state * size() > max_state_bytes / share ||
         interpreter_.counts().instructions - counts_at_start_.instructions >
             max_instructions / share;
}

}  // namespace atomverify::ptx
