#include "device/launch_plan.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <random>

#include "device/call_records.hpp"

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

AtomverifyTally tally_for(const Scenario& scenario) {
  static_assert(std::extent_v<decltype(AtomverifyTally::reply_words)> == max_threads);
  AtomverifyTally tally{
      .frame_words = 2 * static_cast<unsigned>(blocks_in_frame(scenario)),
      .threads = static_cast<unsigned>(scenario.threads()),
      .capacity = static_cast<unsigned>(4 + scenario.steps.size() * scenario.steps.size())};
  tally.row_words = 1 + tally.frame_words;
  for (std::size_t rank = 0; const unsigned records : records_by_thread(scenario)) {
    tally.row_words += tally.reply_words[rank++] = 2 * records;
  }
  return tally;
}

/// Where each thread's next reply is.
using ReplyCursors = std::array<const CallReply*, max_threads>;

/// For threads whose replies follow one another, each for so many rounds.
ReplyCursors cursors_at(const CallReply* first, const Scenario& scenario, std::size_t rounds) {
  ReplyCursors next{};
  for (std::size_t rank = 0; const unsigned records : records_by_thread(scenario)) {
    next.at(rank++) = first;
    first += records * rounds;
  }
  return next;
}

void read_outcome(const Scenario& scenario, const Bits* frame, ReplyCursors& next,
                  Outcome& outcome) {
  outcome.replies.clear();
  outcome.final = block_at(scenario, frame);
  for (const Step& step : scenario.steps) {
    outcome.replies.push_back(read_reply(step, next[step.thread]));
  }
}

void read_counts(const LaunchPlan& plan, const AtomverifyTally& counted, const Scenario& scenario,
                 Tally& tally) {
  Outcome outcome;
  AnyFrame frame{};
  std::vector<CallReply> replies((counted.row_words - 1 - counted.frame_words) / 2);
  const AtomverifyWord* row = &plan.counts[counted.first_word + 1];
  for (AtomverifyWord rows = plan.counts[counted.first_word]; rows > 0; --rows) {
    std::memcpy(frame.blocks.data(), row + 1, counted.frame_words * sizeof(AtomverifyWord));
    std::memcpy(replies.data(), row + 1 + counted.frame_words, replies.size() * sizeof(CallReply));
    ReplyCursors next = cursors_at(replies.data(), scenario, 1);
    read_outcome(scenario, frame.blocks.data(), next, outcome);
    count_outcome(tally, outcome, row[0]);
    row += counted.row_words;
  }
}

void read_rounds(const LaunchPlan& plan, const AtomverifyInstance& instance,
                 const Scenario& scenario, Tally& tally) {
  Outcome outcome;
  ReplyCursors next = cursors_at(&plan.replies[instance.first_reply], scenario, instance.rounds);
  for (std::size_t round = 0; round < instance.rounds; ++round) {
    read_outcome(scenario, &plan.blocks[instance.first_block + round * instance.stride], next,
                 outcome);
    count_outcome(tally, outcome, 1);
  }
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
          style_.packing == Packing::partial && !placed_.empty() && idle_() % 3 == 0;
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

  LaunchPlan take() {
    plan_.replies.resize(reply_records_);
    unsigned words = 0;
    for (const auto& [trial, instances] : placed_) {
      AtomverifyTally& tally = plan_.tallies.emplace_back(tally_for(*trials_[trial].scenario));
      tally.first_instance = static_cast<unsigned>(plan_.instances.size());
      tally.instances = static_cast<unsigned>(instances.size());
      tally.first_word = words;
      words += 1 + tally.capacity * tally.row_words;
      plan_.instances.insert(plan_.instances.end(), instances.begin(), instances.end());
      plan_.trials.push_back(trial);
    }
    plan_.counts.resize(plan_.host_thread ? 0 : words);
    return std::move(plan_);
  }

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
    placed_[instance.trial].push_back({static_cast<unsigned>(base) + thread.first_block,
                                       thread.stride, instance.rounds, reply_records_});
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
      thread.first_reply = reply_records_;
      reply_records_ += thread.calls * instance.rounds;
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
  unsigned reply_records_ = 0;
  /// By trial.
  std::map<std::size_t, std::vector<AtomverifyInstance>> placed_;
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
  for (std::size_t i = 0; i < plan.trials.size(); ++i) {
    const AtomverifyTally& counted = plan.tallies[i];
    const Scenario& scenario = *trials[plan.trials[i]].scenario;
    Tally& tally = tallies[plan.trials[i]];
    if (!plan.counts.empty() && plan.counts[counted.first_word] <= counted.capacity) {
      read_counts(plan, counted, scenario, tally);
      continue;
    }
    for (const AtomverifyInstance& instance :
         std::span(plan.instances).subspan(counted.first_instance, counted.instances)) {
      read_rounds(plan, instance, scenario, tally);
    }
  }
}

}  // namespace atomverify
