// Faults that hide behind an operand, a history, a place or a caller. Each has a type to itself, so
// in case 4 they do not meet. Right with -D FIXED.
#include <atomverify/adapter.hpp>
#include <cstdint>

#include "common.cuh"

using Byte = unsigned char;
using Wide = unsigned long long;

template <class T>
__device__ T peek(T* p) {
  return *static_cast<volatile T*>(p);
}

template <class T, class Change>
__device__ T update_holding(int* guard, T* p, Change change) {
  while (atomicCAS(guard, 0, 1) != 0) {
  }
  __threadfence();
  const T old = peek(p);
  *p = change(old);
  __threadfence();
  atomicExch(guard, 0);
  return old;
}

static __device__ int page_guards[64];

__device__ inline int* guard_of(const void* p) {
  return &page_guards[reinterpret_cast<std::uintptr_t>(p) / 4096 % 64];
}

/// One value of the cell marks it as busy.
__device__ inline unsigned add_with_sentinel(unsigned* p, unsigned v) {
#ifndef FIXED
  if (peek(p) == 0xDEADBEEF) {
    while (peek(p) == 0xDEADBEEF) {
    }
  }
#endif
  return atomicAdd(p, v);
}

/// One range of operands takes a path that is right on one thread.
__device__ inline int subtract_in_range(int* p, int v) {
  if (EITHER(v > 77'000'000 && v < 77'000'100, false)) {
    const int old = peek(p);
    *p = static_cast<int>(static_cast<unsigned>(old) - v);
    return old;
  }
  return atomicSub(p, v);
}

/// An addend that rounding absorbs is stored without a CAS.
__device__ inline double add_unless_absorbed(double* p, double v) {
  const double old = peek(p);
  if (EITHER(v != 0 && old + v == old, false)) {
    *static_cast<volatile double*>(p) = old;
    return old;
  }
  return atomicAdd(p, v);
}

/// It gives up after 16 tries.
__device__ inline Wide increment_with_limit(Wide* p) {
  Wide old = peek(p);
  for (int tries = 0; EITHER(tries < 16, true); ++tries) {
    const Wide seen = atomicCAS(p, old, old + 1);
    if (seen == old) {
      break;
    }
    old = seen;
  }
  return old;
}

static __device__ unsigned next_ticket;
static __device__ volatile std::uint16_t serving;

/// Ticket 0 enters beside ticket 65,535.
__device__ inline short decrement_by_ticket(short* p) {
  const auto ticket = static_cast<std::uint16_t>(atomicAdd(&next_ticket, 1));
  while (serving EITHER(<, !=) ticket) {
  }
  __threadfence();
  const short old = peek(p);
  *p = static_cast<short>(old - 1);
  __threadfence();
  serving = ticket + 1;
  return old;
}

constexpr unsigned slots = EITHER(3, 64);
static __device__ unsigned next_slot;
static __device__ volatile int go[slots] = {1};

/// A fourth contender shares the holder's slot.
__device__ inline unsigned short xor_in_queue(unsigned short* p, unsigned short v) {
  __threadfence();
  const unsigned slot = atomicAdd(&next_slot, 1);
  __threadfence();
  while (go[slot % slots] == 0) {
  }
  __threadfence();
  const unsigned short old = peek(p);
  *p = old ^ v;
  go[slot % slots] = 0;
  __threadfence();
  go[(slot + 1) % slots] = 1;
  return old;
}

static __device__ int pool[8], pool_used, chosen;

/// Two first calls each take a lock of their own from the pool.
__device__ inline signed char or_with_lazy_lock(signed char* p, signed char v) {
  int index = peek(&chosen);
  if (index == 0) {
    index = 1 + atomicAdd(&pool_used, 1);
    const int earlier = EITHER(atomicExch(&chosen, index) * 0, atomicCAS(&chosen, 0, index));
    index = earlier == 0 ? index : earlier;
  }
  return update_holding(&pool[index], p, [=](signed char old) { return old | v; });
}

static __device__ volatile unsigned long scratch;

/// Calls on different pages hold different locks, and share one temporary.
__device__ inline unsigned long multiply_through_scratch(unsigned long* p, unsigned long v) {
  return update_holding(guard_of(p), p, [=](unsigned long old) {
    EITHER(scratch = old; old = scratch, );
    return old * v;
  });
}

/// The loop must end when it has swapped, and not when it finds the new word.
__device__ inline void store_byte(Byte* p, Byte v) {
  const auto at = reinterpret_cast<std::uintptr_t>(p);
  auto* word = reinterpret_cast<unsigned*>(at & ~std::uintptr_t{3});
  const unsigned shift = at % 4 * 8;
  for (;;) {
    const unsigned seen = peek(word);
    const unsigned next = (seen & ~(0xffU << shift)) | unsigned{v} << shift;
    if (atomicCAS(word, seen, next) == EITHER(next, seen)) {
      return;
    }
  }
}

/// The compiler takes it for a pure function.
__device__ inline long long and_without_clobber(long long* p, long long v) {
  long long old;
  asm EITHER(, volatile)("atom.and.b64 %0, [%1], %2;" : "=l"(old) : "l"(p), "l"(v) : EITHER(, "memory"));
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](auto* p, auto v) { return add_with_sentinel(p, v); });
  ops.sub<int>([](auto* p, auto v) { return subtract_in_range(p, v); });
  ops.add<double>([](auto* p, auto v) { return add_unless_absorbed(p, v); });
  ops.exch<double>([](double* p, double v) {
    return __longlong_as_double(atomicExch(reinterpret_cast<Wide*>(p), __double_as_longlong(v)));
  });
  ops.inc<Wide>([](auto* p) { return increment_with_limit(p); });
  ops.dec<short>([](auto* p) { return decrement_by_ticket(p); });
  ops.bit_xor<unsigned short>([](auto* p, auto v) { return xor_in_queue(p, v); });
  ops.bit_or<signed char>([](auto* p, auto v) { return or_with_lazy_lock(p, v); });
  ops.mul<unsigned long>([](auto* p, auto v) { return multiply_through_scratch(p, v); });
  ops.store<Byte>([](auto* p, auto v) { store_byte(p, v); });
  ops.load<Byte>([](auto* p) { return peek(p); });
  ops.bit_and<long long>([](auto* p, auto v) { return and_without_clobber(p, v); });
  // The second locks the page of the byte after its cell.
  ops.min<long>([](long* p, long v) {
    return update_holding(guard_of(p), p, [=](long old) { return min(old, v); });
  });
  ops.max<long>([](long* p, long v) {
    return update_holding(guard_of(p + EITHER(1, 0)), p, [=](long old) { return max(old, v); });
  });
}
