// Takes its locks in opposite orders, but one side lets go after more spins than exploration
// follows; with CLOCK, after longer than confirmation waits.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <chrono>
#include <utility>

std::atomic<bool> first, second;

bool take(std::atomic<bool>& lock, long spins) {
#ifdef CLOCK
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  const auto gives_up = [&] { return spins > 0 && std::chrono::steady_clock::now() > end; };
#else
  const auto gives_up = [&] { return --spins == 0; };
#endif
  while (lock.exchange(true)) {
    if (gives_up()) {
      return false;
    }
  }
  return true;
}

int release_with(int result) {
  first = false;
  second = false;
  return result;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    for (take(first, -1); !take(second, 50'000); take(first, -1)) {
      first = false;
    }
    return release_with(std::exchange(*p, *p + v));
  });
  ops.exch<int>([](int* p, int v) {
    take(second, -1);
    take(first, -1);
    return release_with(std::exchange(*p, v));
  });
}
