// The controls of module/controls.hpp, in the C that CUDA, HIP and OpenCL have in common.
// See lanes.h for what the includer defines.
#ifndef ATOMVERIFY_DEVICE_CONTROLS_H
#define ATOMVERIFY_DEVICE_CONTROLS_H

#include "atomverify/device/records.h"
#include "atomverify/module/operation_table.h"

// clang-format off
#define ATOMVERIFY_NUMBER(name, operands, domain, stored) atomverify_op_##name,
enum AtomverifyOperation { ATOMVERIFY_OPERATIONS(ATOMVERIFY_NUMBER) atomverify_operation_count };
enum AtomverifyType { atomverify_i8, atomverify_u8, atomverify_i16, atomverify_u16, atomverify_i32,
                      atomverify_u32, atomverify_i64, atomverify_u64, atomverify_f32, atomverify_f64 };
enum AtomverifyForm { atomverify_old, atomverify_new, atomverify_void, atomverify_bool,
                      atomverify_cas_result };

#define ATOMVERIFY_STORES(name, stored) case atomverify_op_##name: next.value = (T)(stored); break;
#define ATOMVERIFY_INTEGER_CASE(name, operands, domain, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_CASE(name, operands, domain, stored) ATOMVERIFY_FLOAT_##domain(name, stored)
#define ATOMVERIFY_FLOAT_numbers(name, stored) ATOMVERIFY_STORES(name, stored)
#define ATOMVERIFY_FLOAT_integers(name, stored)

#define ATOMVERIFY_CONTROL(type, Value, Word, WideValue, CASE)                                     \
  ATOMVERIFY_INLINE AtomverifyReply atomverify_control_##type(AtomverifyCall call,                 \
      ATOMVERIFY_SPACE unsigned char* block) {                                                     \
    typedef Value T;                                                                               \
    typedef WideValue Wide;                                                                        \
    volatile ATOMVERIFY_SPACE Word* words = (volatile ATOMVERIFY_SPACE Word*)block;                \
    const unsigned own = call.offset / sizeof(Word);                                               \
    union { T value; Word bits; } seen, first, second, next;                                       \
    AtomverifyReply reply = {0, 0};                                                                \
    first.bits = (Word)call.a;                                                                     \
    second.bits = (Word)call.b;                                                                    \
    if (call.performer == atomverify_by_bystander) {                                               \
      words[own] = first.bits;                                                                     \
      return reply;                                                                                \
    }                                                                                              \
    next.bits = seen.bits = words[own];                                                            \
    const T old = seen.value, a = first.value, b = second.value;                                   \
    switch (call.operation) { ATOMVERIFY_OPERATIONS(CASE) default: break; }                        \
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
ATOMVERIFY_CONTROL(i8, signed char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(u8, unsigned char, unsigned char, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(i16, short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(u16, unsigned short, unsigned short, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(i32, int, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(u32, unsigned, unsigned, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(i64, long, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(u64, AtomverifyWord, AtomverifyWord, AtomverifyWord, ATOMVERIFY_INTEGER_CASE)
ATOMVERIFY_CONTROL(f32, float, unsigned, float, ATOMVERIFY_FLOAT_CASE)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
ATOMVERIFY_CONTROL(f64, double, AtomverifyWord, double, ATOMVERIFY_FLOAT_CASE)
#else
#define atomverify_control_f64 atomverify_control_u64  // No adapter lists double on such a device.
#endif
// NOLINTEND

ATOMVERIFY_INLINE AtomverifyReply atomverify_control(AtomverifyCall call, ATOMVERIFY_SPACE unsigned char* block) {
  switch (call.type) {
    case atomverify_i8: return atomverify_control_i8(call, block);
    case atomverify_u8: return atomverify_control_u8(call, block);
    case atomverify_i16: return atomverify_control_i16(call, block);
    case atomverify_u16: return atomverify_control_u16(call, block);
    case atomverify_i32: return atomverify_control_i32(call, block);
    case atomverify_u32: return atomverify_control_u32(call, block);
    case atomverify_i64: return atomverify_control_i64(call, block);
    case atomverify_u64: return atomverify_control_u64(call, block);
    case atomverify_f32: return atomverify_control_f32(call, block);
    default: return atomverify_control_f64(call, block);
  }
}
// clang-format on

#endif
