// Included ahead of each C or C++ source of an instrumented module. It announces what can order
// memory and yet has no hook of the sanitizer's: assembly, fence intrinsics, and the full barrier
// of a __sync built-in.
//
// A few rare forms do not compile with these macros, such as an asm label, or an asm statement
// between `if` and `else` with no braces. The source is then compiled again with
// ATOMVERIFY_UNANNOUNCED, and what a stale read shows in its module is only a warning.
#pragma once

#if !defined(ATOMVERIFY_UNANNOUNCED) && !defined(__ASSEMBLER__)
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

/// After an asm statement, with the text between its parentheses.
__attribute__((visibility("default"))) void atomverify_after_assembly(const char* text);
/// In place of an x86 or Arm fence instruction.
__attribute__((visibility("default"))) void atomverify_fence_instruction(void);
/// Ahead of a __sync built-in.
__attribute__((visibility("default"))) void atomverify_before_sync(void);

/// Tells the code of this source from prebuilt code.
__attribute__((used)) static void atomverify_announced_source(void) {}

#ifdef __cplusplus
}
#endif

#define ATOMVERIFY_PICK_SECOND_AS_IS(first, second, ...) second
#define ATOMVERIFY_PICK_SECOND(...) ATOMVERIFY_PICK_SECOND_AS_IS(__VA_ARGS__)

// A header is to take the branches of the ordinary build. Those for a sanitizer often have other
// orders, or annotations in place of fences.
#ifdef __clang__
#undef __has_feature
#define __has_feature(name) \
  ATOMVERIFY_PICK_SECOND(ATOMVERIFY_HIDDEN_##name, __has_extension(name), )
#define ATOMVERIFY_HIDDEN_thread_sanitizer , 0
#define ATOMVERIFY_HIDDEN_hwaddress_sanitizer , 0
#endif

// Emulation has its own macros for assembly, and gives a GPU's meaning to the rest.
#ifndef ATOMVERIFY_EMULATED

// These have such forms, and are read before the macros exist.
#ifdef __cplusplus
#include <signal.h>
#endif
#if defined(__x86_64__) && !defined(__clang__) && __has_include(<x86gprintrin.h>)
#include <x86gprintrin.h>
#endif

#define ATOMVERIFY_ANNOUNCED(...) \
  (__VA_ARGS__);                  \
  atomverify_after_assembly(#__VA_ARGS__)
#define ATOMVERIFY_AS_LABEL(...) (__VA_ARGS__)

// glibc builds its labels with __ASMNAME. Pasting L makes that the macro below, and leaves a string
// a string.
#define L__ASMNAME(name) ()
#define ATOMVERIFY_IF_MARKED() , ATOMVERIFY_AS_LABEL,
#define ATOMVERIFY_FORM_OF(first, ...) \
  ATOMVERIFY_PICK_SECOND(ATOMVERIFY_IF_MARKED first, ATOMVERIFY_ANNOUNCED, )

// A function-like macro acts only before a parenthesis: in `asm volatile(...)` that is `volatile`,
// and the qualifier of a type is left alone. So is `__asm(...)`, in which the C and C++ libraries
// spell out labels.
#define asm(...) asm ATOMVERIFY_ANNOUNCED(__VA_ARGS__)
#define __asm__(...) __asm__ ATOMVERIFY_FORM_OF(L##__VA_ARGS__, )(__VA_ARGS__)
#define volatile(...) volatile ATOMVERIFY_ANNOUNCED(__VA_ARGS__)
#define __volatile(...) __volatile ATOMVERIFY_ANNOUNCED(__VA_ARGS__)
#define __volatile__(...) __volatile__ ATOMVERIFY_ANNOUNCED(__VA_ARGS__)
// It would jump past its announcement.
#define goto(...) atomverify_cannot_announce_asm_goto

#ifdef __clang__
#define _mm_mfence atomverify_fence_instruction
#define _mm_sfence atomverify_fence_instruction
#define _mm_lfence atomverify_fence_instruction
#define __builtin_arm_dmb(domain) atomverify_fence_instruction()
#define __builtin_arm_dsb(domain) atomverify_fence_instruction()
#endif
#define __builtin_ia32_mfence() atomverify_fence_instruction()
#define __builtin_ia32_sfence() atomverify_fence_instruction()
#define __builtin_ia32_lfence() atomverify_fence_instruction()

// The sanitizer passes these on as seq_cst, which is less than the full barrier that they promise.
#define ATOMVERIFY_SYNC(...) (atomverify_before_sync(), __VA_ARGS__)
#define __sync_fetch_and_add(...) ATOMVERIFY_SYNC(__sync_fetch_and_add(__VA_ARGS__))
#define __sync_fetch_and_sub(...) ATOMVERIFY_SYNC(__sync_fetch_and_sub(__VA_ARGS__))
#define __sync_fetch_and_or(...) ATOMVERIFY_SYNC(__sync_fetch_and_or(__VA_ARGS__))
#define __sync_fetch_and_and(...) ATOMVERIFY_SYNC(__sync_fetch_and_and(__VA_ARGS__))
#define __sync_fetch_and_xor(...) ATOMVERIFY_SYNC(__sync_fetch_and_xor(__VA_ARGS__))
#define __sync_fetch_and_nand(...) ATOMVERIFY_SYNC(__sync_fetch_and_nand(__VA_ARGS__))
#define __sync_add_and_fetch(...) ATOMVERIFY_SYNC(__sync_add_and_fetch(__VA_ARGS__))
#define __sync_sub_and_fetch(...) ATOMVERIFY_SYNC(__sync_sub_and_fetch(__VA_ARGS__))
#define __sync_or_and_fetch(...) ATOMVERIFY_SYNC(__sync_or_and_fetch(__VA_ARGS__))
#define __sync_and_and_fetch(...) ATOMVERIFY_SYNC(__sync_and_and_fetch(__VA_ARGS__))
#define __sync_xor_and_fetch(...) ATOMVERIFY_SYNC(__sync_xor_and_fetch(__VA_ARGS__))
#define __sync_nand_and_fetch(...) ATOMVERIFY_SYNC(__sync_nand_and_fetch(__VA_ARGS__))
#define __sync_bool_compare_and_swap(...) ATOMVERIFY_SYNC(__sync_bool_compare_and_swap(__VA_ARGS__))
#define __sync_val_compare_and_swap(...) ATOMVERIFY_SYNC(__sync_val_compare_and_swap(__VA_ARGS__))

#endif
#endif
