// A ticket lock, which also counts its spins.
#include <atomic>

#include "../guarded.hpp"

struct Lock {
  std::atomic<unsigned> next{0}, serving{0};
  void lock() {
    static thread_local volatile unsigned spins;
    for (const unsigned ticket = next++; serving != ticket;) {
      spins = spins + 1;
    }
  }
  void unlock() { ++serving; }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
