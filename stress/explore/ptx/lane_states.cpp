#include "explore/ptx/lane_states.hpp"

#include <cstring>

#include "atomverify/gpu/catalog.hpp"
#include "oracle/series.hpp"
#include "storm/storm.hpp"

namespace atomverify::ptx {

LaneStates::LaneStates(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
                       Placement placement)
    : subject_(subject),
      interpreter_(interpreter),
      scenario_(scenario),
      lanes_(lanes_for(subject, scenario, placement)),
      frame_(subject, scenario, placement.variant, lanes_.front().block) {
  if (subject.tracer != nullptr) {
    subject.tracer->enter(scenario);
  }
}

const LaneCall& LaneStates::call_of(const LaneState& state) const {
  return lanes_[state.lane].calls[is_series(state) ? 0 : std::max(state.calls_started, 1U) - 1];
}

bool LaneStates::has_finished(const LaneState& state) const {
  const std::optional<Series>& series = scenario_.setting.series;
  return state.thread.frames.empty() &&
         state.calls_started ==
             (series && is_series(state) ? series->calls : lanes_[state.lane].calls.size());
}

void LaneStates::start(LaneState& state, unsigned lane) {
  state.thread.block = lanes_[lane].block;
  state.thread.index = lanes_[lane].index;
  state.thread.event = {};
  state.thread.frames.clear();
  state.thread.clock = 0;
  state.lane = lane;
  state.calls_started = 0;
  state.replies.clear();
  state.half_done.reset();
  settle(state);
}

void LaneStates::advance(LaneState& state, const Response& response) {
  state.half_done.reset();
  if (state.thread.frames.empty()) {
    start_call(state);
  } else {
    const Event& event = state.thread.event;
    const bool has_read =
        event.kind == EventKind::access && !event.instruction->destinations.empty();
    trace(state, has_read ? std::optional(response.value) : std::nullopt);
    interpreter_.resume(state.thread, response);
  }
  settle(state);
}

Id LaneStates::first(unsigned lane) {
  LaneState state;
  start(state, lane);
  return intern(state);
}

Id LaneStates::next(Id id, const Response& response) {
  Hasher hasher;
  hasher.add(Word{id} << 1 | (response.predicate ? 1 : 0));
  hasher.add_wide(response.value);
  const Id transition = transitions_.intern({id, response}, hasher);
  if (transition == successors_.size()) {
    // Its place is taken first, in case the interpreter throws.
    successors_.push_back(unknown);
    bytes_ += 2 * sizeof(Response);
  }
  if (successors_[transition] == unknown) {
    scratch_ = states_[id];
    advance(scratch_, response);
    successors_[transition] = intern(scratch_);
  }
  return successors_[transition];
}

Id LaneStates::halfway(Id id, Bits found) {
  scratch_ = states_[id];
  scratch_.half_done = found;
  return intern(scratch_);
}

void LaneStates::trace(const LaneState& state, std::optional<Bits> found) const {
  if (subject_.tracer != nullptr) {
    subject_.tracer->enter_step(call_of(state).step);
    if (found) {
      subject_.tracer->see_found(state.thread, *found);
    }
  }
}

void LaneStates::start_call(LaneState& state) {
  ++state.calls_started;
  trace(state);
  const LaneCall& call = call_of(state);
  const Step& step = scenario_.steps[call.step];
  const Operands operands =
      is_series(state) ? series_call(scenario_, state.calls_started - 1).operands : call.operands;
  if (goes_by_bytes(step)) {
    const Cell cell = step.bytes();
    const detail::InterpretedCallByBytes request{
        call_bytes(step, operands), bytes_at(frame_.address_of(cell.offset)), step.entry,
        static_cast<AtomverifyPerformer>(atomverify::call_of(step).performer),
        static_cast<unsigned>(cell.size)};
    const void* argument = &request;
    interpreter_.start(state.thread, *subject_.call_by_bytes, &argument);
    return;
  }
  const detail::InterpretedCall request{
      operands,
      bytes_at(frame_.address_of(step.offset)),
      step.entry,
      static_cast<AtomverifyPerformer>(atomverify::call_of(step).performer),
      static_cast<unsigned>(step.cell().size),
      step.operation,
      step.order,
      fits_call_sites(subject_.entries, step) ? step.call_site : CallSite::ordinary};
  const void* argument = &request;
  interpreter_.start(state.thread, subject_.call, &argument);
}

Reply LaneStates::reply_of(const LaneState& state) const {
  const auto read = [&](auto result) {
    std::memcpy(&result, result_of(state.thread).data(), sizeof result);
    return result;
  };
  if (const Step& step = scenario_.steps[call_of(state).step]; goes_by_bytes(step)) {
    return atomverify::reply_of(step, read(CallBytes{}));
  }
  const AtomverifyResult result = read(AtomverifyResult{});
  return {result.value, result.swapped != 0};
}

/// Goes on from one call to the next, up to an event or to a call that needs the whole warp.
void LaneStates::settle(LaneState& state) {
  Thread& thread = state.thread;
  while (thread.event.kind == EventKind::returned) {
    if (!thread.frames.empty() && call_of(state).judged) {
      state.replies.push_back(reply_of(state));
    }
    thread.event = {};
    thread.frames.clear();
    thread.local.clear();
    thread.clock = has_finished(state) ? 0 : thread.clock;
    if (has_finished(state) ||
        (!is_series(state) && lanes_[state.lane].calls[state.calls_started].whole_warp)) {
      break;
    }
    start_call(state);
  }
}

Id LaneStates::intern(const LaneState& state) {
  const Thread& thread = state.thread;
  Hasher hasher;
  hasher.add(state.lane << 8 | state.calls_started);
  hasher.add(reinterpret_cast<Word>(thread.event.instruction) + thread.event.address +
             thread.clock);
  hasher.add_wide(thread.event.value);
  hasher.add_wide(thread.event.control + state.half_done.value_or(0));
  for (const Word word : thread.registers) {
    hasher.add(word);
  }
  for (const Reply& reply : state.replies) {
    hasher.add_wide(reply.value + (reply.swapped ? 1 : 0));
  }
  hasher.add(std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(thread.local.data()), thread.local.size()}));
  const Id known = states_.size();
  const Id id = states_.intern(state, hasher);
  if (id == known) {
    bytes_ += 2 * sizeof state + thread.local.size() + sizeof(Word) * thread.registers.size();
  }
  return id;
}

}  // namespace atomverify::ptx
