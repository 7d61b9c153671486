// Long-lived threads. This is all that the host backends differ in.
#pragma once

#include <functional>
#include <memory>

#include "atomverify/module/abi.hpp"

namespace atomverify {

class Team {
 public:
  using Body = std::function<void(int rank)>;

  virtual ~Team() = default;

  /// Runs `body` on so many threads at once; rank 0 is the caller.
  virtual void run(int threads, const Body& body) = 0;

  /// How many of so many threads it can have.
  virtual int granted(int threads) { return threads; }
};

/// The threads of the module's own OpenMP runtime.
std::unique_ptr<Team> make_omp_team(const HostModule& module);

/// A pool of std::thread.
std::unique_ptr<Team> make_thread_team();

using MakeTeam = std::unique_ptr<Team> (*)(const HostModule&);

inline constexpr MakeTeam thread_pool = [](const HostModule&) { return make_thread_team(); };

}  // namespace atomverify
