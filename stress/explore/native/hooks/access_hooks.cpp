// Stands in for ThreadSanitizer's runtime: each access of an instrumented subject waits until the
// scheduler chooses it.

#include <bit>
#include <utility>

#include "explore/native/code_tracking.hpp"
#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

/// g++ may set further bits, for lock elision.
MemoryOrder order_from(int order) {
  switch (order & 7) {
    case __ATOMIC_RELAXED: return MemoryOrder::relaxed;
    case __ATOMIC_CONSUME:
    case __ATOMIC_ACQUIRE: return MemoryOrder::acquire;
    case __ATOMIC_RELEASE: return MemoryOrder::release;
    case __ATOMIC_ACQ_REL: return MemoryOrder::acq_rel;
    default: return MemoryOrder::seq_cst;
  }
}

/// Compilers take an order that is invalid for the access as seq_cst.
MemoryOrder order_of(AccessKind action, int given) {
  const MemoryOrder order = order_from(given);
  return (action == AccessKind::load && releases(order)) ||
                 (action == AccessKind::store && acquires(order))
             ? MemoryOrder::seq_cst
             : order;
}

/// They also make a CAS that succeeds no weaker than one that fails.
MemoryOrder order_on_success(MemoryOrder success, MemoryOrder failure) {
  return success == MemoryOrder::release && failure == MemoryOrder::acquire
             ? MemoryOrder::acq_rel
             : std::max(success, failure);
}

/// As `announce`, with a fence on each side if the access is that of a __sync built-in.
template <class Perform>
auto in_an_update(Access access, Perform perform) {
  ExploredThread* thread = ExploredThread::current;
  const bool is_barrier = thread != nullptr && access.order == MemoryOrder::seq_cst &&
                          std::exchange(thread->is_in_sync_builtin, false);
  if (is_barrier) {
    announce_fence(MemoryOrder::seq_cst);
  }
  const auto result = perform(announce(access));
  if (is_barrier) {
    announce_fence(MemoryOrder::seq_cst);
  }
  return result;
}

/// g++ announces the copy of a struct as a write and then a read, and only then makes it. So if the
/// write was to the block, it is announced again after the read. Returns false if it is no such
/// copy.
bool announce_copy_into_block(Location source, const void* code) {
  constexpr std::uintptr_t longest_gap = 64;
  const ExploredThread* thread = scheduled_thread();
  if (thread == nullptr) {
    return false;
  }
  const Access write = thread->pending;
  const std::uintptr_t gap =
      reinterpret_cast<std::uintptr_t>(code) - reinterpret_cast<std::uintptr_t>(write.code);
  if (write.action != AccessKind::write || write.location.size != source.size ||
      gap > longest_gap || !write.location.overlaps(thread->machine.block())) {
    return false;
  }
  announce({.action = AccessKind::read, .location = source, .code = code});
  // The read of a thread's own stack is not scheduled, and leaves the write under way.
  if (thread->pending.action == AccessKind::read) {
    announce({.action = AccessKind::write, .location = write.location, .code = code});
  }
  return true;
}

void announce_plain(AccessKind action, const void* address, std::size_t size, const void* code,
                    bool is_volatile = false) {
  if (action == AccessKind::read && (size > sizeof(void*) || !std::has_single_bit(size)) &&
      announce_copy_into_block(location_of(address, size), code)) {
    return;
  }
  announce({.action = action,
            .is_volatile = is_volatile,
            .location = location_of(address, size),
            .code = code});
}

template <class T>
T load(const T* cell, int order, const void* code) {
  announce({.action = AccessKind::load,
            .order = order_of(AccessKind::load, order),
            .location = location_of(cell, sizeof(T)),
            .code = code});
  return __atomic_load_n(cell, __ATOMIC_SEQ_CST);
}

