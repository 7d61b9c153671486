// Gives each distinct value a number, counting from 0.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "model/hashing.hpp"

namespace atomverify::ptx {

using Id = std::uint32_t;

class Hasher {
 public:
  void add(std::uint64_t word) {
    hash_ = (hash_ ^ word) * golden_ratio;
    hash_ ^= hash_ >> 32;
  }
  void add_wide(__uint128_t bits) {
    add(static_cast<std::uint64_t>(bits));
    add(static_cast<std::uint64_t>(bits >> 64));
  }
  [[nodiscard]] std::uint32_t hash() const { return static_cast<std::uint32_t>(hash_); }

 private:
  std::uint64_t hash_ = 1;
};

/// Values are compared whole, so two that share a hash are never taken for one.
template <class Value>
class Interner {
 public:
  Id intern(const Value& value, const Hasher& hasher) {
    Slot* slot = find(hasher.hash(), [&](Id id) { return values_[id] == value; });
    if (slot->id != vacant) {
      return slot->id;
    }
    *slot = {hasher.hash(), size()};
    values_.push_back(value);
    if (2 * values_.size() > slots_.size()) {
      grow();
    }
    return size() - 1;
  }

  /// The reference stays valid.
  const Value& operator[](Id id) const { return values_[id]; }
  [[nodiscard]] Id size() const { return static_cast<Id>(values_.size()); }

 private:
  static constexpr Id vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    Id id = vacant;
  };

  template <class Matches>
  Slot* find(std::uint32_t hash, Matches matches) {
    for (std::size_t i = hash;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.id == vacant || (slot.hash == hash && matches(slot.id))) {
        return &slot;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(4 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.id != vacant) {
        *find(slot.hash, [](Id) { return false; }) = slot;
      }
    }
  }

  std::deque<Value> values_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace atomverify::ptx
