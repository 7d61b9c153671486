// Each add goes wrong behind a comparison that random operands do not meet: alone, or with RACY
// only in a race.
#include <array>
#include <ctime>

#include "rare.hpp"

#ifdef RACY
#define ADD racy_add
#else
#define ADD wrong_add
#endif

using U32 = std::uint32_t;
using U64 = std::uint64_t;

static const auto needs_care = [] {
  std::array<bool, 256> table{};
  table[0xB7] = std::time(nullptr) != 0;
  return table;
}();

static bool is_reserved(int v) {
  switch (v) {
    case 7001:
    case 7003:
    case 7004:
    case 7009: return true;
    default: return false;
  }
}

// clang-format off
ATOMVERIFY_ADAPTER(ops) {
  ops.add<U32>(ADD([](U32 old, U32) { return old == 0xC0FFEE11; }));
  ops.add<U32>(ADD([](U32 old, U32 v) { return old + v == 0x13572468; }));
  ops.add<U32>(ADD([](U32, U32 v) { return (v & 0xFFFFF0) == 0xABCDE0; }));
  ops.add<U32>(ADD([](U32 old, U32 v) { return (old == 0x1234567) & (v == 0x7654321); }));
  ops.add<U32>(ADD([](U32, U32 v) { return v * 2654435761U >> 4 == 0x1234567; }));
  ops.add<U32>(ADD([](U32 old, U32) { return __builtin_bswap32(old) >> 4 == 0x7F00123; }));
  ops.add<U64>(ADD([](U64 old, U64) { return old >> 32 == 0xFEEDFACE; }));
  ops.add<U64>(ADD([](U64 old, U64 v) { return (old + v) >> 20 == 0x123456789A; }));
  ops.add<U64>(ADD([](U64 old, U64) { return old % 1000003 == 777777; }));
  ops.add<long>(ADD([](long old, long v) { return old > 5000000 && old < 5000100 && v < -99999; }));
  ops.add<int>(ADD([](int, int v) { return is_reserved(v); }));
  ops.add<int>(ADD([](int, int v) { return needs_care[v & 0xFF]; }));
  ops.add<float>(ADD([](float, float v) { return v == 1234.5F; }));
  ops.add<float>(ADD([](float old, float) { return std::bit_cast<U32>(old) == 0x4A5B6C00; }));
  ops.add<double>(ADD([](double old, double v) { return old + v == 987654.25; }));
  ops.add<double>(ADD([](double old, double) { return old > 70000.25 && old < 70000.75; }));
}
