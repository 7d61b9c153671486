#include "findings/source_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace atomverify {

std::string place_of(const SourceLine& source) {
  return source.file.empty() ? "" : fmt::format("{}:{}", source.file, source.line);
}

std::string at_line(const std::string& what, const SourceLine& line) {
  return line.file.empty() ? what : what + " at " + place_of(line);
}

Origin origin_of(std::string_view path) {
  const auto holds = [&](const char* part) { return path.find(part) != std::string_view::npos; };
  if (std::ranges::any_of(
          std::array{"/include/c++/", "-linux-gnu/c++/", "/lib/gcc/", "/lib/clang/",
                     "atomverify/module/", "atomverify/emulation/", "atomverify/device/",
                     "atomverify/gpu/", "<built-in>", "/bin/../targets/", "/cuda/bin/../include/"},
          holds)) {
    return Origin::toolchain;
  }
  return holds("/usr/include/") ? Origin::system : Origin::user;
}

}  // namespace atomverify
