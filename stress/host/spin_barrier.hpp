#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

namespace atomverify {

/// Releases its threads within nanoseconds of each other, which a barrier that sleeps cannot. It
/// spins briefly, then yields, so it also works with fewer cores than threads.
class SpinBarrier {
 public:
  SpinBarrier(int threads, bool crowded)
      : threads_(static_cast<std::uint64_t>(threads)), spins_(crowded ? 0 : 1 << 15) {}

  /// One thread's side of the barrier.
  class Participant {
   public:
    explicit Participant(SpinBarrier& barrier)
        : arrivals_(barrier.arrivals_), threads_(barrier.threads_), spins_(barrier.spins_) {}

    void wait() {
      goal_ += threads_;
      arrivals_.fetch_add(1, std::memory_order_acq_rel);
      for (int spins = 0; arrivals_.load(std::memory_order_acquire) < goal_;) {
        if (spins < spins_) {
          ++spins;
        } else {
          std::this_thread::yield();
        }
      }
    }

   private:
    std::atomic<std::uint64_t>& arrivals_;
    std::uint64_t threads_;
    int spins_;
    std::uint64_t goal_ = 0;
  };

 private:
  alignas(128) std::atomic<std::uint64_t> arrivals_ = 0;
  std::uint64_t threads_;
  int spins_;
};

}  // namespace atomverify
