// The controls of module/controls.hpp, in the C that CUDA, HIP and OpenCL have in common.
// See lanes.h for what the includer defines.
#ifndef ATOMVERIFY_DEVICE_CONTROLS_H
#define ATOMVERIFY_DEVICE_CONTROLS_H

#include "atomverify/device/records.h"
#include "atomverify/module/narrow_float.h"
#include "atomverify/module/operation_table.h"

// clang-format off
#define ATOMVERIFY_NUMBER(name, operands, domain, stored) atomverify_op_##name,
enum AtomverifyOperation { ATOMVERIFY_OPERATIONS(ATOMVERIFY_NUMBER) };
enum AtomverifyType { atomverify_i8, atomverify_u8, atomverify_i16, atomverify_u16, atomverify_i32,
                      atomverify_u32, atomverify_i64, atomverify_u64, atomverify_f32, atomverify_f64,
                      atomverify_f16, atomverify_bf16, atomverify_u128 };
enum AtomverifyForm { atomverify_old, atomverify_new, atomverify_void, atomverify_bool,
                      atomverify_cas_result };

#define ATOMVERIFY_STORES(name, stored) case atomverify_op_##name: result = (T)(stored); break;
#define ATOMVERIFY_INTEGER_CASE(name, operands, domain, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_CASE(name, operands, domain, stored) ATOMVERIFY_FLOAT_##domain(name, stored)
#define ATOMVERIFY_FLOAT_numbers(name, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_integers(name, stored)

// FRACTION is 0 unless the cell holds a 16-bit float, on which `Value` is float.
#define ATOMVERIFY_CONTROL(type, Value, Word, WideValue, CASE, FRACTION)                           \
  ATOMVERIFY_INLINE AtomverifyResult atomverify_control_##type(AtomverifyCall call,                \
      AtomverifyBits first_bits, AtomverifyBits second_bits, ATOMVERIFY_SPACE unsigned char* block) { \
    typedef Value T;                                                                               \
    typedef WideValue Wide;                                                                        \
    volatile ATOMVERIFY_SPACE Word* words = (volatile ATOMVERIFY_SPACE Word*)block;                \
    const unsigned own = call.offset / sizeof(Word);                                               \
    union { T value; Word bits; } seen, first, second, next;                                       \
    AtomverifyResult reply = {0, 0};                                                               \
    first.bits = (Word)first_bits;                                                                 \
    second.bits = (Word)second_bits;                                                               \
    if (call.performer == atomverify_by_bystander) {                                               \
      words[own] = first.bits;                                                                     \
      return reply;                                                                                \
    }                                                                                              \
    seen.bits = words[own];                                                                        \
    const T old = FRACTION ? (T)atomverify_widen((unsigned short)seen.bits, FRACTION) : seen.value; \
    const T a = FRACTION ? (T)atomverify_widen((unsigned short)first.bits, FRACTION) : first.value; \
    const T b = FRACTION ? (T)atomverify_widen((unsigned short)second.bits, FRACTION) : second.value; \
    T result = old;                                                                                \
    switch (call.operation) { ATOMVERIFY_OPERATIONS(CASE) default: break; }                        \
    if (FRACTION) next.bits = atomverify_narrow((float)result, FRACTION); else next.value = result; \
    const int is_cas = call.operation == atomverify_op_cas || call.operation == atomverify_op_cas_weak; \
    const int writes = call.operation != atomverify_op_load && (!is_cas || old == a);              \
    if (call.performer == atomverify_by_wide_write) {                                              \
      Word copy[16 / sizeof(Word)];                                                                \
      for (unsigned i = 0; i < 16 / sizeof(Word); ++i) copy[i] = words[i];                         \
      for (unsigned i = 0; i < 16 / sizeof(Word); ++i) words[i] = i == own ? next.bits : copy[i];  \
    } else if (writes && call.performer == atomverify_by_two_steps) {                              \
      const Word wrong = (Word)~next.bits;                                                         \
      words[own] = wrong;                                                                          \
      ATOMVERIFY_FENCE();                                                                          \
      for (int read = 0; read < ATOMVERIFY_LINGERING_READS && words[own] == wrong; ++read) {}      \
      words[own] = (Word)~words[own];                                                              \
    } else if (writes) {                                                                           \
      words[own] = next.bits;                                                                      \
    }                                                                                              \
    if (call.form != atomverify_void && call.form != atomverify_bool) {                            \
      reply.value = call.form == atomverify_new ? next.bits : seen.bits;                           \
    }                                                                                              \
    reply.swapped = (call.form == atomverify_bool || call.form == atomverify_cas_result) && old == a; \
    return reply;                                                                                  \
  }

// NOLINTBEGIN
ATOMVERIFY_CONTROL(i8, signed char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(u8, unsigned char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(i16, short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(u16, unsigned short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(i32, int, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(u32, unsigned, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(i64, long, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(u64, AtomverifyWord, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE, 0)
ATOMVERIFY_CONTROL(f32, float, unsigned, float, ATOMVERIFY_FLOAT_CASE, 0)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
ATOMVERIFY_CONTROL(f64, double, AtomverifyWord, double, ATOMVERIFY_FLOAT_CASE, 0)
#else
#define atomverify_control_f64 atomverify_control_u64  // No adapter lists double on such a device.
#endif
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp16)
ATOMVERIFY_CONTROL(f16, float, unsigned short, float, ATOMVERIFY_FLOAT_CASE, 10)
#endif
#ifndef __OPENCL_VERSION__
ATOMVERIFY_CONTROL(bf16, float, unsigned short, float, ATOMVERIFY_FLOAT_CASE, 7)
ATOMVERIFY_CONTROL(u128, AtomverifyBits, AtomverifyBits, AtomverifyBits, ATOMVERIFY_INTEGER_CASE, 0)
#endif
// NOLINTEND

ATOMVERIFY_OUTLINE AtomverifyResult atomverify_control(AtomverifyCall call, AtomverifyBits a, AtomverifyBits b,
                                                       ATOMVERIFY_SPACE unsigned char* block) {
  switch (call.type) {
    case atomverify_i8: return atomverify_control_i8(call, a, b, block);
    case atomverify_u8: return atomverify_control_u8(call, a, b, block);
    case atomverify_i16: return atomverify_control_i16(call, a, b, block);
    case atomverify_u16: return atomverify_control_u16(call, a, b, block);
    case atomverify_i32: return atomverify_control_i32(call, a, b, block);
    case atomverify_u32: return atomverify_control_u32(call, a, b, block);
    case atomverify_i64: return atomverify_control_i64(call, a, b, block);
    case atomverify_u64: return atomverify_control_u64(call, a, b, block);
    case atomverify_f32: return atomverify_control_f32(call, a, b, block);
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp16)
    case atomverify_f16: return atomverify_control_f16(call, a, b, block);
#endif
#ifndef __OPENCL_VERSION__
    case atomverify_bf16: return atomverify_control_bf16(call, a, b, block);
    case atomverify_u128: return atomverify_control_u128(call, a, b, block);
#endif
    default: return atomverify_control_f64(call, a, b, block);
  }
}
// clang-format on

#endif
