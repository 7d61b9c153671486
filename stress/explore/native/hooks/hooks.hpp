// What the hooks share. An instrumented subject calls them in place of ThreadSanitizer's runtime,
// and the linker sends some of its library calls to them. The build reads the names of those from
// the sources, so each is written out. Outside a run, a hook simply does what was asked.
#pragma once

#include <dlfcn.h>

#include "explore/native/machine.hpp"

#define CALLER __builtin_return_address(0)

/// The name of the function that a hook stands for.
#define UNWRAPPED(hook) (&#hook[sizeof("__wrap_") - 1])

// ThreadSanitizer defines these in its worker, and access_hooks.cpp in the ordinary one.
extern "C" {
void __tsan_func_entry(void* caller);
void __tsan_func_exit();
void __tsan_acquire(void* object);
void __tsan_release(void* object);
void __tsan_atomic_thread_fence(int order);
void __tsan_write4(void* address);
void __tsan_read_range(void* address, std::size_t size);
void __tsan_write_range(void* address, std::size_t size);

/// X(bits, type)
#define ATOMVERIFY_ATOMIC_WIDTHS(X) \
  X(8, std::uint8_t)                \
  X(16, std::uint16_t) X(32, std::uint32_t) X(64, std::uint64_t) X(128, atomverify::Bits)

#define ATOMVERIFY_DECLARE(bits, T) \
  int __tsan_atomic##bits##_compare_exchange_strong(T*, T*, T, int, int);
ATOMVERIFY_ATOMIC_WIDTHS(ATOMVERIFY_DECLARE)
#undef ATOMVERIFY_DECLARE

/// X(name, read or write, size). ThreadSanitizer has none of these.
#define ATOMVERIFY_VOLATILE_HOOKS(X, size)     \
  X(volatile_read##size, read, size)           \
  X(volatile_write##size, write, size)         \
  X(unaligned_volatile_read##size, read, size) \
  X(unaligned_volatile_write##size, write, size)
}

namespace atomverify {

/// Returns when the access is to happen; true if it is a weak CAS that must fail.
inline bool announce(Access& access) {
  ExploredThread* thread = ExploredThread::current;
  return thread != nullptr && thread->machine.reach(*thread, access);
}
inline bool announce(Access&& access) { return announce(access); }

/// The calling thread, if it is in a run and the scheduler has a say.
inline ExploredThread* scheduled_thread() {
  ExploredThread* thread = ExploredThread::current;
  return thread != nullptr && !thread->machine.runs_freely() ? thread : nullptr;
}

/// Code has run that may have accessed memory, and ordered it, with no hook to tell.
inline void announce_unseen_code() {
  if (ExploredThread* thread = scheduled_thread()) {
    thread->machine.stale_reads().unseen_code();
  }
}

inline void announce_fence(MemoryOrder order) {
  if (ExploredThread* thread = scheduled_thread()) {
    thread->machine.stale_reads().fence(thread->id, order);
  }
}

/// Makes a real call that may block without a time limit.
template <class Call>
auto block_in(ExploredThread::Blocked kind, Call call) {
  ExploredThread* thread = ExploredThread::current;
  if (thread == nullptr || !thread->machine.is_real()) {
    return call();
  }
  thread->blocked = kind;
  const auto result = call();
  thread->blocked = ExploredThread::Blocked::no;
  return result;
}

/// To be called ahead of a wait with a time limit. Returns whether it is to time out at once, as in
/// a search. The subject's clocks then leap past any likely limit.
inline bool times_out_at_once() {
  ExploredThread* thread = ExploredThread::current;
  if (thread == nullptr) {
    return false;
  }
  thread->minds_the_time = true;
  if (!thread->machine.is_real()) {
    thread->machine.clock_lead += std::chrono::hours(1);
  }
  return !thread->machine.is_real();
}

/// Credits the accesses that `body` announces to the hook's caller.
template <class Body>
auto on_behalf_of(void* caller, Body body) {
  __tsan_func_entry(caller);
  auto result = body();
  __tsan_func_exit();
  return result;
}

/// A function of whichever runtime the caller's module is linked to.
template <class Function>
Function* runtime_function(const char* name, const void* caller) {
  Dl_info module{};
  dladdr(caller, &module);
  return reinterpret_cast<Function*>(dlsym(dlopen(module.dli_fname, RTLD_NOW | RTLD_NOLOAD), name));
}

}  // namespace atomverify
