#include "host/race_loop.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <limits>
#include <random>

#include "model/frame.hpp"

namespace atomverify {
namespace {

constexpr std::size_t max_rounds_per_sweep = 512;
/// In blocks.
constexpr std::size_t max_stride = 8;
constexpr std::size_t max_start = 2048;

void delay(std::uint64_t iterations) {
  for (; iterations > 0; --iterations) {
    asm volatile("" ::: "memory");
  }
}

struct BoundCall {
  HostFunction function;
  Operands operands;
  std::size_t offset;
};

}  // namespace

/// Every thread derives the same sweep from the trial.
struct RaceLoop::Sweep {
  const Trial& trial;
  Arena& arena;
  std::size_t rounds;
  Bits* first_block;
  /// Neighbouring rounds share a cache line, or have their own.
  std::size_t stride;
  /// Rounds between barriers.
  std::size_t burst;
  /// After each barrier a thread waits up to this long, so that a quick operation also falls into
  /// the window of a slow one.
  std::uint64_t delay_mask;
  std::uint64_t delay_seed;
  /// Whether each call follows a store to a line that the other threads want too. The call's own
  /// store queues behind that one while its load goes ahead, which stretches a window of a cycle
  /// to the time that a line takes to travel.
  bool behind_store;

  [[nodiscard]] Bits* block(std::size_t round) const { return first_block + round * stride; }
};

RaceLoop::RaceLoop(const HostSubject& subject, WorkerState& worker_state)
    : subject_(subject), worker_state_(worker_state) {
  for (auto& arena : arenas_) {
    arena.lines.resize((max_start * sizeof(Bits) + (max_rounds_per_sweep + 1) * max_frame_size) /
                       sizeof(Line));
    arena.logs.assign(max_threads, ReplyLog(max_rounds_per_sweep));
  }
}

std::vector<Tally> RaceLoop::take_part(std::span<const Trial> trials, int rank, int threads,
                                       SpinBarrier& barrier) {
  SpinBarrier::Participant participant(barrier);
  std::vector<Tally> tallies(trials.size());
  std::size_t sweeps = 0;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    const Scenario& scenario = *trial.scenario;
    const bool coded = is_coded(scenario);
    std::minstd_rand random(static_cast<std::uint32_t>(trial.timing));
    const auto pick = [&](std::initializer_list<std::size_t> choices) {
      return choices.begin()[random() % choices.size()];
    };
    for (std::size_t done = 0; done < trial.rounds; done += max_rounds_per_sweep) {
      Arena& arena = arenas_.at(sweeps++ % 2);
      const Sweep sweep{.trial = trial,
                        .arena = arena,
                        .rounds = std::min(trial.rounds - done, max_rounds_per_sweep),
                        .first_block = reinterpret_cast<Bits*>(arena.lines.data()) +
                                       frame_start(scenario, random() % max_start),
                        .stride = coded ? blocks_in_frame(scenario)
                                        : pick({1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5, max_stride}),
                        .burst = pick({8, 16, 32, 32, 64, 64, 64, 64, 128, 128}),
                        .delay_mask = pick({15, 15, 31, 63, 63, 255}),
                        .delay_seed = random(),
                        .behind_store = random() % 3 == 0};
      const std::size_t begin =
          sweep.rounds * static_cast<std::size_t>(rank) / static_cast<std::size_t>(threads);
      const std::size_t end =
          sweep.rounds * static_cast<std::size_t>(rank + 1) / static_cast<std::size_t>(threads);
      for (std::size_t round = begin; round < end; ++round) {
        if (coded) {
          lay_out_structs(scenario, sweep.block(round));
        } else {
          *sweep.block(round) = scenario.initial;
        }
      }
      if (rank == 0 && !trial.control) {
        worker_state_.enter(Activity::race, *trial.scenario);
      }
      run_rounds(sweep, rank, participant);
      if (rank == 0) {
        worker_state_.leave();
      }
      tally(sweep, begin, end, tallies[i]);
    }
  }
  return tallies;
}