template <class T>
T update(AccessKind action, T* cell, T operand, int order, Access::Effect effect,
         const void* code) {
  const auto perform = [&](bool) {
    T old = __atomic_load_n(cell, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(cell, &old, static_cast<T>(effect(old, operand, 0)), true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return old;
  };
  return in_an_update({.action = action,
                       .order = order_of(action, order),
                       .location = location_of(cell, sizeof(T)),
                       .code = code,
                       .effect = effect,
                       .operands = {operand, 0}},
                      perform);
}

template <class T>
bool compare_exchange(T* cell, T& expected, T desired, bool weak, int success, int failure,
                      const void* code) {
  const auto perform = [&](bool must_fail) {
    return !must_fail && __atomic_compare_exchange_n(cell, &expected, desired, false,
                                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  };
  const MemoryOrder failure_order = order_of(AccessKind::load, failure);
  const T hoped = expected;
  const bool swapped =
      in_an_update({.action = AccessKind::cas,
                    .may_fail = weak,
                    .order = order_on_success(order_from(success), failure_order),
                    .failure_order = failure_order,
                    .location = location_of(cell, sizeof(T)),
                    .code = code,
                    .effect = [](Bits old, Bits a, Bits b) { return old == a ? b : old; },
                    .operands = {expected, desired}},
                   perform);
  tell_comparison(reinterpret_cast<CodeSite>(code), unsigned_type(sizeof(T)), expected, hoped);
  return swapped;
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define PLAIN_HOOK(name, action, size) \
  void __tsan_##name(void* address) { announce_plain(AccessKind::action, address, size, CALLER); }

#define VOLATILE_HOOK(name, action, size)                            \
  void __tsan_##name(void* address) {                                \
    announce_plain(AccessKind::action, address, size, CALLER, true); \
  }

#define PLAIN_HOOKS(size)                        \
  ATOMVERIFY_VOLATILE_HOOKS(VOLATILE_HOOK, size) \
  PLAIN_HOOK(read##size, read, size)             \
  PLAIN_HOOK(write##size, write, size)           \
  PLAIN_HOOK(unaligned_read##size, read, size)   \
  PLAIN_HOOK(unaligned_write##size, write, size)

#define UPDATE_HOOK(bits, T, name, action, stored)                                              \
  T __tsan_atomic##bits##_##name(T* cell, T operand, int order) {                               \
    return update(                                                                              \
        AccessKind::action, cell, operand, order,                                               \
        []([[maybe_unused]] Bits old, Bits a, Bits) -> Bits { return static_cast<T>(stored); }, \
        CALLER);                                                                                \
  }

#define ATOMIC_HOOKS(bits, T)                                                                     \
  T __tsan_atomic##bits##_load(const T* cell, int order) { return load(cell, order, CALLER); }    \
  UPDATE_HOOK(bits, T, store, store, a)                                                           \
  UPDATE_HOOK(bits, T, exchange, update, a)                                                       \
  UPDATE_HOOK(bits, T, fetch_add, update, old + a)                                                \
  UPDATE_HOOK(bits, T, fetch_sub, update, old - a)                                                \
  UPDATE_HOOK(bits, T, fetch_and, update, old& a)                                                 \
  UPDATE_HOOK(bits, T, fetch_or, update, old | a)                                                 \
  UPDATE_HOOK(bits, T, fetch_xor, update, old ^ a)                                                \
  UPDATE_HOOK(bits, T, fetch_nand, update, ~(old & a))                                            \
  int __tsan_atomic##bits##_compare_exchange_strong(T* cell, T* expected, T desired, int success, \
                                                    int failure) {                                \
    return compare_exchange(cell, *expected, desired, false, success, failure, CALLER) ? 1 : 0;   \
  }                                                                                               \
  int __tsan_atomic##bits##_compare_exchange_weak(T* cell, T* expected, T desired, int success,   \
                                                  int failure) {                                  \
    return compare_exchange(cell, *expected, desired, true, success, failure, CALLER) ? 1 : 0;    \
  }                                                                                               \
  T __tsan_atomic##bits##_compare_exchange_val(T* cell, T expected, T desired, int success,       \
                                               int failure) {                                     \
    compare_exchange(cell, expected, desired, false, success, failure, CALLER);                   \
    return expected;                                                                              \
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

void __tsan_atomic_thread_fence(int order) {
  announce_fence(order_from(order));
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {
  if (ExploredThread* thread = scheduled_thread()) {
    thread->machine.stale_reads().compiler_barrier(thread->id);
  }
}

// With one thread running at a time, these have nothing to do.
void __tsan_init() {}
void __tsan_acquire(void*) {}
void __tsan_release(void*) {}
}
