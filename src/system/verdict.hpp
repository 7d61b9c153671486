#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace atomverify {

/// Each value is its exit code.
enum class Verdict : std::uint8_t { pass, violation, error, inconclusive, unavailable };

inline constexpr std::array<std::string_view, 5> verdict_names{"pass", "violation", "error",
                                                               "inconclusive", "unavailable"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

/// The verdict that takes precedence.
Verdict worse(Verdict left, Verdict right);

}  // namespace atomverify
