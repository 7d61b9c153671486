#pragma once

#include <cstdint>

namespace atomverify {

/// 2^64 over the golden ratio. The high bits of a product with it depend on all bits of the factor.
inline constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

}  // namespace atomverify
