#include "explore/ptx/direct_machine.hpp"

#include <utility>

#include "oracle/series.hpp"

namespace atomverify::ptx {
namespace {

/// A spin that changes memory comes back to no state. It makes way after so many accesses.
constexpr std::size_t longest_turn_in_call = 256;
/// Between two accesses. Most are a loop's 4,096 laps.
constexpr int most_events_alone = 64;

Placement placement_for(const Subject& subject, const Scenario& scenario, int variant) {
  return {layouts_for(subject, scenario).front(), variant, Freedom::usual};
}

}  // namespace

bool DirectMachine::can_run(const Subject& subject, const Scenario& scenario) {
  return FrameSite::exists(subject, scenario) &&
         std::ranges::none_of(scenario.steps, [&](const Step& step) {
           return takes_whole_warp(subject.entries, step);
         });
}

DirectMachine::DirectMachine(const Subject& subject, Interpreter& interpreter,
                             const Scenario& scenario, int variant, RunMemory start,
                             Deadline deadline)
    : lanes_(subject, interpreter, scenario, placement_for(subject, scenario, variant)),
      start_(std::move(start)),
      memory_(start_),
      deadline_(deadline),
      runners_(lanes_.lanes().size()),
      schedule_{{placement_for(subject, scenario, variant).place()}} {}

RunEnd DirectMachine::run(Scheduler& scheduler) {
  memory_ = start_;
  return run_again(scheduler);
}

RunEnd DirectMachine::run_again(Scheduler& scheduler) {
  lanes_.frame().lay_out_in(memory_);
  std::vector<Choice>& choices = schedule_.choices;
  choices.clear();
  changes_.clear();
  for (unsigned lane = 0; Runner & runner : runners_) {
    runner.accesses = runner.idle_accesses = 0;
    runner.spins = false;
    lanes_.start(runner.state, lane++);
    run_to_access(runner);
  }
  const std::size_t longest =
      longest_run(lanes_.scenario().setting.series.value_or(Series{}).calls);
  for (find_options(); !options_.empty() && stopped_lane() == nullptr; find_options()) {
    if (choices.size() == longest) {
      return RunEnd::too_long;
    }
    if (choices.size() % 1024 == 0 && deadline_.passed()) {
      return RunEnd::out_of_time;
    }
    const Choice choice = scheduler.choose(choices, options_);
    turn_length_ = !choices.empty() && choices.back() == choice ? turn_length_ + 1 : 1;
    choices.push_back(choice);
    access(runners_[choice.who]);
  }
  return end_run();
}

std::uint32_t DirectMachine::series_calls() const {
  return static_cast<std::uint32_t>(runners_.back().state.replies.size());
}

const LaneState* DirectMachine::stopped_lane() const {
  const auto stopped = std::ranges::find_if(runners_, [](const Runner& each) {
    return each.state.thread.event.kind >= EventKind::exited;
  });
  return stopped == runners_.end() ? nullptr : &stopped->state;
}

/// A series makes its first call in any case, and begins no other once the lone call has returned.
bool DirectMachine::has_finished(const Runner& runner) const {
  return lanes_.has_finished(runner.state) ||
         (lanes_.scenario().setting.series && runner.state.lane == 1 && runner.accesses == 0 &&
          !runner.state.replies.empty() && lanes_.has_finished(runners_.front().state));
}

void DirectMachine::find_options() {
  options_.clear();
  for (const Runner& runner : runners_) {
    if (runner.state.thread.event.kind == EventKind::access && !runner.spins &&
        !has_finished(runner)) {
      options_.push_back({{static_cast<std::uint16_t>(runner.state.lane)}});
    }
  }
  if (options_.size() > 1 && !schedule_.choices.empty()) {
    const Choice last = schedule_.choices.back();
    if (std::min<std::uint64_t>(turn_length_, runners_[last.who].accesses) >=
        longest_turn_in_call) {
      std::erase_if(options_, [&](const Option& each) { return each.choice == last; });
    }
  }
}

void DirectMachine::access(Runner& runner) {
  LaneState& state = runner.state;
  const Instruction& instruction = *state.thread.event.instruction;
  const Location location = bytes_accessed(state.thread);
  const Bits found = memory_.read(location);
  const Bits stored = stored_by(state.thread.event, found);
  tell(runner, {nullptr, action_of(instruction), location.address, found, stored});
  if (stored != found) {
    memory_.write(location, stored);
    if (!lanes_.scenario().setting.series && !lanes_.frame().holds(location.address)) {
      changes_.push_back({location, found, stored});
    }
    for (Runner& each : runners_) {
      each.idle_accesses = 0;
      each.spins = false;
    }
  }
  const unsigned call = state.calls_started;
  lanes_.advance(state, {instruction.destinations.empty() ? 0 : found});
  run_to_access(runner);
  if (state.calls_started != call) {
    runner.accesses = runner.idle_accesses = 0;
    return;
  }
  ++runner.accesses;
  // Brent's way to see a cycle of any length.
  runner.spins = ++runner.idle_accesses > 2 && state.thread == runner.anchor;
  if (runner.idle_accesses > 1 && std::has_single_bit(runner.idle_accesses)) {
    runner.anchor = state.thread;
  }
}

void DirectMachine::run_to_access(Runner& runner) {
  const Thread& thread = runner.state.thread;
  const Lanes own = 1U << thread.lane();
  for (int events = 0; events < most_events_alone; ++events) {
    const EventKind kind = thread.event.kind;
    Response response{kind == EventKind::active_mask ? own : 0};
    if (kind == EventKind::collective && thread.event.mask == own) {
      WarpEvents warp{};
      warp[thread.lane()] = &thread.event;
      response = collective_response(warp, own, thread.lane());
    } else if (kind != EventKind::active_mask && kind != EventKind::fence &&
               kind != EventKind::long_loop) {
      return;
    }
    if (kind != EventKind::long_loop) {
      tell(runner, {.action = kind == EventKind::fence ? AccessKind::fence : AccessKind::collective,
                    .after = response.value,
                    .lanes = kind == EventKind::fence ? 0 : own});
    }
    lanes_.advance(runner.state, response);
  }
}

void DirectMachine::tell(const Runner& runner, Happening happening) {
  if (story_ == nullptr) {
    return;
  }
  const LaneState& state = runner.state;
  if (const std::optional<Series>& series = lanes_.scenario().setting.series) {
    const Runner& rival = runners_.back();
    const bool is_between_calls = state.lane == 0 && rival.accesses == 0;
    const std::uint32_t latest =
        is_between_calls ? std::max(series_calls(), 1U) - 1 : rival.state.calls_started - 1;
    if (happening.action != AccessKind::wait && !is_shown_in_series(latest, series->calls)) {
      return;
    }
  }
  happening.lane =
      &told_states_.emplace_back(LaneState{state.thread, state.lane, state.calls_started});
  story_->push_back(happening);
}

RunEnd DirectMachine::end_run() {
  outcome_.final = lanes_.frame().block_in([&](Word location) { return memory_.run_at(location); });
  outcome_.replies.clear();
  const bool stopped = stopped_lane() != nullptr;
  RunEnd end = RunEnd::completed;
  for (const Runner& runner : runners_) {
    const LaneState& state = runner.state;
    outcome_.replies.insert(outcome_.replies.end(), state.replies.begin(), state.replies.end());
    const Event& event = state.thread.event;
    if (has_finished(runner) && event.kind < EventKind::exited) {
      continue;
    }
    outcome_.replies.emplace_back();
    // The interpreter's clock stands still while a lane polls.
    const bool waits_for_good =
        state.thread.clock == 0 && (runner.spins || event.kind == EventKind::collective ||
                                    event.kind == EventKind::block_barrier);
    end = stopped || (waits_for_good && end != RunEnd::too_long) ? RunEnd::deadlocked
                                                                 : RunEnd::too_long;
    if (!stopped) {
      tell(runner, {.action = AccessKind::wait,
                    .location = runner.spins ? bytes_accessed(state.thread).address : 0,
                    .lanes = event.mask & ~(1U << state.thread.lane())});
    }
  }
  return end;
}

}  // namespace atomverify::ptx
