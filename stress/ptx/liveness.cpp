// A thread that stops keeps only the registers that it will still read. So two laps of a loop that
// differ only in dead values are one state, and a state is small however large its function.
//
// Each register is followed backwards from its uses to its definitions. That costs the length of
// its live range, where a bit set for each instruction would cost the square of the function.

#include <utility>

#include "ptx/decoder.hpp"

namespace atomverify::ptx {
namespace {

using Indices = std::vector<std::uint32_t>;

bool can_stop_at(const Instruction& instruction, std::uint32_t index) {
  return instruction.opcode == Opcode::call || instruction.opcode >= Opcode::load ||
         std::ranges::any_of(instruction.targets, [&](std::uint32_t to) { return to <= index; });
}

}  // namespace

void find_live_registers(Function& function) {
  std::vector<Instruction>& code = function.code;
  std::vector<Indices> predecessors(code.size());
  std::vector<Indices> uses(function.registers);
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    for (const std::uint32_t target : code[i].targets) {
      predecessors[target].push_back(i);
    }
    if (code[i].falls_through()) {
      predecessors[i + 1].push_back(i);
    }
    uses[code[i].guard.base].push_back(i);
    for (const Operand& source : code[i].sources) {
      uses[source.base].push_back(i);
    }
  }
  // The latest register that was found live after each instruction.
  std::vector<Register> live_after(code.size(), zero_register);
  std::size_t budget = 200'000'000;
  for (Register live = carry_register; live < function.registers; ++live) {
    for (Indices& pending = uses[live]; !pending.empty();) {
      const std::uint32_t user = pending.back();
      pending.pop_back();
      if (user == 0) {
        function.unset.push_back(live);
      }
      for (const std::uint32_t i : predecessors[user]) {
        if (--budget == 0) {
          throw BadPtx("a function keeps too many registers alive for too long");
        }
        if (std::exchange(live_after[i], live) == live) {
          continue;
        }
        const bool defines = std::ranges::count(code[i].destinations, live) > 0;
        if (!defines && can_stop_at(code[i], i)) {
          code[i].kept.push_back(live);
        }
        if (!defines || code[i].is_guarded()) {
          pending.push_back(i);
        }
      }
    }
  }
}

}  // namespace atomverify::ptx
