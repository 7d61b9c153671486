// Watches the interpreter for what steers operands, and for which lines have run.
#pragma once

#include "explore/feedback.hpp"
#include "findings/line_coverage.hpp"
#include "ptx/diagnosis.hpp"

namespace atomverify::ptx {

class Tracer final : public Observer {
 public:
  explicit Tracer(const Program& program) : program_(program), notes_(program.instructions()) {}

  void listen(Feedback* feedback) { feedback_ = feedback; }
  /// What runs from now on is part of this scenario, and of this step.
  void enter(const Scenario& scenario);
  void enter_step(std::size_t step) { step_ = static_cast<std::uint8_t>(step); }

  void see(const Function& function, const Instruction& instruction,
           std::span<const Word> registers) override;
  /// The thread's access has found this. A `cas`, `min` or `max` compares with it.
  void see_found(const Thread& thread, Bits found);

  /// Each entry is performed by one of the two functions.
  LineCoverage lines_reached(const Function& call, const Function* call_by_bytes,
                             std::span<const EntryIndex> entries);

 private:
  enum class Role : std::uint8_t { unknown, harness, plain, comparison, selection };

  struct Note {
    Reached reached{};
    Role role{};
  };

  struct Ancestry {
    /// From the innermost outwards, as far as the harness.
    std::vector<const LineTable::Location*> users_lines;
    bool in_harness = false;
  };

  Ancestry ancestry_of(const Function& function, const Instruction& instruction);
  Role role_of(const Function& function, const Instruction& instruction);
  void tell(const Function& function, const Instruction& instruction,
            std::span<const Word> registers);
  void compare(const Instruction& instruction, Bits left, Bits right);

  const Program& program_;
  /// For each instruction.
  std::vector<Note> notes_;
  /// By the name in a line table.
  std::map<const std::string*, Author> authors_;
  Feedback* feedback_ = nullptr;
  Reached reached_ = Reached::alone;
  std::uint8_t step_ = 0;
};

}  // namespace atomverify::ptx
