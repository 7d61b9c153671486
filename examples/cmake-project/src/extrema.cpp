// The library's two faults are here: min and max take a lock, which add knows nothing of.
#include <algorithm>
#include <cstdint>
#include <mutex>

#include "mylib/atomics.hpp"

namespace mylib {

std::mutex locks[MYLIB_LOCKS];

static std::mutex& lock_for(const int* p) {
  return locks[reinterpret_cast<std::uintptr_t>(p) / sizeof(int) % MYLIB_LOCKS];
}

int fetch_min(int* p, int v) {
  const std::lock_guard<std::mutex> guard(lock_for(p));
  const int old = *p;
  *p = std::min(old, v);
  return old;
}

int fetch_max(int* p, int v) {
  const std::lock_guard<std::mutex> guard(lock_for(p));
  const int old = *p;
  *p = std::max(old, v);
  return old;
}

}  // namespace mylib
