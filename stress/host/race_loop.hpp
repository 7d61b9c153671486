// The inner loop of the stress engine on a CPU: threads sweep a row of fresh blocks together.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "executor.hpp"
#include "host/host_subject.hpp"
#include "host/reply_log.hpp"
#include "host/spin_barrier.hpp"
#include "worker_state.hpp"

namespace atomverify {

class RaceLoop {
 public:
  RaceLoop(const HostSubject& subject, WorkerState& worker_state);

  /// One thread's part in all the trials. Each of `threads` ranks calls it at once, and gets the
  /// tallies of its share of the rounds.
  std::vector<Tally> take_part(std::span<const Trial> trials, int rank, int threads,
                               SpinBarrier& barrier);

 private:
  struct Sweep;
  struct alignas(128) Line {
    std::array<Bits, 8> blocks;
  };

  struct alignas(128) ContendedLine {
    std::atomic<int> word;
  };

  struct Arena {
    std::vector<Line> lines;
    /// By thread.
    std::vector<ReplyLog> logs;
  };

  void run_rounds(const Sweep& sweep, int rank, SpinBarrier::Participant& participant);
  static void tally(const Sweep& sweep, std::size_t begin, std::size_t end, Tally& tally);

  const HostSubject& subject_;
  WorkerState& worker_state_;
  /// Sweeps alternate between the two, so that one thread can prepare while another still counts.
  std::array<Arena, 2> arenas_;
  std::unique_ptr<std::array<ContendedLine, 1024>> contended_lines_ =
      std::make_unique<std::array<ContendedLine, 1024>>();
};

}  // namespace atomverify
