// A store of half a word takes finding the new word for success, and so goes round once more after
// it has swapped. It is right with -D FIXED.
#include <atomverify/adapter.hpp>
#include <cstdint>

__device__ void store_half(unsigned short* cell, unsigned short value) {
  const auto address = reinterpret_cast<std::uintptr_t>(cell);
  auto* word = reinterpret_cast<unsigned*>(address / 4 * 4);
  const unsigned shift = address % 4 * 8;
  unsigned before, after, found;
  do {
    before = *static_cast<volatile unsigned*>(word);
    after = (before & ~(0xFFFFU << shift)) | unsigned{value} << shift;
    found = atomicCAS(word, before, after);
#ifdef FIXED
  } while (found != before);
#else
  } while (found != after);
#endif
}

ATOMVERIFY_ADAPTER(ops) {
  ops.store<unsigned short>([](auto* p, auto v) { store_half(p, v); });
  ops.load<unsigned short>(
      [](auto* p) -> unsigned short { return *static_cast<volatile unsigned short*>(p); });
}
