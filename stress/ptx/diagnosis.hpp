// Where a thread stands and what stopped it, in the user's terms.
#pragma once

#include "findings/interleaving.hpp"
#include "ptx/interpreter.hpp"

namespace atomverify::ptx {

enum class Author : std::uint8_t { user, toolkit, harness };

/// It looks at the disk.
Author author_of(const std::string& file);

/// The innermost line, through inlined and real calls, that is neither the toolkit's nor ours.
SourceLine line_of(const Thread& thread);

/// Such as "locks+8". Empty if the address lies in no variable.
std::string variable_at(const Memory& memory, Word address);

/// For a thread that cannot go on: its fault, what is unsupported, or what it waits at. With its
/// line.
std::string cause_of_stop(const Program& program, const Thread& thread);

}  // namespace atomverify::ptx
