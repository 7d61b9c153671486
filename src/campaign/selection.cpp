#include "campaign/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/notation.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

template <class T>
bool passes(const std::vector<T>& filter, T value) {
  return filter.empty() || std::ranges::find(filter, value) != filter.end();
}

std::string offer_of(const Entries& entries) {
  std::map<Operation, std::set<ValueType>> offered;
  for (const Entry& entry : entries) {
    offered[entry.operation].insert(entry.type);
  }
  std::string text;
  for (const auto& [operation, types] : offered) {
    text += fmt::format("\n  {:<9} {}", name_of(operation), list_names(types, " "));
  }
  return text;
}

}  // namespace

std::vector<EntryIndex> select_entries(const Entries& entries, const Request& request) {
  if (entries.empty()) {
    throw Error("nothing is left to test: the adapter lists no operation");
  }
  std::vector<EntryIndex> selected;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (passes(request.operations, entries[i].operation) &&
        passes(request.types, entries[i].type)) {
      selected.push_back(static_cast<EntryIndex>(i));
    }
  }
  if (selected.empty()) {
    throw Error("nothing is left to test after{}{}; the subject offers:{}",
                request.operations.empty() ? "" : " --ops " + list_names(request.operations, ","),
                request.types.empty() ? "" : " --types " + list_names(request.types, ","),
                offer_of(entries));
  }
  return selected;
}

std::vector<std::string_view> unmatched_filters(const Entries& entries,
                                                const std::vector<EntryIndex>& selected,
                                                const Request& request) {
  std::vector<std::string_view> names;
  const auto check = [&](const auto& filter, auto member) {
    for (const auto wanted : filter) {
      if (std::ranges::none_of(selected,
                               [&](EntryIndex i) { return entries[i].*member == wanted; })) {
        names.push_back(name_of(wanted));
      }
    }
  };
  check(request.operations, &Entry::operation);
  check(request.types, &Entry::type);
  return names;
}

}  // namespace atomverify
