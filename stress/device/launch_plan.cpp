#include "device/launch_plan.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <random>

#include "atomverify/device/controls.h"
#include "host/host_controls.hpp"
#include "model/fields.hpp"

namespace atomverify {
namespace {

/// A CPU, and the host, race well in a few long sweeps; a GPU in very many short ones.
bool sweeps_long(const LaunchStyle& style) {
  return style.placement == Placement::against_host ||
         (style.shape.threads_take_turns && style.memory != Memory::shared);
}

bool can_run_at_once(const LaunchStyle& style) {
  return style.placement != Placement::in_warp &&
         !(style.placement == Placement::across_warps && style.shape.threads_take_turns);
}

/// What the threads of an instance have in common, apart from its place in memory.
AtomverifyThread timing_of(const Trial& trial, const Instance& instance, const LaunchStyle& style) {
  std::minstd_rand random(static_cast<std::uint32_t>(trial.timing));
  const auto pick = [&](std::initializer_list<unsigned> choices) {
    return choices.begin()[random() % choices.size()];
  };
  AtomverifyThread thread{};
  thread.rounds = instance.rounds;
  thread.barrier_threads =
      can_run_at_once(style) ? static_cast<unsigned>(trial.scenario->threads()) : 0;
  if (sweeps_long(style)) {
    thread.stride = pick({1, 1, 2, 4, 5});
    thread.rounds_per_barrier = pick({2, 4, 16, 32});
    thread.delay_mask = pick({0, 15, 63});
    thread.max_polls = style.shape.threads_take_turns ? 1 << 18 : 1 << 12;
  } else {
    thread.stride = style.memory == Memory::shared ? 1 : pick({1, 1, 2, 3});
    thread.rounds_per_barrier = pick({1, 2, 8});
    thread.delay_mask = pick({0, 7, 63});
    thread.max_polls = 1 << 8;
  }
  thread.stride = is_coded(*trial.scenario)
                      ? static_cast<unsigned>(blocks_in_frame(*trial.scenario))
                      : thread.stride;
  return thread;
}

std::array<unsigned, max_threads> records_by_thread(const Scenario& scenario) {
  std::array<unsigned, max_threads> records{};
  for (const Step& step : scenario.steps) {
    records.at(step.thread) += records_of(step);
  }
  return records;
}

class Planner {
 public:
  Planner(std::span<const Trial> trials, const LaunchStyle& style, unsigned width)
      : trials_(trials), style_(style), layout_(style.shape, style.placement, width) {
    plan_.workgroups = layout_.workgroups();
    plan_.threads.resize(std::size_t{plan_.workgroups} * style.shape.workgroup_size);
    if (style.memory == Memory::shared) {
      plan_.blocks.resize(std::size_t{plan_.workgroups} * ATOMVERIFY_SHARED_BLOCKS);
      used_in_workgroup_.resize(plan_.workgroups);
    }
  }

  /// Returns false once the launch is full.
  bool place(const Instance& instance) {
    const Trial& trial = trials_[instance.trial];
    AtomverifyThread thread = timing_of(trial, instance, style_);
    // The barrier has a cache line to itself, except where memory is short.
    const unsigned margin = style_.memory == Memory::shared ? 1 : 4;
    const auto slack = static_cast<unsigned>(frame_start(*trial.scenario, 1) - 1);
    const unsigned needed = 2 * margin - 1 + slack + instance.rounds * thread.stride;
    for (; next_slot_ < layout_.capacity(); ++next_slot_) {
      const bool left_idle =
          style_.packing == Packing::partial && !plan_.placed.empty() && idle_() % 3 == 0;
      const auto base = left_idle ? std::nullopt : claim(needed, thread.barrier_block);
      if (base) {
        thread.first_block =
            static_cast<unsigned>(frame_start(*trial.scenario, thread.barrier_block + margin));
        fill(instance, thread, *base);
        ++next_slot_;
        return true;
      }
    }
    return false;
  }

  LaunchPlan take() { return std::move(plan_); }

 private:
  /// Sets `first` to the claimed blocks' index as the thread counts, and returns where it counts
  /// from.
  std::optional<std::size_t> claim(unsigned blocks, unsigned& first) {
    if (style_.memory == Memory::shared) {
      const unsigned workgroup = layout_.thread(next_slot_, 0) / style_.shape.workgroup_size;
      first = used_in_workgroup_[workgroup];
      if (first + blocks > ATOMVERIFY_SHARED_BLOCKS) {
        return std::nullopt;
      }
      used_in_workgroup_[workgroup] += blocks;
      return std::size_t{workgroup} * ATOMVERIFY_SHARED_BLOCKS;
    }
    first = static_cast<unsigned>(plan_.blocks.size());
    if (style_.memory != Memory::global && first + blocks > max_host_visible_blocks) {
      return std::nullopt;
    }
    plan_.blocks.resize(first + blocks);
    return 0;
  }

  void fill(const Instance& instance, AtomverifyThread thread, std::size_t base) {
    const Trial& trial = trials_[instance.trial];
    const Scenario& scenario = *trial.scenario;
    plan_.placed.push_back(
        {instance, base + thread.first_block, thread.stride, plan_.replies.size()});
    for (std::size_t round = 0; round < instance.rounds; ++round) {
      lay_out(scenario, &plan_.blocks[base + thread.first_block + round * thread.stride]);
    }
    const auto [known, is_new] = first_call_.try_emplace(instance.trial, plan_.calls.size());
    for (std::size_t i = 0; is_new && i < scenario.steps.size(); ++i) {
      append_call(plan_.calls, scenario.steps[i], trial.control);
    }
    thread.first_call = known->second;
    for (int rank = 0; rank < scenario.threads(); ++rank) {
      thread.rank = static_cast<unsigned>(rank);
      thread.calls = records_by_thread(scenario).at(thread.rank);
      thread.first_reply = static_cast<unsigned>(plan_.replies.size());
      plan_.replies.resize(plan_.replies.size() + std::size_t{thread.calls} * instance.rounds);
      if (style_.placement == Placement::against_host && rank > 0 &&
          rank + 1 == scenario.threads()) {
        plan_.host_thread = thread;
      } else {
        plan_.threads.at(layout_.thread(next_slot_, thread.rank)) = thread;
      }
      thread.first_call += thread.calls;
    }
  }

