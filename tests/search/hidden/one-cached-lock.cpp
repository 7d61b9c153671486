// All threads remember the lock that was taken last in one variable, and release that one.
#include "../common.hpp"

SpinLock table[97];
std::atomic<SpinLock*> taken_last;

long fetch_add(long* cell, long addend) {
  SpinLock& lock = table[address_of(cell) / 4096 % 97];
  lock.lock();
  taken_last = &lock;
  const long old = plain_add(cell, addend);
  (fixed ? &lock : taken_last.load())->unlock();
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.add<long>(fetch_add); }
