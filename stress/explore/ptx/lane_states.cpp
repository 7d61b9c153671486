#include "explore/ptx/lane_states.hpp"

#include <cstring>

#include "atomverify/gpu/catalog.hpp"
#include "storm/storm.hpp"

namespace atomverify::ptx {

LaneStates::LaneStates(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
                       std::vector<Lane> lanes, Word block)
    : subject_(subject),
      interpreter_(interpreter),
      scenario_(scenario),
      lanes_(std::move(lanes)),
      block_(block) {
  if (subject.tracer != nullptr) {
    subject.tracer->enter(scenario);
  }
}

const LaneCall& LaneStates::call_of(const LaneState& state) const {
  return lanes_[state.lane].calls[std::max(state.calls_started, 1U) - 1];
}

bool LaneStates::has_finished(const LaneState& state) const {
  return state.thread.frames.empty() && state.calls_started == lanes_[state.lane].calls.size();
}

Id LaneStates::first(unsigned lane) {
  LaneState state{.thread = {lanes_[lane].block, lanes_[lane].index}, .lane = lane};
  return settle(state);
}

Id LaneStates::next(Id id, const Response& response) {
  for (const auto& [known, successor] : successors_[id]) {
    if (known == response) {
      return successor;
    }
  }
  scratch_ = states_[id];
  scratch_.half_done.reset();
  if (scratch_.thread.frames.empty()) {
    start_call(scratch_);
  } else {
    const Event& event = scratch_.thread.event;
    const bool has_read =
        event.kind == EventKind::access && !event.instruction->destinations.empty();
    trace(scratch_, has_read ? std::optional(response.value) : std::nullopt);
    interpreter_.resume(scratch_.thread, response);
  }
  const Id successor = settle(scratch_);
  successors_[id].emplace_back(response, successor);
  return successor;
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
  const LaneCall& call = lanes_[state.lane].calls[state.calls_started++];
  const Step& step = scenario_.steps[call.step];
  if (goes_by_bytes(step)) {
    const Cell cell = step.bytes();
    const detail::InterpretedCallByBytes request{
        call_bytes(step, call.operands), bytes_at(block_ + static_cast<Word>(cell.offset)),
        step.entry, static_cast<AtomverifyPerformer>(atomverify::call_of(step).performer),
        static_cast<unsigned>(cell.size)};
    const void* argument = &request;
    interpreter_.start(state.thread, *subject_.call_by_bytes, &argument);
    return;
  }
  const detail::InterpretedCall request{
      call.operands,
      bytes_at(block_ + step.offset),
      step.entry,
      static_cast<AtomverifyPerformer>(atomverify::call_of(step).performer),
      static_cast<unsigned>(step.cell().size),
      step.operation,
      step.order};
  const void* argument = &request;
  trace(state);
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
Id LaneStates::settle(LaneState& state) {
  Thread& thread = state.thread;
  while (thread.event.kind == EventKind::returned) {
    if (!thread.frames.empty() && call_of(state).judged) {
      state.replies.push_back(reply_of(state));
    }
    thread.event = {};
    thread.frames.clear();
    thread.local.clear();
    thread.clock = has_finished(state) ? 0 : thread.clock;
    if (has_finished(state) || lanes_[state.lane].calls[state.calls_started].whole_warp) {
      break;
    }
    start_call(state);
  }
  return intern(state);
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
  const Id id = states_.intern(state, hasher);
  if (id == successors_.size()) {
    successors_.emplace_back();
    bytes_ += 2 * sizeof state + thread.local.size() + sizeof(Word) * thread.registers.size();
  }
  return id;
}

}  // namespace atomverify::ptx
