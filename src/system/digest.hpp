#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace atomverify {

/// Tells texts apart. It is no defence against someone who wants two to collide.
inline std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

}  // namespace atomverify
