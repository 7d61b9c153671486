// Takes its locks in opposite orders, but one side lets go of the first whenever the second is
// taken.
#include <atomverify/adapter.hpp>
#include <mutex>
#include <utility>

std::mutex first, second;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    for (first.lock(); !second.try_lock(); first.lock()) {
      first.unlock();
    }
    const std::scoped_lock both(std::adopt_lock, first, second);
    return std::exchange(*p, *p + v);
  });
  ops.exch<int>([](int* p, int v) {
    const std::scoped_lock outer(second);
    const std::scoped_lock inner(first);
    return std::exchange(*p, v);
  });
}
