// Controls: deliberately non-atomic twins of every operation. Catching one shows that the threads
// really raced, which is the evidence behind a pass. A control reads its cell, computes, and ends
// in `atomverify_finish_control`.
//
// The host and every device run this code, so it is in the C that C++ and OpenCL have in common.
#ifndef ATOMVERIFY_DEVICE_CONTROLS_H
#define ATOMVERIFY_DEVICE_CONTROLS_H

#include "atomverify/device/records.h"
#include "atomverify/module/narrow_float.h"
#include "atomverify/module/operation_table.h"

// clang-format off
#define ATOMVERIFY_NUMBER(name, operands, domain, stored) atomverify_op_##name,
enum AtomverifyOperation { ATOMVERIFY_OPERATIONS(ATOMVERIFY_NUMBER) atomverify_op_user_nullary,
                           atomverify_op_user_unary, atomverify_op_user_binary, atomverify_op_fence };
enum AtomverifyOrder { atomverify_relaxed, atomverify_acquire, atomverify_release,
                       atomverify_acq_rel, atomverify_seq_cst };
enum AtomverifyType { atomverify_i8, atomverify_u8, atomverify_i16, atomverify_u16, atomverify_i32,
                      atomverify_u32, atomverify_i64, atomverify_u64, atomverify_f32, atomverify_f64,
                      atomverify_f16, atomverify_bf16, atomverify_u128, atomverify_bytes };
enum AtomverifyForm { atomverify_old, atomverify_new, atomverify_void, atomverify_bool,
                      atomverify_cas_result };
// clang-format on

// A core that has just won a cache line keeps it for longer than two stores take, so the two-step
// control's wrong value must stand for about as long as the line needs to travel. On a GPU each
// volatile access makes that trip anyway, and there must be no fence: for sm_90, ptxas uses `red`
// nowhere in a kernel that holds one.
#if !ATOMVERIFY_ON_CPU
#define ATOMVERIFY_PUBLISH()
#elif defined(__OPENCL_VERSION__)
#define ATOMVERIFY_PUBLISH() mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#else
#define ATOMVERIFY_PUBLISH() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif
#define ATOMVERIFY_LINGERING_READS (ATOMVERIFY_ON_CPU ? 512 : 8)

#define ATOMVERIFY_CELL(Word) (*(volatile ATOMVERIFY_SPACE Word*)cell)

ATOMVERIFY_INLINE AtomverifyBits atomverify_read(const ATOMVERIFY_SPACE unsigned char* cell,
                                                 unsigned size) {
  switch (size) {
    case 1: return ATOMVERIFY_CELL(const unsigned char);
    case 2: return ATOMVERIFY_CELL(const unsigned short);
    case 4: return ATOMVERIFY_CELL(const unsigned);
    case 8: return ATOMVERIFY_CELL(const AtomverifyWord);
    default: return ATOMVERIFY_CELL(const AtomverifyBits);
  }
}

ATOMVERIFY_INLINE void atomverify_write(ATOMVERIFY_SPACE unsigned char* cell, unsigned size,
                                        AtomverifyBits bits) {
  switch (size) {
    case 1: ATOMVERIFY_CELL(unsigned char) = (unsigned char)bits; break;
    case 2: ATOMVERIFY_CELL(unsigned short) = (unsigned short)bits; break;
    case 4: ATOMVERIFY_CELL(unsigned) = (unsigned)bits; break;
    case 8: ATOMVERIFY_CELL(AtomverifyWord) = (AtomverifyWord)bits; break;
    default: ATOMVERIFY_CELL(AtomverifyBits) = bits; break;
  }
}

// Stores `effect.value` as the call's control does, and reveals only what the call's form reveals.
// `effect.swapped` tells whether `old` equals the first operand.
ATOMVERIFY_INLINE AtomverifyResult atomverify_finish_control(AtomverifyCall call,
                                                             ATOMVERIFY_SPACE unsigned char* cell,
                                                             unsigned size, AtomverifyBits old,
                                                             AtomverifyResult effect) {
  const bool is_cas =
      call.operation == atomverify_op_cas || call.operation == atomverify_op_cas_weak;
  const bool writes = call.operation != atomverify_op_load && (!is_cas || effect.swapped != 0);
  if (call.performer == atomverify_by_wide_write && size < 16) {
    ATOMVERIFY_SPACE unsigned char* block = cell - (size_t)cell % 16;
    AtomverifyWord copy[16];
    for (unsigned at = 0; at < 16; at += size) {
      copy[at] = (AtomverifyWord)atomverify_read(block + at, size);
    }
    for (unsigned at = 0; at < 16; at += size) {
      atomverify_write(block + at, size, block + at == cell ? effect.value : copy[at]);
    }
  } else if (writes && call.performer == atomverify_by_two_steps) {
    atomverify_write(cell, size, ~effect.value);
    ATOMVERIFY_PUBLISH();
    const unsigned above = 8 * ((unsigned)sizeof(AtomverifyBits) - size);
    const AtomverifyBits wrong = ~effect.value << above >> above;
    for (int i = 0; i < ATOMVERIFY_LINGERING_READS && atomverify_read(cell, size) == wrong; ++i) {
    }
    atomverify_write(cell, size, ~atomverify_read(cell, size));
  } else if (writes || call.performer == atomverify_by_wide_write) {
    atomverify_write(cell, size, effect.value);
  }

  switch (call.form) {
    case atomverify_old: effect.value = old, effect.swapped = 0; break;
    case atomverify_new: effect.swapped = 0; break;
    case atomverify_bool: effect.value = 0; break;
    case atomverify_cas_result: effect.value = old; break;
    default: effect.value = 0, effect.swapped = 0; break;
  }
  return effect;
}

