#include "explore/ptx/tracer.hpp"

#include <filesystem>

#include "atomverify/gpu/catalog.hpp"
#include "ptx/reachability.hpp"

namespace atomverify::ptx {
namespace {

std::optional<ValueType> value_type_of(Type type) {
  switch (type) {
    case Type::f16: return ValueType::f16;
    case Type::bf16: return ValueType::bf16;
    case Type::f32: return ValueType::f32;
    case Type::f64: return ValueType::f64;
    default: break;
  }
  switch (is_packed(type) ? 0 : width_of(type)) {
    case 16: return ValueType::u16;
    case 32: return ValueType::u32;
    case 64: return ValueType::u64;
    case 128: return ValueType::u128;
    default: return std::nullopt;
  }
}

CodeSite site_of(const Instruction& instruction, Word way = 0) {
  return Word{instruction.number} << 32 | (way & UINT32_MAX);
}

bool stays_in_place(const Instruction& instruction) {
  return instruction.opcode == Opcode::call || instruction.opcode == Opcode::trap ||
         (instruction.opcode >= Opcode::load && instruction.space != Space::local &&
          instruction.space != Space::constant);
}

}  // namespace

void Tracer::enter(const Scenario& scenario) {
  reached_ = has_contention(scenario) ? Reached::in_race : Reached::alone;
}

void Tracer::see(const Function& function, const Instruction& instruction,
                 std::span<const Word> registers) {
  if (((registers[instruction.guard.base] + instruction.guard.offset) & 1) != 0 ||
      instruction.opcode == Opcode::branch) {
    Reached& reached = notes_[instruction.number].reached;
    reached = std::max(reached, reached_);
  }
  if (feedback_ != nullptr) {
    tell(function, instruction, registers);
  }
}

void Tracer::tell(const Function& function, const Instruction& instruction,
                  std::span<const Word> registers) {
  const Role role = role_of(function, instruction);
  if (role == Role::harness) {
    return;
  }
  const auto value = [&](const Operand& operand) {
    return registers[operand.base] + operand.offset;
  };
  if ((value(instruction.guard) & 1) == 0) {
    feedback_->reach({step_, site_of(instruction, UINT32_MAX)});
  } else if (role == Role::comparison) {
    compare(instruction, value(instruction.sources[0]), value(instruction.sources[1]));
  } else if (role == Role::selection) {
    feedback_->reach({step_, site_of(instruction, value(instruction.sources[2]) & 1)});
  } else if (instruction.opcode == Opcode::branch && !instruction.sources.empty()) {
    feedback_->reach({step_, site_of(instruction, value(instruction.sources[0]))});
  } else if (instruction.is_guarded()) {
    feedback_->reach({step_, site_of(instruction)});
  }
}

void Tracer::see_found(const Thread& thread, Bits found) {
  const Instruction& instruction = *thread.event.instruction;
  if (feedback_ != nullptr && instruction.qualifiers.has("cas min max")) {
    compare(instruction, found,
            instruction.qualifiers.has("cas") ? thread.event.control : thread.event.value);
  }
}

void Tracer::compare(const Instruction& instruction, Bits left, Bits right) {
  const Qualifiers& qualifiers = instruction.qualifiers;
  const Type type = qualifiers.source_type == Type::none ? qualifiers.type : qualifiers.source_type;
  if (const std::optional<ValueType> compared = value_type_of(type)) {
    const Bits mask = low_bits(width_of(type));
    feedback_->compare({{step_, site_of(instruction)}, *compared, left & mask, right & mask});
  }
}

Tracer::Ancestry Tracer::ancestry_of(const Function& function, const Instruction& instruction) {
  const LineTable& table = *function.lines;
  Ancestry ancestry;
  for (std::uint32_t index = instruction.location; index != 0;
       index = table.locations[index].inlined_at) {
    const LineTable::Location& location = table.locations[index];
    const auto file = table.files.find(location.file);
    if (file == table.files.end() || location.line == 0) {
      continue;
    }
    const auto [author, is_new] = authors_.try_emplace(&file->second);
    author->second = is_new ? author_of(file->second) : author->second;
    if (author->second == Author::harness) {
      ancestry.in_harness = ancestry.users_lines.empty();
      break;
    }
    if (author->second == Author::user) {
      ancestry.users_lines.push_back(&location);
    }
  }
  return ancestry;
}

Tracer::Role Tracer::role_of(const Function& function, const Instruction& instruction) {
  Role& role = notes_[instruction.number].role;
  if (role == Role::unknown) {
    constexpr std::array<std::string_view, 4> comparisons{"setp", "set", "min", "max"};
    const std::string_view opcode =
        instruction.arithmetic == nullptr ? "" : instruction.arithmetic->opcode;
    role = ancestry_of(function, instruction).in_harness ? Role::harness
           : std::ranges::count(comparisons, opcode) > 0 ? Role::comparison
           : opcode == "selp"                            ? Role::selection
                                                         : Role::plain;
  }
  return role;
}

LineCoverage Tracer::lines_reached(const Function& call, const Function* call_by_bytes,
                                   std::span<const EntryIndex> entries) {
  std::vector<bool> reachable(notes_.size());
  const auto mark_entries = [&](const Function& function, Word entry_offset) {
    const Word argument = function.passed.at(function.results).offset;
    for (const EntryIndex entry : entries) {
      mark_reachable(program_, function, KnownWord{argument + entry_offset, entry}, reachable);
    }
  };
  mark_entries(call, offsetof(detail::InterpretedCall, entry));
  if (call_by_bytes != nullptr) {
    mark_entries(*call_by_bytes, offsetof(detail::InterpretedCallByBytes, entry));
  }
  // What is called through a pointer shows only by having run.
  for (const Function& function : program_.functions()) {
    if (!function.code.empty() && notes_[function.code[0].number].reached != Reached::never) {
      mark_reachable(program_, function, std::nullopt, reachable);
    }
  }
  std::vector<CodeReached> code;
  for (const Function& function : program_.functions()) {
    std::map<Word, std::string> paths;
    for (const Instruction& instruction : function.code) {
      if (!reachable[instruction.number]) {
        continue;
      }
      for (const LineTable::Location* line : ancestry_of(function, instruction).users_lines) {
        std::string& path = paths[line->file];
        if (path.empty()) {
          path = std::filesystem::path(function.lines->files.at(line->file)).lexically_normal();
        }
        code.push_back({{path, line->line},
                        line->column,
                        notes_[instruction.number].reached,
                        stays_in_place(instruction)});
      }
    }
  }
  return coverage_of_lines(code);
}

}  // namespace atomverify::ptx
