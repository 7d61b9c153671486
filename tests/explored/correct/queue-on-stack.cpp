// A queue lock with a node on the caller's stack.
#include <atomverify/adapter.hpp>

#include "../queue_lock.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    Node node;
    enqueue(node);
    const int old = *p;
    *p = old + v;
    dequeue(node);
    return old;
  });
}
