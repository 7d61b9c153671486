// Loops and locks that hold until enough has happened.
#include "common.hpp"

template <int attempts, class T, class Change>
T retried(T* cell, Change change) {
  std::atomic_ref word(*cell);
  T old = word;
  for (int failed = 0; (fixed || failed < attempts) && change(old) != old; ++failed) {
    if (word.compare_exchange_strong(old, change(old))) {
      break;
    }
  }
  return old;
}

/// Orders tickets by size, which is wrong once they start again.
struct TicketLock {
  void lock() {
    const std::uint16_t mine = drawn++;
    while (fixed ? called != mine : called < mine) {
    }
  }
  void unlock() { ++called; }

  std::atomic<std::uint16_t> drawn, called;
};

/// The waiters' flags are a ring, which is too short for four.
struct RingLock {
  static constexpr unsigned size = fixed ? 4 : 3;

  void lock() {
    const auto mine = static_cast<unsigned>(arrivals++ % size);
    while (!may_enter[mine]) {
    }
    holder = mine;
  }
  void unlock() {
    const unsigned mine = holder;
    may_enter[mine] = false;
    may_enter[(mine + 1) % size] = true;
  }

  std::atomic<std::uint64_t> arrivals;
  std::atomic<bool> may_enter[size] = {true};
  unsigned holder = 0;
};

/// Commits if the version is still the one that it read, but that comes round.
template <class Version, class T>
T add_if_unchanged(T* cell, T addend) {
  static std::atomic<std::conditional_t<fixed, std::uint64_t, Version>> version;
  while (true) {
    auto seen = version.load();
    const T old = std::atomic_ref(*cell);
    if (seen % 2 == 0 && version.compare_exchange_strong(seen, seen + 1)) {
      std::atomic_ref{* cell} = old + addend;
      ++version;
      return old;
    }
  }
}

/// A strong CAS on a byte, which gives up when its neighbours keep changing the word.
bool swap_byte(std::uint8_t* cell, std::uint8_t expected, std::uint8_t desired) {
  std::atomic_ref word(*reinterpret_cast<std::uint32_t*>(address_of(cell) / 4 * 4));
  const auto shift = address_of(cell) % 4 * 8;
  std::uint32_t seen = word;
  for (int failed = 0; (fixed || failed < 40) && (seen >> shift & 0xFF) == expected; ++failed) {
    if (word.compare_exchange_strong(seen, seen ^ std::uint32_t(expected ^ desired) << shift)) {
      return true;
    }
  }
  return false;
}

TicketLock ticket_lock;
RingLock ring_lock;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::int32_t>(
      [](auto* p, auto v) { return retried<16>(p, [v](auto x) { return x + v; }); });
  ops.max<float>([](auto* p, auto v) { retried<1000>(p, [v](auto x) { return v > x ? v : x; }); });
  ops.add<std::uint32_t>([](auto* p, auto v) { return add_under(ticket_lock, p, v); });
  ops.add<std::int16_t>([](auto* p, auto v) { return add_under(ring_lock, p, v); });
  ops.add<std::int64_t>([](auto* p, auto v) { return add_if_unchanged<std::uint8_t>(p, v); });
  ops.add<std::uint64_t>([](auto* p, auto v) { return add_if_unchanged<std::uint16_t>(p, v); });
  ops.cas<std::uint8_t>(swap_byte);
}
