// One access or fence to a call, in every order, so that a scenario is a litmus test. Then correct
// relaxed code that starts with a plain read.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <cstdint>

ATOMVERIFY_ADAPTER(ops) {
  using std::atomic_ref;
  using Word = std::uint32_t;
  constexpr auto each = atomverify::every_order;
  ops.load<Word>([](auto* p, auto order) { return atomic_ref(*p).load(order()); }, each);
  ops.store<Word>([](auto* p, auto v, auto order) { atomic_ref(*p).store(v, order()); }, each);
  ops.add<Word>([](auto* p, auto v, auto order) { return atomic_ref(*p).fetch_add(v, order()); },
                each);
  ops.cas<Word>(
      [](auto* p, auto expected, auto desired, auto order) {
        atomic_ref(*p).compare_exchange_strong(expected, desired, order());
        return expected;
      },
      each);
  ops.fence([](auto order) { std::atomic_thread_fence(order()); }, each);

  ops.max<std::uint8_t, std::uint16_t, std::uint64_t>([](auto* p, auto v) {
    auto old = *p;
    while (old < v && !atomic_ref(*p).compare_exchange_strong(old, v, std::memory_order_relaxed)) {
    }
    return old;
  });
}
