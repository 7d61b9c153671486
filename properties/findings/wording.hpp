// Numbers and lists, for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.hpp"

namespace atomverify {

/// 1,204
std::string grouped(std::uint64_t number);

/// "1 pair", "1,204 pairs"
std::string counted(std::uint64_t number, std::string_view noun);

template <class Range>
std::string list_names(const Range& values, std::string_view separator = ", ") {
  std::string text;
  for (const auto& value : values) {
    text.append(text.empty() ? "" : separator).append(name_of(value));
  }
  return text;
}

/// "a", "a and b", "a, b and c"
std::string in_words(const std::vector<std::string>& items, std::string_view last = "and");

}  // namespace atomverify
