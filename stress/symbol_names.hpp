// The linker's names, for people.
#pragma once

#include <boost/core/demangle.hpp>
#include <cstdint>
#include <string>

namespace atomverify {

inline std::string demangled(const std::string& symbol) {
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

/// Without its namespace, class or function: "locks+8", "lock_for<std::pair<int, int> >".
inline std::string variable_name(const std::string& symbol, std::uint64_t offset) {
  const std::string name = demangled(symbol);
  std::size_t start = name.size();
  for (int depth = 0; start > 0 && (depth > 0 || name[start - 1] != ':'); --start) {
    const char each = name[start - 1];
    depth += (each == '>' || each == ']' ? 1 : 0) - (each == '<' || each == '[' ? 1 : 0);
  }
  return name.substr(start) + (offset == 0 ? "" : '+' + std::to_string(offset));
}

}  // namespace atomverify
