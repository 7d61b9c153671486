// A thread of the subject's own does every operation, and the caller waits for its reply.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <functional>
#include <mutex>
#include <thread>

std::mutex callers;
std::atomic<const std::function<void()>*> request;

void wait_until(bool asked) {
  while ((request != nullptr) != asked) {
    std::this_thread::yield();
  }
}

ATOMVERIFY_SETUP {
  std::thread([] {
    for (;; request = nullptr) {
      wait_until(true);
      (*request)();
    }
  }).detach();
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, unsigned, long, unsigned long>([](auto* p, auto v) {
    const std::scoped_lock lock(callers);
    auto old = v;
    const std::function<void()> task = [&] { old = *p, *p += v; };
    request = &task;
    wait_until(false);
    return old;
  });
}
