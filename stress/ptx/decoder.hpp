// Turns a function's statements into instructions.
#pragma once

#include "ptx/names.hpp"

namespace atomverify::ptx {

/// An instruction with any opcode, qualifier or operand that is not known becomes `unsupported`.
/// Nothing is guessed, and only hints to the caches are passed over.
void decode(const FunctionSyntax& syntax, Function& function, const Linker& linker);

/// Fills in `Function::unset` and each `Instruction::kept`.
void find_live_registers(Function& function);

}  // namespace atomverify::ptx
