#include "device/placement.hpp"

#include <algorithm>

namespace atomverify {

Placement widest_placement(Memory memory, Scope scope) {
  if (scope == Scope::system) {
    return Placement::against_host;
  }
  return memory == Memory::shared || scope == Scope::block ? Placement::across_warps
                                                           : Placement::across_groups;
}

Seating::Seating(DeviceShape shape, Placement placement, unsigned width)
    : shape_(shape),
      placement_(placement),
      width_(width),
      groups_(shape.groups),
      parties_per_group_(shape.group_size) {
  const unsigned warps = shape.group_size / shape.warp_size;
  switch (placement) {
    case Placement::in_warp: parties_per_group_ = shape.warp_size / width * warps; break;
    case Placement::across_warps: parties_per_group_ = warps / width * shape.warp_size; break;
    case Placement::across_groups: groups_ = std::max(shape.groups / width, 1U) * width; break;
    // One host thread can keep up with only one party.
    case Placement::against_host: groups_ = std::max(width - 1, 1U); break;
  }
  capacity_ =
      parties_per_group_ * (placement == Placement::across_groups ? groups_ / width : groups_);
  capacity_ = placement == Placement::against_host ? 1 : capacity_;
}

unsigned Seating::lane(unsigned party, unsigned member) const {
  const unsigned group = party / parties_per_group_;
  const unsigned seat = party % parties_per_group_;
  const unsigned warp = shape_.warp_size;
  switch (placement_) {
    case Placement::in_warp: {
      const unsigned per_warp = warp / width_;
      return group * shape_.group_size + seat / per_warp * warp + seat % per_warp * width_ + member;
    }
    case Placement::across_warps:
      return group * shape_.group_size + (seat / warp * width_ + member) * warp + seat % warp;
    case Placement::across_groups:
      return (group + member * (groups_ / width_)) * shape_.group_size + seat;
    case Placement::against_host: break;
  }
  return member * shape_.group_size;
}

}  // namespace atomverify
