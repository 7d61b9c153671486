// Every operation, defined once: X(name, operand count, domain, the value it stores).
//
// The expression sees the cell's value `old` and the operands `a` and `b`. `Wide` is an unsigned
// integer of 64 bits or more for integer cells, so that arithmetic wraps, and the cell's type
// otherwise.
#ifndef ATOMVERIFY_OPERATION_TABLE_H
#define ATOMVERIFY_OPERATION_TABLE_H

// clang-format off
#define ATOMVERIFY_OPERATIONS(X)                                       \
  X(add,      1, numbers,  (Wide)old + (Wide)a)                        \
  X(sub,      1, numbers,  (Wide)old - (Wide)a)                        \
  X(mul,      1, numbers,  (Wide)old * (Wide)a)                        \
  X(min,      1, numbers,  a < old ? a : old)                          \
  X(max,      1, numbers,  a > old ? a : old)                          \
  X(bit_and,  1, integers, old & a)                                    \
  X(bit_or,   1, integers, old | a)                                    \
  X(bit_xor,  1, integers, old ^ a)                                    \
  X(exch,     1, numbers,  a)                                          \
  X(inc,      0, numbers,  (Wide)old + 1)                              \
  X(dec,      0, numbers,  (Wide)old - 1)                              \
  X(inc_wrap, 1, integers, old >= a ? 0 : (Wide)old + 1)               \
  X(dec_wrap, 1, integers, old == 0 || old > a ? (Wide)a : (Wide)old - 1) \
  X(cas,      2, numbers,  old == a ? b : old)                         \
  X(cas_weak, 2, numbers,  old == a ? b : old)                         \
  X(load,     0, numbers,  old)                                        \
  X(store,    1, numbers,  a)
// clang-format on

#endif
