// Every form, and one entry that is wrong, in the module that `--backend cuda` runs on a card.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned, unsigned long long>([](auto* p, auto v) { return atomicAdd(p, v); });
  ops.bit_xor<unsigned char>([](auto* p, auto v) {
    const auto at = reinterpret_cast<std::uintptr_t>(p);
    atomicXor(reinterpret_cast<unsigned*>(p - at % 4), unsigned{v} << at % 4 * 8);
  });
  ops.cas<unsigned>([](auto* p, auto e, auto d) {
    const unsigned seen = atomicCAS(p, e, d);
    return atomverify::cas_result{seen == e, seen};
  });
  ops.sub<int>([](auto* p, auto v) { return atomicSub(p, v) - v; });
  ops.exch<__uint128_t>([](auto* p, auto v) {
    asm volatile(
        "{ .reg .b128 t; mov.b128 t, {%0, %1}; atom.exch.b128 t, [%2], t; mov.b128 {%0, %1}, t; }"
        : "+l"(reinterpret_cast<std::uint64_t*>(&v)[0]),
          "+l"(reinterpret_cast<std::uint64_t*>(&v)[1])
        : "l"(p)
        : "memory");
    return v;
  });
}
