// Each operation is wrong in a way of its own, even on one thread.
#include <cstring>

#include "structs.hpp"

ATOMVERIFY_ADAPTER(ops) {
  // 16 bytes for 12.
  ops.store<Point>([](Point* p, Point v) {
    char wide[16] = {};
    std::memcpy(wide, &v, sizeof v);
    std::memcpy(static_cast<void*>(p), wide, sizeof wide);
  });
  // The last byte is left out.
  ops.exch<Line>([](Line* p, Line v) { std::memcpy(p, &v, sizeof v - 1); });
  // One field is not compared.
  ops.cas<Point>([](Point* p, Point expected, Point desired) {
    const bool same = p->x == expected.x && p->count == expected.count;
    *p = same ? desired : *p;
    return same;
  });
  // Bytes for elements.
  ops.sub<int*>([](int** p, std::ptrdiff_t count) { return __atomic_fetch_sub(p, count, 0); });
  // It leaves a 2.
  ops.add<bool>([](bool* p, bool v) { __atomic_fetch_add(reinterpret_cast<char*>(p), v, 0); });
  // It needs an alignment that the type does not have.
  ops.load<Node>([](Node* p) {
    if (reinterpret_cast<std::uintptr_t>(p) % 16 != 0) {
      __builtin_trap();
    }
    return *p;
  });
}