// The rest picks type and operation at run time, as a kernel must.
#ifndef ATOMVERIFY_HOST

// clang-format off
#define ATOMVERIFY_STORES(name, stored) case atomverify_op_##name: result = (T)(stored); break;
#define ATOMVERIFY_INTEGER_CASE(name, operands, domain, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_CASE(name, operands, domain, stored) ATOMVERIFY_FLOAT_##domain(name, stored)
#define ATOMVERIFY_FLOAT_numbers(name, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_integers(name, stored)

// FRACTION is 0 unless the cell holds a 16-bit float, on which `Value` is float.
#define ATOMVERIFY_VALUE(word, FRACTION) \
  (FRACTION ? (T)atomverify_widen((unsigned short)word.bits, FRACTION) : word.value)
#define ATOMVERIFY_TYPE_CASE(type, Value, Word, WideValue, CASE, FRACTION)                          \
  case atomverify_##type: {                                                                         \
    typedef Value T;                                                                                \
    typedef WideValue Wide;                                                                         \
    union { Word bits; T value; } first = {(Word)a_bits}, second = {(Word)b_bits},                  \
                                  seen = {ATOMVERIFY_CELL(Word)}, next;                             \
    const T old = ATOMVERIFY_VALUE(seen, FRACTION), a = ATOMVERIFY_VALUE(first, FRACTION),          \
            b = ATOMVERIFY_VALUE(second, FRACTION);                                                 \
    T result = old;                                                                                 \
    switch (call.operation) { ATOMVERIFY_OPERATIONS(CASE) default: break; }                         \
    if (FRACTION) next.bits = atomverify_narrow((float)result, FRACTION); else next.value = result; \
    size = sizeof(Word), old_bits = seen.bits, effect.value = next.bits, effect.swapped = old == a; \
  } break;

ATOMVERIFY_OUTLINE AtomverifyResult atomverify_control(AtomverifyCall call, AtomverifyBits a_bits,
    AtomverifyBits b_bits, ATOMVERIFY_SPACE unsigned char* cell) {
  unsigned size = 1;
  AtomverifyBits old_bits = 0;
  AtomverifyResult effect = {0, 0};
  // NOLINTBEGIN
  switch (call.type) {
    ATOMVERIFY_TYPE_CASE(i8, signed char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(u8, unsigned char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(i16, short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(u16, unsigned short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(i32, int, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(u32, unsigned, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(i64, long, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(u64, AtomverifyWord, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
    ATOMVERIFY_TYPE_CASE(f32, float, unsigned, float, ATOMVERIFY_FLOAT_CASE, 0)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
    ATOMVERIFY_TYPE_CASE(f64, double, AtomverifyWord, double, ATOMVERIFY_FLOAT_CASE, 0)
#endif
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp16)
    ATOMVERIFY_TYPE_CASE(f16, float, unsigned short, float, ATOMVERIFY_FLOAT_CASE, 10)
#endif
#ifndef __OPENCL_VERSION__
    ATOMVERIFY_TYPE_CASE(bf16, float, unsigned short, float, ATOMVERIFY_FLOAT_CASE, 7)
    ATOMVERIFY_TYPE_CASE(u128, AtomverifyBits, AtomverifyBits, AtomverifyBits, ATOMVERIFY_INTEGER_CASE, 0)
#endif
  }
  // NOLINTEND
  if (call.performer == atomverify_by_bystander) {
    const AtomverifyResult seen = {call.operation == atomverify_op_load ? old_bits : 0, 0};
    if (call.operation != atomverify_op_load) atomverify_write(cell, size, a_bits);
    return seen;
  }
  return atomverify_finish_control(call, cell, size, old_bits, effect);
}
// clang-format on

#endif
#endif
