// Long-lived threads. This is all that the host backends differ in.
#pragma once

#include <functional>
#include <memory>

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

}  // namespace atomverify
