#include <condition_variable>
#include <mutex>
#include <thread>

#include "explore/crew.hpp"

namespace atomverify {
namespace {

class ThreadCrew : public Crew {
 public:
  void perform(Team& team, int threads, const Part& part,
               const std::function<void()>& direct) override {
    holder_ = director;
    team.run(threads, [&](int rank) {
      std::jthread directing;
      if (rank == 0) {
        directing = std::jthread([&] {
          direct();
          give(dismissed);
        });
      }
      while (await(rank)) {
        give(part(rank));
      }
    });
  }

  void pass(int from, int to) override {
    give(to);
    await(from);
  }

 private:
  static constexpr int dismissed = -1;

  void give(int to) {
    const std::scoped_lock lock(mutex_);
    holder_ = to;
    changed_.notify_all();
  }

  bool await(int member) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return holder_ == member || holder_ == dismissed; });
    return holder_ == member;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  int holder_ = director;
};

}  // namespace

std::unique_ptr<Crew> make_thread_crew() { return std::make_unique<ThreadCrew>(); }

}  // namespace atomverify
