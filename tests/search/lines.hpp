// A correct library with lines that no call reaches. Each comment says what a pass is to list.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdio>
#include <mutex>

inline std::atomic<bool> tracing;
inline std::atomic<int> traced;
inline std::mutex guard;

[[gnu::noinline]] static void trace(const char* what) {  // never
  traced += std::puts(what);                             // never
}  // never

inline void listed_by_no_entry() { traced = 0; }

template <class T>
T add(T* p, T v) {
  std::lock_guard lock(guard);
  if (tracing) {
    trace("add");  // never
    ++traced;      // never
  }
  if constexpr (sizeof(T) == 2) {
    traced = 2;
  }
  const T old = *p;
  if (std::is_floating_point_v<T> && std::fpclassify(float(v)) == FP_SUBNORMAL) {
    traced = 3;  // alone
  }
  // clang-format off
  if (tracing) traced = 4;  // partly
  // clang-format on
  *p = old + v;
  return old;
}

inline unsigned exchange(unsigned* p, unsigned v) {
  std::atomic_ref cell(*p);
  unsigned old = cell.load();
  while (!cell.compare_exchange_strong(old, v)) {
    ++traced;
  }
  if (old == 0x51DE51DE) {
    --traced;
  }
  return old;
}
