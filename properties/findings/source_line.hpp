#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/members.hpp"

namespace atomverify {

struct SourceLine {
  /// Empty if unknown.
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};
ATOMVERIFY_MEMBERS(SourceLine, file, line)

/// "lib.hpp:12"; empty if the line is unknown.
std::string place_of(const SourceLine& source);

/// "`what` at file:line", or just `what` if the line is unknown.
std::string at_line(const std::string& what, const SourceLine& line);

/// Whose a source file is. The toolchain's are the C++ library, the compiler's headers, and ours.
enum class Origin : std::uint8_t { user, system, toolchain };

Origin origin_of(std::string_view path);

}  // namespace atomverify
