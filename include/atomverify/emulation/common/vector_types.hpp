// char1 to double4 with CUDA's alignments, their make_ functions, and dim3.
#pragma once

#define ATOMVERIFY_VECTORS(name, T)                                             \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

ATOMVERIFY_VECTORS(char, signed char)
ATOMVERIFY_VECTORS(uchar, unsigned char)
ATOMVERIFY_VECTORS(short, short)
ATOMVERIFY_VECTORS(ushort, unsigned short)
ATOMVERIFY_VECTORS(int, int)
ATOMVERIFY_VECTORS(uint, unsigned)
ATOMVERIFY_VECTORS(long, long)
ATOMVERIFY_VECTORS(ulong, unsigned long)
ATOMVERIFY_VECTORS(longlong, long long)
ATOMVERIFY_VECTORS(ulonglong, unsigned long long)
ATOMVERIFY_VECTORS(float, float)
ATOMVERIFY_VECTORS(double, double)
#undef ATOMVERIFY_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
