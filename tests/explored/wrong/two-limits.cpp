// One loop waits for ever for some operands, and barges in after 20 tries for others.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <utility>

std::atomic<bool> taken;

[[gnu::noipa]] void take(long tries) {
  while (taken.exchange(true) && --tries != 0) {
  }
}

[[gnu::noipa]] long limit_for(unsigned operand) { return operand <= 9 ? -1 : 20; }

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    take(limit_for(v));
    const unsigned old = std::exchange(*p, *p + v);
    taken = false;
    return old;
  });
}
