// Schedules of a scenario that has too many to run them all.
//
// Sample n is the same in every process, so a longer run repeats a shorter one. They take turns:
//
// 0. The first thread stops after its k-th access, and the others pile up behind it.
// 1. Each thread stops after its k-th access, and then they go on in step.
// 2. Threads have random priorities, which change at a few random points (PCT: Burckhardt et al.,
//    "A Randomized Scheduler with Probabilistic Guarantees of Finding Bugs").
// 3. Each access is that of a random thread.
//
// k counts up from 1. A thread that spins waits for as long as another can go on.
#pragma once

#include <array>

#include "explore/search.hpp"
#include "generators/rng.hpp"

namespace atomverify {

class Sampler : public Scheduler {
 public:
  /// `length` is about how many choices a run has.
  Sampler(std::uint64_t sample, std::size_t length);

  Choice choose(std::span<const Choice> so_far, std::span<const Option> options) override;

 private:
  enum class Kind : std::uint8_t { pile_up, in_step, priorities, walk };

  struct Thread {
    int priority = 0;
    std::uint64_t accesses = 0;
  };

  Thread& thread_of(Choice choice);
  bool gives_way(Choice choice, std::size_t position);

  Rng rng_;
  Kind kind_;
  std::uint64_t stop_;
  std::array<std::size_t, 3> changes_{};
  std::vector<Thread> threads_;
  int lowest_ = 0;
};

/// Goes on from a search that did not end, and adds to its result.
void run_samples(Machine& machine, std::uint64_t samples, const std::function<bool(RunEnd)>& visit,
                 SearchResult& result);

}  // namespace atomverify
