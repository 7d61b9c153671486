// Each thread has a slot by its OpenMP number, and the lowest that wants the lock wins.
#include <omp.h>
#include <atomic>
#include <vector>

#include "../guarded.hpp"

struct Lock {
  std::vector<std::atomic<bool>> wants = std::vector<std::atomic<bool>>(omp_get_max_threads());
  void lock() {
    const int self = omp_get_thread_num();
    do {
      wants[self] = false;
      while (is_wanted(0, self)) {
      }
      wants[self] = true;
    } while (is_wanted(0, self));
    for (int other = self + 1; other < static_cast<int>(wants.size()); ++other) {
      while (wants[other]) {
      }
    }
  }
  void unlock() { wants[omp_get_thread_num()] = false; }
  bool is_wanted(int from, int to) const {
    while (from < to && !wants[from]) {
      ++from;
    }
    return from < to;
  }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
