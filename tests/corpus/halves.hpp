// A 128-bit cell as two 64-bit words.
#pragma once

#include "host.hpp"

inline std::uint64_t low(u128 value) { return static_cast<std::uint64_t>(value); }
inline std::uint64_t high(u128 value) { return static_cast<std::uint64_t>(value >> 64); }
inline u128 join(std::uint64_t low, std::uint64_t high) { return u128{high} << 64 | low; }

/// The low half comes first.
inline std::uint64_t* halves(u128* p) { return reinterpret_cast<std::uint64_t*>(p); }

/// Stands for an instruction that takes its operands in pairs of registers, on any CPU.
inline u128 cas_pair(u128* p, std::uint64_t expected_low, std::uint64_t expected_high,
                     std::uint64_t desired_low, std::uint64_t desired_high) {
  return locked_cas(p, join(expected_low, expected_high), join(desired_low, desired_high));
}
