// Replaces each asm statement, which the host cannot assemble, by an empty one whose operand
// reports it when reached. Only the operations that get there are lost. The few statements that
// need no GPU are told from the rest at compile time.
#pragma once

#include "atomverify/emulation/common/threads.hpp"

namespace atomverify::emulation {

enum class Assembly { compiler_barrier, block_fence, device_fence, scoped_fence, trap, unknown };

/// The source text between the parentheses of an asm statement.
class AssemblyText {
 public:
  constexpr explicit AssemblyText(const char* source) {
    bool quoted = false;
    for (; *source != '\0' && (quoted || *source != ':'); ++source) {
      if (*source == '"') {
        quoted = !quoted;
      } else if (*source == '\\' && (source[1] == 'n' || source[1] == 't')) {
        ++source;
      } else if (*source != ' ') {
        append(*source);
      }
    }
    operands_ = source;
  }

  [[nodiscard]] constexpr Assembly kind() const {
    if (!operands_can_be_dropped()) {
      return Assembly::unknown;
    }
    if (length_ == 0) {
      return Assembly::compiler_barrier;
    }
    if (is_only("membar.") || is_only("fence.")) {
      return has(".cta")                 ? Assembly::block_fence
             : has(".gl") || has(".gpu") ? Assembly::device_fence
                                         : Assembly::scoped_fence;
    }
    return is_only("trap;") ? Assembly::trap : Assembly::unknown;
  }

 private:
  static constexpr int capacity = 32;

  constexpr void append(char letter) {
    if (length_ < capacity) {
      code_[length_] = letter;
    }
    ++length_;
  }

  [[nodiscard]] constexpr bool has_at(int at, const char* part) const {
    while (*part != '\0' && at < capacity && code_[at] == *part) {
      ++at, ++part;
    }
    return *part == '\0';
  }

  /// Whether `part` starts anywhere before the last letter.
  [[nodiscard]] constexpr bool has(const char* part) const {
    for (int at = 0; at + 1 < length_; ++at) {
      if (has_at(at, part)) {
        return true;
      }
    }
    return false;
  }

  /// Whether the code is a single instruction that starts with `prefix`.
  [[nodiscard]] constexpr bool is_only(const char* prefix) const {
    return length_ <= capacity && has_at(0, prefix) && !has(";");
  }

  /// Whether no operand is a pure output, and each is a name, perhaps dereferenced.
  [[nodiscard]] constexpr bool operands_can_be_dropped() const {
    bool in_expression = false;
    for (const char* rest = operands_; *rest != '\0'; ++rest) {
      if (*rest == '=' || (in_expression && *rest != ')' && !is_harmless(*rest))) {
        return false;
      }
      in_expression = *rest == '(' || (in_expression && *rest != ')');
    }
    return true;
  }

  static constexpr bool is_harmless(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '*' || letter == '&' ||
           letter == ' ';
  }

  char code_[capacity]{};  ///< The start of the instructions, without white space.
  int length_ = 0;         ///< Of all of them.
  const char* operands_ = nullptr;
};

template <Assembly kind>
int reach_assembly([[maybe_unused]] Caller caller) {
  if constexpr (kind == Assembly::unknown) {
    not_covered("inline " ATOMVERIFY_ASSEMBLY_NAME, caller, "");
  } else if constexpr (kind == Assembly::trap) {
    __builtin_trap();
  } else {
    if constexpr (kind == Assembly::block_fence || kind == Assembly::scoped_fence) {
      unexercised("the scope of an inline fence", caller);
    }
    kind == Assembly::compiler_barrier || kind == Assembly::block_fence ? block_fence()
                                                                        : device_fence();
  }
  return 0;
}

}  // namespace atomverify::emulation

// clang-format off
#define ATOMVERIFY_ASM_STATEMENT(...)                                          \
  ("" : : "r"(::atomverify::emulation::reach_assembly<                         \
                  ::atomverify::emulation::AssemblyText(#__VA_ARGS__).kind()>( \
      {__FILE__, __LINE__}))                                                   \
      : "memory")
// clang-format on

// glibc renames functions by asm labels, which must stay. It builds their names with __ASMNAME, so
// that macro is made to mark a name by parentheses, with which no statement starts.
#ifdef __ASMNAME
#undef __ASMNAME
#define __ASMNAME(name) (__ASMNAME2(__USER_LABEL_PREFIX__, name))
#endif
#define ATOMVERIFY_ASM_LABEL(marked) (ATOMVERIFY_UNMARK marked)
#define ATOMVERIFY_UNMARK(name) name
#define ATOMVERIFY_IF_MARKED(...) , ATOMVERIFY_ASM_LABEL,
#define ATOMVERIFY_SECOND_AS_IS(first, second, ...) second
#define ATOMVERIFY_SECOND(...) ATOMVERIFY_SECOND_AS_IS(__VA_ARGS__)
#define ATOMVERIFY_FIRST(first, ...) first
#define ATOMVERIFY_ASM_PROBE(first) \
  ATOMVERIFY_SECOND(ATOMVERIFY_IF_MARKED first, ATOMVERIFY_ASM_STATEMENT, )
#define ATOMVERIFY_ASM(...) ATOMVERIFY_ASM_PROBE(ATOMVERIFY_FIRST(__VA_ARGS__, ))(__VA_ARGS__)

// A function-like macro acts only before a parenthesis: in `asm volatile(...)` that is `volatile`,
// and the qualifier of a type is left alone.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define asm(...) asm ATOMVERIFY_ASM(__VA_ARGS__)
#define __asm(...) __asm ATOMVERIFY_ASM(__VA_ARGS__)
#define __asm__(...) __asm__ ATOMVERIFY_ASM(__VA_ARGS__)
#define volatile(...) volatile ATOMVERIFY_ASM(__VA_ARGS__)
#define __volatile(...) __volatile ATOMVERIFY_ASM(__VA_ARGS__)
#define __volatile__(...) __volatile__ ATOMVERIFY_ASM(__VA_ARGS__)
#ifdef __clang__
#pragma clang diagnostic pop
#endif

// The statement's own operands are gone, which must not fail a build with -Werror.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#if !defined(__clang__) || __clang_major__ >= 13
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#endif
