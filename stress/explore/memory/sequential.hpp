// The process's own memory, which holds the newest write to each byte. weak.hpp says when a read
// may take an older one.
#pragma once

#include <algorithm>
#include <cstring>

#include "explore/memory/location.hpp"
#include "model/codes.hpp"
#include "model/hashing.hpp"

namespace atomverify {

inline Location location_of(const volatile void* address, std::size_t size) {
  return {reinterpret_cast<std::uintptr_t>(address), static_cast<std::uint32_t>(size)};
}

inline char* bytes_at(Location location) {
  return reinterpret_cast<char*>(location.address);  // NOLINT(performance-no-int-to-ptr)
}

/// What a read would take now; of more than 16 bytes, their code, or failing that a digest.
inline Bits newest(Location location) {
  const auto read = [&](auto word) -> Bits {
    std::memcpy(&word, bytes_at(location), sizeof(word));
    return word;
  };
  switch (location.size) {
    case 1: return read(std::uint8_t{});
    case 2: return read(std::uint16_t{});
    case 4: return read(std::uint32_t{});
    case 8: return read(std::uint64_t{});
    default: break;
  }
  const bool is_wide = location.size > sizeof(Bits);
  if (is_wide && location.size <= max_type_size && !table_is_crowded()) {
    return code_of(bytes_at(location), location.size);
  }
  Bits digest = 0;
  for (std::size_t at = 0; at < location.size; at += sizeof(Bits)) {
    Bits part = 0;
    std::memcpy(&part, bytes_at(location) + at, std::min(location.size - at, sizeof(Bits)));
    digest = digest * golden_ratio + part;
  }
  return is_wide ? digest | Bits{1} << 127 : digest;
}

/// Puts back what `newest` gave, unless that was a digest.
inline void restore(Location location, Bits value) {
  if (location.size <= sizeof(Bits)) {
    std::memcpy(bytes_at(location), &value, location.size);
  } else if (code_at(value, 1) == 0) {
    std::memcpy(bytes_at(location), bytes_of(code_at(value, 0)).data(), location.size);
  }
}

/// Bytes that a choice depends on, or changes.
struct Footprint {
  Location location;
  bool writes = false;

  /// Whether the order of the two matters.
  [[nodiscard]] bool conflicts_with(Footprint other) const {
    return (writes || other.writes) && location.overlaps(other.location);
  }
};

}  // namespace atomverify
