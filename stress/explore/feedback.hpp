// What a machine tells of the subject's branches and comparisons, by which operands are steered.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/hashing.hpp"
#include "model/value.hpp"

namespace atomverify {

/// Stands for one place in the subject's code, for the life of a worker.
using CodeSite = std::uint64_t;

struct Branch {
  /// The index of the scenario's step that got there.
  std::uint8_t step = 0;
  CodeSite site = 0;

  auto operator<=>(const Branch&) const = default;
};

struct Comparison {
  Branch where;
  /// An integer's sign does not matter.
  ValueType type{};
  Bits left = 0;
  Bits right = 0;

  bool operator==(const Comparison&) const = default;
};

struct Constant {
  ValueType type{};
  Bits bits = 0;

  bool operator==(const Constant&) const = default;
};

/// Gathers from all schedules of one scenario. A machine may tell the same thing again and again.
class Feedback {
 public:
  /// A loop can compare without end, so only the first few of each site and step are kept.
  static constexpr int comparisons_per_site = 6;

  void reach(Branch branch) {
    if (Slot* slot = slot_for(branch); slot != nullptr && !slot->reached) {
      slot->reached = true;
      branches_.push_back(branch);
    }
  }

  void compare(const Comparison& comparison) {
    Slot* slot = slot_for(comparison.where);
    if (slot == nullptr || slot->count == comparisons_per_site) {
      return;
    }
    for (std::size_t i = 0; i < slot->count; ++i) {
      if (comparisons_[slot->comparisons[i]] == comparison) {
        return;
      }
    }
    slot->comparisons[slot->count++] = static_cast<std::uint16_t>(comparisons_.size());
    comparisons_.push_back(comparison);
  }

  void clear() {
    branches_.clear();
    comparisons_.clear();
    used_ = 0;
    ++generation_;
  }

  /// Each once, in the order in which they were first told.
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  [[nodiscard]] const std::vector<Comparison>& comparisons() const { return comparisons_; }

 private:
  struct Slot {
    Branch where;
    std::uint32_t generation = 0;
    bool reached = false;
    std::uint8_t count = 0;
    std::array<std::uint16_t, comparisons_per_site> comparisons{};
  };

  static constexpr int slot_bits = 12;

  /// Null once the table is half full. It is open-addressed, since this runs in every basic block.
  Slot* slot_for(Branch where) {
    for (auto index = ((where.site << 4 ^ where.step) * golden_ratio) >> (64 - slot_bits);;
         ++index) {
      Slot& slot = slots_[index % slots_.size()];
      if (slot.generation != generation_) {
        return ++used_ > slots_.size() / 2 ? nullptr : &(slot = {where, generation_});
      }
      if (slot.where == where) {
        return &slot;
      }
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << slot_bits);
  std::size_t used_ = 0;
  std::uint32_t generation_ = 1;
  std::vector<Branch> branches_;
  std::vector<Comparison> comparisons_;
};

}  // namespace atomverify
