// A struct that is wide, of an odd size or padded stands in a scenario as a 64-bit code, so that
// generators, oracle and explorers treat it as any u64. Equal bytes have equal codes. A value whose
// bytes beyond the eighth are zero is its own code; the others are numbered in a table of this
// process. So a code must be turned into bytes before it leaves the process, as its JSON is.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "atomverify/module/vocabulary.hpp"

namespace atomverify {

/// Those beyond the type's size are zero.
using ValueBytes = std::array<unsigned char, max_type_size>;

using Code = std::uint64_t;

/// Any thread may call these.
Code code_of(const ValueBytes& bytes);
Code code_of(const void* bytes, std::size_t size);
ValueBytes bytes_of(Code code);

/// The table never forgets. From now on, whoever can make do with old values should.
bool table_is_crowded();

/// A block holds the codes of two structs that lie side by side.
constexpr Code code_at(Bits block, std::size_t slot) {
  return static_cast<Code>(block >> (64 * slot));
}
constexpr Bits block_of(Code first, Code second) { return Bits{second} << 64 | first; }

/// "0x" and up to 32 digits. If the bits hold a code of the table, each code is written out as its
/// 64 bytes, in 128 digits.
std::string hexadecimal_of(Bits bits);

/// Throws if the text has neither form.
Bits from_hexadecimal(const std::string& text);

}  // namespace atomverify
