#include "device/launch_plan.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "host/host_controls.hpp"

namespace atomverify {
namespace {

/// A CPU, and the host, race well in a few long sweeps; a GPU in very many short ones.
bool sweeps_long(const LaunchStyle& style) {
  return style.placement == Placement::against_host ||
         (style.shape.lanes_take_turns && style.memory != Memory::shared);
}

bool partners_run_together(const LaunchStyle& style) {
  return style.placement != Placement::in_warp &&
         !(style.placement == Placement::across_warps && style.shape.lanes_take_turns);
}

/// The parts of a lane that all members share, apart from its place in memory.
AtomverifyLane timing_of(const Trial& trial, const Party& party, const LaunchStyle& style) {
  std::minstd_rand random(static_cast<std::uint32_t>(trial.timing));
  const auto pick = [&](std::initializer_list<unsigned> choices) {
    return choices.begin()[random() % choices.size()];
  };
  AtomverifyLane lane{};
  lane.rounds = party.rounds;
  lane.party = partners_run_together(style) ? static_cast<unsigned>(trial.scenario->threads()) : 0;
  if (sweeps_long(style)) {
    lane.stride = pick({1, 1, 2, 4, 5});
    lane.burst = pick({2, 4, 16, 32});
    lane.delay_mask = pick({0, 15, 63});
    lane.patience = style.shape.lanes_take_turns ? 1 << 18 : 1 << 12;
  } else {
    lane.stride = style.memory == Memory::shared ? 1 : pick({1, 1, 2, 3});
    lane.burst = pick({1, 2, 8});
    lane.delay_mask = pick({0, 7, 63});
    lane.patience = 1 << 8;
  }
  return lane;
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
      : trials_(trials), style_(style), seating_(style.shape, style.placement, width) {
    plan_.groups = seating_.groups();
    plan_.lanes.resize(std::size_t{plan_.groups} * style.shape.group_size);
    if (style.memory == Memory::shared) {
      plan_.blocks.resize(std::size_t{plan_.groups} * ATOMVERIFY_SHARED_BLOCKS);
      used_in_group_.resize(plan_.groups);
    }
  }

  /// Returns false once the launch is full.
  bool seat(const Party& party) {
    const Trial& trial = trials_[party.trial];
    AtomverifyLane lane = timing_of(trial, party, style_);
    // The meeting place has a cache line to itself, except where memory is short.
    const unsigned margin = style_.memory == Memory::shared ? 1 : 4;
    const unsigned needed = 2 * margin - 1 + party.rounds * lane.stride;
    for (; next_seat_ < seating_.capacity(); ++next_seat_) {
      const bool left_idle =
          style_.packing == Packing::partial && !plan_.seated.empty() && idle_() % 3 == 0;
      const auto base = left_idle ? std::nullopt : claim(needed, lane.meeting);
      if (base) {
        lane.first_block = lane.meeting + margin;
        fill(party, lane, *base);
        ++next_seat_;
        return true;
      }
    }
    return false;
  }

  LaunchPlan take() { return std::move(plan_); }

 private:
  /// Sets `first` to the claimed blocks' index as the lane counts, and returns where it counts
  /// from.
  std::optional<std::size_t> claim(unsigned blocks, unsigned& first) {
    if (style_.memory == Memory::shared) {
      const unsigned group = seating_.lane(next_seat_, 0) / style_.shape.group_size;
      first = used_in_group_[group];
      if (first + blocks > ATOMVERIFY_SHARED_BLOCKS) {
        return std::nullopt;
      }
      used_in_group_[group] += blocks;
      return std::size_t{group} * ATOMVERIFY_SHARED_BLOCKS;
    }
    first = static_cast<unsigned>(plan_.blocks.size());
    if (style_.memory != Memory::global && first + blocks > max_host_visible_blocks) {
      return std::nullopt;
    }
    plan_.blocks.resize(first + blocks);
    return 0;
  }

  void fill(const Party& party, AtomverifyLane lane, std::size_t base) {
    const Trial& trial = trials_[party.trial];
    const Scenario& scenario = *trial.scenario;
    plan_.seated.push_back({party, base + lane.first_block, lane.stride, plan_.replies.size()});
    for (std::size_t round = 0; round < party.rounds; ++round) {
      plan_.blocks[base + lane.first_block + round * lane.stride] = scenario.initial;
    }
    const auto [known, is_new] = first_call_.try_emplace(party.trial, plan_.calls.size());
    for (std::size_t i = 0; is_new && i < scenario.steps.size(); ++i) {
      append_call(plan_.calls, scenario.steps[i], trial.control);
    }
    lane.first_call = known->second;
    for (int member = 0; member < scenario.threads(); ++member) {
      lane.member = static_cast<unsigned>(member);
      lane.calls = records_by_thread(scenario).at(lane.member);
      lane.first_reply = static_cast<unsigned>(plan_.replies.size());
      plan_.replies.resize(plan_.replies.size() + std::size_t{lane.calls} * party.rounds);
      if (style_.placement == Placement::against_host && member > 0 &&
          member + 1 == scenario.threads()) {
        plan_.host_lane = lane;
      } else {
        plan_.lanes.at(seating_.lane(next_seat_, lane.member)) = lane;
      }
      lane.first_call += lane.calls;
    }
  }

  std::span<const Trial> trials_;
  const LaunchStyle& style_;
  Seating seating_;
  LaunchPlan plan_;
  unsigned next_seat_ = 0;
  std::vector<unsigned> used_in_group_;
  std::map<std::size_t, unsigned> first_call_;
  std::minstd_rand idle_{static_cast<std::uint32_t>(trials_.front().timing)};
};

}  // namespace

std::vector<Party> parties_for(std::span<const Trial> trials, std::span<const std::size_t> chosen,
                               const LaunchStyle& style) {
  const unsigned rounds_each = sweeps_long(style) ? 256 : 7;
  std::vector<Party> parties;
  for (const std::size_t trial : chosen) {
    for (unsigned done = 0; done < trials[trial].rounds; done += rounds_each) {
      parties.push_back({trial, std::min(rounds_each, trials[trial].rounds - done)});
    }
  }
  if (style.packing != Packing::convergent && !parties.empty()) {
    std::ranges::shuffle(parties,
                         std::minstd_rand(static_cast<std::uint32_t>(trials.front().timing)));
  }
  return parties;
}

void append_call(std::vector<Call>& calls, const Step& step, std::optional<Control> control,
                 std::size_t block) {
  calls.push_back(call_by(call_of(step), control));
  calls.back().offset += static_cast<unsigned short>(block_size * block);
  if (records_of(step) == 2) {
    calls.push_back({.a = static_cast<AtomverifyWord>(step.operands.a >> 64),
                     .b = static_cast<AtomverifyWord>(step.operands.b >> 64)});
  }
}

Reply read_reply(const Step& step, const CallReply*& records) {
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

LaunchPlan plan_launch(std::span<const Trial> trials, std::span<const Party>& waiting,
                       const LaunchStyle& style) {
  int width = 1;
  for (const Trial& trial : trials) {
    width = std::max(width, trial.scenario->threads());
  }
  Planner planner(trials, style, static_cast<unsigned>(width));
  while (!waiting.empty() && planner.seat(waiting.front())) {
    waiting = waiting.subspan(1);
  }
  return planner.take();
}

void decode_launch(const LaunchPlan& plan, std::span<const Trial> trials,
                   std::span<Tally> tallies) {
  Outcome outcome;
  for (const LaunchPlan::Seated& seated : plan.seated) {
    const Scenario& scenario = *trials[seated.party.trial].scenario;
    // Where each member's next reply is.
    std::array<const CallReply*, max_threads> next{};
    std::size_t start = seated.first_reply;
    for (std::size_t member = 0; const unsigned records : records_by_thread(scenario)) {
      next.at(member++) = plan.replies.data() + start;
      start += std::size_t{records} * seated.party.rounds;
    }
    for (std::size_t round = 0; round < seated.party.rounds; ++round) {
      outcome.replies.clear();
      outcome.final = plan.blocks[seated.first_block + round * seated.stride];
      for (const Step& step : scenario.steps) {
        outcome.replies.push_back(read_reply(step, next[step.thread]));
      }
      count_outcome(tallies[seated.party.trial], outcome, 1);
    }
  }
}

}  // namespace atomverify
