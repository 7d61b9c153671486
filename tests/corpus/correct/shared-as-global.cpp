// Only a pointer into global memory goes to the instruction for global memory.
#include "../address_spaces.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    return is_shared(p) ? atomicAdd(p, v) : add_in_global_memory(p, v);
  });
}
