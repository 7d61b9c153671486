// Float and 64-bit operations by CAS loops that compare integers, so NaN cannot hang them.
// The patterns are known from Celeritas, CV-CUDA and FluidX3D.
#include <atomverify/adapter.hpp>
#include <type_traits>

#include "native.hpp"

using namespace subjects;

template <class T, class Next>
ATOMVERIFY_FUNCTION T update(T& cell, Next next) {
  using Word = std::conditional_t<sizeof(T) == 4, unsigned, u64>;
  auto* word = reinterpret_cast<Word*>(&cell);
  Word seen = native_load(word);
  Word assumed;
  do {
    assumed = seen;
    seen = native_cas(word, assumed, bit_cast<Word>(next(bit_cast<T>(assumed))));
  } while (seen != assumed);
  return bit_cast<T>(seen);
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<double>(
      [](double* p, double v) { return update(*p, [v](double old) { return old + v; }); });
  ops.max<u64>(
      [](u64* p, u64 v) { return update(*p, [v](u64 old) { return v > old ? v : old; }); });
  ops.min<float>(
      [](float* p, float v) { update(*p, [v](float old) { return v < old ? v : old; }); });
  ops.max<float>(
      [](float* p, float v) { update(*p, [v](float old) { return v > old ? v : old; }); });
  ops.add<float>([](float* p, float v) { update(*p, [v](float old) { return old + v; }); });
  ops.exch<u64, float>([](auto* p, auto v) { return native_exch(p, v); });
  ops.cas<u64>([](u64* p, u64 expected, u64 desired) { return native_cas(p, expected, desired); });
}
