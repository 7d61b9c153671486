// The system headers that must be read before any macro of the emulation exists. Device code may
// use most of them without an #include, and some change their contents on seeing __CUDACC__.
#pragma once

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#include <type_traits>

// These spell out asm labels, which inline_assembly.hpp would take for statements.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
