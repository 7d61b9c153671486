#include "explore/native/dispatcher.hpp"

#include <thread>

namespace atomverify {

void ThreadDispatcher::host(Team& team, int threads, const Body& body,
                            const std::function<void()>& drive) {
  in_control_ = driver;
  team.run(threads, [&](int rank) {
    std::jthread driving;
    if (rank == 0) {
      driving = std::jthread([&] {
        drive();
        give(dismissed);
      });
    }
    while (await(rank, dismissed)) {
      give(body(rank));
    }
  });
}

void ThreadDispatcher::pass(int from, int to) {
  give(to);
  await(from, from == driver ? driver : released);
}

void ThreadDispatcher::release() { give(released); }

void ThreadDispatcher::give(int to) {
  const std::scoped_lock lock(mutex_);
  in_control_ = in_control_ == released ? released : to;
  changed_.notify_all();
}

bool ThreadDispatcher::await(int thread, int or_else) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return in_control_ == thread || in_control_ == or_else; });
  return in_control_ == thread;
}

}  // namespace atomverify

#if defined(__x86_64__) || defined(__aarch64__)

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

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

class FiberDispatcher : public Dispatcher {
 public:
  void host(Team& team, int threads, const Body& body,
            const std::function<void()>& drive) override {
    std::mutex mutex;
    std::condition_variable changed;
    int present = 0;
    bool over = false;
    team.run(threads, [&](int rank) {
      std::unique_lock lock(mutex);
      contexts_.at(static_cast<std::size_t>(rank)).thread_pointer = __builtin_thread_pointer();
      ++present;
      changed.notify_all();
      changed.wait(lock, [&] { return rank == 0 ? present == threads : over; });
      // The others cannot wake while this thread holds the mutex.
      if (rank == 0) {
        drive_fibers(threads, body, drive);
        over = true;
        changed.notify_all();
      }
    });
  }

  void pass(int from, int to) override {
    Context& next = contexts_[static_cast<std::size_t>(to)];
    previous_ = from;
    set_thread_pointer(next.thread_pointer);
    keep(std::move(next.suspended).resume());
  }

  [[nodiscard]] bool has_fibers() const override { return true; }

 private:
  struct Context {
    fiber suspended;
    void* thread_pointer = nullptr;
  };

  void keep(fiber&& previous) {
    contexts_[static_cast<std::size_t>(previous_)].suspended = std::move(previous);
  }

  void drive_fibers(int threads, const Body& body, const std::function<void()>& drive) {
    contexts_.back().thread_pointer = contexts_.front().thread_pointer;
    for (int thread = 0; thread < threads; ++thread) {
      contexts_.at(static_cast<std::size_t>(thread)).suspended =
          fiber(std::allocator_arg, boost::context::protected_fixedsize_stack(stack_size),
                [this, thread, &body](fiber&& previous) -> fiber {
                  keep(std::move(previous));
                  while (true) {
                    pass(thread, body(thread));
                  }
                });
    }
    drive();
    contexts_ = {};
  }

  std::array<Context, driver + 1> contexts_;
  int previous_ = driver;
};

}  // namespace

std::unique_ptr<Dispatcher> make_fiber_dispatcher() { return std::make_unique<FiberDispatcher>(); }

}  // namespace atomverify

#else

// Elsewhere we cannot lend a thread's storage to a fiber, and exploring is slower.
std::unique_ptr<atomverify::Dispatcher> atomverify::make_fiber_dispatcher() {
  return std::make_unique<ThreadDispatcher>();
}

#endif
