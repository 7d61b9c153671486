// The numbers, bools and pointers that make up a value of a type or operation that is not built in.
#pragma once

#include <cstring>

#include "model/codes.hpp"
#include "model/scenario.hpp"

namespace atomverify {

inline ValueBytes bytes_of(Bits value, bool is_code) {
  if (is_code) {
    return bytes_of(static_cast<Code>(value));
  }
  ValueBytes bytes{};
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

inline Bits bits_of(const ValueBytes& bytes, bool as_code) {
  Bits value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return as_code ? code_of(bytes) : value;
}

inline std::size_t size_of(const Field& field) {
  return static_cast<std::size_t>(size_of(field.type));
}

/// Leaves the padding of `to` as it is.
inline void copy_fields(const Custom& custom, unsigned char* to, const unsigned char* from) {
  for (const Field& field : custom.fields) {
    std::memcpy(to + field.offset, from + field.offset, size_of(field));
  }
}

inline Bits field_in(const ValueBytes& bytes, const Field& field) {
  Bits value = 0;
  std::memcpy(&value, bytes.data() + field.offset, size_of(field));
  return value;
}

/// Calls `visit(field, value)` for each field.
template <class Visit>
void for_each_field(const Custom& custom, Bits value, Visit visit) {
  const ValueBytes bytes = bytes_of(value, custom.is_coded);
  for (const Field& field : custom.fields) {
    visit(field, field_in(bytes, field));
  }
}

/// The value whose fields are `make(field)`.
template <class Make>
Bits from_fields(const Custom& custom, Make make) {
  ValueBytes bytes{};
  for (const Field& field : custom.fields) {
    const Bits value = make(field);
    std::memcpy(bytes.data() + field.offset, &value, size_of(field));
  }
  return bits_of(bytes, custom.is_coded);
}

/// The plain value of the field that goes by `number`: a bool tells whether that is odd, and a
/// pointer points to the page of that number.
inline Bits number_in(const Field& field, int number) {
  switch (field.kind) {
    case FieldKind::boolean: return number % 2 != 0 ? 1 : 0;
    case FieldKind::pointer: return number_as(field.type, number * std::int64_t{0x1000});
    case FieldKind::number: break;
  }
  return number_as(field.type, number);
}

/// `number` in the step's type, or in each of its fields.
inline Bits number_for(const Step& step, int number) {
  return step.custom == nullptr ? number_as(step.type, number)
                                : from_fields(*step.custom, [&](const Field& field) {
                                    return number_in(field, number);
                                  });
}

/// Whether the step's operand is a signed count of elements.
inline bool moves_pointer(const Step& step) {
  return step.entry != bystander && step.custom != nullptr && step.custom->element_size != 0;
}

/// The step that does to the cell's unsigned integer what this one does to its bool or pointer.
inline Step on_integer(Step step) {
  if (moves_pointer(step)) {
    step.operands.a = static_cast<std::uint64_t>(step.operands.a * step.custom->element_size);
  } else if (step.custom != nullptr && step.custom->is_bool()) {
    step.operation = step.operation == Operation::add   ? Operation::bit_or
                     : step.operation == Operation::sub ? Operation::bit_xor
                                                        : step.operation;
  }
  step.custom = nullptr;
  return step;
}

}  // namespace atomverify
