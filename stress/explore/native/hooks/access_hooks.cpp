// Stands in for ThreadSanitizer's runtime: each access of an instrumented subject waits until the
// scheduler chooses it.

#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

void announce_plain(AccessKind action, const void* address, std::size_t size, const void* code) {
  announce({.action = action, .location = location_of(address, size), .code = code});
}

template <class T>
T load(const T* cell, const void* code) {
  announce({.action = AccessKind::load, .location = location_of(cell, sizeof(T)), .code = code});
  return __atomic_load_n(cell, __ATOMIC_SEQ_CST);
}

template <class T>
T update(AccessKind action, T* cell, T operand, Access::Effect effect, const void* code) {
  announce({.action = action,
            .location = location_of(cell, sizeof(T)),
            .code = code,
            .effect = effect,
            .operands = {operand, 0}});
  T old = __atomic_load_n(cell, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(cell, &old, static_cast<T>(effect(old, operand, 0)), true,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
  }
  return old;
}

template <class T>
bool compare_exchange(T* cell, T& expected, T desired, bool weak, const void* code) {
  return !announce({.action = AccessKind::cas,
                    .may_fail = weak,
                    .location = location_of(cell, sizeof(T)),
                    .code = code,
                    .effect = [](Bits old, Bits a, Bits b) { return old == a ? b : old; },
                    .operands = {expected, desired}}) &&
         __atomic_compare_exchange_n(cell, &expected, desired, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define PLAIN_HOOK(name, action, size) \
  void __tsan_##name(void* address) { announce_plain(AccessKind::action, address, size, CALLER); }

#define PLAIN_HOOKS(size)                      \
  PLAIN_HOOK(read##size, read, size)           \
  PLAIN_HOOK(write##size, write, size)         \
  PLAIN_HOOK(unaligned_read##size, read, size) \
  PLAIN_HOOK(unaligned_write##size, write, size)

#define UPDATE_HOOK(bits, T, name, action, stored)                                              \
  T __tsan_atomic##bits##_##name(T* cell, T operand, int) {                                     \
    return update(                                                                              \
        AccessKind::action, cell, operand,                                                      \
        []([[maybe_unused]] Bits old, Bits a, Bits) -> Bits { return static_cast<T>(stored); }, \
        CALLER);                                                                                \
  }

#define ATOMIC_HOOKS(bits, T)                                                                    \
  T __tsan_atomic##bits##_load(const T* cell, int) { return load(cell, CALLER); }                \
  UPDATE_HOOK(bits, T, store, store, a)                                                          \
  UPDATE_HOOK(bits, T, exchange, update, a)                                                      \
  UPDATE_HOOK(bits, T, fetch_add, update, old + a)                                               \
  UPDATE_HOOK(bits, T, fetch_sub, update, old - a)                                               \
  UPDATE_HOOK(bits, T, fetch_and, update, old& a)                                                \
  UPDATE_HOOK(bits, T, fetch_or, update, old | a)                                                \
  UPDATE_HOOK(bits, T, fetch_xor, update, old ^ a)                                               \
  UPDATE_HOOK(bits, T, fetch_nand, update, ~(old & a))                                           \
  int __tsan_atomic##bits##_compare_exchange_strong(T* cell, T* expected, T desired, int, int) { \
    return compare_exchange(cell, *expected, desired, false, CALLER) ? 1 : 0;                    \
  }                                                                                              \
  int __tsan_atomic##bits##_compare_exchange_weak(T* cell, T* expected, T desired, int, int) {   \
    return compare_exchange(cell, *expected, desired, true, CALLER) ? 1 : 0;                     \
  }                                                                                              \
  T __tsan_atomic##bits##_compare_exchange_val(T* cell, T expected, T desired, int, int) {       \
    compare_exchange(cell, expected, desired, false, CALLER);                                    \
    return expected;                                                                             \
  }

extern "C" {

PLAIN_HOOKS(1)
PLAIN_HOOKS(2)
PLAIN_HOOKS(4)
PLAIN_HOOKS(8)
PLAIN_HOOKS(16)
PLAIN_HOOK(vptr_read, read, sizeof(void*))
ATOMVERIFY_ATOMIC_WIDTHS(ATOMIC_HOOKS)

void __tsan_vptr_update(void* address, void*) {
  announce_plain(AccessKind::write, address, sizeof(void*), CALLER);
}

void __tsan_read_range(void* address, std::size_t size) {
  announce_plain(AccessKind::read, address, size, CALLER);
}

void __tsan_write_range(void* address, std::size_t size) {
  announce_plain(AccessKind::write, address, size, CALLER);
}

void __tsan_func_entry(void* caller) {
  if (ExploredThread* thread = ExploredThread::current) {
    thread->callers.push_back(caller);
    thread->callers_sum += reinterpret_cast<std::uintptr_t>(caller);
  }
}

void __tsan_func_exit() {
  if (ExploredThread* thread = ExploredThread::current;
      thread != nullptr && !thread->callers.empty()) {
    thread->callers_sum -= reinterpret_cast<std::uintptr_t>(thread->callers.back());
    thread->callers.pop_back();
  }
}

void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// With one thread running at a time, these have nothing to do.
void __tsan_init() {}
void __tsan_atomic_signal_fence(int) {}
void __tsan_acquire(void*) {}
void __tsan_release(void*) {}
}
