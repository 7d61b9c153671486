// An add that carries out of the low half mends the high half in a second step.
#include "../common.hpp"

std::uint64_t fetch_add(std::uint64_t* cell, std::uint64_t addend) {
  constexpr std::uint64_t carry = std::uint64_t{1} << 32;
  std::atomic_ref ref(*cell);
  std::uint64_t old = ref.load();
  bool carries = false;
  do {
    carries = !fixed && old % carry + addend % carry >= carry;
  } while (!ref.compare_exchange_strong(old, old + addend - (carries ? carry : 0)));
  if (carries) {
    ref += carry;
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.add<std::uint64_t>(fetch_add); }
