// toml++, set up to read files that may hold anything.
#pragma once

// The settings below have no effect on the prebuilt library.
#undef TOML_HEADER_ONLY
#undef TOML_SHARED_LIB

// The parser asserts on some malformed keys, just before it would report them. With NDEBUG the
// assertions become assumptions, which is worse.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_MAX_NESTED_VALUES 16
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
