// Include this before a C header that uses <stdatomic.h>, `restrict` or other words that C++ lacks.
// g++ needs -std=gnu++2b for it, and takes `_Atomic(int)` but not `_Atomic int`. clang++ takes
// both before C++23.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#define restrict __restrict
#ifndef _Bool
#define _Bool bool
#endif
#ifndef __clang__
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Thread_local thread_local
#define _Noreturn __attribute__((noreturn))
#endif
