#include "ptx/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>

namespace atomverify::ptx {
namespace {

/// The largest that a system may have.
constexpr Word page_size = 1 << 16;

void unmap(const Allocation& allocation) {
  const Word offset = allocation.address % 4096;
  munmap(bytes_at(allocation.address - offset), offset + allocation.size + 1);
}

}  // namespace

Memory::~Memory() {
  for (const auto& [address, allocation] : allocations_) {
    if (!is_in_window(address, shared_window)) {
      unmap(allocation);
    }
  }
}

Word Memory::allocate(Allocation wanted) {
  if (wanted.size > max_global_bytes - global_bytes_) {
    return 0;
  }
  const Word length = wanted.address + wanted.size + 1;
  void* start = mmap(bytes_at(next_global_), length, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) {
    return 0;
  }
  next_global_ += aligned_up(length, page_size) + page_size;
  global_bytes_ += wanted.size;
  wanted.address += reinterpret_cast<Word>(start);
  allocations_[wanted.address] = wanted;
  // A variable starts as zeros.
  if (wanted.name.empty()) {
    std::memset(bytes_at(wanted.address), fresh_byte, wanted.size);
  }
  return wanted.address;
}

bool Memory::release(Word address) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || !found->second.name.empty()) {
    return false;
  }
  unmap(found->second);
  global_bytes_ -= found->second.size;
  allocations_.erase(found);
  return true;
}

Word Memory::allocate_shared(Word size, Word alignment, std::string_view name) {
  // The gap makes an overrun a fault.
  const Word offset = aligned_up(shared_end_ + 16, std::max<Word>(alignment, 16));
  if (offset + size > dynamic_shared_start) {
    throw BadPtx(fmt::format("the shared variables of all kernels have more than {} MiB",
                             dynamic_shared_start >> 20));
  }
  shared_end_ = offset + size;
  allocations_[shared_window + offset] = {shared_window + offset, size, false, name};
  return shared_window + offset;
}

const Allocation* Memory::find(Word address, Word size) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) {
    return nullptr;
  }
  const Allocation& allocation = std::prev(after)->second;
  const bool holds =
      size <= allocation.size && address - allocation.address <= allocation.size - size;
  return holds ? &allocation : nullptr;
}

}  // namespace atomverify::ptx
