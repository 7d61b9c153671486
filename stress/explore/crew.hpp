// Threads of which only one runs at a time: the one that holds the baton.
#pragma once

#include <functional>
#include <memory>

#include "host/team.hpp"
#include "model/scenario.hpp"

namespace atomverify {

class Crew {
 public:
  /// The member that starts runs and looks at their results.
  static constexpr int director = max_threads;
  static constexpr std::size_t stack_size = 1 << 20;

  /// Called each time that a thread is handed the baton while idle. Returns who gets it next.
  using Part = std::function<int(int thread)>;

  virtual ~Crew() = default;

  /// Runs `direct` as the director, holding the baton, with so many threads of the team idle.
  /// `direct` must not throw.
  virtual void perform(Team& team, int threads, const Part& part,
                       const std::function<void()>& direct) = 0;

  /// Returns when the baton comes back to `from`.
  virtual void pass(int from, int to) = 0;
};

/// The team's own threads.
std::unique_ptr<Crew> make_thread_crew();

/// Fibers, each of which borrows the thread-local storage of one of the team's threads while that
/// one sleeps. So `thread_local`, `pthread_self` and `omp_get_thread_num` tell them apart.
std::unique_ptr<Crew> make_fiber_crew();

}  // namespace atomverify
