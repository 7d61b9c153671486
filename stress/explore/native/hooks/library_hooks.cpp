// Hooks for the library functions that touch memory, sleep, tell the time or start a thread.

#include <cxxabi.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <ctime>

#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

/// A short copy reads and writes in two events, as it would if it were inline.
void* copy(void* to, void* from, std::size_t size) {
  std::array<char, 64> buffer;
  __tsan_read_range(from, size);
  const void* source = size <= buffer.size() ? std::memcpy(buffer.data(), from, size) : from;
  __tsan_write_range(to, size);
  return std::memmove(to, source, size);
}

void* fill(void* to, int byte, std::size_t size) {
  __tsan_write_range(to, size);
  return std::memset(to, byte, size);
}

bool skips_sleep() {
  const ExploredThread* thread = ExploredThread::current;
  return thread != nullptr && !thread->machine.sleeps;
}

/// Returns what to add to the time.
std::chrono::seconds read_clock() {
  ExploredThread* thread = ExploredThread::current;
  if (thread == nullptr) {
    return {};
  }
  thread->minds_the_time = true;
  return thread->machine.clock_lead;
}

void change_unscheduled(int change) {
  if (ExploredThread* thread = ExploredThread::current) {
    thread->unscheduled += change;
  }
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define COPY_HOOK(hook)                                                \
  void* hook(void* to, void* from, std::size_t size) {                 \
    return on_behalf_of(CALLER, [=] { return copy(to, from, size); }); \
  }

#define FILL_HOOK(hook)                                                \
  void* hook(void* to, int byte, std::size_t size) {                   \
    return on_behalf_of(CALLER, [=] { return fill(to, byte, size); }); \
  }

// g++ does not instrument the CAS of an `omp atomic` loop, but -fno-inline-atomics makes it a call.
#define CAS_HOOK(hook, bits, T)                                                              \
  bool hook(T* cell, T* expected, T desired, int success, int failure) {                     \
    return on_behalf_of(CALLER, [=] {                                                        \
      return __tsan_atomic##bits##_compare_exchange_strong(cell, expected, desired, success, \
                                                           failure) != 0;                    \
    });                                                                                      \
  }

// Nor does clang instrument every atomic update: it leaves out float arithmetic, min and max. The
// pass of its HWAddressSanitizer, which runs later, announces just those.
#define LEFTOVER_HOOK(size)                                                                        \
  void __hwasan_store##size(void* cell) {                                                          \
    announce({.action = AccessKind::update, .location = location_of(cell, size), .code = CALLER}); \
  }

#define SLEEP_HOOK(hook, sleep, parameters, arguments) \
  auto hook parameters->decltype(sleep arguments) { return skips_sleep() ? 0 : sleep arguments; }

extern "C" {

LEFTOVER_HOOK(1)
LEFTOVER_HOOK(2)
LEFTOVER_HOOK(4)
LEFTOVER_HOOK(8)
LEFTOVER_HOOK(16)

COPY_HOOK(__wrap_memcpy)
COPY_HOOK(__wrap_memmove)
COPY_HOOK(__wrap___tsan_memcpy)
COPY_HOOK(__wrap___tsan_memmove)
FILL_HOOK(__wrap_memset)
FILL_HOOK(__wrap___tsan_memset)

CAS_HOOK(__wrap___atomic_compare_exchange_1, 8, std::uint8_t)
CAS_HOOK(__wrap___atomic_compare_exchange_2, 16, std::uint16_t)
CAS_HOOK(__wrap___atomic_compare_exchange_4, 32, std::uint32_t)
CAS_HOOK(__wrap___atomic_compare_exchange_8, 64, std::uint64_t)
CAS_HOOK(__wrap___atomic_compare_exchange_16, 128, Bits)

// clang-format off
SLEEP_HOOK(__wrap_sched_yield, sched_yield, (), ())
SLEEP_HOOK(__wrap_sleep, sleep, (unsigned time), (time))
SLEEP_HOOK(__wrap_usleep, usleep, (useconds_t time), (time))
SLEEP_HOOK(__wrap_nanosleep, nanosleep, (const timespec* time, timespec* left), (time, left))
SLEEP_HOOK(__wrap_clock_nanosleep, clock_nanosleep,
           (clockid_t clock, int flags, const timespec* time, timespec* left), (clock, flags, time, left))
// clang-format on

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
  const int error = clock_gettime(clock, time);
  time->tv_sec += read_clock().count();
  return error;
}

