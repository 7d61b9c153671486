// What an adapter offers.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "atomverify/module/abi.hpp"

namespace atomverify {

/// One operation on one C++ type, from one line of the adapter.
struct Entry {
  Operation operation{};
  ValueType type{};
  Form form{};
  /// "Same type" in a contract means this name, so `long` and `long long` differ.
  std::string cxx_type;
  std::string file;
  int line = 0;
};

inline Entry entry_of(const EntryDescription& given) {
  return {given.operation, given.type, given.form, given.cxx_type, given.file, given.line};
}

using Entries = std::vector<Entry>;
using EntryIndex = std::uint16_t;

/// Pairs grow with the square of this number.
inline constexpr std::size_t max_entries = 1024;

/// Stands for a plain store by the harness to a cell next to the subject's.
inline constexpr EntryIndex bystander = std::numeric_limits<EntryIndex>::max();

/// The entries that take part in something: ascending, each once, without the bystander.
using Cast = std::vector<EntryIndex>;

}  // namespace atomverify
