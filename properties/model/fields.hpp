// The numbers that make up a value of a type or operation that the adapter defined.
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// Calls `visit(type, value)` for each field.
template <class Visit>
void for_each_field(const Custom& custom, Bits value, Visit visit) {
  int offset = 0;
  for (const ValueType type : custom.fields) {
    visit(type, Cell{offset, size_of(type)}.read(value));
    offset += size_of(type);
  }
}

/// The value whose fields are `make(type)`.
template <class Make>
Bits from_fields(const Custom& custom, Make make) {
  Bits value = 0;
  int offset = 0;
  for (const ValueType type : custom.fields) {
    value = Cell{offset, size_of(type)}.write(value, make(type));
    offset += size_of(type);
  }
  return value;
}

/// `number` in the step's type, or in each of its fields.
inline Bits number_for(const Step& step, int number) {
  return step.custom == nullptr
             ? number_as(step.type, number)
             : from_fields(*step.custom, [&](ValueType type) { return number_as(type, number); });
}

}  // namespace atomverify
