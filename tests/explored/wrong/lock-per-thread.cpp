// Each thread has a mutex of its own.
#include <mutex>

#include "../guarded.hpp"

thread_local std::mutex mutex;

struct Lock {
  void lock() { mutex.lock(); }
  void unlock() { mutex.unlock(); }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
