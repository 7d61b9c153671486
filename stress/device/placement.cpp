#include "device/placement.hpp"

#include <algorithm>

#include "backend.hpp"

namespace atomverify {

Placement widest_placement(Memory memory, Scope scope) {
  if (scope == Scope::system) {
    return Placement::against_host;
  }
  return is_one_block(memory, scope) ? Placement::across_warps : Placement::across_workgroups;
}

SlotLayout::SlotLayout(DeviceShape shape, Placement placement, unsigned width)
    : shape_(shape),
      placement_(placement),
      width_(width),
      workgroups_(shape.workgroups),
      slots_per_workgroup_(shape.workgroup_size) {
  const unsigned warps = shape.workgroup_size / shape.warp_size;
  switch (placement) {
    case Placement::in_warp: slots_per_workgroup_ = shape.warp_size / width * warps; break;
    case Placement::across_warps: slots_per_workgroup_ = warps / width * shape.warp_size; break;
    case Placement::across_workgroups:
      workgroups_ = std::max(shape.workgroups / width, 1U) * width;
      break;
    // One host thread can keep up with only one instance.
    case Placement::against_host: workgroups_ = std::max(width - 1, 1U); break;
  }
  capacity_ = slots_per_workgroup_ *
              (placement == Placement::across_workgroups ? workgroups_ / width : workgroups_);
  capacity_ = placement == Placement::against_host ? 1 : capacity_;
}

unsigned SlotLayout::thread(unsigned slot, unsigned rank) const {
  const unsigned workgroup = slot / slots_per_workgroup_;
  const unsigned within = slot % slots_per_workgroup_;
  const unsigned warp = shape_.warp_size;
  switch (placement_) {
    case Placement::in_warp: {
      const unsigned per_warp = warp / width_;
      return workgroup * shape_.workgroup_size + within / per_warp * warp +
             within % per_warp * width_ + rank;
    }
    case Placement::across_warps:
      return workgroup * shape_.workgroup_size + (within / warp * width_ + rank) * warp +
             within % warp;
    case Placement::across_workgroups:
      return (workgroup + rank * (workgroups_ / width_)) * shape_.workgroup_size + within;
    case Placement::against_host: break;
  }
  return rank * shape_.workgroup_size;
}

}  // namespace atomverify
