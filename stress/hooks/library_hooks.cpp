// The linker sends here an instrumented subject's calls to library functions that touch memory or
// wait. A hook's name is written out, because the build reads the names from this file.

#include <cxxabi.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "explore/execution.hpp"
#include "hooks/sanitizer_abi.hpp"

namespace atomverify {
namespace {

/// Credits the accesses that `body` announces to the hook's caller.
template <class Body>
auto on_behalf_of(void* caller, Body body) {
  __tsan_func_entry(caller);
  const auto result = body();
  __tsan_func_exit();
  return result;
}

/// A short copy reads at one turn and writes at another, as it would if it were inline.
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

/// In a run, waiting is the scheduler's business, so a sleep ends at once.
bool is_in_run() { return Execution::seat.player != nullptr; }

void change_unscheduled(int change) {
  if (is_in_run()) {
    Execution::seat.player->unscheduled += change;
  }
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define CALLER __builtin_return_address(0)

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

extern "C" {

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

int __wrap_sched_yield() { return is_in_run() ? 0 : sched_yield(); }

int __wrap_usleep(useconds_t time) { return is_in_run() ? 0 : usleep(time); }

int __wrap_nanosleep(const timespec* time, timespec* left) {
  return is_in_run() ? 0 : nanosleep(time, left);
}

/// A futex may wake for no reason, so its caller checks again, and that is seen as a spin.
long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  const long command = b & FUTEX_CMD_MASK;
  if (is_in_run() && number == SYS_futex &&
      (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET)) {
    return 0;
  }
  return syscall(number, a, b, c, d, e, f);
}

// A static variable is initialised within one turn, since a second thread would wait unseen.
int __wrap___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
  const int first = __cxxabiv1::__cxa_guard_acquire(guard);
  change_unscheduled(first);
  return first;
}

void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
  change_unscheduled(-1);
  __cxxabiv1::__cxa_guard_release(guard);
}

void __wrap___cxa_guard_abort(__cxxabiv1::__guard* guard) {
  change_unscheduled(-1);
  __cxxabiv1::__cxa_guard_abort(guard);
}
}
