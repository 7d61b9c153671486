#include "host/sweeper.hpp"

#include <algorithm>
#include <random>

namespace atomverify {
namespace {

constexpr std::size_t max_rounds_per_sweep = 512;
/// In blocks.
constexpr std::size_t max_stride = 8;
constexpr std::size_t max_start = 2048;

void dawdle(std::uint64_t turns) {
  for (; turns > 0; --turns) {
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
struct Sweeper::Sweep {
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

  [[nodiscard]] Bits* block(std::size_t round) const { return first_block + round * stride; }
};

Sweeper::Sweeper(const HostSubject& subject, Breadcrumb& breadcrumb)
    : subject_(subject), breadcrumb_(breadcrumb) {
  for (auto& arena : arenas_) {
    arena.lines.resize((max_start + max_rounds_per_sweep * max_stride) * sizeof(Bits) /
                       sizeof(Line));
    for (auto& replies : arena.replies) {
      replies.resize(max_rounds_per_sweep * max_steps_per_thread);
    }
  }
}

std::vector<Tally> Sweeper::take_part(std::span<const Trial> trials, int rank, int threads,
                                      SpinBarrier& barrier) {
  SpinBarrier::Seat seat(barrier);
  std::vector<Tally> tallies(trials.size());
  std::size_t sweeps = 0;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    std::minstd_rand random(static_cast<std::uint32_t>(trial.timing));
    const auto pick = [&](std::initializer_list<std::size_t> choices) {
      return choices.begin()[random() % choices.size()];
    };
    for (std::size_t done = 0; done < trial.rounds; done += max_rounds_per_sweep) {
      Arena& arena = arenas_.at(sweeps++ % 2);
      const Sweep sweep{
          .trial = trial,
          .arena = arena,
          .rounds = std::min(trial.rounds - done, max_rounds_per_sweep),
          .first_block = reinterpret_cast<Bits*>(arena.lines.data()) + random() % max_start,
          .stride = pick({1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5, max_stride}),
          .burst = pick({4, 16, 32, 64, 128}),
          .delay_mask = pick({15, 63, 255}),
          .delay_seed = random()};
      const std::size_t begin =
          sweep.rounds * static_cast<std::size_t>(rank) / static_cast<std::size_t>(threads);
      const std::size_t end =
          sweep.rounds * static_cast<std::size_t>(rank + 1) / static_cast<std::size_t>(threads);
      for (std::size_t round = begin; round < end; ++round) {
        *sweep.block(round) = trial.scenario->initial;
      }
      if (rank == 0 && !trial.control) {
        breadcrumb_.enter(Activity::race, *trial.scenario);
      }
      play(sweep, rank, seat);
      if (rank == 0) {
        breadcrumb_.leave();
      }
      tally(sweep, begin, end, tallies[i]);
    }
  }
  return tallies;
}

void Sweeper::play(const Sweep& sweep, int rank, SpinBarrier::Seat& seat) {
  std::array<BoundCall, max_steps_per_thread> program{};
  std::size_t length = 0;
  for (const Step& step : sweep.trial.scenario->steps) {
    if (step.thread == rank) {
      program.at(length++) = {subject_.function_for(step, sweep.trial.control), step.operands,
                              step.offset};
    }
  }
  const std::span calls(program.data(), length);
  Reply* reply = sweep.arena.replies.at(static_cast<std::size_t>(rank)).data();
  // Takes these lines back from the thread that counted them, all at once. In the sweep each miss
  // would hold up the next atomic instruction.
  std::fill_n(reply, sweep.rounds * length, Reply{});
  std::uint64_t jitter = sweep.delay_seed * static_cast<std::uint64_t>(2 * rank + 1);
  for (std::size_t round = 0; round < sweep.rounds;) {
    jitter = jitter * 6364136223846793005U + 1442695040888963407U;
    seat.wait();
    dawdle((jitter >> 40) & sweep.delay_mask);
    for (const std::size_t end = std::min(round + sweep.burst, sweep.rounds); round < end;
         ++round) {
      auto* block = reinterpret_cast<unsigned char*>(sweep.block(round));
      for (const BoundCall& call : calls) {
        call.function.perform(call.function.closure, block + call.offset, &call.operands, reply++);
      }
    }
  }
  seat.wait();
}

void Sweeper::tally(const Sweep& sweep, std::size_t begin, std::size_t end, Tally& tally) {
  struct Column {
    const Reply* first;
    std::size_t stride;
  };
  const std::vector<Step>& steps = sweep.trial.scenario->steps;
  std::array<std::size_t, max_threads> lengths{};
  std::array<Column, max_steps> columns{};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    columns.at(i).first =
        sweep.arena.replies.at(steps[i].thread).data() + lengths.at(steps[i].thread)++;
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    columns.at(i).stride = lengths.at(steps[i].thread);
  }

  for (std::size_t round = begin; round < end; ++round) {
    const Bits final = *sweep.block(round);
    const auto reply = [&](std::size_t i) -> const Reply& {
      return columns[i].first[round * columns[i].stride];
    };
    const auto known = std::ranges::find_if(tally, [&](const CountedOutcome& each) {
      bool same = each.outcome.final == final;
      for (std::size_t i = 0; same && i < steps.size(); ++i) {
        same = each.outcome.replies[i] == reply(i);
      }
      return same;
    });
    if (known != tally.end()) {
      ++known->count;
      continue;
    }
    Outcome outcome{std::vector<Reply>(steps.size()), final};
    for (std::size_t i = 0; i < steps.size(); ++i) {
      outcome.replies[i] = reply(i);
    }
    tally.push_back({std::move(outcome), 1});
  }
}

}  // namespace atomverify
