// Long-lived threads. This is all that the host backends differ in.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>

#include "atomverify/module/abi.hpp"

namespace atomverify {

class WorkerState;

class Team {
 public:
  using Body = std::function<void(int rank)>;

  virtual ~Team() = default;

  /// Runs `body` on so many threads at once.
  virtual void run(int threads, const Body& body) = 0;

  /// Runs `body` on one thread that may call the subject.
  virtual void run_alone(const std::function<void()>& body) { body(); }

  /// How many of so many threads it can have.
  virtual int granted(int threads) { return threads; }
};

/// The threads of the module's own OpenMP runtime.
std::unique_ptr<Team> make_omp_team(const HostModule& module);

/// A pool of std::thread.
std::unique_ptr<Team> make_thread_team();

/// The workers of the adapter's own launcher. It throws if they do not meet.
std::unique_ptr<Team> make_launcher_team(Launcher launcher, WorkerState& worker_state);

using MakeTeam = std::unique_ptr<Team> (*)(const HostModule&);

inline constexpr MakeTeam thread_pool = [](const HostModule&) { return make_thread_team(); };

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
