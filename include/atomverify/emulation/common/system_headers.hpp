// The system headers that must be read before any macro of the emulation exists. The vendors'
// runtimes include most of them, so device code need not, and some change their contents on seeing
// __CUDACC__.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

// These spell out asm labels, which inline_assembly.hpp would take for statements.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
