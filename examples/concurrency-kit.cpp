// Concurrency Kit, from Debian's libck-dev. A C library names a function for each type:
//   verify --adapter examples/concurrency-kit.cpp
#include <ck_pr.h>

#include <atomverify/adapter.hpp>

#define LIST_WIDTH(T, bits)                                             \
  ops.add<T>([](T* p, T v) { return ck_pr_faa_##bits(p, v); });         \
  ops.add<T>([](T* p, T v) { ck_pr_add_##bits(p, v); });                \
  ops.sub<T>([](T* p, T v) { ck_pr_sub_##bits(p, v); });                \
  ops.inc<T>([](T* p) { ck_pr_inc_##bits(p); });                        \
  ops.dec<T>([](T* p) { ck_pr_dec_##bits(p); });                        \
  ops.bit_and<T>([](T* p, T v) { ck_pr_and_##bits(p, v); });            \
  ops.bit_or<T>([](T* p, T v) { ck_pr_or_##bits(p, v); });              \
  ops.bit_xor<T>([](T* p, T v) { ck_pr_xor_##bits(p, v); });            \
  ops.exch<T>([](T* p, T v) { return ck_pr_fas_##bits(p, v); });        \
  ops.cas<T>([](T* p, T e, T d) { return ck_pr_cas_##bits(p, e, d); }); \
  ops.load<T>([](T* p) { return ck_pr_load_##bits(p); });               \
  ops.store<T>([](T* p, T v) { ck_pr_store_##bits(p, v); })

ATOMVERIFY_ADAPTER(ops) {
  LIST_WIDTH(std::uint8_t, 8);
  LIST_WIDTH(std::uint16_t, 16);
  LIST_WIDTH(std::uint32_t, 32);
  LIST_WIDTH(std::uint64_t, 64);
}
