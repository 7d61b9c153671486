#include "ptx/arithmetic.hpp"

namespace atomverify::ptx {

const Arithmetic* find_arithmetic(std::string_view opcode, const Qualifiers& qualifiers) {
  for (const std::span<const Arithmetic> table : {integer_arithmetic(), float_arithmetic()}) {
    for (const Arithmetic& row : table) {
      if (is_among(qualifiers.type, row.types) && row.opcode == opcode &&
          is_among(qualifiers.source_type, row.source_types) &&
          qualifiers.modifiers.within(row.modifiers)) {
        return &row;
      }
    }
  }
  return nullptr;
}

Bits combine(const Qualifiers& qualifiers, Bits old, Bits operand, Bits compared) {
  if (qualifiers.has("cas exch")) {
    return qualifiers.has("exch") || old == compared ? operand : old;
  }
  if (qualifiers.has("and or xor")) {
    return qualifiers.has("and")  ? old & operand
           : qualifiers.has("or") ? old | operand
                                  : old ^ operand;
  }
  if (qualifiers.has("inc")) {
    return old >= operand ? 0 : old + 1;
  }
  if (qualifiers.has("dec")) {
    return old == 0 || old > operand ? operand : old - 1;
  }
  const Qualifiers plain{qualifiers.has("ftz") ? Modifiers("ftz") : Modifiers(), qualifiers.type};
  const std::string_view opcode = qualifiers.has("add")   ? "add"
                                  : qualifiers.has("min") ? "min"
                                                          : "max";
  const Inputs inputs{static_cast<Word>(old), static_cast<Word>(operand)};
  return find_arithmetic(opcode, plain)->compute(plain, inputs).value;
}

}  // namespace atomverify::ptx
