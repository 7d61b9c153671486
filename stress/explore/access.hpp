// What a thread is about to do to memory, and what came of it.
#pragma once

#include <algorithm>
#include <cstring>

#include "findings/interleaving.hpp"

namespace atomverify {

enum class LockMode : std::uint8_t { no_lock, exclusive, recursive, shared };

struct Access {
  /// The value that an atomic access leaves, from the old one and its operands.
  using Effect = Bits (*)(Bits old, Bits a, Bits b);

  AccessKind action{};
  /// A weak CAS, or a lock that is only tried.
  bool may_fail = false;
  LockMode mode{};
  std::uint32_t size = 0;
  /// For a lock, that of its `LockState`.
  const void* address = nullptr;
  /// The return address of the hook.
  const void* code = nullptr;
  /// Tells apart the ways of reaching `code`.
  std::uintptr_t callers = 0;
  Effect effect = nullptr;
  Operands operands;

  [[nodiscard]] bool is_lock() const { return mode != LockMode::no_lock; }
  [[nodiscard]] bool is_plain() const {
    return action == AccessKind::read || action == AccessKind::write;
  }
  [[nodiscard]] bool only_reads() const {
    return action == AccessKind::read || action == AccessKind::load;
  }

  [[nodiscard]] bool overlaps(const void* other, std::size_t other_size) const {
    const auto own = reinterpret_cast<std::uintptr_t>(address);
    const auto start = reinterpret_cast<std::uintptr_t>(other);
    return own < start + other_size && start < own + size;
  }
  [[nodiscard]] bool overlaps(const Access& other) const {
    return overlaps(other.address, other.size);
  }

  /// The same instruction, reached the same way, on the same address.
  [[nodiscard]] bool repeats(const Access& other) const {
    return code == other.code && address == other.address && callers == other.callers;
  }

  /// What the bytes hold now; of more than 16, a digest.
  [[nodiscard]] Bits peek() const {
    switch (size) {
      case 1: return peek_as<std::uint8_t>();
      case 2: return peek_as<std::uint16_t>();
      case 4: return peek_as<std::uint32_t>();
      case 8: return peek_as<std::uint64_t>();
      default: break;
    }
    Bits digest = 0;
    for (std::size_t at = 0; at < size; at += sizeof(Bits)) {
      Bits part = 0;
      std::memcpy(&part, static_cast<const char*>(address) + at, std::min(size - at, sizeof(Bits)));
      digest = digest * 0x9E3779B97F4A7C15 + part;
    }
    return digest;
  }

  /// Whether it may change memory if it happens now. A CAS that would fail is a read.
  [[nodiscard]] bool would_write() const {
    if (effect == nullptr) {
      return !only_reads();
    }
    const Bits old = peek();
    return effect(old, operands.a, operands.b) != old;
  }

 private:
  template <class Word>
  [[nodiscard]] Word peek_as() const {
    Word word;
    std::memcpy(&word, address, sizeof(Word));
    return word;
  }
};

/// An access that has happened.
struct Visit {
  Access access;
  Bits before = 0;
  Bits after = 0;
  std::uint8_t step = 0;
  bool spurious = false;
  /// For a spin: how many accesses it stands for.
  std::uint64_t repeats = 0;
};

using Trace = std::vector<Visit>;

}  // namespace atomverify
