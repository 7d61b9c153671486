// A queue lock with a node for each thread.

#include "../guarded.hpp"

#include "../queue_lock.hpp"

thread_local Node own;

struct Lock {
  void lock() { enqueue(own); }
  void unlock() { dequeue(own); }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
