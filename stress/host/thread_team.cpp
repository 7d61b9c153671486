#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include "host/team.hpp"

namespace atomverify {
namespace {

class ThreadTeam : public Team {
 public:
  void run(int threads, const Body& body) override {
    {
      const std::scoped_lock lock(mutex_);
      for (auto rank = static_cast<int>(helpers_.size()) + 1; rank < threads; ++rank) {
        helpers_.emplace_back(
            [this, rank, seen = round_](const std::stop_token& stop) { serve(stop, rank, seen); });
      }
      body_ = &body;
      threads_ = threads;
      busy_ = threads - 1;
      ++round_;
    }
    changed_.notify_all();
    body(0);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return busy_ == 0; });
  }

 private:
  void serve(const std::stop_token& stop, int rank, std::uint64_t seen) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return round_ != seen && rank < threads_; })) {
      seen = round_;
      lock.unlock();
      (*body_)(rank);
      lock.lock();
      if (--busy_ == 0) {
        changed_.notify_all();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  const Body* body_ = nullptr;
  int threads_ = 0;
  int busy_ = 0;
  std::uint64_t round_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace

std::unique_ptr<Team> make_thread_team() { return std::make_unique<ThreadTeam>(); }

}  // namespace atomverify
