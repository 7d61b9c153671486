// PTX as it is written. Names are not yet resolved, and point into the text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ptx/qualifiers.hpp"

namespace atomverify::ptx {

inline constexpr std::size_t max_ptx_bytes = std::size_t{64} << 20;
/// Instructions, operands, declarations and initial values, all counted together.
inline constexpr std::size_t max_ptx_items = 8'000'000;
inline constexpr std::size_t max_nesting = 256;
inline constexpr Word max_variable_bytes = Word{1} << 30;

/// A name plus a number, either of which may be missing.
struct Term {
  std::string_view name;
  /// The `x` of `%tid.x`.
  std::string_view component;
  Word value = 0;
  /// f32 or f64 if `value` holds the bits of one.
  Type literal = Type::none;
  bool negated = false;
};

struct Argument {
  enum class Shape : std::uint8_t {
    single,
    address,     ///< [a+4]
    vector,      ///< {a, b}
    pair,        ///< a|b
    parameters,  ///< (a, b)
  };
  Shape shape = Shape::single;
  std::vector<Term> terms;
};

struct Statement {
  std::optional<Term> guard;
  std::string_view opcode;
  /// Without their dots.
  std::vector<std::string_view> qualifiers;
  /// Absent if they have a form that is not known here, such as a constant expression.
  std::optional<std::vector<Argument>> arguments;
  std::uint32_t scope = 0;
  std::uint32_t location = 0;
};

enum class Space : std::uint8_t { generic, reg, global, constant, shared, local };

enum class Linkage : std::uint8_t { internal, external, weak, visible };

struct InitialValue {
  Term term;
  /// For one byte of an address, as in `0xFF00(name)`, which byte.
  std::optional<int> byte;
};

struct Declaration {
  std::string_view name;
  /// A parameter is local.
  Space space = Space::reg;
  Linkage linkage = Linkage::internal;
  /// `none` for what is not known here, such as a texture or a vector register.
  Type type = Type::none;
  Word size = 0;
  Word alignment = 1;
  /// The 8 of `%r<8>`.
  std::optional<Word> numbered;
  std::vector<InitialValue> initial;
  std::uint32_t scope = 0;
};

/// A name, in the scope that declares it.
using ScopedName = std::pair<std::uint32_t, std::string_view>;

struct FunctionSyntax {
  std::string_view name;
  Linkage linkage = Linkage::internal;
  bool defined = false;
  /// The results come first, then the parameters, then what the body declares.
  std::vector<Declaration> declarations;
  std::size_t results = 0;
  std::size_t parameters = 0;
  std::vector<Statement> statements;
  /// For each scope, the one around it, which has a lower number. Scope 0 is the whole body.
  std::vector<std::uint32_t> enclosing{0};
  /// The index of the statement that follows each.
  std::map<ScopedName, std::uint32_t> labels;
  std::map<ScopedName, std::vector<std::string_view>> branch_tables;
};

/// Where in the source each instruction comes from.
struct LineTable {
  struct Location {
    Word file = 0;
    /// 0 if unknown.
    int line = 0;
    int column = 0;
    /// The location of the call that was inlined, which has a lower index; 0 if there is none.
    std::uint32_t inlined_at = 0;
  };
  std::vector<Location> locations{Location{}};
  std::map<Word, std::string> files;
};

struct ModuleSyntax {
  /// 75 for sm_75.
  int architecture = 0;
  std::vector<Declaration> variables;
  std::vector<FunctionSyntax> functions;
  LineTable lines;
};

/// Throws BadPtx, with the line of the text.
ModuleSyntax parse(std::string_view text);

}  // namespace atomverify::ptx
