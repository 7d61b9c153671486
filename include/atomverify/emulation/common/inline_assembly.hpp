// Replaces each asm statement, which the host cannot assemble, by an empty one whose operand
// reports it when reached. Only the operations that get there are lost.
#pragma once

#include "atomverify/emulation/common/assembly_text.hpp"
#include "atomverify/emulation/common/grid.hpp"
#include "atomverify/emulation/common/system_headers.hpp"

/// The worker exports this. It does not return.
extern "C" [[gnu::weak, gnu::visibility("default")]] void atomverify_not_covered(const char* what);

namespace atomverify::emulation {

template <Assembly kind>
int reach_assembly([[maybe_unused]] const char* what) {
  if constexpr (kind == Assembly::fence) {
    __threadfence();
  } else if constexpr (kind != Assembly::compiler_barrier) {
    if (kind == Assembly::unknown && atomverify_not_covered != nullptr) {
      atomverify_not_covered(what);
    }
    __builtin_trap();
  }
  return 0;
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_QUOTE_AS_IS(...) #__VA_ARGS__
#define ATOMVERIFY_QUOTE(...) ATOMVERIFY_QUOTE_AS_IS(__VA_ARGS__)

// clang-format off
#define ATOMVERIFY_ASM_STATEMENT(...)                                                      \
  ("" : : "r"(::atomverify::emulation::reach_assembly<                                     \
                  ::atomverify::emulation::AssemblyText(#__VA_ARGS__).kind()>(             \
      "inline " ATOMVERIFY_ASSEMBLY_NAME " at " __FILE__ ":" ATOMVERIFY_QUOTE(__LINE__)))  \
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
