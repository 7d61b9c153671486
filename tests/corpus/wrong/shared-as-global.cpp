// A pointer into a block's shared memory is treated as global.
// Seen in Kokkos 4582.
// Where such an add lands is a property of hardware, which address_spaces.hpp models.
#include "../address_spaces.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) { return add_in_global_memory(p, v); });
}
