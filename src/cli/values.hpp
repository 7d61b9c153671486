// Reads option values as people type them. Each function throws Error, naming the valid choices.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "engines/plan.hpp"
#include "findings/notation.hpp"
#include "findings/wording.hpp"
#include "system/errors.hpp"

namespace atomverify {

/// In lower case, without surrounding space.
std::string normalised(const std::string& text);

/// The normalised items of comma lists.
std::vector<std::string> items_of(const std::vector<std::string>& lists);

template <Named Enum>
Enum parse_name(std::string_view what, const std::string& text,
                std::string_view more_choices = "") {
  if (const auto value = named<Enum>(normalised(text))) {
    return *value;
  }
  throw Error("unknown {} '{}'; choose from: {}{}", what, text, list_names(all_of<Enum>()),
              more_choices);
}

/// Names of `Enum`, or `all`; each value once, in the order typed.
template <Named Enum>
std::vector<Enum> parse_names(std::string_view what, const std::vector<std::string>& lists) {
  const std::vector<std::string> items = items_of(lists);
  std::vector<Enum> values;
  for (const std::string& item : items) {
    if (item == "all") {
      continue;
    }
    const auto value = parse_name<Enum>(what, item, ", all");
    if (std::ranges::find(values, value) == values.end()) {
      values.push_back(value);
    }
  }
  return std::ranges::find(items, "all") == items.end() ? values : all_of<Enum>();
}

/// "500ms", "5s", "2m", "1h", or a number of seconds.
Seconds parse_duration(std::string_view option, const std::string& text);

/// "sm_90", "gfx90a".
std::string parse_architecture(const std::string& text);

std::uint64_t parse_number(std::string_view option, const std::string& text, std::uint64_t least,
                           std::uint64_t most);

/// "I/N", or "auto" for this process's place in a Slurm job array, under mpirun or srun, or both.
Shard parse_shard(const std::string& text);

/// Its I, if it has one, even where `parse_shard` refuses it.
std::optional<std::string> shard_number(const std::string& text);

}  // namespace atomverify
