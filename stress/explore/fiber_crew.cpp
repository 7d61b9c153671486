#include "explore/crew.hpp"

#if defined(__x86_64__) || defined(__aarch64__)

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <condition_variable>
#include <mutex>

#ifdef __x86_64__
#include <asm/hwcap2.h>
#include <asm/prctl.h>
#endif

namespace atomverify {
namespace {

using boost::context::fiber;

#ifdef __x86_64__
const bool may_write_fs = (getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) != 0;

void set_thread_pointer(void* pointer) {
  if (may_write_fs) {
    asm volatile("wrfsbase %0" : : "r"(pointer) : "memory");
  } else {
    syscall(SYS_arch_prctl, ARCH_SET_FS, pointer);
  }
}
#else
void set_thread_pointer(void* pointer) {
  asm volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
}
#endif

class FiberCrew : public Crew {
 public:
  void perform(Team& team, int threads, const Part& part,
               const std::function<void()>& direct) override {
    std::mutex mutex;
    std::condition_variable changed;
    int present = 0;
    bool over = false;
    team.run(threads, [&](int rank) {
      std::unique_lock lock(mutex);
      members_.at(static_cast<std::size_t>(rank)).thread_pointer = __builtin_thread_pointer();
      ++present;
      changed.notify_all();
      changed.wait(lock, [&] { return rank == 0 ? present == threads : over; });
      // The others cannot wake while this thread holds the mutex.
      if (rank == 0) {
        direct_fibers(threads, part, direct);
        over = true;
        changed.notify_all();
      }
    });
  }

  void pass(int from, int to) override {
    Member& next = members_[static_cast<std::size_t>(to)];
    last_holder_ = from;
    set_thread_pointer(next.thread_pointer);
    keep(std::move(next.suspended).resume());
  }

 private:
  struct Member {
    fiber suspended;
    void* thread_pointer = nullptr;
  };

  void keep(fiber&& last_holder) {
    members_[static_cast<std::size_t>(last_holder_)].suspended = std::move(last_holder);
  }

  void direct_fibers(int threads, const Part& part, const std::function<void()>& direct) {
    members_.back().thread_pointer = members_.front().thread_pointer;
    for (int thread = 0; thread < threads; ++thread) {
      members_.at(static_cast<std::size_t>(thread)).suspended =
          fiber(std::allocator_arg, boost::context::protected_fixedsize_stack(stack_size),
                [this, thread, &part](fiber&& last_holder) -> fiber {
                  keep(std::move(last_holder));
                  while (true) {
                    pass(thread, part(thread));
                  }
                });
    }
    direct();
    members_ = {};
  }

  std::array<Member, director + 1> members_;
  int last_holder_ = director;
};

}  // namespace

std::unique_ptr<Crew> make_fiber_crew() { return std::make_unique<FiberCrew>(); }

}  // namespace atomverify

#else

// Elsewhere we cannot lend a thread's storage to a fiber, and exploring is slower.
std::unique_ptr<atomverify::Crew> atomverify::make_fiber_crew() { return make_thread_crew(); }

#endif
