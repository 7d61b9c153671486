// The lock belongs to one block, so it does not keep other blocks out.
// Seen in alpaka 222.
#include "../device_lock.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    int* lock = &locks[blockIdx.x % lock_count];
    unsigned old = 0;
    // Volatile keeps the compiler from moving the locked part behind the loop.
    for (volatile bool done = false; !done;) {
      done = try_locked_add(lock, p, v, old);
    }
    return old;
  });
}
