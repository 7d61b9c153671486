// Lists add and exch, each as plain code under a lock.
#pragma once

#include <atomverify/adapter.hpp>

template <class Lock>
void list_under(atomverify::Operations& ops, Lock* lock) {
  const auto update = [lock](int* p, auto next) {
    lock->lock();
    const int old = *p;
    *p = next(old);
    lock->unlock();
    return old;
  };
  ops.add<int>([=](int* p, int v) { return update(p, [=](int old) { return old + v; }); });
  ops.exch<int>([=](int* p, int v) { return update(p, [=](int) { return v; }); });
}
