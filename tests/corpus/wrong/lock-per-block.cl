// The lock belongs to one work-group, so it does not keep other work-groups out.
// Seen in alpaka 222.
#include <atomverify/adapter.clh>

// An adapter cannot initialise local memory, so any other value means free.
#define HELD 0x48454c44
#define LOCK_COUNT 251

// Only a kernel may declare local memory. PoCL gives all groups one copy of a called kernel's, so
// each group picks its own lock.
__kernel void locked_add(volatile __global uint* p, uint v) {
  volatile __local int locks[LOCK_COUNT];
  volatile __local int* lock = &locks[get_group_id(0) % LOCK_COUNT];
  // Volatile keeps the compiler from moving the locked part behind the loop.
  for (volatile bool done = false; !done;) {
    if (atomic_xchg(lock, HELD) != HELD) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      *p += v;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(lock, 0);
      done = true;
    }
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_VOID(ops, add, uint, locked_add(p, v));
}
