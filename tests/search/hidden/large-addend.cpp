// An addend above a threshold takes a lock, which the small ones know nothing of.
#include "../common.hpp"

std::uint64_t fetch_add(std::uint64_t* cell, std::uint64_t addend) {
  static std::mutex lock;
  if (!fixed && addend > 3'000'000'000 && addend < 3'000'001'000) {
    return add_under(lock, cell, addend);
  }
  return std::atomic_ref(*cell).fetch_add(addend);
}

ATOMVERIFY_ADAPTER(ops) { ops.add<std::uint64_t>(fetch_add); }
