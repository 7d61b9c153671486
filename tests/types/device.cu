// Structs under a lock, bools, pointers and meanings, for a GPU. With -D STRAY, exch takes no lock,
// and add on bool is a plain read and write that combines with "and".
#include <optional>

#include "structs.hpp"

__device__ int lock_word;

template <class T, class Next>
__device__ T update(T* p, Next next) {
  while (atomicCAS(&lock_word, 0, 1) != 0) {
  }
  __threadfence();
  const T old = *p;
  *p = next(old);
  __threadfence();
  atomicExch(&lock_word, 0);
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.define<Point>(
      "move", [](Point* p, Point by) { return update(p, [=](Point old) { return moved(old, by); }); },
      moved);
  ops.exch<Point, Gapped, Line>([](auto* p, auto v) {
#ifdef STRAY
    const auto old = *p;
    *p = v;
    return old;
#else
    return update(p, [=](auto) { return v; });
#endif
  });
  ops.add<bool>([](bool* p, bool v) {
#ifdef STRAY
    *p = *p && v;
#else
    const auto at = reinterpret_cast<std::uintptr_t>(p);
    atomicOr(reinterpret_cast<unsigned*>(at & ~std::uintptr_t{3}), unsigned{v} << at % 4 * 8);
#endif
  });
  ops.sub<Point*>([](Point** p, std::ptrdiff_t count) {
    return reinterpret_cast<Point*>(
        atomicAdd(reinterpret_cast<unsigned long long*>(p), 0ULL - count * sizeof(Point)));
  });
  ops.define<unsigned>(
      "add_twice", [](unsigned* p, unsigned v) { return atomicAdd(p, 2 * v); },
      [](unsigned old, unsigned v) { return std::optional<unsigned>(old + 2 * v); });
}
