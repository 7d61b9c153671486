// Both halves of a ticket lock share a word, and the ticket carries into the turn at its wrap.
// Seen in WiredTiger PR 2090.
#include "../common.hpp"

struct TicketLock {
  static constexpr int ticket_shift = fixed ? 16 : 0;
  static constexpr int turn_shift = 16 - ticket_shift;

  void lock() {
    const std::uint32_t mine = word.fetch_add(1U << ticket_shift) >> ticket_shift & 0xFFFF;
    while ((word >> turn_shift & 0xFFFF) != mine) {
    }
  }
  void unlock() {
    constexpr std::uint32_t mask = 0xFFFFU << turn_shift;
    for (std::uint32_t old = word;
         !word.compare_exchange_strong(old, (old & ~mask) | ((old + (1U << turn_shift)) & mask));) {
    }
  }

  std::atomic<std::uint32_t> word;
} guard;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* cell, int addend) { return add_under(guard, cell, addend); });
}
