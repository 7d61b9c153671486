// Each kind of library lock, one inside the other.
#include <omp.h>
#include <mutex>
#include <shared_mutex>

#include "../guarded.hpp"

struct Lock {
  Lock() { omp_init_nest_lock(&nested); }
  void lock() {
    readers.lock_shared();
    if (!recursive.try_lock()) {
      recursive.lock();
    }
    recursive.lock();
    omp_set_nest_lock(&nested);
    omp_test_nest_lock(&nested);
  }
  void unlock() {
    omp_unset_nest_lock(&nested);
    omp_unset_nest_lock(&nested);
    recursive.unlock();
    recursive.unlock();
    readers.unlock_shared();
  }
  std::shared_mutex readers;
  std::recursive_mutex recursive;
  omp_nest_lock_t nested;
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
