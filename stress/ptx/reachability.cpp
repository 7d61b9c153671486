#include "ptx/reachability.hpp"

#include <utility>

namespace atomverify::ptx {
namespace {

/// Follows only the registers that one instruction defines. A walk meets that before their uses.
class KnownRegisters {
 public:
  KnownRegisters(const Function& function, std::optional<KnownWord> argument)
      : argument_(argument), definitions_(function.registers), values_(function.registers) {
    values_[zero_register] = 0;
    for (const Instruction& instruction : function.code) {
      for (const Register destination : instruction.destinations) {
        ++definitions_[destination];
      }
    }
  }

  [[nodiscard]] std::optional<Word> value(const Operand& operand) const {
    const std::optional<Word> base = values_[operand.base];
    return base ? std::optional(*base + operand.offset) : std::nullopt;
  }

  void learn_from(const Instruction& instruction) {
    if (instruction.is_guarded()) {
      return;
    }
    if (instruction.opcode == Opcode::load) {
      learn_from_load(instruction);
      return;
    }
    std::array<Word, 4> in{};
    for (std::size_t i = 0; i < instruction.sources.size(); ++i) {
      const std::optional<Word> source = value(instruction.sources[i]);
      if (!source || i == in.size()) {
        return;
      }
      in[i] = *source;
    }
    if (instruction.opcode == Opcode::compute) {
      set(instruction.destinations[0],
          instruction.arithmetic->compute(instruction.qualifiers, {in[0], in[1], in[2], in[3]})
              .value);
    } else if (instruction.opcode == Opcode::move && instruction.sources.size() == 1 &&
               instruction.destinations.size() == 1) {
      set(instruction.destinations[0], in[0]);
    }
  }

 private:
  void learn_from_load(const Instruction& load) {
    if (!argument_ || load.space != Space::local || load.sources[0].base != frame_register ||
        width_of(load.qualifiers.type) != 32) {
      return;
    }
    for (Word offset = load.sources[0].offset; const Register destination : load.destinations) {
      if (std::exchange(offset, offset + 4) == argument_->offset) {
        set(destination, argument_->value);
      }
    }
  }

  void set(Register destination, Word known) {
    if (definitions_[destination] == 1) {
      values_[destination] = known;
    }
  }

  std::optional<KnownWord> argument_;
  std::vector<std::uint32_t> definitions_;
  std::vector<std::optional<Word>> values_;
};

}  // namespace

void mark_reachable(const Program& program, const Function& function,
                    std::optional<KnownWord> argument, std::vector<bool>& reachable) {
  if (function.code.empty() || (!argument && reachable[function.code[0].number])) {
    return;
  }
  KnownRegisters known(function, argument);
  std::vector<bool> visited(function.code.size());
  for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
    const std::uint32_t index = pending.back();
    pending.pop_back();
    if (visited[index]) {
      continue;
    }
    visited[index] = true;
    const Instruction& instruction = function.code[index];
    const std::optional<Word> guard = known.value(instruction.guard);
    if (guard && (*guard & 1) == 0) {
      pending.push_back(index + 1);
      continue;
    }
    reachable[instruction.number] = true;
    known.learn_from(instruction);
    const std::optional<Word> source =
        instruction.sources.empty() ? std::nullopt : known.value(instruction.sources[0]);
    for (Word choice = 0; const std::uint32_t target : instruction.targets) {
      if (const Word own = choice++; (source.value_or(own) & UINT32_MAX) == own) {
        pending.push_back(target);
      }
    }
    if (instruction.falls_through() && !(guard && instruction.opcode == Opcode::branch)) {
      pending.push_back(index + 1);
    }
    if (const Function* callee =
            instruction.opcode == Opcode::call && source ? program.function_at(*source) : nullptr) {
      mark_reachable(program, *callee, std::nullopt, reachable);
    }
  }
}

}  // namespace atomverify::ptx
