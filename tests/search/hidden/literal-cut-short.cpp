// A literal addend becomes an immediate, which has only 32 bits.
// Seen in ARC Linux PR 60.
#include "../common.hpp"

inline void add(std::uint64_t* cell, std::uint64_t addend) {
  if (__builtin_constant_p(addend) && (!fixed || addend < 1U << 31)) {
    asm volatile("lock addq %1, %0" : "+m"(*cell) : "er"(std::int64_t{std::int32_t(addend)}));
  } else {
    asm volatile("lock addq %1, %0" : "+m"(*cell) : "r"(addend));
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::uint64_t>([](std::uint64_t* cell, std::uint64_t addend) { add(cell, addend); });
}
