// verify --adapter examples/launcher.cpp --backend threads
// A made-up library whose atomics need a context that exists only inside its own kernels. Its add
// is a hardware atomic, and its max takes the lock of the context's team.
#include <algorithm>
#include <atomverify/adapter.hpp>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace lib {

struct Context {
  int index;
  std::mutex& team_lock;
};

template <class Kernel>
void launch(int workers, Kernel kernel) {
  std::mutex team_lock;
  std::vector<std::thread> threads;
  threads.reserve(workers);
  for (int index = 0; index < workers; ++index) {
    threads.emplace_back([&, index] { kernel(Context{index, team_lock}); });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

inline int atomic_add(const Context&, int* p, int v) {
  return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
}

inline int atomic_max(const Context& context, int* p, int v) {
  const std::lock_guard<std::mutex> guard(context.team_lock);
  return std::exchange(*p, std::max(*p, v));
}

}  // namespace lib

ATOMVERIFY_LAUNCHER(lib::Context, workers, body) {
  lib::launch(workers, [&](const lib::Context& context) { body(context, context.index); });
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](const auto& context, int* p, int v) { return lib::atomic_add(context, p, v); });
  ops.max<int>([](const auto& context, int* p, int v) { return lib::atomic_max(context, p, v); });
}
