// Threads of which only one runs at a time, until it passes control to another.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "host/team.hpp"
#include "model/scenario.hpp"

namespace atomverify {

class Dispatcher {
 public:
  /// The thread that starts runs and looks at their results.
  static constexpr int driver = max_threads;
  static constexpr std::size_t stack_size = 1 << 20;

  /// Called each time that an idle thread is passed control. Returns who gets it next.
  using Body = std::function<int(int thread)>;

  virtual ~Dispatcher() = default;

  /// Runs `drive` as the driver, in control, with so many threads of the team idle. It must not
  /// throw.
  virtual void host(Team& team, int threads, const Body& body,
                    const std::function<void()>& drive) = 0;

  /// Returns when control comes back to `from`.
  virtual void pass(int from, int to) = 0;

  /// Whether all run on the thread that drives, so that a copy of the process has them too.
  [[nodiscard]] virtual bool has_fibers() const { return false; }
};

/// The team's own threads.
class ThreadDispatcher : public Dispatcher {
 public:
  void host(Team& team, int threads, const Body& body, const std::function<void()>& drive) override;
  void pass(int from, int to) override;

  /// Lets all threads that are not idle run at once, for good. The driver never runs again.
  void release();

 private:
  static constexpr int dismissed = -1;
  static constexpr int released = -2;

  void give(int to);
  bool await(int thread, int or_else);

  std::mutex mutex_;
  std::condition_variable changed_;
  int in_control_ = driver;
};

/// Fibers, each of which borrows the thread-local storage of one of the team's threads while that
/// one sleeps. So `thread_local`, `pthread_self` and `omp_get_thread_num` tell them apart.
std::unique_ptr<Dispatcher> make_fiber_dispatcher();

}  // namespace atomverify
