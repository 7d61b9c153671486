// How values, steps and scenarios are written for people.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/contract.hpp"

namespace atomverify {

/// Of some bytes of a struct: "field 2", "fields 1-2", or "bytes 4..7" if they cut through one.
std::string part_name(const Custom& custom, Cell part);

/// Writes the parts of one scenario. If all its steps share one cell and type, values are plain
/// numbers. If not, steps carry their type and offset, and memory is shown as bytes.
class Notation {
 public:
  /// `final` widens the memory shown to the bytes that changed.
  Notation(const Entries& entries, const Scenario& scenario,
           std::optional<Bits> final = std::nullopt);

  [[nodiscard]] std::string memory(Bits block) const;
  /// Empty if `memory` needs no explaining.
  [[nodiscard]] std::string memory_legend() const;
  /// "cas", "add.i8@3"
  [[nodiscard]] std::string name(const Step& step) const;
  /// "cas(0, 5)"
  [[nodiscard]] std::string call(const Step& step) const;
  /// "0", "true"; empty for a void step.
  [[nodiscard]] std::string reply(const Step& step, const Reply& reply) const;
  /// "cas(0, 5) -> 0"
  [[nodiscard]] std::string call(const Step& step, const Reply& given) const;
  [[nodiscard]] std::string value(ValueType type, Bits bits) const;
  /// What some bytes of a coded struct hold, given as their code.
  [[nodiscard]] std::string part(Cell part, Bits code) const;
  /// Of the step's type. The bystander's data in a litmus test is a number, whatever the subject's.
  [[nodiscard]] std::string value_of(const Step& step, Bits bits) const;

 private:
  void show_structs(const Scenario& scenario, std::optional<Bits> final);
  [[nodiscard]] std::string structs(Bits block) const;
  [[nodiscard]] std::string field_text(const Field& field, Bits bits) const;
  [[nodiscard]] std::string number(ValueType type, Bits bits) const;

  /// "flag", "data"
  [[nodiscard]] std::string name_of_cell(Cell cell) const;

  const Entries& entries_;
  /// Of a litmus test, whose cells have names: a step on each cell.
  std::vector<Step> named_cells_;
  std::optional<Shape> shape_;
  /// Set if the steps are on a bool, a pointer or a struct, which meets no other.
  const Custom* user_type_ = nullptr;
  Cell shown_;
  /// Set if memory is shown as a number.
  std::optional<ValueType> common_type_;
  bool hexadecimal_;
  /// For a coded type: the bytes of the block that steps use, where the first of those lies in
  /// memory, and which bytes of an unused neighbour are shown.
  Bits used_ = 0;
  int address_ = 0;
  Cell neighbour_;
};

/// "adapter.cpp:12"
std::string place_of(const Entry& entry);

/// On one line, with the adapter's lines.
std::string scenario_text(const Entries& entries, const Scenario& scenario);

std::string pair_text(const Entries& entries, const Pair& pair);

}  // namespace atomverify
