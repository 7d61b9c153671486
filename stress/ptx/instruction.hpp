// PTX as it is run: decoded once, with every name turned into a number.
#pragma once

#include <string>
#include <vector>

#include "ptx/arithmetic.hpp"
#include "ptx/syntax.hpp"

namespace atomverify::ptx {

/// A 64-bit register of a function. A .b128 register is two of them.
using Register = std::uint32_t;

inline constexpr Register zero_register = 0;
/// The local address of the function's variables and parameters.
inline constexpr Register frame_register = 1;
/// Takes what is written to `_`.
inline constexpr Register sink_register = 2;
inline constexpr Register carry_register = 3;
inline constexpr Register first_declared_register = 4;

/// A register plus a constant. That covers numbers, addresses, and `!p`, which is p + 1 in one bit.
struct Operand {
  Register base = zero_register;
  Word offset = 0;
};

enum class Opcode : std::uint8_t {
  compute,
  move,  ///< Joins the sources, and cuts the whole into the destinations.
  read_special,
  is_space,
  nothing,
  branch,  ///< To the target that its source picks, or to its only one.
  call,
  ret,
  exit,
  trap,
  load,
  store,
  update,  ///< `atom` and `red`.
  fence,   ///< And `membar`, which is `fence.sc`.
  active_mask,
  shuffle,  ///< From here to `warp_barrier`, they wait for the lanes of their last source.
  vote,
  match,
  reduce,
  elect,
  warp_barrier,
  block_barrier,
  unsupported,
};

// clang-format off
inline constexpr auto special_names = std::to_array<std::string_view>({
  "%tid", "%ntid", "%ctaid", "%nctaid", "%laneid", "%warpid", "%nwarpid", "%smid", "%nsmid",
  "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
  "%dynamic_smem_size", "%clock", "%clock64", "%globaltimer", "%globaltimer_lo"});

enum class Special : std::uint8_t {
  tid, ntid, ctaid, nctaid, laneid, warpid, nwarpid, smid, nsmid,
  lanemask_eq, lanemask_lt, lanemask_le, lanemask_gt, lanemask_ge,
  dynamic_smem_size, clock, clock64, globaltimer, globaltimer_lo };
// clang-format on

/// Bytes of a function's frame.
struct Extent {
  Word offset = 0;
  Word size = 0;
};

struct Instruction {
  Opcode opcode = Opcode::unsupported;
  Space space = Space::generic;
  Special special{};
  /// 0 to 2, for .x to .z.
  std::uint8_t axis = 0;
  Qualifiers qualifiers;
  const Arithmetic* arithmetic = nullptr;
  /// It runs if the low bit is set.
  Operand guard{zero_register, 1};
  std::vector<Register> destinations;
  /// An access has its address first, and a call its callee.
  std::vector<Operand> sources;
  std::vector<std::uint32_t> targets;
  /// For a call: the results, then the arguments.
  std::vector<Extent> passed;
  /// If a thread can stop here, the registers that it will still need.
  std::vector<Register> kept;
  std::uint32_t location = 0;
  /// Counted through the whole program.
  std::uint32_t number = 0;
  /// Such as "atom.add.u32". An unsupported instruction may add what about it is unknown.
  std::string spelling;

  [[nodiscard]] bool is_guarded() const { return guard.base != zero_register || guard.offset != 1; }
  /// Whether the next instruction can follow it.
  [[nodiscard]] bool falls_through() const {
    constexpr std::array enders{Opcode::branch, Opcode::ret, Opcode::exit, Opcode::trap,
                                Opcode::unsupported};
    return is_guarded() || std::ranges::count(enders, opcode) == 0;
  }
  /// How many bits an access or a move carries.
  [[nodiscard]] int width() const { return width_of(qualifiers.type) * qualifiers.vector_length(); }
};

struct Function {
  std::string_view name;
  /// Empty if the function is only declared.
  std::vector<Instruction> code;
  /// The results, then the parameters.
  std::vector<Extent> passed;
  std::size_t results = 0;
  Word frame_size = 0;
  Word frame_alignment = 16;
  Register registers = first_declared_register;
  /// Those that some path reads before it writes them.
  std::vector<Register> unset;
  const LineTable* lines = nullptr;
};

}  // namespace atomverify::ptx
