// Where on a device the threads of a scenario go.
#pragma once

#include <cstdint>

#include "atomverify/device/abi.hpp"

namespace atomverify {

enum class Placement : std::uint8_t { in_warp, across_warps, across_groups, against_host };

/// The farthest apart that the contenders may be. Only catches there are evidence.
Placement widest_placement(Memory memory, Scope scope);

/// Seats parties of `width` threads in one launch.
class Seating {
 public:
  Seating(DeviceShape shape, Placement placement, unsigned width);

  [[nodiscard]] unsigned groups() const { return groups_; }
  /// How many parties fit.
  [[nodiscard]] unsigned capacity() const { return capacity_; }

  /// The index, within the launch, of the thread that plays `member` of party `party`. Consecutive
  /// parties have neighbouring threads.
  [[nodiscard]] unsigned lane(unsigned party, unsigned member) const;

 private:
  DeviceShape shape_;
  Placement placement_;
  unsigned width_;
  unsigned groups_;
  unsigned parties_per_group_;
  unsigned capacity_;
};

}  // namespace atomverify
