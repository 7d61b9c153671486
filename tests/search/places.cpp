// Operations that are right at most addresses, or while all calls are on one cell.
#include "common.hpp"

template <int unit, class T>
std::mutex& lock_for(const T* cell) {
  static std::mutex table[64];
  return table[address_of(cell) / unit % 64];
}

/// Picks its lock by the address after or before the cell.
template <int unit, int astray, class T>
T exchange_astray(T* cell, T value) {
  const std::lock_guard held(lock_for<unit>(fixed ? cell : cell + astray));
  return std::exchange(*cell, value);
}

/// The locks are by page, but all pages have one variable for the old value.
std::int64_t add_through_scratch(std::int64_t* cell, std::int64_t addend) {
  static volatile std::int64_t common;
  volatile std::int64_t own = 0;
  volatile std::int64_t& old = fixed ? own : common;
  const std::lock_guard held(lock_for<4096>(cell));
  old = plain_add(cell, addend);
  return old;
}

/// A slot that is held for another cell is taken to be free.
std::uint64_t add_in_tagged_slot(std::uint64_t* cell, std::uint64_t addend) {
  static std::atomic<void*> slots[61];
  std::atomic<void*>& slot = slots[address_of(cell) / 8 % 61];
  for (void* seen = nullptr; !slot.compare_exchange_strong(seen, cell);) {
    seen = fixed || seen == cell ? nullptr : seen;
  }
  const std::uint64_t old = plain_add(cell, addend);
  slot = nullptr;
  return old;
}

/// Reads a word from the byte on, which may reach into the next page.
std::uint8_t load_by_word(std::uint8_t* cell) {
  const auto from = fixed ? address_of(cell) / 4 * 4 : address_of(cell);
  const std::uint32_t word = __atomic_load_n(reinterpret_cast<std::uint32_t*>(from), 0);
  return static_cast<std::uint8_t>(word >> (address_of(cell) - from) * 8);
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::int32_t>([](auto* p, auto v) { return add_under(lock_for<4096>(p), p, v); });
  ops.exch<std::int32_t>([](auto* p, auto v) { return exchange_astray<4096, 1>(p, v); });
  ops.add<std::uint32_t>([](auto* p, auto v) { return add_under(lock_for<4096>(p), p, v); });
  ops.exch<std::uint32_t>([](auto* p, auto v) { return exchange_astray<4096, -1>(p, v); });
  ops.add<std::int64_t>(add_through_scratch);
  ops.add<std::uint64_t>(add_in_tagged_slot);
  ops.load<std::uint8_t>(load_by_word);
}
