// What an adapter offers.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atomverify/module/abi.hpp"
#include "model/members.hpp"

namespace atomverify {

ATOMVERIFY_MEMBERS(Field, type, kind, offset)

/// Of applying a meaning.
enum class Cost : std::uint8_t { call, kernel_launch };

/// What is to know of an entry on a bool, a pointer or a struct, or of one that the adapter
/// defined.
struct Custom {
  /// Empty if built in.
  std::string operation_name;
  std::string type_name;
  /// In the order of their addresses. A type that is no struct is its own one field.
  std::vector<Field> fields;
  /// Only in the process that has loaded the module.
  UserMeaning meaning{};
  Cost cost{};
  std::uint8_t size = 0;
  /// Its addresses are the multiples of this.
  std::uint8_t alignment = 0;
  bool is_struct = false;
  bool is_padded = false;
  /// See model/codes.hpp.
  bool is_coded = false;
  /// For an add or a sub on a pointer, the size of what it points to. Otherwise 0.
  std::uint64_t element_size = 0;

  [[nodiscard]] bool is_bool() const {
    return !is_struct && fields.front().kind == FieldKind::boolean;
  }
};
ATOMVERIFY_MEMBERS(Custom, operation_name, type_name, fields, meaning, cost, size, alignment,
                   is_struct, is_padded, is_coded, element_size)

/// One operation on one C++ type, from one line of the adapter.
struct Entry {
  Operation operation{};
  /// For a bool, a pointer or a struct, the unsigned integer that holds it or its code.
  ValueType type{};
  Form form{};
  /// "Same type" in a contract means this name, so `long` and `long long` differ.
  std::string cxx_type;
  std::string file;
  int line = 0;
  std::optional<Custom> custom;
  /// All lanes of a warp must make the call together.
  bool whole_warp = false;
  MemoryOrder order = MemoryOrder::relaxed;
  /// One of the orders of an `every_order` line after the first, which stands for them in pairs.
  bool further_order = false;

  [[nodiscard]] bool is_fence() const { return operation == Operation::fence; }
  /// Whether the cases' engines take it. The others are left to the tests of claimed orders.
  [[nodiscard]] bool forms_pairs() const { return !is_fence() && !further_order; }
  [[nodiscard]] bool is_coded() const { return custom && custom->is_coded; }
  [[nodiscard]] bool has_user_type() const { return custom && !custom->type_name.empty(); }
};
ATOMVERIFY_MEMBERS(Entry, operation, type, form, cxx_type, file, line, custom, whole_warp, order,
                   further_order)

Entry entry_of(const EntryDescription& given);

using Entries = std::vector<Entry>;
using EntryIndex = std::uint16_t;

/// Pairs grow with the square of this number.
inline constexpr std::size_t max_entries = 1024;

/// Stands for a plain store by the harness to a cell next to the subject's.
inline constexpr EntryIndex bystander = std::numeric_limits<EntryIndex>::max();

/// The entries that take part in something: ascending, each once, without the bystander.
using EntrySet = std::vector<EntryIndex>;

/// The name of an operation or a type. The built-in ones sort first, in their usual order.
struct Label {
  std::size_t rank = 0;
  std::string name;

  auto operator<=>(const Label&) const = default;
};

inline const std::string& name_of(const Label& label) { return label.name; }

Label operation_label(const Entry& entry);
Label type_label(const Entry& entry);

std::set<Label> labels_of(const Entries& entries, const EntrySet& entry_set,
                          Label (*label)(const Entry&));

/// "Same operation" in a contract means the same name.
bool same_operation(const Entry& first, const Entry& second);

}  // namespace atomverify