void RaceLoop::run_rounds(const Sweep& sweep, int rank, SpinBarrier::Participant& participant) {
  std::array<BoundCall, max_steps_per_thread> program{};
  std::size_t length = 0;
  for (const Step& step : sweep.trial.scenario->steps) {
    if (step.thread == rank) {
      program.at(length++) = {subject_.function_for(step, sweep.trial.control), step.operands,
                              static_cast<std::size_t>(step.bytes().offset)};
    }
  }
  const std::span calls(program.data(), length);
  ReplyLog& log = sweep.arena.logs.at(static_cast<std::size_t>(rank));
  Reply* reply = log.replies();
  std::uint64_t jitter = sweep.delay_seed * static_cast<std::uint64_t>(2 * rank + 1);
  for (std::size_t round = 0; round < sweep.rounds;) {
    jitter = jitter * 6364136223846793005U + 1442695040888963407U;
    participant.wait();
    delay((jitter >> 40) & sweep.delay_mask);
    for (const std::size_t end = std::min(round + sweep.burst, sweep.rounds); round < end;
         ++round) {
      auto* block = reinterpret_cast<unsigned char*>(sweep.block(round));
      std::size_t line = round * max_steps_per_thread;
      for (const BoundCall& call : calls) {
        if (sweep.behind_store) {
          // In steps too long for a prefetcher.
          (*contended_lines_)[line++ * 37 % contended_lines_->size()].word.store(
              0, std::memory_order_relaxed);
        }
        call.function.perform(call.function.closure, block + call.offset, &call.operands, reply++);
      }
    }
  }
  log.encode(sweep.rounds, length);
  participant.wait();
}

void RaceLoop::tally(const Sweep& sweep, std::size_t begin, std::size_t end, Tally& tally) {
  struct Seen {
    Bits final;
    /// Those of all threads, side by side.
    std::uint64_t codes;
    std::uint64_t count;
  };
  constexpr int code_bits = std::numeric_limits<ReplyLog::Code>::digits;
  const auto logs =
      std::span(sweep.arena.logs).first(static_cast<std::size_t>(sweep.trial.scenario->threads()));
  boost::container::small_vector<Seen, 32> seen;
  Seen* last = nullptr;
  // From here on, a frame starts with the block that it stands for.
  for (std::size_t round = begin; round < end && is_coded(*sweep.trial.scenario); ++round) {
    *sweep.block(round) = codes_at(*sweep.trial.scenario, sweep.block(round));
  }
  for (std::size_t round = begin; round < end; ++round) {
    Seen now{*sweep.block(round), 0, 0};
    for (std::size_t thread = 0; thread < logs.size(); ++thread) {
      now.codes |= std::uint64_t{logs[thread].codes()[round]} << code_bits * thread;
    }
    const auto is_same = [&](const Seen& each) {
      return each.codes == now.codes && each.final == now.final;
    };
    if (last == nullptr || !is_same(*last)) {
      const auto known = std::find_if(seen.begin(), seen.end(), is_same);
      last = known != seen.end() ? &*known : &seen.emplace_back(now);
    }
    ++last->count;
  }

  Tally part;
  part.reserve(seen.size());
  for (const Seen& each : seen) {
    std::vector<Reply> replies;
    replies.reserve(sweep.trial.scenario->steps.size());
    for (std::size_t thread = 0; thread < logs.size(); ++thread) {
      const auto own =
          logs[thread].decode(static_cast<ReplyLog::Code>(each.codes >> code_bits * thread));
      replies.insert(replies.end(), own.begin(), own.end());
    }
    part.push_back({{std::move(replies), each.final}, each.count});
  }
  if (tally.empty()) {
    tally = std::move(part);
  } else {
    merge_into(tally, part);
  }
}

}  // namespace atomverify
