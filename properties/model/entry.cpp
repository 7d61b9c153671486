#include "model/entry.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "model/names.hpp"

namespace atomverify {
namespace {

template <Named Enum>
Label label_for(Enum built_in, const std::string& user_name) {
  if (user_name.empty()) {
    return {static_cast<std::size_t>(built_in), std::string(name_of(built_in))};
  }
  const std::optional<Enum> namesake = named<Enum>(user_name);
  return {namesake ? static_cast<std::size_t>(*namesake) : Naming<Enum>::names.size(), user_name};
}

std::string user_name(const char* given) {
  if (given != nullptr && *given == '\0') {
    throw std::invalid_argument("an operation or type that the adapter defines needs a name");
  }
  return given == nullptr ? "" : given;
}

}  // namespace

Entry entry_of(const EntryDescription& given) {
  Entry entry{given.operation, given.type, given.form, given.cxx_type, given.file, given.line};
  entry.whole_warp = given.whole_warp;
  entry.order = given.order;
  entry.further_order = given.further_order;
  // Only an OpenCL adapter gets this far with one.
  if (!is_valid_for(entry.operation, entry.order)) {
    throw std::invalid_argument(fmt::format("{}:{}: a {} cannot be {}", entry.file, entry.line,
                                            name_of(entry.operation), name_of(entry.order)));
  }
  if (entry.is_fence()) {
    entry.cxx_type = "void";
  }
  if (const UserDefinition* definition = given.definition) {
    entry.custom = {user_name(definition->operation_name),
                    user_name(definition->type_name),
                    {definition->fields, definition->fields + definition->field_count},
                    definition->meaning};
    if (entry.custom->fields.empty()) {
      entry.custom->fields = {entry.type};
    }
  }
  return entry;
}

Label operation_label(const Entry& entry) {
  if (entry.is_fence()) {
    return label_for(entry.operation, "fence");
  }
  return label_for(entry.operation, entry.custom ? entry.custom->operation_name : "");
}

Label type_label(const Entry& entry) {
  if (entry.is_fence()) {
    return label_for(entry.type, entry.cxx_type);
  }
  return label_for(entry.type, entry.custom ? entry.custom->type_name : "");
}

bool same_operation(const Entry& first, const Entry& second) {
  return first.custom || second.custom ? operation_label(first) == operation_label(second)
                                       : first.operation == second.operation;
}

std::set<Label> labels_of(const Entries& entries, const EntrySet& entry_set,
                          Label (*label)(const Entry&)) {
  std::set<Label> labels;
  for (const EntryIndex index : entry_set) {
    labels.insert(label(entries.at(index)));
  }
  return labels;
}

}  // namespace atomverify
