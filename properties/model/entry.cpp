#include "model/entry.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/algorithm/string/replace.hpp>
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

Custom custom_of(const UserDefinition& definition) {
  const TypeLayout& layout = definition.layout;
  // As for std::atomic_ref, a struct that has the size of a machine word is aligned like one.
  const bool is_word = std::has_single_bit(layout.size) && layout.size <= sizeof(Bits);
  return {.operation_name = user_name(definition.operation_name),
          .type_name = user_name(definition.type_name),
          .fields = {layout.fields, layout.fields + layout.field_count},
          .meaning = definition.meaning,
          .size = static_cast<std::uint8_t>(layout.size),
          .alignment = static_cast<std::uint8_t>(is_word ? layout.size : layout.alignment),
          .is_struct = layout.is_struct,
          .is_padded = has_padding(layout),
          .is_coded = is_coded(layout),
          .element_size = definition.element_size};
}

/// "int*" of "... [with T = int*]" or "... [T = int *]".
std::string pointer_name(std::string_view signature) {
  constexpr std::string_view lead = "T = ";
  signature.remove_prefix(std::min(signature.find(lead) + lead.size(), signature.size()));
  signature.remove_suffix(signature.ends_with(']') ? 1 : 0);
  return boost::replace_all_copy(std::string(signature), " *", "*");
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
    entry.custom = custom_of(*definition);
    if (!definition->layout.is_struct && definition->layout.fields[0].kind == FieldKind::pointer) {
      entry.cxx_type = pointer_name(given.cxx_type);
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
