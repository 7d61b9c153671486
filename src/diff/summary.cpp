#include "diff/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace atomverify::diff {

std::string entries_text(const Entries& entries) {
  std::map<std::string, Names> types_by_operation;
  for (const Entry& entry : entries) {
    types_by_operation[entry.operation].insert(entry.type);
  }
  std::map<Names, Names> operations_by_types;
  for (const auto& [operation, types] : types_by_operation) {
    operations_by_types[types].insert(operation);
  }
  Names parts;
  for (const auto& [types, operations] : operations_by_types) {
    parts.insert(fmt::format("{} on {}", fmt::join(operations, ", "), fmt::join(types, ", ")));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string ResultSummary::title() const {
  return fmt::format("{} on {}{}", subject, backend,
                     memory.empty() ? "" : " (" + memory + " memory)");
}

bool ResultSummary::covers(const std::string& engine, const Entry& entry) const {
  const auto lacks = [&](const std::string& name) {
    const auto found = not_covered.find(name);
    return found != not_covered.end() && found->second.contains(entry);
  };
  return !lacks(engine) && !lacks(every_engine);
}

}  // namespace atomverify::diff
