// The device's address space.
//
// A global or constant address is a real one of this process, so that host code can use managed
// and pinned memory as it is. A thread's access is checked against the allocations first, and so
// never reaches anything else. Shared and local memory are windows of generic addresses with
// nothing behind them: the scheduler holds the one, and each thread the other.
#pragma once

#include <cstddef>
#include <map>

#include "ptx/qualifiers.hpp"

namespace atomverify::ptx {

inline constexpr Word window_size = Word{1} << 32;
inline constexpr Word shared_window = 0x1000'0000'0000;
inline constexpr Word local_window = 0x1100'0000'0000;
inline constexpr Word code_window = 0x1200'0000'0000;

constexpr bool is_in_window(Word address, Word window) { return address - window < window_size; }

/// Where `extern __shared__` arrays start, above all static shared variables.
inline constexpr Word dynamic_shared_start = Word{4} << 20;
inline constexpr Word max_dynamic_shared = Word{48} << 10;
inline constexpr Word max_global_bytes = Word{2} << 30;

/// In each byte of memory and of a register that nothing has written.
inline constexpr std::uint8_t fresh_byte = 0xA5;
inline constexpr Bits fresh_bits = ~Bits{0} / 0xFF * fresh_byte;

constexpr Word aligned_up(Word value, Word alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

inline std::byte* bytes_at(Word global_address) {
  return reinterpret_cast<std::byte*>(global_address);  // NOLINT(performance-no-int-to-ptr)
}

struct Allocation {
  Word address = 0;
  Word size = 0;
  bool constant = false;
  /// A variable's name in PTX; empty for what was allocated.
  std::string_view name;
};

class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// The same requests get the same addresses in every process, which a replay relies on. The
  /// wanted `address` is the offset within a page. Returns 0 if there is no room.
  Word allocate(Allocation wanted);
  bool release(Word address);

  /// Returns the generic address, which is the same in each block. Throws BadPtx if out of room.
  Word allocate_shared(Word size, Word alignment, std::string_view name);
  [[nodiscard]] Word static_shared_size() const { return shared_end_; }

  /// The allocation that holds all of these bytes, or null. Takes a generic address.
  [[nodiscard]] const Allocation* find(Word address, Word size) const;

 private:
  std::map<Word, Allocation> allocations_;
  Word next_global_ = 0x2000'4000'0000;
  Word global_bytes_ = 0;
  Word shared_end_ = 1024;
};

}  // namespace atomverify::ptx
