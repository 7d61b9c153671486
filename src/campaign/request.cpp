#include "campaign/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <set>

#include "findings/wording.hpp"

namespace atomverify {
namespace {

/// Commas and spaces part the items of a filter, so an underscore stands for those of a name.
std::string as_typed(const Label& label) {
  std::string name = label.name;
  std::ranges::replace_if(name, [](char each) { return each == ',' || each == ' '; }, '_');
  return name;
}

bool passes(const std::vector<std::string>& filter, const Label& label) {
  return filter.empty() || std::ranges::any_of(filter, [&](const std::string& name) {
           return boost::iequals(name, as_typed(label));
         });
}

template <Named Enum>
void require_known(std::string_view what, const std::vector<std::string>& filter,
                   const Entries& entries, Label (*label)(const Entry&)) {
  std::set<Label> choices;
  for (const Enum value : all_of<Enum>()) {
    choices.insert({static_cast<std::size_t>(value), std::string(name_of(value))});
  }
  std::ranges::transform(entries, std::inserter(choices, choices.end()), label);
  for (const std::string& name : filter) {
    if (std::ranges::none_of(choices,
                             [&](const Label& choice) { return passes({name}, choice); })) {
      throw NothingToTest("unknown {} '{}'; choose from: {}, all", what, name,
                          filter_for(choices, ", "));
    }
  }
}

std::string offer_of(const Entries& entries) {
  std::map<Label, std::set<Label>> offered;
  for (const Entry& entry : entries) {
    offered[operation_label(entry)].insert(type_label(entry));
  }
  std::string text;
  for (const auto& [operation, types] : offered) {
    text += fmt::format("\n  {:<9} {}", name_of(operation), list_names(types, " "));
  }
  return text;
}

}  // namespace

std::vector<Configuration> Request::configurations() const {
  std::vector<Configuration> all;
  for (const Backend backend : backends) {
    for (const Subject& subject : subjects) {
      if (!suits(subject, backend)) {
        continue;
      }
      for (const Memory memory : any_memory && backend->has_device_memory()
                                     ? backend->memories
                                     : std::vector{device.memory}) {
        const Scope scope = memory == Memory::shared ? Scope::block : device.scope;
        all.push_back({backend, subject, {device.name, memory, scope}, architecture_for(backend)});
      }
    }
  }
  return all;
}

std::vector<Engine> Request::engines_on(Backend backend) const {
  std::vector<Engine> chosen = engines.empty() ? all_of<Engine>() : engines;
  std::erase_if(chosen, [&](Engine each) {
    return engines.empty() && !descriptor_of(each).is_default_on(backend);
  });
  if (fail_on_race && std::ranges::count(chosen, Engine::tsan) == 0) {
    chosen.push_back(Engine::tsan);
  }
  std::erase_if(chosen, [&](Engine each) { return !descriptor_of(each).runs_on(backend); });
  return chosen;
}

std::string filter_for(const std::set<Label>& labels, std::string_view separator) {
  std::vector<std::string> names;
  std::ranges::transform(labels, std::back_inserter(names), as_typed);
  return fmt::format("{}", fmt::join(names, separator));
}

void require_known_names(const Entries& entries, const Request& request) {
  require_known<Operation>("operation", request.operations, entries, operation_label);
  require_known<ValueType>("type", request.types, entries, type_label);
}

std::vector<EntryIndex> select_entries(const Entries& entries, const Request& request) {
  require_known_names(entries, request);
  if (entries.empty()) {
    throw NothingToTest("nothing is left to test: the adapter lists no operation");
  }
  std::vector<EntryIndex> selected;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (passes(request.operations, operation_label(entries[i])) &&
        (entries[i].is_fence() || passes(request.types, type_label(entries[i])))) {
      selected.push_back(static_cast<EntryIndex>(i));
    }
  }
  if (selected.empty()) {
    throw NothingToTest(
        "nothing is left to test after{}{}; the subject offers:{}",
        request.operations.empty() ? ""
                                   : fmt::format(" --ops {}", fmt::join(request.operations, ",")),
        request.types.empty() ? "" : fmt::format(" --types {}", fmt::join(request.types, ",")),
        offer_of(entries));
  }
  return selected;
}

std::vector<std::string> unmatched_filters(const Entries& entries,
                                           const std::vector<EntryIndex>& selected,
                                           const Request& request) {
  std::vector<std::string> names;
  const auto check = [&](const std::vector<std::string>& filter, Label (*label)(const Entry&)) {
    std::ranges::copy_if(filter, std::back_inserter(names), [&](const std::string& wanted) {
      return std::ranges::none_of(
          selected, [&](EntryIndex i) { return passes({wanted}, label(entries[i])); });
    });
  };
  check(request.operations, operation_label);
  check(request.types, type_label);
  return names;
}

}  // namespace atomverify
