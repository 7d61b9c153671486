// What the names in one function stand for: its registers, its frame, its labels and the module's
// symbols.
#pragma once

#include <functional>

#include "ptx/instruction.hpp"
#include "ptx/memory.hpp"

namespace atomverify::ptx {

inline constexpr Word max_frame_bytes = Word{512} << 10;

/// A variable, or a function, whose space is generic.
struct Symbol {
  Space space = Space::generic;
  /// Generic. For a local variable, its offset in the frame.
  Word address = 0;
  Word size = 0;
};

/// What a generic address has more than one within the space.
constexpr Word window_of(Space space) {
  return space == Space::shared ? shared_window : space == Space::local ? local_window : 0;
}

/// How a function's names reach the rest of the program.
struct Linker {
  std::function<std::optional<Symbol>(std::string_view name)> find;
  std::function<Symbol(const Declaration&)> allocate;
};

/// Ends the decoding of one instruction, which is then unsupported.
struct Undecodable {
  /// Empty if the instruction's spelling says enough.
  std::string cause;
};

class Names {
 public:
  /// Lays out the function's frame. Registers are added to it as they are first used.
  Names(const FunctionSyntax& syntax, Function& function, const Linker& linker);

  /// Names are looked up from this scope outwards. Those that are not found are Undecodable.
  void enter(std::uint32_t scope) { scope_ = scope; }

  struct Meaning {
    /// Set if the name is a register; if not, it is `symbol`.
    std::optional<Register> first_register;
    Type type = Type::none;
    Symbol symbol;
  };
  Meaning meaning_of(std::string_view name);

  [[nodiscard]] std::uint32_t label(std::string_view name) const;
  [[nodiscard]] std::vector<std::uint32_t> branch_table(std::string_view name) const;

 private:
  void lay_out_frame();
  std::optional<Meaning> meaning_in(std::uint32_t scope, std::string_view name);
  template <class Table>
  const typename Table::mapped_type& innermost(const Table& table, std::string_view name) const;

  const FunctionSyntax& syntax_;
  Function& function_;
  const Linker& linker_;
  std::uint32_t scope_ = 0;
  std::map<ScopedName, Meaning> known_;
  std::map<ScopedName, const Declaration*> registers_;
  std::map<ScopedName, const Declaration*> numbered_registers_;
};

}  // namespace atomverify::ptx
