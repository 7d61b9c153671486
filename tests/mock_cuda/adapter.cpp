// Every form, and one entry that is wrong.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned, unsigned long>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
  ops.bit_xor<unsigned char>([](auto* p, auto v) { __atomic_fetch_xor(p, v, 0); });
  ops.cas<unsigned>([](auto* p, auto e, auto d) {
    return atomverify::cas_result{__atomic_compare_exchange_n(p, &e, d, false, 0, 0), e};
  });
  ops.sub<int>([](auto* p, auto v) { return __atomic_sub_fetch(p, v, 0); });
  ops.exch<__uint128_t>([](auto* p, auto v) { return __atomic_exchange_n(p, v, 0); });
}