int __wrap_gettimeofday(timeval* time, void* zone) {
  const int error = gettimeofday(time, zone);
  time->tv_sec += read_clock().count();
  return error;
}

time_t __wrap_time(time_t* copy) {
  const time_t now = time(nullptr) + read_clock().count();
  return copy == nullptr ? now : *copy = now;
}

clock_t __wrap_clock() { return clock() + read_clock().count() * CLOCKS_PER_SEC; }

double __wrap_omp_get_wtime() {
  static const auto now = runtime_function<double()>("omp_get_wtime", CALLER);
  return now() + static_cast<double>(read_clock().count());
}

// std::chrono::steady_clock::now and system_clock::now.
std::int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
  return (std::chrono::steady_clock::now() + read_clock()).time_since_epoch().count();
}

std::int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
  return (std::chrono::system_clock::now() + read_clock()).time_since_epoch().count();
}

/// A futex wait without a time limit is chosen only when it would return at once.
long __wrap_syscall(long number, long address, long operation, long value, long limit, long e,
                    long f) {
  const auto call = [=] {
    announce_unseen_code();
    return syscall(number, address, operation, value, limit, e, f);
  };
  const long command = operation & FUTEX_CMD_MASK;
  if (number != SYS_futex || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)) {
    return call();
  }
  const Access wait{.action = AccessKind::load,
                    .awaits_change = limit == 0,
                    .location = {static_cast<std::uintptr_t>(address), sizeof(std::uint32_t)},
                    .code = CALLER,
                    .operands = {static_cast<std::uint32_t>(value), 0}};
  announce(Access(wait));
  if (limit == 0) {
    return block_in(ExploredThread::Blocked::on_a_signal, call);
  }
  if (newest(wait.location) == wait.operands.a && times_out_at_once()) {
    errno = ETIMEDOUT;
    return -1;
  }
  return call();
}

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                          void* (*start)(void*), void* argument) {
  NativeMachine::subject_has_threads = true;
  return pthread_create(thread, attributes, start, argument);
}

// What the constructor of std::thread calls.
#define THREAD_HOOK(hook)                                                                 \
  void hook(void* thread, void* state, void* dependency) {                                \
    NativeMachine::subject_has_threads = true;                                            \
    runtime_function<decltype(hook)>(UNWRAPPED(hook), CALLER)(thread, state, dependency); \
  }
THREAD_HOOK(
    __wrap__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE)

// A static variable is initialised within one choice, since a second thread would wait unseen.
int __wrap___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
  const int first = __cxxabiv1::__cxa_guard_acquire(guard);
  change_unscheduled(first);
  return first;
}

void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
  change_unscheduled(-1);
  announce_unseen_code();
  __cxxabiv1::__cxa_guard_release(guard);
}

void __wrap___cxa_guard_abort(__cxxabiv1::__guard* guard) {
  change_unscheduled(-1);
  __cxxabiv1::__cxa_guard_abort(guard);
}

// So is what runs once. C's `call_once` is the same function in glibc.
int __wrap_pthread_once(pthread_once_t* once, void (*work)()) {
  struct Unscheduled {
    Unscheduled() { change_unscheduled(1); }
    ~Unscheduled() {
      change_unscheduled(-1);
      announce_unseen_code();
    }
  } const meanwhile;
  return pthread_once(once, work);
}

void __wrap_call_once(pthread_once_t* once, void (*work)()) { __wrap_pthread_once(once, work); }
}
