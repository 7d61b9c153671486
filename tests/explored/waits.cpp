// Correct locks whose waiting exploration cannot follow, one for each type. With BROKEN, the cell
// is read before the lock is taken.
#include <dlfcn.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <atomverify/adapter.hpp>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>

using namespace std::chrono_literals;

template <class Wait>
struct Monitor {
  std::mutex mutex;
  std::condition_variable freed;
  bool busy = false;
  void lock() {
    std::unique_lock guard(mutex);
    while (busy) {
      Wait()(freed, guard);
    }
    busy = true;
  }
  void unlock() {
    const std::scoped_lock guard(mutex);
    busy = false;
    freed.notify_one();
  }
};

using TimedMonitor =
    Monitor<decltype([](auto& freed, auto& guard) { freed.wait_for(guard, 1ms); })>;
using PlainMonitor = Monitor<decltype([](auto& freed, auto& guard) { freed.wait(guard); })>;

// A call through this pointer is as hidden as one in a prebuilt library.
int unseen(const char* name, std::mutex& mutex) {
  return reinterpret_cast<int (*)(void*)>(dlsym(RTLD_DEFAULT, name))(mutex.native_handle());
}

struct UnlockedInLibrary : std::mutex {
  void unlock() { unseen("pthread_mutex_unlock", *this); }
};

struct LockedInLibrary : std::mutex {
  void lock() { unseen("pthread_mutex_lock", *this); }
};

// These take a holder that stays away for 100 s to be dead.
template <class Mutex>
struct TimedAlarm : Mutex {
  void lock() {
    if (!this->try_lock_for(100s)) {
      std::abort();
    }
  }
};

template <class Pause>
struct SleepingAlarm {
  std::atomic<int> taken{0};
  void lock() {
    for (int tries = 0; taken.exchange(1) != 0; ++tries) {
      if (tries == 2200) {
        std::abort();
      }
      Pause()(taken, timespec{0, tries < 200 ? 10'000 : 50'000'000});
    }
  }
  void unlock() { taken = 0; }
};

using Sleeper = SleepingAlarm<decltype([](auto&, timespec time) { nanosleep(&time, nullptr); })>;
using Poller =
    SleepingAlarm<decltype([](auto&, timespec time) { ppoll(nullptr, 0, &time, nullptr); })>;
using FutexWaiter = SleepingAlarm<decltype([](auto& word, timespec time) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, &time);
})>;

struct ClockAlarm {
  std::atomic<bool> taken{false};
  void lock() {
    for (const auto start = std::chrono::steady_clock::now(); taken.exchange(true);) {
      if (std::chrono::steady_clock::now() - start > 100s) {
        std::abort();
      }
    }
  }
  void unlock() { taken = false; }
};

template <class T, class Lock>
void list(atomverify::Operations& ops) {
  ops.exch<T>([lock = new Lock](T* p, T v) {
#ifdef BROKEN
    const T old = *p;
    lock->lock();
#else
    lock->lock();
    const T old = *p;
#endif
    *p = v;
    lock->unlock();
    return old;
  });
}

ATOMVERIFY_ADAPTER(ops) {
  list<std::int8_t, TimedMonitor>(ops);
  list<std::uint8_t, PlainMonitor>(ops);
  list<std::int16_t, UnlockedInLibrary>(ops);
  list<std::uint16_t, LockedInLibrary>(ops);
  list<std::int32_t, TimedAlarm<std::timed_mutex>>(ops);
  list<std::uint32_t, TimedAlarm<std::shared_timed_mutex>>(ops);
  list<std::int64_t, Sleeper>(ops);
  list<std::uint64_t, Poller>(ops);
  list<float, FutexWaiter>(ops);
  list<double, ClockAlarm>(ops);
}
