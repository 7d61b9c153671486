// Where on a device the threads of a scenario go.
#pragma once

#include <cstdint>

#include "atomverify/device/abi.hpp"

namespace atomverify {

enum class Placement : std::uint8_t { in_warp, across_warps, across_workgroups, against_host };

/// The farthest apart that the contenders may be. Only catches there are evidence.
Placement widest_placement(Memory memory, Scope scope);

/// Divides a launch into slots, each for an instance of `width` threads.
class SlotLayout {
 public:
  SlotLayout(DeviceShape shape, Placement placement, unsigned width);

  [[nodiscard]] unsigned workgroups() const { return workgroups_; }
  /// How many slots there are.
  [[nodiscard]] unsigned capacity() const { return capacity_; }

  /// The index, within the launch, of the slot's thread of that rank. Consecutive slots have
  /// neighbouring threads.
  [[nodiscard]] unsigned thread(unsigned slot, unsigned rank) const;

 private:
  DeviceShape shape_;
  Placement placement_;
  unsigned width_;
  unsigned workgroups_;
  unsigned slots_per_workgroup_;
  unsigned capacity_;
};

}  // namespace atomverify