  std::span<const Trial> trials_;
  const LaunchStyle& style_;
  SlotLayout layout_;
  LaunchPlan plan_;
  unsigned next_slot_ = 0;
  std::vector<unsigned> used_in_workgroup_;
  std::map<std::size_t, unsigned> first_call_;
  std::minstd_rand idle_{static_cast<std::uint32_t>(trials_.front().timing)};
};

}  // namespace

std::vector<Instance> instances_for(std::span<const Trial> trials,
                                    std::span<const std::size_t> chosen, const LaunchStyle& style) {
  const unsigned rounds_each = sweeps_long(style) ? 256 : 7;
  std::vector<Instance> instances;
  for (const std::size_t trial : chosen) {
    for (unsigned done = 0; done < trials[trial].rounds; done += rounds_each) {
      instances.push_back({trial, std::min(rounds_each, trials[trial].rounds - done)});
    }
  }
  if (style.packing != Packing::convergent && !instances.empty()) {
    std::ranges::shuffle(instances,
                         std::minstd_rand(static_cast<std::uint32_t>(trials.front().timing)));
  }
  return instances;
}

void append_call(std::vector<Call>& calls, const Step& step, std::optional<Control> control,
                 std::size_t block) {
  // A control knows only integers, of which bools and pointers are made.
  const bool by_control = control && !is_user_defined(step.operation);
  Call call = call_by(call_of(by_control ? on_integer(step) : step), control);
  call.offset = static_cast<unsigned short>(block_size * block +
                                            static_cast<std::size_t>(step.bytes().offset));
  if (goes_by_bytes(step)) {
    append_call_by_bytes(calls, step, call, call_bytes(step, step.operands));
    return;
  }
  calls.push_back(call);
  if (records_of(step) == 2) {
    calls.push_back({.a = static_cast<AtomverifyWord>(step.operands.a >> 64),
                     .b = static_cast<AtomverifyWord>(step.operands.b >> 64)});
  }
}

void append_call_by_bytes(std::vector<Call>& calls, const Step& step, Call first,
                          const CallBytes& bytes) {
  const Cell around = surroundings_of(step);
  first.type = atomverify_bytes;
  first.a = static_cast<unsigned>(step.bytes().size);
  first.b = static_cast<unsigned>(256 * (step.bytes().offset - around.offset) + around.size);
  calls.push_back(first);
  for (std::size_t word = 0; word + 1 < records_of(step); ++word) {
    Call& record = calls.emplace_back();
    std::memcpy(&record.a, bytes.a + 8 * word, 8);
    std::memcpy(&record.b, bytes.b + 8 * word, 8);
  }
}

void read_reply_by_bytes(const Step& step, const CallReply*& records, CallBytes& bytes) {
  bytes.succeeded = records++->swapped != 0;
  for (std::size_t word = 0; word + 1 < records_of(step); ++word) {
    std::memcpy(bytes.value + 8 * word, &records++->value, 8);
  }
}

Reply read_reply(const Step& step, const CallReply*& records) {
  if (goes_by_bytes(step)) {
    CallBytes bytes{};
    read_reply_by_bytes(step, records, bytes);
    return reply_of(step, bytes);
  }
  Reply reply = reply_of(*records++);
  if (records_of(step) == 2) {
    reply.value |= Bits{records++->value} << 64;
  }
  return reply;
}

Call call_by(Call call, std::optional<Control> control) {
  if (control && call.performer != atomverify_by_bystander) {
    call.performer = performer_of(*control);
  }
  return call;
}

LaunchPlan plan_launch(std::span<const Trial> trials, std::span<const Instance>& waiting,
                       const LaunchStyle& style) {
  int width = 1;
  for (const Trial& trial : trials) {
    width = std::max(width, trial.scenario->threads());
  }
  Planner planner(trials, style, static_cast<unsigned>(width));
  while (!waiting.empty() && planner.place(waiting.front())) {
    waiting = waiting.subspan(1);
  }
  return planner.take();
}

void decode_launch(const LaunchPlan& plan, std::span<const Trial> trials,
                   std::span<Tally> tallies) {
  Outcome outcome;
  for (const LaunchPlan::Placed& placed : plan.placed) {
    const Scenario& scenario = *trials[placed.instance.trial].scenario;
    // Where each thread's next reply is.
    std::array<const CallReply*, max_threads> next{};
    std::size_t start = placed.first_reply;
    for (std::size_t rank = 0; const unsigned records : records_by_thread(scenario)) {
      next.at(rank++) = plan.replies.data() + start;
      start += std::size_t{records} * placed.instance.rounds;
    }
    for (std::size_t round = 0; round < placed.instance.rounds; ++round) {
      outcome.replies.clear();
      outcome.final = block_at(scenario, &plan.blocks[placed.first_block + round * placed.stride]);
      for (const Step& step : scenario.steps) {
        outcome.replies.push_back(read_reply(step, next[step.thread]));
      }
      count_outcome(tallies[placed.instance.trial], outcome, 1);
    }
  }
}

}  // namespace atomverify
