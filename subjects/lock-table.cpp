// A mutex picked by hashing address / sizeof(T), so two sizes at one address take different ones.
// The pattern is known from alpaka.
#include <array>
#include <atomverify/adapter.hpp>
#include <mutex>

#include "common.hpp"

using namespace subjects;

std::array<std::mutex, 16> mutexes;

template <class T>
std::mutex& mutex_for(T* p) {
  return mutexes[reinterpret_cast<std::uintptr_t>(p) / sizeof(T) % mutexes.size()];
}

template <class T, class Next>
T update(T* p, T v, Next next) {
  const std::scoped_lock lock(mutex_for(p));
  return update_plainly(p, v, next);
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>([](auto* p, auto v) { return update(p, v, sum); });
  ops.sub<Words>([](auto* p, auto v) { return update(p, v, difference); });
  ops.min<Words>([](auto* p, auto v) { return update(p, v, smaller); });
  ops.max<Words>([](auto* p, auto v) { return update(p, v, larger); });
  ops.exch<Words>([](auto* p, auto v) { return update(p, v, replaced); });
  ops.cas<Words>([](auto* p, auto expected, auto desired) {
    const std::scoped_lock lock(mutex_for(p));
    return cas_plainly(p, expected, desired);
  });
}
