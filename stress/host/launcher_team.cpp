// The workers that an adapter's own launcher starts. Nothing runs on them until all have met, each
// with a rank of its own, so whatever the launcher does wrong is an error and never a finding.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "executor.hpp"
#include "host/cores.hpp"
#include "host/team.hpp"
#include "worker_state.hpp"

namespace atomverify {
namespace {

thread_local bool is_launched_worker = false;

class LauncherTeam : public Team {
 public:
  LauncherTeam(Launcher launcher, WorkerState& worker_state)
      : launcher_(launcher), worker_state_(worker_state) {}

  void run(int threads, const Body& body) override {
    if (const std::string flaw = launch(threads, body, std::chrono::seconds(5)); !flaw.empty()) {
      throw JobFailure(FailureKind::error,
                       fmt::format("ATOMVERIFY_LAUNCHER, asked for {} worker{}, {}", threads,
                                   threads == 1 ? "" : "s", flaw));
    }
  }

  void run_alone(const std::function<void()>& body) override {
    if (is_launched_worker) {
      body();
      return;
    }
    run(1, [&](int) {
      worker_state_.set_lone_thread(gettid());
      body();
    });
    worker_state_.set_lone_thread(0);
  }

  /// A library may have no more workers than cores.
  int granted(int threads) override {
    while (threads > 2 && !launch(threads, [](int) {}, std::chrono::seconds(1)).empty()) {
      threads = threads > max_threads ? max_threads : threads - 1;
    }
    return threads;
  }

 private:
  struct Launch {
    const Body* body = nullptr;
    std::chrono::seconds patience{};
    std::vector<bool> has_come;
    int arrived = 0;
    /// Those that have come and not yet gone.
    int present = 0;
    /// The first thing that the launcher did wrong.
    std::string flaw;
    /// One of the harness's own, from the body.
    std::exception_ptr error;

    [[nodiscard]] int workers() const { return static_cast<int>(has_come.size()); }
    [[nodiscard]] bool have_met() const { return arrived == workers(); }
  };

  /// Returns what the launcher did wrong, if anything.
  std::string launch(int workers, const Body& body, std::chrono::seconds patience) {
    std::unique_lock lock(mutex_);
    launch_ = {&body, patience, std::vector<bool>(static_cast<std::size_t>(workers))};
    worker_state_.enter(Activity::launch);
    lock.unlock();
    const std::string thrown = call_launcher(workers);
    lock.lock();
    if (!thrown.empty()) {
      launch_.flaw = thrown;
    } else if (launch_.present > 0) {
      note("returned before its workers had finished; it must wait for them");
    } else if (launch_.arrived == 0) {
      note("returned without calling body on any");
    }
    changed_.notify_all();
    changed_.wait(lock, [&] { return launch_.present == 0; });
    worker_state_.leave();
    if (launch_.error) {
      std::rethrow_exception(launch_.error);
    }
    return launch_.flaw;
  }

  std::string call_launcher(int workers) {
    try {
      const auto body = [](void* self, std::int64_t rank) {
        static_cast<LauncherTeam*>(self)->take_part(rank);
      };
      launcher_(workers, body, this);
      return "";
    } catch (const std::exception& error) {
      return fmt::format("threw an exception: {}", error.what());
    } catch (...) {
      return "threw an exception";
    }
  }

  void note(std::string flaw) {
    if (launch_.flaw.empty()) {
      launch_.flaw = std::move(flaw);
      changed_.notify_all();
    }
  }

  void take_part(std::int64_t rank) noexcept {
    std::unique_lock lock(mutex_);
    if (rank < 0 || rank >= launch_.workers()) {
      note(fmt::format("called body with rank {}: it starts too many, or does not count from 0",
                       rank));
    } else if (launch_.has_come[static_cast<std::size_t>(rank)]) {
      note(fmt::format("called body with rank {} twice", rank));
    } else if (launch_.flaw.empty()) {
      launch_.has_come[static_cast<std::size_t>(rank)] = true;
      ++launch_.present;
      if (meet(lock)) {
        lock.unlock();
        const std::exception_ptr error = run_body(static_cast<int>(rank));
        lock.lock();
        launch_.error = error ? error : launch_.error;
      }
      if (--launch_.present == 0) {
        worker_state_.enter(Activity::launch);
        changed_.notify_all();
      }
    }
  }

  /// Time is counted in polls, so that it stands still while the whole process is stopped.
  bool meet(std::unique_lock<std::mutex>& lock) {
    constexpr std::chrono::milliseconds poll(100);
    if (++launch_.arrived == launch_.workers()) {
      worker_state_.leave();
      changed_.notify_all();
    }
    const auto is_settled = [&] { return launch_.have_met() || !launch_.flaw.empty(); };
    for (auto polls = launch_.patience / poll; !changed_.wait_for(lock, poll, is_settled);) {
      if (--polls == 0) {
        note(fmt::format(
            "had only {} of them in body after {} s, so they never met. It starts too few, or runs "
            "them one after another; nothing could be raced",
            launch_.arrived, launch_.patience.count()));
      }
    }
    return launch_.have_met();
  }

  std::exception_ptr run_body(int rank) {
    std::exception_ptr error;
    is_launched_worker = true;
    try {
      (*launch_.body)(rank);
    } catch (...) {
      // One from an operation is the subject's crash, which the launcher must not catch.
      if (worker_state_.activity() != Activity::harness) {
        std::terminate();
      }
      error = std::current_exception();
    }
    is_launched_worker = false;
    // The library's threads are its own again, and it may count the cores that they can use.
    unpin();
    return error;
  }

  Launcher launcher_;
  WorkerState& worker_state_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Launch launch_;
};

}  // namespace

std::unique_ptr<Team> make_launcher_team(Launcher launcher, WorkerState& worker_state) {
  return std::make_unique<LauncherTeam>(launcher, worker_state);
}

}  // namespace atomverify
