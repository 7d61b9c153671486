// Correct: every way to copy a struct under one lock. With -D STRAY, store takes another.
#include <cstring>
#include <mutex>
#include <utility>

#include "structs.hpp"

static std::mutex guard;
#ifdef STRAY
static std::mutex store_guard;
#else
static std::mutex& store_guard = guard;
#endif

/// Neither side of these copies is on the stack.
template <class T>
T exchange_through_globals(T* p, T v) {
  static T in, out;
  const std::lock_guard lock(guard);
  in = v;
  asm volatile("" ::: "memory");
  out = *p;
  asm volatile("" ::: "memory");
  *p = in;
  asm volatile("" ::: "memory");
  return out;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.exch<Structs>([](auto* p, auto v) {
    const std::lock_guard lock(guard);
    return std::exchange(*p, v);
  });
  ops.exch<Point, Line>([](auto* p, auto v) { return exchange_through_globals(p, v); });
  ops.load<Structs>([](auto* p) {
    const std::lock_guard lock(guard);
    return *p;
  });
  ops.store<Structs>([](auto* p, auto v) {
    const std::lock_guard lock(store_guard);
    std::memcpy(p, &v, sizeof v);
  });
  ops.cas<Rgb, Point, Line>([](auto* p, auto expected, auto desired) {
    const std::lock_guard lock(guard);
    const bool same = std::memcmp(p, &expected, sizeof expected) == 0;
    return atomverify::cas_result{same, same ? std::exchange(*p, desired) : *p};
  });
  ops.define<Point>(
      "move",
      [](Point* p, Point by) {
        const std::lock_guard lock(guard);
        *p = moved(*p, by);
      },
      moved);
}
