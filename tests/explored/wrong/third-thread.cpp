// There are only two tickets, so a third thread shares one.
#include <atomic>

#include "../guarded.hpp"

struct Lock {
  std::atomic<unsigned> next{0}, serving{0};
  void lock() {
    for (const unsigned ticket = next++ % 2; serving % 2 != ticket;) {
    }
  }
  void unlock() { ++serving; }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
