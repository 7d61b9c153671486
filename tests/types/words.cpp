// Correct: bools and pointers, and a struct that libatomic guards.
#include <atomic>

#include "structs.hpp"

using Pointers = atomverify::types<int*, const Point*>;

ATOMVERIFY_ADAPTER(ops) {
  ops.exch<bool, Pointers, void*>([](auto* p, auto v) { return std::atomic_ref(*p).exchange(v); });
  ops.load<bool, Pointers>([](auto* p) { return std::atomic_ref(*p).load(); });
  ops.cas<bool, Pointers>([](auto* p, auto expected, auto desired) {
    std::atomic_ref(*p).compare_exchange_strong(expected, desired);
    return expected;
  });
  ops.cas<bool>([](bool* p, bool expected, bool desired) {
    return std::atomic_ref(*p).compare_exchange_strong(expected, desired);
  });
  ops.add<Pointers>([](auto* p, auto count) { return std::atomic_ref(*p).fetch_add(count); });
  ops.sub<Pointers>([](auto* p, auto count) { return std::atomic_ref(*p) -= count; },
                    atomverify::returns_new);
  ops.add<bool>(
      [](bool* p, bool v) { return __atomic_fetch_or(reinterpret_cast<char*>(p), v, 0); });

  ops.exch<Line>([](Line* p, Line v) { return std::atomic_ref(*p).exchange(v); });
  ops.load<Line>([](Line* p) { return std::atomic_ref(*p).load(); });
  ops.store<Line>([](Line* p, Line v) { std::atomic_ref(*p).store(v); });
  ops.cas<Line>([](Line* p, Line expected, Line desired) {
    return std::atomic_ref(*p).compare_exchange_strong(expected, desired);
  });
}
