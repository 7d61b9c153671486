// The flag that says "set up" is raised before the table of locks is cleared.
// Seen in MPICH PR 5960.
#include "../common.hpp"

enum State { fresh, setting_up, ready };
std::atomic<State> state;
SpinLock table[32];

long fetch_add(long* cell, long addend) {
  if (State seen = fresh; state.compare_exchange_strong(seen, setting_up)) {
    for (SpinLock& lock : table) {
      lock.unlock();
    }
    state = ready;
  }
  while (fixed && state != ready) {
  }
  return add_under(table[address_of(cell) / 16 % 32], cell, addend);
}

ATOMVERIFY_ADAPTER(ops) { ops.add<long>(fetch_add); }
