// The lock belongs to the address, so every block takes the same one.
#include "../device_lock.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    int* lock = lock_of_address(p);
    unsigned old = 0;
    // Volatile keeps the compiler from moving the locked part behind the loop.
    for (volatile bool done = false; !done;) {
      done = try_locked_add(lock, p, v, old);
    }
    return old;
  });
}
